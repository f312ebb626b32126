//! Grades a whole class. It sits above `marking`.
//!
//! [`intake`] finds who handed in, [`grading`] marks them, and a [`desk`] writes their [`result`]s
//! into an [`output`] folder. The [`pages`] and [`gradebooks`] are made from that folder alone.

mod adjustments;
pub mod change;
pub mod desk;
mod disks;
mod examiner;
mod feedback;
pub mod file_names;
pub mod gradebooks;
mod grades;
pub mod gradescope;
pub mod grading;
pub mod history;
pub mod intake;
pub mod merge;
pub mod output;
pub mod pages;
mod replacement;
pub mod result;
mod roster;
mod safe_csv;
pub mod shard;
mod sheet;
pub mod similarity;
mod staff_sheets;
pub mod summary;
mod task;
mod version;
