//! Reads Rust source, in two ways.
//!
//! Anyone's code is read as tokens, which needs no valid code and is safe at any nesting.
//! `sources` holds a crate's files, and each `source_file` keeps its `tokens`, which come from the
//! `lexer`, and its function `definitions`. On those stand `built_files` (which files count),
//! `progress` (what has been written), and `bodies` and `result_types` (what inspections ask about).
//!
//! The course's own code is parsed into `modules`. The solution is the source of truth, so from it
//! come the `api` of each callable `function` or `program`, the types that `resolve` finds, the
//! `stub`, and the copy of what is `provided`. A student's code may be parsed only after `nesting`
//! has measured it.

pub(crate) mod api;
pub(crate) mod bodies;
pub(crate) mod built_files;
pub(crate) mod cfg;
pub(crate) mod definitions;
pub(crate) mod edition;
pub(crate) mod edits;
pub(crate) mod function;
pub(crate) mod lexer;
pub(crate) mod modules;
pub(crate) mod nesting;
pub(crate) mod program;
pub(crate) mod progress;
mod provided;
mod resolve;
pub(crate) mod result_types;
pub(crate) mod source_file;
pub(crate) mod sources;
pub(crate) mod stub;
pub(crate) mod support_crate;
pub(crate) mod tokens;
