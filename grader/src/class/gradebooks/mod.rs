//! Results as files that a learning platform imports. Each has one grade for the whole assignment,
//! and only for those whose grade is known.
//!
//! A [`final_grade`] is scaled to the platform's points, and says whether it may replace what is
//! there. [`canvas`] and [`moodle`] each make a [`gradebook`] of those.

pub mod canvas;
pub mod canvas_export;
pub mod final_grade;
pub mod gradebook;
pub mod moodle;

#[cfg(test)]
mod tests;
