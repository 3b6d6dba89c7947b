# Splits one run over several alike machines, and joins the parts.
name: Kernels in shards

on: workflow_dispatch

permissions:
  contents: read

jobs:
  measure:
    runs-on: self-hosted # with the device, its driver and clang
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: clgap/clgap@main
      # Exit 1 is a finished shard with a failure in it, which the report shows.
      - name: Measure
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: clgap run suite.toml --shard "$SHARD/$SHARDS" --out "shard-$SHARD" || [ $? = 1 ]
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}

  merge:
    needs: measure
    if: ${{ !cancelled() }} # so that merge names a shard that was lost
    runs-on: ubuntu-latest
    steps:
      - uses: clgap/clgap@main
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
      - name: Merge
        run: clgap merge --out results shard-* || [ $? = 1 ]
      - uses: clgap/clgap@main
        with:
          results: results
