//! An autograder for Rust courses.
//!
//! Two things here are meant for outside use: [`cargo_test`] makes a course's cases the tests of a
//! Cargo package, and [`commands::main`] is the command line. For anything else, run
//! `grader check --format json`, whose fields are kept from release to release.
//!
//! The hidden modules are the grader's own parts; `docs/architecture.md` describes them. What is
//! public in them stays only so that programs written against the first release still work.

pub mod cargo_test;
pub mod commands;

mod checking;
mod compat;
mod diagnose;

#[doc(hidden)]
pub mod authoring;
#[doc(hidden)]
pub mod build;
#[doc(hidden)]
pub mod class;
#[doc(hidden)]
pub mod confine;
#[doc(hidden)]
pub mod course;
#[doc(hidden)]
pub mod judge;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod run;
#[doc(hidden)]
pub mod student;
#[doc(hidden)]
pub mod support;

#[doc(hidden)]
#[allow(deprecated)]
pub use compat::paths::marking;
