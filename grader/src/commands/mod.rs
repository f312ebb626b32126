//! The command line. Each command is a thin caller of the library, and stands with its users:
//! in `student`, `instructor` or `ci`.
//!
//! `cli` reads the call, and `staff` lists the commands that a students' grader lacks. `users` groups
//! them all for `--help`. `shared` has what several commands need.
//!
//! The exit status is 0 if all passed or the command did its job, and 1 if the work does not pass.
//! Any error gives 2, as then the call, the course or the machine is at fault.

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
pub(crate) use shared::output::fail;

use shared::context::Context;
use shared::output::{Ending, describe, print, say};
