//! Grades a whole class. It sits above `checking`.
//!
//! [`intake`] finds who handed in, and [`grading`] adds that to the [`assignment`] of an [`output`]
//! folder and checks the work. The [`pages`] and [`gradebooks`] are made from that folder alone.

pub mod assignment;
pub mod gradebooks;
pub mod grading;
pub mod intake;
pub mod output;
pub mod pages;
pub mod results;
pub(crate) mod sheets;
pub mod similarity;
