//! Other processors, such as 32-bit x86 and ARM, get no filter. Asking for one is an error.

use super::Role;
use anyhow::{Result, bail};
use std::env::consts::ARCH;
use std::io;

pub const IS_AVAILABLE: bool = false;

pub enum Filter {}

impl Filter {
    pub fn of(_role: Role) -> Result<Self> {
        bail!("the grader has no seccomp filter for {ARCH}")
    }

    pub fn pretending_moves() -> Result<Self> {
        Self::of(Role::Compiler)
    }

    pub fn apply(&mut self) -> io::Result<()> {
        match *self {}
    }
}
