//! Grades a whole class. It sits above `marking`.

mod adjustments;
pub mod desk;
mod disks;
mod examiner;
pub mod gradebooks;
pub mod grades;
pub mod gradescope;
pub mod grading;
pub mod history;
pub mod intake;
pub mod merge;
pub mod output;
pub mod pages;
pub mod result;
mod roster;
pub mod shard;
pub mod sheet;
pub mod similarity;
mod staff_sheets;
mod task;
mod version;
