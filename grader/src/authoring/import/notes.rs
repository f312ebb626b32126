//! What an instructor is told about an imported crate: what was left out, and what was changed.

use crate::course::COURSE_FILE;
use crate::course::paths::CRATES_FOLDER;
use crate::course::rust::edition::RustEdition;
use crate::course::settings::Permission;
use std::fmt::{self, Display, Formatter};

pub enum ImportNote {
    /// Something of the crate is not in the exercise. The text says what, and why.
    LeftOut(String),
    /// Some tests of a file are not in the exercise.
    TestsLeftOut {
        file: String,
        why: &'static str,
        names: Vec<String>,
    },
    /// Data files that a test seems to open are not text.
    BinaryDataLeftOut {
        names: Vec<String>,
    },
    /// Parts of the crate that are neither its library nor its test files are left out.
    PartsLeftOut {
        parts: Vec<&'static str>,
    },
    /// The tests in this file differ between the starter code and the solution.
    TestsHaveBlanks(String),
    /// The crate has no tests, and is a library.
    OnlyCompiles,
    /// The crate has no tests, and is a program.
    OnlyRuns {
        compares_output: bool,
    },
    Allowed(Permission),
    NoLesson,
    /// The grader cannot build the crate in its own edition.
    OtherEdition {
        own: String,
        given: RustEdition,
    },
    /// Only the solution needs this crate, and an exercise has one list of crates.
    SolutionsCrate {
        name: String,
    },
    /// The course has another version of a crate already.
    OtherVersion {
        name: String,
        asked: String,
        given: String,
    },
    CrateAdded {
        name: String,
        source: toml::Value,
    },
    /// A crate that it uses by its path is now a helper crate of the course.
    HelperCopied {
        name: String,
    },
    /// A crate of the course has gained features.
    CrateChanged {
        name: String,
        source: toml::Value,
    },
    /// The stub passes all tests of this group.
    FreeGroup {
        name: String,
    },
    Optimised,
    MoreMemory {
        mib: u32,
    },
    MoreTime {
        seconds: u64,
    },
}

impl ImportNote {
    /// Whether this could be why the solution fails its tests.
    pub fn may_explain_failure(&self) -> bool {
        match self {
            Self::LeftOut(_)
            | Self::TestsLeftOut { .. }
            | Self::BinaryDataLeftOut { .. }
            | Self::PartsLeftOut { .. }
            | Self::TestsHaveBlanks(_)
            | Self::OtherEdition { .. }
            | Self::OtherVersion { .. } => true,
            Self::OnlyCompiles
            | Self::OnlyRuns { .. }
            | Self::Allowed(_)
            | Self::NoLesson
            | Self::SolutionsCrate { .. }
            | Self::CrateAdded { .. }
            | Self::HelperCopied { .. }
            | Self::CrateChanged { .. }
            | Self::FreeGroup { .. }
            | Self::Optimised
            | Self::MoreMemory { .. }
            | Self::MoreTime { .. } => false,
        }
    }
}

impl Display for ImportNote {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::LeftOut(what) => write!(f, "Left out: {what}."),
            Self::TestsLeftOut { file, why, names } => {
                write!(f, "Left out of {file}, as {why}: {}.", names.join(", "))
            }
            Self::BinaryDataLeftOut { names } => {
                write!(
                    f,
                    "Left out, as a test can open only text: {}.",
                    names.join(", ")
                )
            }
            Self::PartsLeftOut { parts } => write!(f, "Left out: {}.", parts.join(", ")),
            Self::TestsHaveBlanks(file) => write!(
                f,
                "The starter code has other tests in {file} than the solution, so students \
                 complete them there."
            ),
            Self::OnlyCompiles => write!(f, "It has no tests, so it earns its point by compiling."),
            Self::OnlyRuns { compares_output } => write!(
                f,
                "It has no tests, so its program must {}.",
                match compares_output {
                    true => "print what the solution prints",
                    false => "only compile and end well, whatever it prints",
                }
            ),
            Self::Allowed(Permission::Processes) => write!(f, "Its code may start programs."),
            Self::Allowed(Permission::Loopback) => {
                write!(f, "Its code may use sockets, on a network of its own.")
            }
            Self::NoLesson => write!(f, "No lesson was found, so that is yours to write."),
            Self::OtherEdition { own, given } => write!(
                f,
                "It is built in edition {}, not in its own {own}.",
                given.year()
            ),
            Self::SolutionsCrate { name } => {
                write!(f, "The solution uses {name}, so students may too.")
            }
            Self::OtherVersion { name, asked, given } => {
                write!(
                    f,
                    "It asks for {name} {asked}, and gets the course's {name} {given}."
                )
            }
            Self::CrateAdded { name, source } => {
                write!(f, "{COURSE_FILE} now has {name} = {source}.")
            }
            Self::HelperCopied { name } => write!(
                f,
                "It uses {name}, which is now in {CRATES_FOLDER}/{name}. Students get that code."
            ),
            Self::CrateChanged { name, source } => {
                write!(
                    f,
                    "{COURSE_FILE} now has {name} = {source}, for every exercise."
                )
            }
            Self::FreeGroup { name } => write!(
                f,
                "The stub passes the group `{name}`, so that earns no points."
            ),
            Self::Optimised => write!(f, "Its tests are slow, so it is built with optimisation."),
            Self::MoreMemory { mib } => write!(f, "Each test may use {mib} MiB."),
            Self::MoreTime { seconds } => write!(f, "Each test may take {seconds} seconds."),
        }
    }
}
