//! Stage 4: outcomes and the rules' replies in, a verdict out. It starts no process, and only
//! expected values, a case's own rules and what the compiler says of the code decide.
//!
//! | file | its job |
//! | --- | --- |
//! | `verdict`, `note`, `suspect` | the data that comes out; start here |
//! | `decide` | gives each case its result, and each group its points |
//! | `failure` | says how a case fails; `differences` compares values, and `assertion` reads a test's message |
//! | `constraints`, `reach`, `stand_ins` | decide from the compiler's answers about how code is written |
//! | `code`, `called` | go by names, and only choose what a message points at |

pub(crate) mod assertion;
mod called;
pub mod code;
pub(crate) mod constraints;
pub(crate) mod decide;
pub(crate) mod differences;
pub(crate) mod failure;
pub mod note;
pub(crate) mod reach;
#[cfg(test)]
pub(crate) mod sample;
pub(crate) mod stand_ins;
pub(crate) mod suspect;
#[cfg(test)]
mod tests;
pub mod verdict;

pub(crate) use decide::{Attempt, decide, is_open_to_objection, overrule, settle};
