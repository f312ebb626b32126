//! Plumbing that every stage may use. It knows nothing of courses.
//!
//! [`files`] reads, writes and finds single files, and [`tree`] handles sets of them in memory.
//! [`staging`] and [`cached`] are the two kinds of file in a course's cache. The rest are small
//! tools: [`digest`], [`diff`], [`lifeline`], [`parallel`], [`points`] and [`words`].

pub mod cached;
pub mod diff;
pub mod digest;
pub mod files;
pub mod lifeline;
pub mod parallel;
pub mod points;
pub mod staging;
pub mod tree;
pub mod words;
