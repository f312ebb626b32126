#!/usr/bin/env bash
# Gradescope runs this once, to build its image: all that submissions share is made here.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
cd "$root/source"
chmod 700 .

# An image keeps only whole seconds of a file's time, and the cache goes by those times.
round_time() { touch --date="@$(stat --format=%Y "$1")" "$1"; }

if ! command -v cc >/dev/null || ! command -v curl >/dev/null; then
    if command -v apt-get >/dev/null; then
        apt-get update
        DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ca-certificates curl gcc libc6-dev
    else
        dnf install -y gcc /usr/bin/curl
    fi
fi

if ! cargo --version >/dev/null 2>&1; then
    # Not under root's home: without Landlock, other users run the compiler.
    export RUSTUP_HOME=$root/rust/rustup CARGO_HOME=$root/rust/cargo
    curl --proto '=https' --tlsv1.2 --fail --silent --show-error https://sh.rustup.rs |
        sh -s -- -y --no-modify-path --profile minimal --default-toolchain '{rust}'
    PATH=$CARGO_HOME/bin:$PATH
    round_time "$(rustc --print sysroot)/bin/rustc"
fi

# run_autograder gets none of this shell's variables.
# shellcheck disable=SC2016
printf 'export PATH=%q:"$PATH" CARGO_HOME=%q\n' \
    "$(rustc --print sysroot)/bin" "${CARGO_HOME:-$HOME/.cargo}" >environment.sh
# shellcheck source=/dev/null
. ./environment.sh

ready=tool/grader/ready/grader-$(uname -m)-unknown-linux-gnu
if [[ -n ${GRADER_BINARY:-} || -f $ready ]]; then
    install -D "${GRADER_BINARY:-$ready}" bin/grader
else
    CARGO_BUILD_JOBS=${CARGO_BUILD_JOBS:-1} cargo install --path tool/grader --locked --force --root .
    rm -rf tool/target
fi
round_time bin/grader

bin/grader --course course ci gradescope-setup --only {exercises}
