//! Reads a file of cases, checking each against the function that it calls.

pub(super) mod entry;
mod generate;
mod reader;
mod values;

pub use reader::CaseReader;
