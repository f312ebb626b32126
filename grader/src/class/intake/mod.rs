//! Reading submissions: who handed in, and which code is theirs for each exercise.
//!
//! `submissions` and `owners` divide a download into entries. To read an entry, `search` sorts its
//! files, `candidates` reads each exercise's code, and `placing` looks for work in the rest.

mod archive;
mod candidates;
mod entry;
mod found;
mod gradescope;
mod item;
mod notes;
mod owners;
mod placing;
mod platform;
mod search;
mod sender;
mod submissions;
#[cfg(test)]
mod tests;

pub use entry::HandIn;
pub use notes::SubmissionNote;
pub use placing::SubmissionContents;
pub(crate) use platform::anonymous_id;
pub use sender::{NameOrigin, Sender};
pub use submissions::{Download, find_submissions};
