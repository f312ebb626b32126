//! What instructors do to a course: write, prove and hand it out.

pub mod add;
pub mod bless;
pub mod case_edit;
pub mod handout;
pub mod inventory;
mod lock_file;
pub mod manifests;
pub mod own_files;
pub mod pipelines;
pub mod saved;
pub mod scaffold;
pub(crate) mod staging;
pub mod stubs;
pub(crate) mod transaction;
pub mod tree;
pub mod verify;
mod visible;
