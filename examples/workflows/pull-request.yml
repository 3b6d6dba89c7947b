# Measures a pull request and its base on one machine, and keeps one comment up to date.
# The job runs the pull request's code: on your own runner, require approval for forks.
name: Kernels

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: clgap-${{ github.ref }}
  cancel-in-progress: true

jobs:
  compare:
    runs-on: self-hosted # with the device, its driver and clang
    steps:
      # This is the pull request merged into its base branch. The base to measure is that merge's first parent,
      # since the event's base.sha may be older, and other people's changes would then count as this one's.
      - uses: actions/checkout@v5
        with:
          path: head
          fetch-depth: 2
          persist-credentials: false
      - id: parent
        name: Find the base
        run: |
          sha=$(git -C head rev-parse --verify HEAD^1)
          echo "sha=$sha" >>"$GITHUB_OUTPUT"
      - uses: actions/checkout@v5
        with:
          ref: ${{ steps.parent.outputs.sha }}
          path: base
          persist-credentials: false
      - uses: clgap/clgap@main
      # Exit 1 is a finished run with a failure in it, which the comparison judges.
      # A pull request that adds the suite has no baseline, and gets a report of its own run.
      - id: base
        name: Measure the base
        run: |
          [ -e base/suite.toml ] || exit 0
          echo "results=$RUNNER_TEMP/base" >>"$GITHUB_OUTPUT"
          clgap run base/suite.toml --out "$RUNNER_TEMP/base" || [ $? = 1 ]
      - name: Measure the pull request
        run: clgap run head/suite.toml --out "$RUNNER_TEMP/head" || [ $? = 1 ]
      # Also after a failure, so that no earlier verdict stays in the comment.
      - if: ${{ !cancelled() }}
        uses: clgap/clgap@main
        with:
          baseline: ${{ steps.base.outputs.results }}
          results: ${{ runner.temp }}/head
          remeasure: true
          threshold: 2%
