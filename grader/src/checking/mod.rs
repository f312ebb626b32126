//! The one path from a course and some code to a verdict. Every command that checks, and
//! `cargo test`, goes through [`Checker`], so they cannot disagree.
//!
//! | file | its job |
//! | --- | --- |
//! | `work`, `filter` | whose code is checked, and on which cases |
//! | `checker` | loads exercises, takes the best attempt, and has its failures diagnosed |
//! | `attempt` | builds, runs and judges once; `inspection` adds what only the compiler can tell |
//! | `mistakes` | makes the attempts of known mistakes, most of them on one build |
//! | `review` | looks at the code's style, and at the student's own tests |
//! | `second_chance` | repeats an attempt on the solutions of earlier exercises that fail |
//! | `summaries` | says how each exercise stands, for lists and for those that build on it |
//! | `suspects` | has the faulty line searched for, once the verdict is shown |
//! | `generated`, `generated_file`, `listing`, `reference` | what follows from the solution |
//! | `cache`, `staleness`, `version` | store results, and say when they cease to hold |

pub(crate) mod attempt;
mod cache;
pub(crate) mod checker;
mod filter;
pub(crate) mod generated;
pub mod generated_file;
pub(crate) mod inspection;
pub(crate) mod listing;
pub(crate) mod mistakes;
pub(crate) mod reference;
mod review;
mod second_chance;
pub(crate) mod staleness;
mod summaries;
mod suspects;
pub(crate) mod version;
mod work;

pub use crate::judge::verdict::Summary;
pub use checker::Checker;
pub use filter::{CaseId, Filter};
pub use work::Work;
