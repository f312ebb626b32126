//! Changes a course's or a student's files, and loses nothing.
//!
//! `saved` copies a person's file before it is replaced, `transaction` writes many files as one
//! change, and `manifests` makes the files that Cargo needs beside a stub.

pub(crate) mod manifests;
pub(crate) mod saved;
pub(crate) mod stubs;
pub(crate) mod transaction;
