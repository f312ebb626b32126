//! The commands that write, prove and hand out a course.

pub(crate) mod add;
pub(crate) mod bless;
pub(crate) mod handout;
pub(crate) mod import;
pub(crate) mod scaffold;
pub(crate) mod stub;
pub(crate) mod verify;
