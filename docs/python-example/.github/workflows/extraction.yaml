name: Extraction
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with: { fetch-depth: 2, persist-credentials: false }
      - uses: YOUR-ORG/extractbench/.github/actions/gate@main
        with: { fixtures: fixtures, budget: 10m }
