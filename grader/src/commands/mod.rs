//! The command line. Each command is a thin caller of the library.

pub(crate) mod ci;
mod cli;
pub(crate) mod instructor;
pub(crate) mod shared;
pub(crate) mod student;

pub use cli::main;
pub(crate) use shared::output::{describe, fail};

use shared::context::Context;
use shared::output::{Ending, print, say};
