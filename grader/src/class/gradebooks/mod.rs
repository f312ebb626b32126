//! Results as files that a learning platform imports. Each has one grade for the whole run.

pub mod canvas;
pub(crate) mod canvas_scale;
pub mod gradebook;
pub mod moodle;
