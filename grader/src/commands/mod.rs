//! The command line. Each command is a thin caller of the library.

#[cfg(feature = "staff")]
mod ci;
mod cli;
#[cfg(feature = "staff")]
mod instructor;
pub(crate) mod shared;
#[cfg(feature = "staff")]
mod staff;
pub(crate) mod student;
mod users;

pub use cli::main;
pub(crate) use shared::output::{describe, fail};

use shared::context::Context;
use shared::output::{Ending, print, say};
