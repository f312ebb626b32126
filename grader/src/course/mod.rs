//! Stage 1: reads exercises, signatures and fixtures into checked, typed values that remember
//! their file and line.

pub mod api;
pub mod arguments;
mod budget;
pub(crate) mod built_files;
mod built_in;
pub mod case;
pub mod case_file;
pub mod document;
pub mod edits;
pub mod exercise;
pub mod grid_text;
pub(crate) mod integrity;
pub(crate) mod inventory;
pub mod literal;
mod loading;
pub(crate) mod misplaced;
pub mod mistake;
pub mod modules;
pub mod notation;
mod outline;
pub mod problem;
pub(crate) mod progress;
mod resolve;
mod root;
pub mod rule;
#[cfg(test)]
mod schema;
mod selection;
pub mod settings;
pub mod sources;
pub mod spelling;
pub mod step;
mod string_span;
mod stub;
pub mod support_crate;
pub(crate) mod tokens;
pub mod types;
pub(crate) mod unfinished;
pub mod value;

pub use root::{COURSE_FILE, Course, GENERATORS_FOLDER, LOCK_FILES, RULES_FOLDER};
