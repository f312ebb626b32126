//! What instructors do to a course: write, prove and hand it out.

pub mod add;
pub mod bless;
pub mod case_edit;
pub mod handout;
pub mod inventory;
pub mod manifests;
pub mod own_files;
pub mod pipelines;
pub mod saved;
pub mod scaffold;
pub mod stubs;
pub mod tree;
pub mod verify;
mod visible;
