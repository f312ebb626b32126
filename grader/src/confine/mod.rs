//! Starts other people's code under limits, and sees that nothing of it is left behind.
//! Compiling and running both go through here.

#[cfg(unix)]
#[allow(unsafe_code)]
mod unix;
#[cfg(unix)]
use unix as system;
#[cfg(not(unix))]
mod windows;
#[cfg(not(unix))]
use windows as system;

#[cfg_attr(unix, allow(unsafe_code))]
#[cfg_attr(not(unix), path = "interruption_windows.rs")]
pub mod interruption;
mod usage;

use std::io;
use std::process::{Command, ExitStatus};
use std::time::Duration;

/// What the system itself stops a process from exceeding.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub memory_bytes: Option<u64>,
    pub cpu_time: Option<Duration>,
    pub file_bytes: Option<u64>,
}

/// A process and all that it starts. They end when this is dropped, or the grader is interrupted.
pub struct Process {
    child: std::process::Child,
    family: Option<system::Family>,
}

impl Process {
    /// Takes the command, so that the parent's ends of its pipes are closed on return.
    pub fn start(mut command: Command, bounds: Bounds) -> io::Result<Self> {
        let (child, family) = system::start(&mut command, bounds)?;
        Ok(Self {
            child,
            family: Some(family),
        })
    }

    pub fn has_ended(&mut self) -> io::Result<bool> {
        Ok(self.child.try_wait()?.is_some())
    }

    /// Waits for the process to end by itself.
    pub fn wait(&mut self) -> io::Result<ExitStatus> {
        self.child.wait()?;
        self.stop()
    }

    /// Ends the process and its descendants, if they still run.
    pub fn stop(&mut self) -> io::Result<ExitStatus> {
        drop(self.family.take());
        // It may have left its family.
        self.child.kill()?;
        self.child.wait()
    }

    /// The CPU time of all its threads, where the system tells it.
    pub fn cpu_time(&self) -> Option<Duration> {
        system::cpu_time(self.child.id())
    }

    /// Whether it is asleep by its own choice, rather than waiting for a core or a disk.
    pub fn is_idle(&self) -> bool {
        usage::is_idle(self.child.id())
    }

    pub fn memory_mb(&self) -> Option<u64> {
        usage::resident_mb(self.child.id())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // An error means that it is gone already.
        let _ = self.stop();
    }
}

/// The name of the signal that ended a process.
pub fn signal_name(status: ExitStatus) -> Option<String> {
    system::signal_name(status)
}
