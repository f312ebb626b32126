# Checks the visible cases on each push. Failures are shown at their lines, and on the run's page.
name: Check exercises

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: check-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    env:
      RUSTUP_TOOLCHAIN: "{rust}"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Take the handout's ready grader, if it has one
        id: ready
        run: |
          ready=grader/ready/grader-$(uname -m)-unknown-linux-gnu
          if [ -f "$ready" ]; then
            install -D "$ready" target/tool/bin/grader
            echo found=true >>"$GITHUB_OUTPUT"
          fi
      - name: Look for the grader of an earlier run
        if: steps.ready.outputs.found != 'true'
        id: earlier
        uses: actions/cache/restore@v5
        with:
          path: target/tool
          key: grader-{rust}-${{ hashFiles('grader/**') }}
      - name: Build the grader
        if: steps.ready.outputs.found != 'true' && steps.earlier.outputs.cache-hit != 'true'
        run: cargo install --path grader --locked --root target/tool
      # Saved here, as a job that fails saves nothing at its end.
      - name: Keep the grader
        if: steps.ready.outputs.found != 'true' && steps.earlier.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: target/tool
          key: ${{ steps.earlier.outputs.cache-primary-key }}
      - name: Check
        run: target/tool/bin/grader check {exercises} --format github
