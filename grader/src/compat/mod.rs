//! The library as it was first released, for programs that still call it. Nothing in the grader
//! uses this: it holds the old paths, and thin wrappers where a shape has changed.
#![allow(deprecated)]

pub(crate) mod checking;
pub(crate) mod course;
pub(crate) mod grades;
pub(crate) mod html;
mod methods;
pub(crate) mod paths;
pub(crate) mod reports;
