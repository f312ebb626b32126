//! Windows has no signals: in a full screen, Ctrl-C is a key like any other.

use std::io;
use std::process::{Child, Command, Stdio};

pub fn guard_terminal(_farewell: &'static str) {}

pub fn release_terminal() {}

pub fn start_delegate(command: &mut Command) -> io::Result<Child> {
    command.spawn()
}

/// Ends it with the processes that it has started. An error means that they are gone already.
pub fn stop_delegate(child: &mut Child) {
    if matches!(child.try_wait(), Ok(None)) {
        let _ = Command::new("taskkill")
            .args(["/F", "/T", "/PID", &child.id().to_string()])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status();
        let _ = child.kill();
    }
    let _ = child.wait();
}
