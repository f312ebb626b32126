//! Plumbing that every stage may use. It knows nothing of courses.

pub mod digest;
pub mod files;
pub mod memo;
pub mod parallel;
pub mod words;
