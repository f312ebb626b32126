# Builds the ready graders. A tag such as v0.1.0 also drafts a release: see grader/docs/maintainers/releases.md.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95.0"

jobs:
  build:
    strategy:
      matrix:
        # grader/src/course/handout/ready.rs lists the same targets.
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v3
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET" --no-self-update
      - run: .ci/release-build "$TARGET"
      - name: Check a solution with it
        # That one is built on a machine of the other kind.
        if: matrix.target != 'x86_64-apple-darwin'
        run: |
          ready=(target/ready/grader-*)
          "${ready[0]}" check 01 --solution
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: target/ready/
          if-no-files-found: error

  release:
    needs: build
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Hold the tag against the version, as cargo-binstall goes by that
        run: |
          chmod +x grader-x86_64-unknown-linux-gnu
          version=$(./grader-x86_64-unknown-linux-gnu --version)
          if [[ $GITHUB_REF_NAME != "v${version#grader }" ]]; then
            echo "This is $version, so its tag must be v${version#grader }."
            exit 1
          fi
      - run: sha256sum grader-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes grader-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
