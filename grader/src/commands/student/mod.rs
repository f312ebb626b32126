//! The commands for one's own work.

pub(crate) mod advice;
pub(crate) mod case;
pub(crate) mod check;
pub(crate) mod completions;
pub(crate) mod destination;
pub(crate) mod doctor;
pub(crate) mod handin;
pub(crate) mod hint;
mod interim;
pub(crate) mod lesson;
pub(crate) mod list;
pub(crate) mod replay;
pub(crate) mod reset;
pub(crate) mod solution;
pub(crate) mod try_call;
mod try_output;
pub(crate) mod update;
pub(crate) mod warnings;
pub(crate) mod watch;
