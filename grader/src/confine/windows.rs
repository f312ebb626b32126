//! Windows has no resource limits here. Ctrl-C reaches every process of the console by itself.

use super::Bounds;
use std::io;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

pub struct Family;

pub fn start(command: &mut Command, _bounds: Bounds) -> io::Result<(Child, Family)> {
    Ok((command.spawn()?, Family))
}

pub fn cpu_time(_process: u32) -> Option<Duration> {
    None
}

pub fn signal_name(_status: ExitStatus) -> Option<String> {
    None
}
