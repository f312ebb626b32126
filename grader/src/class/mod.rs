//! Grades a whole class. It sits above `checking`, and only the staff's grader has it.
//!
//! | folder | its job |
//! | --- | --- |
//! | [`sheets`] | read tables that come from spreadsheets, such as rosters |
//! | [`intake`] | find who handed in, and which code is theirs for each exercise |
//! | [`results`] | hold what is known of one student, and work out their grades |
//! | [`gradebooks`] | turn final grades into files for Canvas and Moodle |
//! | [`assignment`] | remember the facts: the submissions, the people and the staff's marks |
//! | [`output`] | keep an assignment and its results in a folder |
//! | [`grading`] | add a run's input to that folder, and check the work |
//! | [`pages`], [`similarity`] | draw web pages, and lay out code, from that folder alone |
//!
//! Each uses only those above it.

pub mod assignment;
pub mod gradebooks;
pub mod grading;
pub mod intake;
pub mod output;
pub mod pages;
pub mod results;
pub mod sheets;
pub mod similarity;
