//! Stage 1: reads exercises, signatures and fixtures into checked, typed values that remember
//! their file and line.
//!
//! Imports go one way: `values`, `rust` and `fixtures` do not know [`Course`], which `root` defines
//! and the files after it fill in. `tests/layout.rs` has the whole order.

pub(crate) mod agreements;
pub(crate) mod callers;
pub(crate) mod constraints;
pub mod document;
pub mod exercise;
pub(crate) mod fixtures;
pub(crate) mod handout;
pub(crate) mod id;
mod loading;
pub(crate) mod misplaced;
mod outline;
pub(crate) mod paths;
pub mod problem;
mod programs;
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
