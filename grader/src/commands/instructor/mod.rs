//! The commands that write, prove and hand out a course.

pub mod add;
pub mod bless;
pub mod handout;
pub mod import;
pub mod scaffold;
pub mod stub;
pub mod verify;
