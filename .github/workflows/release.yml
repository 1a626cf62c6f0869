# A tag vX.Y.Z drafts a release: static binaries, the source archive and a Homebrew formula.
name: release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: ./quickstart test
      - name: The tag is the program's version
        run: test "$(build/scalerace --version)" = "scalerace ${GITHUB_REF_NAME#v}"
      - run: make --directory build dist-binary
      - run: sudo packaging/try-alone build/scalerace-linux-*
      - if: runner.arch == 'X64'
        run: make --directory build distcheck
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: |
            build/scalerace-linux-*
            build/scalerace-*.tar.gz

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {path: release, merge-multiple: true}
      - run: packaging/finish-release release "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$GITHUB_REF_NAME"
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file CHANGELOG.md release/*
        env:
          GH_TOKEN: ${{ github.token }}
