//! Replays the pictures that one call showed, in a terminal or as a page.

pub(crate) mod frames;
pub mod html;
pub mod terminal;

pub use frames::Replay;

#[doc(hidden)]
pub use crate::compat::paths::report_replay::*;
