//! The command line. Each command is a thin caller of the library.

mod add;
mod advice;
mod bless;
mod check;
mod ci;
mod cli;
mod completions;
mod context;
mod doctor;
mod ending;
mod exports;
mod grade;
mod gradescope;
mod handin;
mod handout;
mod hint;
mod lesson;
mod list;
mod merge;
mod output;
mod paste;
mod progress;
mod publish;
mod replay;
mod reset;
mod results;
mod scaffold;
mod screen;
mod solution;
mod stub;
mod try_call;
mod update;
mod verify;
mod warnings;
mod watch;

pub use cli::{Cli, main};
pub(crate) use ending::fail;
pub(crate) use output::describe;

use context::Context;
use ending::Ending;
use output::{print, say};
