//! What instructors do to a course: write, prove and hand it out.

pub mod saved;
pub mod stubs;
