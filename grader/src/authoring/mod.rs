//! What instructors do to a course: write it, prove it and hand it out. Only the staff's grader has
//! this folder.
//!
//! | module | its job |
//! | --- | --- |
//! | [`scaffold`], [`import`] | start a course or an exercise, or make an exercise of a crate |
//! | [`add`], [`bless`] | write cases with the solution's answers, by way of [`case_edit`] |
//! | [`derived_files`] | keep the stubs and manifests in line with the solutions |
//! | [`verify`] | prove that the solutions are right and the cases strong enough |
//! | [`handout`] | put the students' copy together, with a [`grader_package`] and [`ready_graders`] |
//! | [`manual`] | give a handout or a new course its part of the manual |
//! | [`pipelines`] | write what other systems need to run the grader |
//!
//! A command that writes many files writes them aside and renames them, under a journal that marks
//! the folder as unfinished. So after a kill, the next run finishes the job or undoes it.

pub mod add;
pub mod bless;
pub mod case_edit;
pub mod derived_files;
pub mod grader_package;
pub mod handout;
pub mod import;
mod manual;
mod own_files;
pub mod pipelines;
pub mod ready_graders;
pub mod scaffold;
pub mod verify;
