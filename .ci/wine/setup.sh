# Sets up Windows' Rust compiler under wine, and a Linux one that builds for Windows.
# What is downloaded is kept. Visual Studio cannot be had, so lld and MinGW's files stand in for it.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/grader
cross_version=1.96.0
windows_version=1.93.1
target=x86_64-pc-windows-msvc
mingw=x86_64-w64-mingw32
cross_rust=$cache/cross-rust-$cross_version
windows_rust=$cache/windows-rust-$windows_version

require_tools() {
    for tool in wine wineserver $mingw-gcc micromamba python3; do
        command -v $tool >/dev/null && continue
        echo "$tool is missing. This check needs micromamba and, on Debian:"
        echo "apt-get install --no-install-recommends wine wine64 gcc-mingw-w64-x86-64-win32 python3"
        exit 1
    done
}

install_compilers() {
    local create=(micromamba create --yes --quiet --channel conda-forge)
    [[ -d $cross_rust/lib/rustlib/$target ]] ||
        "${create[@]}" --prefix "$cross_rust" "rust=$cross_version" "rust-std-$target"
    [[ -f $windows_rust/Library/bin/rustc.exe ]] ||
        "${create[@]}" --prefix "$windows_rust" --platform win-64 "rust=$windows_version"
}

make_libraries() { # folder
    mkdir -p "$1/parts"
    for name in advapi32 bcrypt cfgmgr32 dbghelp gdi32 kernel32 msimg32 ntdll ole32 opengl32 \
        shell32 synchronization user32 userenv winspool ws2_32; do
        cp "$($mingw-gcc -print-file-name=lib$name.a)" "$1/$name.lib"
    done
    $mingw-gcc -O -c .ci/wine/startup.c -o "$1/parts/startup.o"
    imports "$1/parts/unwinding" vcruntime140.dll __CxxFrameHandler3 _CxxThrowException
    imports "$1/parts/stack" ntdll.dll __chkstk
    # MinGW has its own code for these, and so does not import them.
    imports "$1/parts/maths" ucrtbase.dll {ceil,cos,exp,floor,fma,fmod,log,log2,log10,pow,round,sin,trunc}{,f}
    cp "$($mingw-gcc -print-file-name=libucrtbase.a)" "$1/parts"
    (cd "$1/parts" && "$cross_rust"/lib/rustlib/*/bin/llvm-ar qcL ../msvcrt.lib startup.o ./*.a)
}

imports() { # library to write, DLL, functions
    printf '%s\n' EXPORTS "${@:3}" >"$1.def"
    $mingw-dlltool --dllname "$2" --input-def "$1.def" --output-lib "$1.a"
}

# Makes a new Windows in $WINEPREFIX, with the compiler on its PATH.
start_windows() { # libraries
    export WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    # Wine reads file names by the locale.
    export LC_ALL=C.UTF-8
    mkdir -p "$WINEPREFIX"
    # Windows' services would otherwise start with each command, and hold its output open.
    wineserver --persistent
    wineboot --init &>/dev/null
    local system=$WINEPREFIX/drive_c/windows/system32
    [[ -f $system/bcryptprimitives.dll ]] ||
        $mingw-gcc -shared .ci/wine/random.c -o "$system/bcryptprimitives.dll"
    # lld takes its manners from its name.
    cp "$windows_rust/Library/lib/rustlib/$target/bin/rust-lld.exe" "$system/link.exe"
    export LIB=Z:${1//\//\\} WINEPATH=Z:${windows_rust//\//\\}'\Library\bin'
    # As in Visual Studio's prompt. Without them lld searches for it, and hangs under wine.
    export VCINSTALLDIR='C:\' VSCMD_ARG_TGT_ARCH=x64
    # These would name Linux's programs.
    unset RUSTC CARGO RUSTFLAGS RUST_BACKTRACE
}

# Unoptimised, as it is built for one run.
build_for_windows() { # libraries, Cargo's folder
    PATH=$cross_rust/bin:$PATH LIB=$1 CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_LINKER=rust-lld \
        cargo build --locked --quiet --package grader --bin grader --target $target --target-dir "$2" \
        --config=profile.dev.package.{'"syn@3"',proc-macro2,toml,toml_parser}.opt-level=0
}
