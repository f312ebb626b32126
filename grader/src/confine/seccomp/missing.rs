//! Other processors, such as 32-bit x86 and ARM, get no filter. Asking for one is an error.

use super::Restraints;
use anyhow::{Result, bail};
use std::env::consts::ARCH;
use std::io;

pub const IS_AVAILABLE: bool = false;

pub enum Filters {}

pub enum Supervisor {}

impl Filters {
    pub fn new(_: &Restraints, _pretends_moves: bool) -> Result<(Self, Option<Supervisor>)> {
        bail!("the grader has no seccomp filter for {ARCH}")
    }

    pub fn apply(&mut self) -> io::Result<()> {
        match *self {}
    }
}

impl Supervisor {
    pub fn start(&mut self) -> io::Result<()> {
        match *self {}
    }

    pub fn is_awaited(&self) -> bool {
        match *self {}
    }
}
