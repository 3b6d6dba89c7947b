# Measures every night, times last night's binaries beside tonight's, and keeps the history on the runner.
# Set the repository variable CLGAP_ISSUE to an issue's number, for a comment that is kept up to date.
name: Nightly kernels

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read
  issues: write

concurrency: clgap-nightly

jobs:
  measure:
    runs-on: self-hosted # always the same one, with the device, its driver and clang
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: clgap/clgap@main
      - name: Find the history, and last night's binaries
        id: history
        run: |
          echo "file=$HOME/clgap-history.db" >>"$GITHUB_OUTPUT"
          if [ -e "$HOME/clgap-last" ]; then echo "baseline=$HOME/clgap-last" >>"$GITHUB_OUTPUT"; fi
      # Exit 1 is a finished run with a failure in it, which the comparison judges.
      - name: Measure
        run: |
          clgap run suite.toml --out results || [ $? = 1 ]
      - id: compare
        if: ${{ !cancelled() }}
        uses: clgap/clgap@main
        with:
          results: results
          baseline: ${{ steps.history.outputs.baseline }}
          remeasure: true
          issue: ${{ vars.CLGAP_ISSUE }}
          comment-key: nightly
      - name: Keep the run, and look for steps in the trends
        if: ${{ !cancelled() }}
        env:
          HISTORY: ${{ steps.history.outputs.file }}
          COMPARED: ${{ steps.compare.outcome }}
        run: |
          clgap history add results --history "$HISTORY"
          # A regression fails every night until it is mended, or accepted by removing clgap-last.
          if [ "$COMPARED" = success ] || [ ! -e "$HOME/clgap-last" ]; then
            rm -rf "$HOME/clgap-last"
            cp -r results "$HOME/clgap-last"
          fi
          clgap history trend --history "$HISTORY" --format markdown >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: results
          path: results
