name: grade
description: Grade solutions against every legal input, with annotations on the files and a job summary
branding:
  icon: check-circle
  color: green

inputs:
  submissions:
    description: A folder of solutions, or files, one per line
    default: solutions
  problem:
    description: The problem for the files in `submissions`. Leave it out for a folder
    default: ""
  changed-since:
    description: Grade only what changed since this commit. It needs a checkout with the whole history
    default: ""
  shard:
    description: Grade only share I of N, written I/N
    default: ""
  args:
    description: More flags for grade, separated by spaces
    default: ""
  results:
    description: Where to write the results as JSON
    default: grade-results.json
  executable:
    description: A grade binary to use. Without one, grade is built from this action's source and cached
    default: ""

outputs:
  results:
    description: The path of the JSON results, which are written even when grading fails
    value: ${{ inputs.results }}

runs:
  using: composite
  steps:
    - name: Identify the source
      id: source
      if: inputs.executable == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.toml Cargo.lock build.rs src problems -type f | LC_ALL=C sort |
          git hash-object --stdin-paths | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"

    - name: Restore grade
      id: binary
      if: inputs.executable == ''
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/grade-install
        key: grade-binary-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}

    - name: Build grade
      if: inputs.executable == '' && steps.binary.outputs.cache-hit != 'true'
      shell: bash
      # From here, so that no .cargo folder or toolchain file among the submissions takes part in the build.
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --path . --root "$RUNNER_TEMP/grade-install"

    - name: Save grade
      if: inputs.executable == '' && steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/grade-install
        key: ${{ steps.binary.outputs.cache-primary-key }}

    - name: Restore answers and compiled programs
      id: store
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/grade-cache
        key: grade-cache-${{ runner.os }}-${{ runner.arch }}-${{ inputs.shard }}-${{ github.sha }}
        restore-keys: grade-cache-${{ runner.os }}-${{ runner.arch }}-${{ inputs.shard }}-

    - name: Grade
      shell: bash
      # Inputs arrive as variables, so that a file's or a branch's name is never read as shell code.
      env:
        SUBMISSIONS: ${{ inputs.submissions }}
        PROBLEM: ${{ inputs.problem }}
        CHANGED_SINCE: ${{ inputs.changed-since }}
        SHARD: ${{ inputs.shard }}
        ARGS: ${{ inputs.args }}
        RESULTS: ${{ inputs.results }}
        EXECUTABLE: ${{ inputs.executable }}
      run: |
        export GRADE_CACHE_DIR="$RUNNER_TEMP/grade-cache"
        read -r -a command <<< "${ARGS//$'\n'/ }"
        command+=("--report=json=$RESULTS")
        if [ -n "$PROBLEM" ]; then command+=("--problem=$PROBLEM"); fi
        if [ -n "$CHANGED_SINCE" ]; then command+=("--changed-since=$CHANGED_SINCE"); fi
        if [ -n "$SHARD" ]; then command+=("--shard=$SHARD"); fi
        command+=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then command+=("$path"); fi
        done <<< "$SUBMISSIONS"
        "${EXECUTABLE:-$RUNNER_TEMP/grade-install/bin/grade}" "${command[@]}"

    - name: Save answers and compiled programs
      if: ${{ !cancelled() && steps.store.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/grade-cache
        key: ${{ steps.store.outputs.cache-primary-key }}
