//! What the environment may change about a run.

use crate::testbed::EXERCISE;
use anyhow::{Context, Result};
use std::env;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

// These paths start from the grader's folder.
const EXERCISM: &str = "../../shared/outside/exercism";
const BUGS: &str = "../../shared/outside/humanevalfix/bugs.jsonl";
const ATTEMPTS: &str = "../../shared/beginners.toml";
const RELEASE: &str = "../../release";
const SEVERAL: &str = "../../shared/several_faults.jsonl";

pub struct Settings {
    pub grader: PathBuf,
    pub rounds: usize,
    pub each_exercises: String,
    pub each_rounds: usize,
    pub install_rounds: usize,
    pub students: usize,
    /// How many of the students the baseline runs.
    pub sample: usize,
    pub class_rounds: usize,
    /// The submissions on each side of `class-impl` and `class-broken`.
    pub real_students: usize,
    /// The submissions in the smaller of two classes.
    pub scale_students: usize,
    pub scale_exercises: String,
    pub scale_rounds: usize,
    /// The copies of each case, on the side that has fewer.
    pub case_copies: usize,
    /// The arguments of `grader import` for someone's course, with absolute paths.
    pub import: Option<String>,
    /// A folder of Exercism's exercises, which are no part of this project.
    pub exercism: PathBuf,
    /// How many of them are edited.
    pub exercism_sample: usize,
    pub bugs: PathBuf,
    pub attempts: PathBuf,
    pub several: PathBuf,
    /// A checkout of the last release, in which `cargo build --release` has run.
    pub release: PathBuf,
}

impl Settings {
    pub fn from_environment() -> Result<Self> {
        let named = env::var_os("SPEED_GRADER").map(PathBuf::from);
        let grader = named.unwrap_or_else(|| env!("CARGO_BIN_EXE_grader").into());
        Ok(Self {
            grader: grader.canonicalize().with_context(|| {
                let path = grader.display();
                format!("cannot find {path}; give SPEED_GRADER an absolute path")
            })?,
            rounds: count("SPEED_ROUNDS", 21)?,
            each_exercises: env::var("SPEED_EACH_EXERCISES").unwrap_or("01-18".into()),
            each_rounds: count("SPEED_EACH_ROUNDS", 7)?,
            install_rounds: count("SPEED_INSTALL_ROUNDS", 1)?,
            students: count("SPEED_STUDENTS", 300)?,
            sample: count("SPEED_SAMPLE", 40)?,
            class_rounds: count("SPEED_CLASS_ROUNDS", 3)?,
            real_students: count("SPEED_REAL_STUDENTS", 64)?,
            scale_students: count("SPEED_SCALE_STUDENTS", 300)?,
            scale_exercises: env::var("SPEED_SCALE_EXERCISES").unwrap_or(EXERCISE.into()),
            scale_rounds: count("SPEED_SCALE_ROUNDS", 1)?,
            case_copies: count("SPEED_CASE_COPIES", 10)?,
            import: env::var("SPEED_IMPORT").ok(),
            exercism: path("SPEED_EXERCISM", EXERCISM),
            exercism_sample: count("SPEED_EXERCISM_SAMPLE", 10)?,
            bugs: path("SPEED_BUGS", BUGS),
            attempts: path("SPEED_ATTEMPTS", ATTEMPTS),
            several: path("SPEED_SEVERAL", SEVERAL),
            release: path("SPEED_RELEASE", RELEASE),
        })
    }
}

fn path(variable: &str, default: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(env::var_os(variable).unwrap_or(default.into()))
}

fn count(variable: &str, default: usize) -> Result<usize> {
    let Ok(text) = env::var(variable) else {
        return Ok(default);
    };
    let number: NonZeroUsize = text
        .parse()
        .with_context(|| format!("{variable} is `{text}`; give it a whole number above 0"))?;
    Ok(number.get())
}
