//! Calls the compiler, and keeps what it makes in the store.
//!
//! `rustc` is called directly; Cargo builds only the crates from the registry. A [`Job`] says all
//! that decides what the compiler makes, and [`Compiler::compile`] gives the result.
//!
//! - [`toolchain`] finds the compiler and the linker.
//! - [`compiler`] asks the store for a job's result, and settles whose fault a failure is.
//! - [`call`] makes one call, from writing the sources to taking the result out.
//! - [`command_line`] has that call's arguments, and [`process`] runs it under limits.
//! - [`diagnostic`] reads the messages, and [`outside_inputs`] what else the build has read.
//! - [`formatting`] runs rustfmt under the same limits.

mod call;
mod command_line;
mod compiler;
pub mod diagnostic;
mod formatting;
mod job;
mod outside_inputs;
mod process;
pub mod toolchain;

pub use command_line::raises_lints;
pub use compiler::{Compiled, Compiler};
pub use formatting::format;
pub use job::{Job, LISTING, Library, Profile, Strictness, Target};

/// The programs that lie beside the compiler if their components are installed.
pub const CLIPPY: &str = "clippy-driver";
pub const RUSTFMT: &str = "rustfmt";

/// The folder in which the compiler leaves what it makes. It lies beside the crate's own folder,
/// so a program's name cannot clash with that.
const OUT: &str = "out";
