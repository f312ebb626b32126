//! Verdicts for a person at a terminal.
//!
//! The text carries colour codes. The stream that prints it drops them where they are not wanted,
//! and nothing is told by colour alone.
//!
//! [`render`] draws a whole check. It leaves each exercise to `exercise`, each failing case to
//! [`failure`], and the parts of an explanation to `blocks`. All of them write on a [`page::Page`].

mod aligned;
pub mod blocks;
pub mod call;
mod exercise;
pub mod failure;
pub mod grid;
mod layout;
mod overview;
pub mod page;
mod scoreboard;
pub mod side_by_side;
#[cfg(test)]
mod tests;
pub mod value;
pub(crate) mod what_next;
pub(super) mod wrapping;

pub use crate::report::explanation::failure::CauseOrder;
pub use layout::{Layout, ReportOptions, width};
pub(crate) use overview::{before_suspects, render};
pub use page::plain;
pub use scoreboard::mark;
