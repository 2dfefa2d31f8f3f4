name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]
  # A manual run builds the assets and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-26.04, ubuntu-26.04-arm, macos-26, macos-26-intel, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup update --no-self-update stable
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          package-manager-cache: false
      - name: Link the C runtime statically, since Windows does not include it
        if: runner.os == 'Windows'
        run: echo "RUSTFLAGS=-C target-feature=+crt-static" >>"$GITHUB_ENV"
      - uses: PyO3/maturin-action@v1
        with:
          args: --out dist
          rust-toolchain: stable
          # On Linux the build runs in a container with glibc 2.28, the oldest that VS Code supports.
          manylinux: "2_28"
          docker-options: -e GHLINT_ACTION
        env:
          # `ghlint init` then knows where its action and its wheels are.
          GHLINT_ACTION: ${{ github.repository }}@${{ github.ref_name }}
      - run: python packaging/release.py packages dist
      - name: Run the wheel
        run: |
          python -m venv "$RUNNER_TEMP/environment"
          cd "$RUNNER_TEMP/environment"
          PATH=$PWD/bin:$PWD/Scripts:$PATH
          python -m pip install --no-index "$GITHUB_WORKSPACE"/dist/*.whl
          python -m ghlint --fail-on never "$GITHUB_WORKSPACE/fixtures/demo"
          [[ $GITHUB_REF_TYPE != tag ]] || test "$(ghlint --version)" = "ghlint ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: dist/
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-26.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: python packaging/release.py index dist "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
