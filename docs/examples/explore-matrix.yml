# A nightly search in four GitHub Actions jobs. It fails only on causes that known/ does not show.
# It assumes scalerace's source in scalerace/, a submodule for one, and your stories in scenarios/.
name: explore
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {submodules: true}
      - run: |
          sudo apt-get update
          sudo apt-get install -y automake libglib2.0-dev libyaml-dev libsqlite3-dev libboost-context-dev
          cd scalerace && autoreconf -i && ./configure && make -j"$(nproc)"
      - uses: actions/upload-artifact@v4
        with: {name: program, path: scalerace/scalerace}

  explore:
    needs: build
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {name: program, path: bin}
      - env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: |
          chmod +x bin/scalerace
          mkdir -p known
          bin/scalerace explore scenarios/ --runs 2000000 --seed "$GITHUB_RUN_NUMBER" \
            --shard "$SHARD/$SHARDS" --known known/ --save "found-$SHARD" --db "shard-$SHARD.db"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: |
            shard-*.db
            found-*/

  merge:
    needs: explore
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with: {merge-multiple: true}
      - run: |
          chmod +x scalerace
          ./scalerace merge shard-*.db --db all.db
      - uses: actions/upload-artifact@v4
        with: {name: results, path: all.db}
