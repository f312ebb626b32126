//! Stage 6: draws verdicts and problems, one format to a file.

pub(crate) mod ci;
pub(crate) mod explanation;
pub mod html;
pub mod lesson;
pub mod list;
mod markdown;
pub mod problems;
pub mod replay;
pub(crate) mod rubrics;
pub mod terminal;
pub(crate) mod totals;
pub mod wording;
mod wrapping;
