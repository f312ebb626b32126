//! Stage 4: outcomes and the rules' replies in, a verdict out. It starts no process, and only
//! expected values, a case's own rules and what the compiler says of the code decide.

pub(crate) mod assertion;
mod called;
pub mod code;
pub(crate) mod constraints;
pub(crate) mod decide;
pub(crate) mod differences;
pub(crate) mod failure;
pub mod note;
pub(crate) mod reach;
pub(crate) mod stand_ins;
pub(crate) mod suspect;
pub mod verdict;

pub(crate) use decide::{Attempt, decide, is_open_to_objection, overrule};
