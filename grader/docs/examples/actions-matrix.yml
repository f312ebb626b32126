# Grades a class on four machines. Copy it to .github/workflows/ in the staff's copy of the course,
# with the students' work in submissions/. That repository must be private: whoever can read it
# can read the solutions and download everyone's grades.
name: Grade the class

on: workflow_dispatch

permissions:
  contents: read

env:
  # Shards that were graded with different toolchains do not merge.
  RUSTUP_TOOLCHAIN: "1.95.0"

jobs:
  grade:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo install --locked --path grader
      - run: grader grade submissions --out "$RUNNER_TEMP/shard" --shard "$SHARD"
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard
          overwrite: true

  merge:
    needs: grade
    # After a failure too: the merge then names what is lacking.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo install --locked --path grader
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: ${{ runner.temp }}/shards
      - run: grader merge "$RUNNER_TEMP"/shards/* --out "$RUNNER_TEMP/graded"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: grades
          path: ${{ runner.temp }}/graded
          overwrite: true
