//! Reads Rust, as syntax or as tokens: signatures, stubs, and which files are built.

pub(crate) mod api;
pub(crate) mod bodies;
pub(crate) mod built_files;
pub(crate) mod built_in;
pub(crate) mod cfg;
pub(crate) mod definitions;
pub(crate) mod edits;
pub(crate) mod exports;
pub(crate) mod function;
pub(crate) mod lexer;
pub(crate) mod modules;
pub(crate) mod nesting;
pub(crate) mod program;
pub(crate) mod progress;
pub(crate) mod provided;
pub(crate) mod resolve;
pub(crate) mod result_types;
pub(crate) mod source_file;
pub(crate) mod sources;
pub(crate) mod stub;
pub(crate) mod support_crate;
pub(crate) mod tokens;
