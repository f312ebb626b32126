//! An autograder for Rust courses.
//!
//! Two things here are meant for outside use: [`cargo_test`] makes a course's cases the tests of a
//! Cargo package, and [`commands::main`] is the command line. For anything else, run
//! `grader check --format json`, whose fields are kept from release to release.
//!
//! The feature `staff`, which is on by default, adds the commands of instructors and of CI. A
//! handout's copy of the grader lacks that feature and its modules, so that students do not build them.

// The stages also have functions that only staff commands call. The full build finds dead code.
#![cfg_attr(not(feature = "staff"), allow(dead_code, unused_imports))]

pub mod cargo_test;
pub mod commands;

#[cfg(feature = "staff")]
mod authoring;
mod build;
mod checking;
#[cfg(feature = "staff")]
mod class;
mod confine;
mod course;
mod diagnose;
mod judge;
mod migration;
mod report;
mod run;
mod student;
mod support;
