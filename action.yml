name: countercase
description: Generates and verifies a set of competitive programming problems

inputs:
  problems:
    description: The folder that holds the problems. If it is empty, countercase is only put on PATH.
    default: .
  generate:
    description: Whether to generate the test data first. With false, committed data must match its plan.
    default: "true"
  strict:
    description: Whether a warning fails the job, unless it is allowed.
    default: "true"
  shard:
    description: This job's share of the problems, as K/N.
    default: 1/1
  args:
    description: More options for `countercase verify`, separated by spaces.
    default: ""

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.toml Cargo.lock {grader,generator,solver}/{Cargo.toml,src} -type f -print0 |
          LC_ALL=C sort -z | xargs -0 cat | git hash-object --stdin)
        echo "key=countercase-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-}-$hash" >>"$GITHUB_OUTPUT"
        echo "$HOME/.cache/countercase-action/bin" >>"$GITHUB_PATH"

    # Cached results count only for the very executable that gave them, so that is kept too.
    - id: binary
      uses: actions/cache/restore@v4
      with:
        path: ~/.cache/countercase-action
        key: ${{ steps.source.outputs.key }}-binary
    - if: ${{ steps.binary.outputs.cache-hit != 'true' }}
      shell: bash
      run: |
        cargo install --locked --path "$GITHUB_ACTION_PATH/grader" \
          --root "$HOME/.cache/countercase-action" --target-dir "$RUNNER_TEMP/countercase-target"
    - if: ${{ steps.binary.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v4
      with:
        path: ~/.cache/countercase-action
        key: ${{ steps.source.outputs.key }}-binary

    # A saved cache never changes, so each run saves its own and starts from the latest.
    - id: results
      if: ${{ inputs.problems != '' }}
      uses: actions/cache/restore@v4
      with:
        path: ~/.cache/countercase
        key: ${{ steps.source.outputs.key }}-${{ github.job }}-${{ inputs.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ steps.source.outputs.key }}-${{ github.job }}-${{ inputs.shard }}-

    - id: check
      if: ${{ inputs.problems != '' }}
      shell: bash
      env:
        PROBLEMS: ${{ inputs.problems }}
        GENERATE: ${{ inputs.generate }}
        STRICT: ${{ inputs.strict }}
        SHARD: ${{ inputs.shard }}
        ARGS: ${{ inputs.args }}
      run: |
        status=0
        read -ra options <<<"$ARGS"
        if [ "$STRICT" = true ]; then options+=(--strict); fi
        if [ "$GENERATE" = true ]; then
          countercase generate --shard "$SHARD" -- "$PROBLEMS" || status=$?
        fi
        # The other problems are worth verifying even if one could not be generated.
        countercase verify --shard "$SHARD" "${options[@]}" -- "$PROBLEMS" || status=$?
        exit "$status"

    - if: ${{ !cancelled() && steps.results.outcome == 'success' }}
      uses: actions/cache/save@v4
      with:
        path: ~/.cache/countercase
        key: ${{ steps.results.outputs.cache-primary-key }}
