name: ci

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # `cargo install --git` cannot fetch from a shallow clone.
          fetch-depth: 0
      - run: .ci/run

  # The tests of the whole binary need Linux's confinement, so this runs the unit tests and the main jobs.
  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo test --lib
      - run: cargo install --debug --locked --path grader --target-dir target
      - name: Verify the problem set
        run: countercase verify cases
      - name: Grade a source that includes bits/stdc++.h, and an executable
        run: |
          printf '#include <bits/stdc++.h>\nint main() { std::cout << std::cin.rdbuf(); }\n' > echo.cpp
          mkdir echo && echo 1 | tee echo/1.in > echo/1.ans
          countercase grade echo echo.cpp /bin/cat
      - name: Find a bug
        working-directory: examples/array
        run: |
          status=0
          countercase stress . sol.cpp --reference brute.py --seed 1 --json found.json || status=$?
          test "$status" = 1 && grep -q '"WA"' found.json
