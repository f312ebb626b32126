//! Stage 6: draws verdicts and problems, one format to a file.

pub(crate) mod ci;
pub(crate) mod explanation;
pub mod html;
pub mod lesson;
pub mod list;
pub mod problems;
pub mod replay;
pub(crate) mod rubrics;
pub mod terminal;
pub mod wording;
