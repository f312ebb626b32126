//! Results as files that a learning platform imports. Each has one grade for the whole assignment,
//! and only for those whose grade is known.

pub(crate) mod canvas;
pub(crate) mod canvas_export;
pub(crate) mod gradebook;
pub(crate) mod moodle;
pub(crate) mod outcome;
#[cfg(test)]
mod tests;
