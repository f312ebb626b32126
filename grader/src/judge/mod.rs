//! Stage 4: turns a case and its outcomes into a verdict: what differs, which rule broke, and
//! the likely cause. Only expected values and a case's own rules decide; the rest explains.

pub mod code;
mod decide;
mod differences;
pub mod draws;
mod failure;
mod findings;
pub mod marks;
pub mod rules;
pub mod shapes;
pub mod verdict;

pub use decide::{Judge, Trial};
