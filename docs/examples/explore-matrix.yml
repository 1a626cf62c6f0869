# A nightly search of scenarios/ in four GitHub Actions jobs. It fails only on causes that known/ does
# not show. Replace OWNER with the account that you take scalerace from.
name: explore
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read

jobs:
  explore:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/scalerace@v0.2.0
      - env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: |
          mkdir -p known
          scalerace explore scenarios/ --runs 2000000 --seed "$GITHUB_RUN_NUMBER" \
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
      - uses: OWNER/scalerace@v0.2.0
      - uses: actions/download-artifact@v4
        with: {merge-multiple: true}
      - run: scalerace merge shard-*.db --db all.db
      - uses: actions/upload-artifact@v4
        with: {name: results, path: all.db}
