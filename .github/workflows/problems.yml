# Verifies a problem set. To use it for your own, copy it and change the two lines under `env`.
name: problems

on:
  push:
  pull_request:

permissions:
  contents: read

env:
  # The folder that holds the problems.
  PROBLEMS: cases
  # What follows `cargo install`. Elsewhere: --git URL countercase, with this repository's URL.
  COUNTERCASE: --path grader

jobs:
  verify:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/countercase
            ~/.cache/cargo-install
          key: countercase-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: countercase-${{ matrix.shard }}-
      - name: Install countercase
        run: xargs cargo install --locked --target-dir ~/.cache/cargo-install <<<"$COUNTERCASE"
      - name: Verify
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: countercase verify "$PROBLEMS" --strict --shard "$SHARD/$SHARDS" --json "reports/shard-$SHARD.json"
      - name: Keep the binary for the merge
        if: ${{ !cancelled() }}
        run: cp "$(command -v countercase)" reports/
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: reports

  merge:
    needs: verify
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
      - name: Merge
        run: |
          install shard-1/countercase .
          ./countercase merge shard-*/shard-*.json --junit report.xml --html report.html
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report.*
