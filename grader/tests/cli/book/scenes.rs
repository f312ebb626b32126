//! The folders that a page's commands start in. Each is a fresh copy, and all share their builds.

use super::{read, repository};
use crate::shared_builds;
use crate::support::{Run, copy_folder};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

const FIRST_EXERCISE: &str = "exercises/01_empty_matrix/src/lib.rs";

/// The attempt of `students/start.md`, which the other pages go on from.
const ATTEMPT: &str = "\
pub fn repeat_list(items: &[i32], times: usize) -> Vec<i32> {
    let mut all = Vec::new();
    for _ in 1..times {
        all.extend_from_slice(items);
    }
    all
}
";

/// A reader's folders, and their place among them.
pub struct Scene {
    home: TempDir,
    folder: PathBuf,
    last_status: i32,
}

impl Scene {
    fn empty() -> Self {
        let home = tempfile::tempdir().unwrap();
        Self {
            folder: home.path().canonicalize().unwrap(),
            home,
            last_status: 0,
        }
    }

    /// Holds what the other scenes are copied from: `course`, `students` and `downloads`.
    pub fn originals() -> Self {
        let mut scene = Self::empty();
        let course = scene.home.path().join("course");
        for folder in ["fixtures", "solutions"] {
            copy_sources(&repository().join(folder), &course.join(folder), |_| true);
        }
        // The repository's exercises may hold a student's work, so the stubs are written anew.
        let is_lesson = |file: &Path| file.ends_with("README.md");
        let exercises = repository().join("exercises");
        copy_sources(&exercises, &course.join("exercises"), is_lesson);
        for file in ["Cargo.toml", "Cargo.lock"] {
            fs::copy(repository().join(file), course.join(file)).unwrap();
        }
        scene.go_to("course");
        scene.prepare("grader stub && grader handout ../students --only 01-02");
        fs::remove_dir_all(course.join("target")).unwrap();

        let solution = read(&course.join(FIRST_EXERCISE.replace("exercises", "solutions")));
        let stub = read(&course.join(FIRST_EXERCISE));
        for (student, code) in [("ada", solution), ("bo", with_function(&stub, ATTEMPT))] {
            scene.write(&format!("../downloads/{student}/{FIRST_EXERCISE}"), &code);
        }
        scene
    }

    pub fn named(name: &str, originals: &Self) -> Self {
        let (folders, start): (&[&str], _) = match name {
            "empty" => (&[], "."),
            "course" => (&["course", "downloads"], "course"),
            "handout" | "attempt" => (&["course", "students"], "students"),
            _ => panic!("the scene `{name}` is not empty, course, handout or attempt"),
        };
        let mut scene = Self::empty();
        for folder in folders {
            let copy = scene.home.path().join(folder);
            copy_folder(&originals.home.path().join(folder), &copy);
            share_builds(&copy);
        }
        scene.go_to(start);
        if name == "attempt" {
            scene.edit(FIRST_EXERCISE, ATTEMPT);
        }
        scene
    }

    pub fn write(&self, file: &str, text: &str) {
        let path = self.folder.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn edit(&self, file: &str, function: &str) {
        let code = read(&self.folder.join(file));
        self.write(file, &with_function(&code, function));
    }

    pub fn prepare(&self, script: &str) {
        self.shell(&format!("set -e\n{script}")).exits(0);
    }

    /// What the command prints. `cd` and `$?` work from one command to the next.
    pub fn type_in(&mut self, command: &str) -> String {
        if let Some(folder) = command.strip_prefix("cd ") {
            self.go_to(folder);
            return String::new();
        }
        let run = self.shell(&format!("(exit {})\n{command}", self.last_status));
        self.last_status = run.code.unwrap();
        let home = self.home.path().canonicalize().unwrap();
        run.stdout.replace(home.to_str().unwrap(), "~")
    }

    fn go_to(&mut self, folder: &str) {
        self.folder = self.folder.join(folder).canonicalize().expect(folder);
        share_builds(&self.folder);
    }

    fn shell(&self, script: &str) -> Run {
        let installed = Path::new(env!("CARGO_BIN_EXE_grader")).parent().unwrap();
        let path = format!("{}:{}", installed.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1\n{script}")]);
        shell.current_dir(&self.folder).stdin(Stdio::null());
        shell.envs([("PATH", &*path), ("COLUMNS", "80")]);
        for name in ["CLICOLOR_FORCE", "RUST_BACKTRACE"] {
            shell.env_remove(name);
        }
        Run::of(&mut shell)
    }
}

fn share_builds(folder: &Path) {
    if folder.join("fixtures").is_dir() && !folder.join("target/grader/builds").is_symlink() {
        shared_builds::remove(folder);
        shared_builds::link(folder);
    }
}

/// Copies the wanted files of a folder, without what Cargo has built there.
fn copy_sources(from: &Path, to: &Path, is_wanted: impl Fn(&Path) -> bool) {
    let entries = walkdir::WalkDir::new(from).into_iter();
    for entry in entries.filter_entry(|entry| entry.file_name() != "target") {
        let file = entry.unwrap().into_path();
        if file.is_file() && is_wanted(&file) {
            let copy = to.join(file.strip_prefix(from).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(file, copy).unwrap();
        }
    }
}

/// The code, with `function` in place of the one that has the same first line.
fn with_function(code: &str, function: &str) -> String {
    let signature = function.lines().next().unwrap();
    let (before, rest) = code.split_once(signature).expect(signature);
    let (_, after) = rest.split_once("\n}\n").unwrap();
    [before, function, after].concat()
}
