//! Plumbing that every stage may use. It knows nothing of courses.

pub(crate) mod cached;
pub(crate) mod diff;
pub mod digest;
pub mod files;
pub mod parallel;
pub(crate) mod points;
pub(crate) mod staging;
pub(crate) mod tree;
pub mod words;
