//! A private copy of the toy course, and the real `grader` to run in it.

// Some helpers serve only tests that need Linux.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

use crate::shared_builds;
use serde_json::Value as Json;
use snapbox::IntoData;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const PICTURES: &str = "exercises/01_pictures/src/lib.rs";
pub const SYMMETRY: &str = "exercises/02_symmetry/src/lib.rs";
pub const TYPES: &str = "exercises/03_types/src/lib.rs";

pub struct Toy {
    pub root: PathBuf,
    /// Holds `root`, and has room for files that belong outside the course.
    pub outside: tempfile::TempDir,
}

impl Toy {
    /// The course as a student gets it: nothing is started.
    pub fn new() -> Self {
        Self::in_folder("course")
    }

    pub fn in_folder(name: &str) -> Self {
        let outside = tempfile::tempdir().unwrap();
        // As the grader names it.
        let root = match cfg!(unix) {
            true => outside.path().canonicalize().unwrap().join(name),
            false => outside.path().join(name),
        };
        copy_folder(&original(), &root);
        shared_builds::link(&root);
        Self { root, outside }
    }

    /// The course with every solution copied over its stub.
    pub fn solved() -> Self {
        let toy = Self::new();
        for file in [PICTURES, SYMMETRY, TYPES] {
            toy.solve(file);
        }
        toy
    }

    /// For a test that counts or damages builds, or that changes the machine under the compiler.
    /// Any other test may find that its code has been built already.
    pub fn with_own_cache(self) -> Self {
        shared_builds::copy(&self.root);
        self
    }

    /// With the search for the faulty line turned on, as it is by default.
    pub fn locating(self) -> Self {
        self.replace("fixtures/course.toml", "locate = ", "# locate = ");
        self
    }

    /// Writes a handout beside the course, and goes on in there.
    pub fn into_handout(self, flags: &str) -> Self {
        self.run(&format!("handout ../students {flags}")).exits(0);
        self.into_neighbour("students")
    }

    /// Goes on in a course beside this one.
    pub fn into_neighbour(mut self, name: &str) -> Self {
        self.root.set_file_name(name);
        shared_builds::remove(&self.root);
        shared_builds::link(&self.root);
        self
    }

    /// Copies the solution over one of the student's files.
    pub fn solve(&self, file: &str) {
        self.write(file, self.read(&file.replacen("exercises", "solutions", 1)));
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root.join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap_or_else(|error| panic!("{file}: {error}"))
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), content).unwrap();
    }

    pub fn append(&self, file: &str, text: &str) {
        self.write(file, self.read(file) + text);
    }

    /// Replaces the first `old`, which must be there.
    #[track_caller]
    pub fn replace(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "{file} lacks {old:?}");
        self.write(file, text.replacen(old, new, 1));
    }

    /// Gives a function another body, which starts on the line after its signature.
    #[track_caller]
    pub fn set_body(&self, file: &str, function: &str, body: &str) {
        let mut text = self.read(file);
        let name = text.find(&format!("fn {function}(")).expect(function);
        let open = name + text[name..].find("{\n").unwrap();
        let close = open + text[open..].find("\n}").unwrap();
        text.replace_range(open + 1..close, &format!("\n    {body}"));
        self.write(file, text);
    }

    /// `grader` in the course's root, at 80 columns, for a test that has more to set.
    pub fn command(&self, args: &[&str]) -> Command {
        grader_in(&self.root, args)
    }

    /// Runs `grader` with arguments that are divided by spaces.
    pub fn run(&self, args: &str) -> Run {
        Run::of(&mut self.command(&args.split_whitespace().collect::<Vec<_>>()))
    }

    /// The report of `grader ARGS --format json`.
    pub fn json(&self, args: &str) -> Json {
        self.run(&format!("{args} --format json")).json()
    }
}

/// What a finished command left.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Standard output, then standard error.
    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "in:\n{}", self.text());
        self
    }

    /// Line breaks and runs of spaces count as one space.
    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        let found = unwrapped(&self.text()).contains(&unwrapped(words));
        assert!(found, "no {words:?} in:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn never_says(&self, words: &str) -> &Self {
        let found = unwrapped(&self.text()).contains(&unwrapped(words));
        assert!(!found, "{words:?} in:\n{}", self.text());
        self
    }

    /// Compares with `snapbox::str![]` or `file![]`. `SNAPSHOTS=overwrite` updates them.
    #[track_caller]
    pub fn shows(&self, snapshot: impl IntoData) -> &Self {
        let assert = snapbox::Assert::new().action_env("SNAPSHOTS");
        assert.normalize_paths(false).eq(self.text(), snapshot);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Json {
        serde_json::from_str(&self.stdout).unwrap_or_else(|e| panic!("{e} in:\n{}", self.text()))
    }
}

/// The statuses of a function's visible cases in a JSON report.
pub fn statuses<'j>(report: &'j Json, function: &str) -> Vec<&'j str> {
    let exercises = report["exercises"].as_array().unwrap().iter();
    exercises
        .flat_map(|exercise| exercise["cases"].as_array().unwrap())
        .filter(|case| case["call"] == function && case["hidden"] == false)
        .map(|case| case["status"].as_str().unwrap())
        .collect()
}

pub fn grader_in(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grader"));
    command.args(args).current_dir(folder).stdin(Stdio::null());
    command.env("COLUMNS", "80");
    for name in ["CLICOLOR_FORCE", "CLICOLOR", "NO_COLOR", "RUST_BACKTRACE"] {
        command.env_remove(name);
    }
    command
}

pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.file_type().unwrap().is_dir() {
            copy_folder(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn original() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/toy")
}

/// Windows has no modes.
pub fn set_mode(path: &Path, mode: u32) {
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
    #[cfg(not(unix))]
    let _ = (path, mode);
}

/// What a handout lists for a file, and what follows the `+` in the name of a student's file.
pub fn digest(text: &str) -> String {
    let bytes = <sha2::Sha256 as sha2::Digest>::digest(text);
    format!(
        "{:032x}",
        u128::from_be_bytes(*bytes.first_chunk().unwrap())
    )
}
