//! What a case can call. Each kind is in a crate of its own, and so in a program of its own.

use super::api::Function;

/// The names of the course's crates that use the student's from outside.
pub const DRIVERS_CRATE: &str = "grader_drivers";
pub const PROVIDED_CRATE: &str = "grader_provided";
pub const TESTS_CRATE: &str = "grader_tests";
/// Only marks a program's `main`, which is built under its exercise's name.
pub const PROGRAM_CRATE: &str = "grader_program";
/// The name of a copy of the student's crate that has a file of tests inside.
pub const UNIT_TESTS_CRATE: &str = "grader_unit_tests";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Callee {
    /// A function of the student's.
    Own,
    /// A function of the course's that uses the student's code.
    Driver,
    /// A `#[test]`. All those of a file go by the file's name, such as `tests/clock.rs`.
    Test,
    /// The student's `src/main.rs`, run whole.
    Program,
}

impl Callee {
    pub fn of_crate(name: &str) -> Self {
        match name {
            DRIVERS_CRATE | PROVIDED_CRATE => Self::Driver,
            PROGRAM_CRATE => Self::Program,
            TESTS_CRATE | UNIT_TESTS_CRATE => Self::Test,
            _ => Self::Own,
        }
    }
}

impl Function {
    pub(crate) fn callee(&self) -> Callee {
        Callee::of_crate(&self.path.crate_name)
    }

    /// Tells it from the others of its program.
    pub(crate) fn key(&self) -> &str {
        match self.callee() {
            Callee::Test => &self.path.within,
            _ => &self.name,
        }
    }

    pub(crate) fn shares_program_with(&self, other: &Self) -> bool {
        self.path.crate_name == other.path.crate_name
            && (self.callee() == Callee::Own || self.place.file.path == other.place.file.path)
    }
}
