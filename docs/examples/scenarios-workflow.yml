# Runs the scenarios in races/ on every pull request. Copy it to .github/workflows/, and set the
# repository variable SCALERACE_REPOSITORY to the OWNER/NAME that you take scalerace from, and
# SCALERACE_REF to a tag or commit of it.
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
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.SCALERACE_REPOSITORY }}
          ref: ${{ vars.SCALERACE_REF }}
          path: .scalerace
      - name: Build scalerace
        run: |
          GITHUB_ACTIONS=false .scalerace/quickstart
          echo "$PWD/.scalerace/build" >> "$GITHUB_PATH"
      - name: Run the scenarios
        run: scalerace run races/ --junit junit.xml
      - name: Write the report
        if: ${{ !cancelled() }}
        run: scalerace report -o report.html
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: scalerace
          path: |
            junit.xml
            report.html
            scalerace.db
