//! The one reader of what Rust's `{:?}` prints, which is also how the grader prints values.
//!
//! | text | its type | read by |
//! | --- | --- | --- |
//! | an argument that a student copies from a report | known | [`read_as`] |
//! | a side of a failed `assert_eq!`, or the items of a shuffle | unknown | [`read`] |
//! | a recorded variable, which may be cut short | unknown | [`grid`] and [`fields`] |

mod cursor;
mod typed;
mod untyped;

pub(crate) use typed::read_as;
pub(crate) use untyped::{fields, grid, read};
