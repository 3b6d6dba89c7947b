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
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          path: head
          persist-credentials: false
      - uses: clgap/clgap@main
      # Exit 1 is a finished run with a failure in it, which the comparison judges.
      - name: Measure the base
        run: clgap run base/suite.toml --out "$RUNNER_TEMP/base" || [ $? = 1 ]
      - name: Measure the pull request
        run: clgap run head/suite.toml --out "$RUNNER_TEMP/head" || [ $? = 1 ]
      # Also after a failure, so that no earlier verdict stays in the comment.
      - if: ${{ !cancelled() }}
        uses: clgap/clgap@main
        with:
          baseline: ${{ runner.temp }}/base
          results: ${{ runner.temp }}/head
