//! Verdicts as data: all that is known of one exercise's cases for one piece of code.
//!
//! An [`ExerciseVerdict`] has a [`CaseVerdict`] for each case. A case that fails has a [`Failure`],
//! whose [`Fault`] says what went wrong. Every report is drawn from these.
//!
//! Three kinds of remark go with them, and none changes a score:
//!
//! | type | it is about |
//! | --- | --- |
//! | [`ExerciseNote`](super::note::ExerciseNote) | the exercise as a whole |
//! | [`Finding`] | one failure: a sentence, with the cells or the line that it points at |
//! | [`Suspect`](super::suspect::Suspect) | one line that may be faulty |
//!
//! Output folders store verdicts as JSON. A change to the stored form of any of these types needs
//! a new format of the folder, and a step in `migration`.

mod case;
mod exercise;
mod failure;

pub use crate::run::finding::{Finding, Pointer, Subject};
pub use case::{CaseResult, CaseStatus, CaseVerdict, RecognisedMistake};
pub use exercise::{ExerciseStatus, ExerciseVerdict, GroupVerdict, Summary};
pub use failure::{
    Argument, Difference, Discrepancy, FailingInput, Failure, Fault, Invocation, ReviewFailure,
    Signatures, TestFailure,
};
