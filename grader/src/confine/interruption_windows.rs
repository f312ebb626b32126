//! Windows has no signals: in a full screen, Ctrl-C is a key like any other.

use std::io;
use std::process::{Child, Command};

pub fn guard_terminal(_farewell: &'static str) {}

pub fn release_terminal() {}

pub fn start_delegate(command: &mut Command) -> io::Result<Child> {
    command.spawn()
}

/// Its jobs close with it, which ends their processes. An error means that it is gone already.
pub fn stop_delegate(child: &mut Child) {
    let _ = child.kill();
    let _ = child.wait();
}
