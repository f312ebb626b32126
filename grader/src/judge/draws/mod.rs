//! Finds the first use of the generator at which a run leaves the solution's.
//!
//! Only the number of items decides what a shuffle draws. Right code may shuffle positions where
//! the solution shuffles values, so other items alone are a difference only if they are comparable.

mod departure;
mod mismatch;
mod step;

pub use departure::{Departure, first_difference};
pub use step::Step;
