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
      GRADER_ALLOWED_SKIPS: ${{ matrix.os == 'ubuntu-latest' && 'root' || 'root,sandbox,landlock' }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install ${{ matrix.rust }} --profile minimal --component clippy --no-self-update
      - run: cargo test --locked --no-fail-fast
      - run: cargo run --locked -- verify
