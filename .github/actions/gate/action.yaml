name: extractbench gate
description: Fails if the checked-out extractor is slower, larger or less accurate than its base.
inputs:
  base:
    description: The git ref to compare with. The default suits a pull request that is checked out with fetch-depth 2.
    default: HEAD^1
  fixtures:
    description: The folder of documents and their truth. The default is the built-in documents.
  budget:
    description: The most time to take, such as 10m.
  args:
    description: Further flags of extractbench diff, parted by white space.
  working-directory:
    description: The folder to run in.
    default: .
outputs:
  results:
    description: The folder with verdict.md, junit.xml and both sides' streams.
    value: ${{ steps.gate.outputs.results }}
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - uses: astral-sh/setup-uv@v7
      with:
        enable-cache: false
    - id: build
      shell: bash
      run: CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH/../../.." -buildvcs=false -o "$RUNNER_TEMP/extractbench/extractbench" ./tools/extractbench
    - id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        FIXTURES: ${{ inputs.fixtures }}
        BUDGET: ${{ inputs.budget }}
        ARGS: ${{ inputs.args }}
      run: |
        set -f # ARGS is split into words, and nothing in it is expanded.
        out=$(mktemp -d "$RUNNER_TEMP/gate.XXXXXX")
        echo "results=$out/diff" >> "$GITHUB_OUTPUT"
        # The verdict quotes documents, whose text must not be read as workflow commands.
        echo "::stop-commands::${out##*/}"
        status=0
        "$RUNNER_TEMP/extractbench/extractbench" diff --base="$BASE" ${FIXTURES:+--fixtures="$FIXTURES"} ${BUDGET:+--budget="$BUDGET"} $ARGS \
          --output="$out" --junit="$out/diff/junit.xml" 2>&1 || status=$?
        echo "::${out##*/}::"
        cat "$out/diff/verdict.md" >> "$GITHUB_STEP_SUMMARY" 2>/dev/null || echo '### UNDECIDED: nothing was compared; see the log' >> "$GITHUB_STEP_SUMMARY"
        exit "$status"
