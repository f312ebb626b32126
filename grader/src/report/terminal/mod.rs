//! Verdicts for a person at a terminal. The text carries colour codes; the stream that prints it
//! drops them where they are not wanted, and nothing is told by colour alone.

mod aligned;
mod blocks;
pub mod call;
mod compiler;
mod exercise;
pub mod failure;
pub mod grid;
pub(crate) mod next_step;
mod options;
mod overview;
pub mod page;
#[cfg(test)]
mod properties;
#[cfg(test)]
mod read_back;
mod scoreboard;
pub mod side_by_side;
pub mod value;
pub(super) mod wrapping;

pub use crate::report::explanation::failure::Order;
pub use options::{Layout, Options, width};
pub(crate) use overview::{before_suspects, render};
pub use page::plain;
pub use scoreboard::mark;
