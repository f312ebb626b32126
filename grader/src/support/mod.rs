//! Plumbing that every stage may use. It knows nothing of courses.

pub(crate) mod cached;
pub mod digest;
pub mod files;
pub mod memo;
pub mod parallel;
pub(crate) mod programs;
pub mod words;
