//! Stage 5: draws verdicts and problems, one format to a file.

pub mod classroom50;
pub mod github;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
pub mod lesson;
pub mod list;
mod markdown;
pub mod problems;
pub mod replay;
pub mod terminal;
pub mod unattended;
pub mod wording;
mod wrapping;
