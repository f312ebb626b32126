//! An autograder for Rust courses. A check flows through five stages, and each uses only those
//! before it: [`course`], [`build`], [`run`], [`judge`], [`report`]. [`marking`] joins them.

pub mod authoring;
pub mod build;
pub mod cargo_test;
pub mod class;
pub mod commands;
pub mod confine;
pub mod course;
pub mod judge;
pub mod marking;
pub mod report;
pub mod run;
pub mod student;
pub mod support;
