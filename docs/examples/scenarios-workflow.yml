# Runs the scenarios in races/ on every pull request. Copy it to .github/workflows/, and replace OWNER
# with the account that you take scalerace from.
name: Scaling races

on:
  pull_request:
  push:
    branches: [main, master]

permissions:
  contents: read

jobs:
  scenarios:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - id: races
        uses: OWNER/scalerace@v0.2.0
        with: {scenarios: races/}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: scalerace
          path: ${{ steps.races.outputs.results }}
