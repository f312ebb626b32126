name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        rust: [stable]
        include:
          # The oldest Rust that works: `rust-version` in grader/Cargo.toml.
          - os: ubuntu-latest
            rust: "1.95"
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      RUSTUP_TOOLCHAIN: ${{ matrix.rust }}
      # Any other skip fails its test. No runner is root, and only Linux has a sandbox.
      # Ubuntu's Chromium is a snap, which cannot read the tests' temporary files.
      GRADER_ALLOWED_SKIPS: ${{ matrix.os == 'ubuntu-latest' && 'root,chromium' || 'root,sandbox,landlock,gdb' }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install ${{ matrix.rust }} --profile minimal --component clippy --no-self-update
      - if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -qq --yes gdb
      - run: cargo test --locked --no-fail-fast
      - run: cargo run --locked -- verify
