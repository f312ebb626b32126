//! Stage 1: reads exercises, signatures and fixtures into checked, typed values that remember
//! their file and line.

pub mod document;
pub mod exercise;
pub(crate) mod fixtures;
pub(crate) mod handout;
pub(crate) mod id;
mod loading;
pub(crate) mod misplaced;
mod outline;
pub mod problem;
pub(crate) mod reference;
mod root;
pub(crate) mod rust;
#[cfg(test)]
mod schema;
mod selection;
pub mod settings;
mod string_span;
pub(crate) mod values;
pub(crate) mod writing;

pub(crate) use exercise::Exercise;
pub(crate) use id::ExerciseId;
pub use root::{COURSE_FILE, Course, GENERATORS_FOLDER, LOCK_FILES, RULES_FOLDER};
pub(crate) use rust::api::Function;

#[doc(hidden)]
pub use crate::compat::paths::course::*;
