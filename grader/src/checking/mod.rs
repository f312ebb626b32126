//! The one path from a course and some code to a verdict. Every command that checks, and
//! `cargo test`, goes through [`Checker`], so they cannot disagree.

pub(crate) mod attempt;
pub(crate) mod cache;
pub(crate) mod checker;
pub(crate) mod generated;
pub mod generated_file;
pub(crate) mod inspection;
pub(crate) mod reference;
pub(crate) mod second_chance;
pub(crate) mod staleness;
mod suspects;
pub(crate) mod version;
mod work;

pub use checker::{Checker, Summary};
pub use work::{CaseId, Filter, Work};
