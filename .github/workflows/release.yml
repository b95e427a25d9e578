# Builds and tests the program and the wheel on each platform. A tag also gets a draft release that holds them.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - name: Keep line ends as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Rust
        run: rustup toolchain install 1.94 --profile minimal && rustup default 1.94
      - name: Fetch the test models
        run: echo "NEROLI_TEST_MODELS=$(scripts/fetch-test-models | tr -d '\r')" >>"$GITHUB_ENV"
      - name: Test
        run: cargo test --locked -- --include-ignored
      - name: Build the archive, and translate with its program
        run: |
          scripts/release/build-release
          mkdir dist
          cp target/dist/*.tar.gz* dist
          target/release/neroli translate --model "$NEROLI_TEST_MODELS/en-pt" "The red car." |
            grep -F "O carro vermelho."
      - name: Build and test the wheel
        run: |
          python -m pip install maturin pytest polars
          maturin build --release --locked --manifest-path bindings/python/Cargo.toml --out dist
          python -m pip install "$(echo dist/neroli-*.whl)[dask]"
          pytest --quiet bindings/python/tests
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft dist/*
