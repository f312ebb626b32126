//! Where the parts of a course lie. All paths have forward slashes.
//!
//! ```text
//! exercises/07_validation/    the lesson, and the code that the student edits
//! fixtures/07_validation/     the settings and the cases
//! solutions/07_validation/    the solution and the known mistakes, which a handout lacks
//! ```

use super::id::ExerciseId;

// These start at the course's root.

pub const COURSE_FILE: &str = "fixtures/course.toml";
/// Where the versions of registry crates are pinned. The first that is there counts.
pub const LOCK_FILES: [&str; 2] = ["solutions/Cargo.lock", "Cargo.lock"];
pub(crate) const CRATES_FOLDER: &str = "fixtures/crates";
pub const RULES_FOLDER: &str = "fixtures/rules";
pub const GENERATORS_FOLDER: &str = "solutions/generators";
/// The one test that every exercise's manifest names, which starts `grader check`. It lies outside
/// the exercises, so it is never built, searched or handed in as a student's work.
pub(crate) const CASES_TEST: &str = "grader/cargo/cases.rs";

// These start at an exercise's fixture folder.

pub const SETTINGS_FILE: &str = "exercise.toml";
pub const DRIVERS_FILE: &str = "drivers.rs";
pub const TESTS_FOLDER: &str = "tests";
/// What each test finds in its working folder.
pub const TEST_DATA_FOLDER: &str = "tests/files";

// These start at a solution's folder.

pub const MISTAKES_FILE: &str = "mistakes.toml";
/// The `lib.rs` of a stub that is written by hand.
pub const STUB_FILE: &str = "stub.rs";
/// A written stub of several files, with a `src` of its own.
pub const STUB_FOLDER: &str = "stub";

/// An exercise's folders, from the course's root.
impl ExerciseId {
    pub fn exercise_folder(&self) -> String {
        format!("exercises/{}", self.folder_name())
    }

    pub fn solution_folder(&self) -> String {
        format!("solutions/{}", self.folder_name())
    }

    pub fn fixture_folder(&self) -> String {
        format!("fixtures/{}", self.folder_name())
    }

    /// What a handout has in place of the solution, the generators and the mistakes.
    pub fn derived_folder(&self) -> String {
        format!("{}/derived", self.fixture_folder())
    }

    pub fn stored_stub_folder(&self) -> String {
        format!("{}/stub", self.derived_folder())
    }
}
