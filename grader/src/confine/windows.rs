//! Windows has no resource limits here. Ctrl-C reaches every process of the console by itself.

use super::{Bounds, Restraints};
use std::io;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

pub struct Family;

pub fn start(
    command: &mut Command,
    _bounds: Bounds,
    _restraints: Option<Restraints>,
) -> anyhow::Result<(Child, Family)> {
    Ok((command.spawn()?, Family))
}

pub fn cpu_time(_process: u32) -> Option<Duration> {
    None
}

pub fn signal_name(_status: ExitStatus) -> Option<String> {
    None
}

// There is no sandbox on Windows, so what follows has nothing to do.

pub fn has_landlock() -> bool {
    false
}

pub fn is_root() -> bool {
    false
}

pub fn set_mode(_path: &Path, _mode: u32) -> io::Result<()> {
    Ok(())
}

pub fn give(_path: &Path, _user: u32) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn copy_program(from: &Path, to: &Path) -> io::Result<()> {
    std::fs::copy(from, to).map(drop)
}

pub fn others_can_read(_file: &Path) -> bool {
    false
}

pub fn is_public(_folder: &Path) -> bool {
    false
}

pub fn free_bytes(_path: &Path) -> Option<u64> {
    None
}
