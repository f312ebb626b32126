//! Stage 1: reads exercises, signatures and fixtures into checked, typed values that remember
//! their file and line.

pub mod api;
pub mod arguments;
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
pub mod mistake;
pub mod modules;
pub mod notation;
mod outline;
pub mod problem;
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
mod stub;
pub mod support_crate;
pub mod types;
pub(crate) mod unfinished;
pub mod value;

pub use root::{COURSE_FILE, Course, GENERATORS_FOLDER, LOCK_FILES, RULES_FOLDER};
