
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    strategy:
      fail-fast: false
      matrix:
        entry: @ENTRIES@
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          package-manager-cache: false
      - run: npx --yes greybel-js@3 build "./$ENTRY" "$RUNNER_TEMP"
        env:
          ENTRY: ${{ matrix.entry }}
