//! What a test does when the machine lacks something that it needs. The tests of the solutions
//! include this file too.

// Which needs arise depends on the system, and on who includes this file.
#![allow(dead_code)]

use std::io::Write;

/// CI sets this to the names of the skips that it permits, with commas between them.
const ALLOWED: &str = "GRADER_ALLOWED_SKIPS";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    /// Any way to confine code.
    Sandbox,
    Landlock,
    Root,
    Python,
    CCompiler,
    Clippy,
    Chromium,
    Gdb,
    /// A folder for temporary files that other users can enter.
    PublicTemp,
    PublicPuzzles,
}

impl Need {
    /// Its name in [`ALLOWED`], and how to meet it.
    fn name_and_cure(self) -> (&'static str, &'static str) {
        match self {
            Self::Sandbox => ("sandbox", "run on Linux, with Landlock or as root"),
            Self::Landlock => ("landlock", "run on Linux 5.13 or later, with Landlock on"),
            Self::Root => ("root", "run as root"),
            Self::Python => ("python", "install python3"),
            Self::CCompiler => ("c-compiler", "install a C compiler as cc"),
            Self::Clippy => ("clippy", "run `rustup component add clippy`"),
            Self::Chromium => ("chromium", "install chromium"),
            Self::Gdb => ("gdb", "install gdb"),
            Self::PublicTemp => ("public-temp", "set TMPDIR to /tmp"),
            Self::PublicPuzzles => ("public-puzzles", "put the puzzles in ../shared/puzzles"),
        }
    }
}

/// Says that this test, or a part of it, is not run. In CI it fails, unless the skip is permitted.
#[track_caller]
pub fn skip(need: Need) {
    let (name, cure) = need.name_and_cure();
    if let Ok(allowed) = std::env::var(ALLOWED) {
        assert!(
            allowed.split(',').any(|allowed| allowed.trim() == name),
            "this test needs `{name}`; {cure}, or add `{name}` to {ALLOWED}, which is `{allowed}`"
        );
    }
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("a test");
    let note = format!("SKIPPED for lack of `{name}`: all or part of {test}; {cure}\n");
    // The test runner would hide `eprintln!`, as this test passes.
    std::io::stderr().write_all(note.as_bytes()).unwrap();
}
