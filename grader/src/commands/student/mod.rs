//! The commands that students run on their own work. Each reads its arguments, calls `checking` or
//! `student` to do the job, and prints what came of it.

pub(crate) mod after_passing;
mod call_args;
pub mod cargo_test;
pub(crate) mod case;
pub(crate) mod check;
pub(crate) mod handin;
pub(crate) mod hint;
pub(crate) mod installation;
pub(crate) mod orientation;
pub(crate) mod own_copy;
pub(crate) mod replay;
pub(crate) mod try_call;
mod warnings;
pub(crate) mod watch;
