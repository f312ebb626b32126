//! Reads submissions: who handed in, and which code is theirs for each exercise.
//!
//! [`download`] and [`owners`] divide a download into hand-ins, by the names that each [`platform`]
//! and [`gradescope`] give them. To read a hand-in, [`search`] sorts its files into what is [`found`],
//! [`candidates`] reads each exercise's code, and [`placing`] looks for work in the rest. Folders and
//! zips are one kind of [`item`].
//!
//! Work is never silently lost. What is not taken gets one of the [`notes`], and an exercise whose
//! work may be in there is left for a person to decide.

mod archive;
mod candidates;
mod download;
mod errors;
mod found;
mod gradescope;
mod item;
mod notes;
mod owners;
mod placing;
mod platform;
mod search;
mod sender;
#[cfg(test)]
mod tests;
mod unzipping;

pub use download::{Download, find_submissions};
pub use notes::SubmissionNote;
pub use owners::HandIn;
pub use placing::SubmissionContents;
pub use platform::anonymous_id;
pub use sender::{NameOrigin, Sender};
