//! Grades a whole class. It sits above `checking`.
//!
//! [`intake`] finds who handed in, and [`grading`] checks their work and writes the results into an
//! [`output`] folder. The [`pages`] and [`gradebooks`] are made from that folder alone.

pub mod gradebooks;
pub mod grading;
pub mod intake;
pub mod output;
pub mod pages;
pub(crate) mod sheets;
pub mod similarity;
