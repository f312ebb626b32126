//! Seccomp filters, on the processors that seccompiler knows.

mod calls;

use super::Role;
use anyhow::Result;
use seccompiler::BpfProgram;
use std::io;
use std::sync::OnceLock;

pub const IS_AVAILABLE: bool = true;

pub struct Filter(BpfProgram);

impl Filter {
    pub fn of(role: Role) -> Result<Self> {
        static MADE: [OnceLock<Result<BpfProgram, String>>; 2] = [const { OnceLock::new() }; 2];
        let made = MADE[role as usize]
            .get_or_init(|| calls::program(role).map_err(|error| error.to_string()));
        made.clone().map(Self).map_err(anyhow::Error::msg)
    }

    pub fn pretending_moves() -> Result<Self> {
        calls::pretended_moves().map(Self)
    }

    /// Does not allocate, so it can be called between fork and exec.
    pub fn apply(&mut self) -> io::Result<()> {
        for instruction in self.0.iter_mut().filter(|it| it.k == calls::OWN_ID) {
            instruction.k = std::process::id();
        }
        seccompiler::apply_filter(&self.0).map_err(|_| io::Error::last_os_error())
    }
}
