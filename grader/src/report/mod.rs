//! Stage 5: draws verdicts and problems, one format to a file.

pub mod html;
pub mod json;
pub mod lesson;
pub mod list;
mod markdown;
pub mod problems;
pub mod replay;
pub mod terminal;
pub mod wording;
