//! What instructors do to a course: write, prove and hand it out.

pub mod add;
pub(crate) mod binaries;
pub mod bless;
pub mod case_edit;
pub mod derived_files;
pub mod grader_package;
pub mod handout;
pub(crate) mod import;
mod lock_file;
mod own_files;
pub mod pipelines;
pub mod scaffold;
pub mod verify;
mod visible;
