//! Stage 1: reads a course into checked, typed values that remember their file and line.
//!
//! The grader knows functions, values and grids. Only the course knows its subject.
//!
//! | module | its job |
//! | --- | --- |
//! | `values` | arguments and answers: their types, and how they are read and written |
//! | `rust` | signatures, stubs and tokens of Rust code |
//! | `fixtures` | cases with their [`Expectation`]s, rules and known mistakes |
//! | `settings`, `rubric`, `constraints`, `exercise_file` | `course.toml` and `exercise.toml` |
//! | `document`, `problem` | TOML that keeps its places, and the errors that point at them |
//! | `id`, `paths`, `reference` | where the parts of a course lie |
//! | `handout` | the format and the integrity of the students' copy |
//! | `exercise` | an [`Exercise`], read whole |
//! | `root` | the [`Course`] itself |
//! | `selection`, `code`, `outline`, `callers`, `agreements`, `loading` | what a `Course` reads on demand |
//! | `misplaced` | work that lies in a file which is not built |
//! | `writing` | changes to a course's files that lose nothing |
//!
//! Imports go one way: no module above `root` in this table knows [`Course`]. Reading goes on after
//! an error, so that one run shows all [`Problems`].

pub(crate) mod agreements;
pub(crate) mod callers;
mod code;
pub(crate) mod constraints;
pub mod document;
pub mod exercise;
mod exercise_file;
pub(crate) mod fixtures;
pub(crate) mod handout;
pub(crate) mod helper_crates;
pub(crate) mod id;
mod loading;
pub(crate) mod misplaced;
mod outline;
pub(crate) mod paths;
pub mod problem;
pub(crate) mod reference;
mod root;
pub(crate) mod rubric;
pub(crate) mod rust;
#[cfg(test)]
mod schema;
mod selection;
pub mod settings;
pub(crate) mod values;
pub(crate) mod writing;

pub use paths::{COURSE_FILE, GENERATORS_FOLDER, LOCK_FILES, RULES_FOLDER};
pub use root::Course;

pub(crate) use exercise::Exercise;
pub(crate) use fixtures::case::{Case, Example, Visibility};
pub(crate) use fixtures::expectation::{Expectation, ExpectedFailure, ExpectedPanic};
pub(crate) use id::ExerciseId;
pub(crate) use problem::{Problem, Problems, Span, TextFile};
pub(crate) use rust::api::Api;
pub(crate) use rust::function::FunctionKind;
pub(crate) use rust::function::{Function, Param};
pub(crate) use rust::sources::Sources;
pub(crate) use settings::Limits;
pub(crate) use values::tolerance::Tolerance;
pub(crate) use values::types::Type;
pub(crate) use values::value::Value;
