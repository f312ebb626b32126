//! The commands that grade unattended, and that set that up.

pub(crate) mod exports;
pub(crate) mod grade;
pub(crate) mod merge;
pub(crate) mod pipelines;
pub(crate) mod publish;
pub(crate) mod services;
