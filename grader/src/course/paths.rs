//! The files and folders that every course has under the same names.

pub const COURSE_FILE: &str = "fixtures/course.toml";
/// Where the versions of registry crates are pinned. The first that is there counts.
pub const LOCK_FILES: [&str; 2] = ["solutions/Cargo.lock", "Cargo.lock"];
pub const RULES_FOLDER: &str = "fixtures/rules";
pub const GENERATORS_FOLDER: &str = "solutions/generators";
/// What `cargo test` runs in an exercise's folder.
pub(crate) const CASES_TEST: &str = "grader/cargo/cases.rs";

/// In an exercise's fixture folder.
pub const SETTINGS_FILE: &str = "exercise.toml";
pub const DRIVERS_FILE: &str = "drivers.rs";
pub const TESTS_FOLDER: &str = "tests";
/// What each test finds in its working folder.
pub const TEST_DATA_FOLDER: &str = "tests/files";

/// In a solution's folder.
pub const MISTAKES_FILE: &str = "mistakes.toml";
/// The `lib.rs` of a stub that is written by hand.
pub const STUB_FILE: &str = "stub.rs";
/// The same for a stub of several files, with a `src` of its own.
pub const STUB_FOLDER: &str = "stub";
