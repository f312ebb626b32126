//! Changes a course's or a student's files, and loses nothing.

pub(crate) mod manifests;
pub(crate) mod saved;
pub(crate) mod stubs;
pub(crate) mod transaction;
