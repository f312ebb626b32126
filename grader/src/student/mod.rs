//! What students do to their copy of a course, besides checking it.
//!
//! | module | serves |
//! | --- | --- |
//! | [`own_calls`], [`own_files`] | `grader try` and `grader replay` |
//! | [`plain_test`] | `grader case` |
//! | [`advice`] | `grader advice` |
//! | [`cargo_check`] | `grader check --format cargo-json` |
//! | [`editor`] | the key `e` of `grader watch` |
//! | [`reset`], [`update`] | the commands of those names |
//! | [`handin`] | `grader handin` |
//! | [`misplaced`] | the warnings of `grader check` and `grader handin` |
//!
//! Nothing here prints. Whatever replaces a student's file keeps a copy of it in `.saved` first.

pub(crate) mod advice;
pub(crate) mod cargo_check;
pub(crate) mod editor;
pub(crate) mod handin;
pub(crate) mod misplaced;
pub(crate) mod own_calls;
pub(crate) mod own_files;
pub(crate) mod plain_test;
pub(crate) mod private_functions;
pub(crate) mod reset;
pub(crate) mod update;
