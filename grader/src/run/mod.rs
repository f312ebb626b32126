//! Stage 3: feeds a program its calls in a child process, under limits, and says what became of
//! each. A [`Call`] goes in, and an [`outcome::Outcome`] comes out.
//!
//! A case's expected values never enter the student's process. It gets arguments and returns
//! values, and the judge compares them, so neither `exit(0)` nor a forged message can pass. Only a
//! `#[test]` holds its own.
//!
//! | file | its job |
//! | --- | --- |
//! | `runner` | runs an exercise's cases, and asks the course's `rules` about the answers |
//! | `muting` | repeats calls that printed too much, with printing turned off |
//! | `machine` | tries the machine and the sandbox with code that is known to be right |
//! | `batch` | spreads a list of calls over as many processes as they need |
//! | `session`, `binary`, `listening` | follow one process: a harness, a student's own `main`, or a recorded call |
//! | `libtest`, `test_list` | have libtest run one test, or list them all |
//! | `process`, `stopwatch` | start a process, and watch what it uses |
//! | `requests`, `stream`, `codec` | write what a harness reads, and read what it writes |
//! | `call`, `outcome`, `finding` | the data that goes in and comes out |

mod batch;
mod binary;
mod call;
pub mod codec;
pub mod finding;
mod libtest;
pub(crate) mod listening;
mod machine;
mod muting;
pub mod outcome;
mod process;
mod requests;
pub(crate) mod rules;
mod runner;
mod session;
pub mod stopwatch;
mod stream;
mod test_list;

pub(crate) use batch::{Signals, run};
pub(crate) use call::{Call, Trial, call_of, grants_of};
pub use grader_kit::harness::message::Recording;
pub(crate) use muting::prints_heavily;
pub(crate) use runner::{CallProgress, Runner};
pub(crate) use test_list::list_tests;
