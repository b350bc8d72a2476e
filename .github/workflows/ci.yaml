name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Test
        run: make test
      - uses: ./.github/actions/installers
      - name: Install the linters
        run: |
          micromamba create --yes --override-channels --channel conda-forge --prefix "$RUNNER_TEMP/linters" \
            golangci-lint ruff mypy typescript actionlint shellcheck
          echo "$RUNNER_TEMP/linters/bin" >> "$GITHUB_PATH"
      - name: Lint
        run: make lint
