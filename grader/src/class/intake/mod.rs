//! Reading submissions: who handed in, and which code is theirs for each exercise.
//!
//! `roll` and `owners` divide a download into entries. To read an entry, `search` sorts its files,
//! and `placing` decides which of them are an exercise's code.

mod archive;
mod entry;
mod item;
mod owners;
mod placing;
mod platform;
mod roll;
mod search;

pub use entry::{Contents, Entry};
pub use roll::{Roll, call_roll};
