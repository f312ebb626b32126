//! An autograder for Rust courses.
//!
//! Two things here are meant for outside use: [`cargo_test`] makes a course's cases the tests of a
//! Cargo package, and [`commands::main`] is the command line. For anything else, run
//! `grader check --format json`, whose fields are kept from release to release.

pub mod cargo_test;
pub mod commands;

mod authoring;
mod build;
mod checking;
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
