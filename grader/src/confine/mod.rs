//! Starts other people's code under limits, and sees that nothing of it is left behind.
//!
//! Compiling and running both go through here, and all of the grader's `unsafe` is here.
//! The pages in `docs/sandbox` say what is confined, and how.
//!
//! A process works in a [`Scratch`] folder, which starts it as a [`Process`] within [`Bounds`].
//! With a [`Sandbox`], it also gets Landlock and seccomp (`linux`, `seccomp`), or a user id of its
//! own in a `jail`. `unix` and `windows` hold each system's way to start and end it, and `usage`
//! watches it meanwhile.

pub(crate) mod scratch;

#[cfg(unix)]
#[allow(unsafe_code)]
mod unix;
#[cfg(unix)]
use unix as system;
#[cfg(not(unix))]
#[allow(unsafe_code)]
mod windows;
#[cfg(not(unix))]
use windows as system;

#[cfg(not(unix))]
mod not_on_windows;
#[cfg(not(unix))]
pub use not_on_windows::interruption;
#[cfg(not(unix))]
use not_on_windows::{disk, usage};

#[cfg(unix)]
#[allow(unsafe_code)]
pub mod interruption;
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod linux;

#[cfg(unix)]
#[allow(unsafe_code)]
mod disk;
#[cfg(unix)]
mod jail;
mod linker;
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod network;
mod sandbox;
#[cfg(target_os = "linux")]
#[cfg_attr(
    not(all(
        any(
            target_arch = "x86_64",
            target_arch = "aarch64",
            target_arch = "riscv64"
        ),
        target_pointer_width = "64",
        target_endian = "little"
    )),
    path = "seccomp/missing.rs"
)]
mod seccomp;
#[cfg(unix)]
#[cfg_attr(target_os = "macos", path = "usage_macos.rs", allow(unsafe_code))]
mod usage;

pub use disk::{free_bytes, set_mode};
pub(crate) use linker::Linker;
pub use sandbox::{Confinement, Sandbox};
pub use scratch::Scratch;
pub(crate) use scratch::remove_scratch;
pub(crate) use system::lower_limit;
pub use system::{lacked_a_library, signal_name, was_killed_from_outside};

use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Formatter};
use std::io;
use std::process::{Command, ExitStatus};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// Programs may read these, as they tell nothing about the machine.
#[cfg(unix)]
const ENDLESS_DEVICES: [&str; 3] = ["/dev/random", "/dev/urandom", "/dev/zero"];

/// What the system's resolver reads in order to find `localhost`.
#[cfg(unix)]
const RESOLVER_FILES: [&str; 2] = ["/etc/hosts", "/etc/nsswitch.conf"];

#[cfg(target_os = "linux")]
const HAS_SECCOMP: bool = seccomp::IS_AVAILABLE;
#[cfg(not(target_os = "linux"))]
const HAS_SECCOMP: bool = false;

/// macOS has no limit that fits, so there a process is watched.
const SYSTEM_LIMITS_MEMORY: bool = !cfg!(target_os = "macos");

/// What the system itself stops a process from exceeding.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub memory_bytes: Option<u64>,
    /// The system counts threads' stacks in full, used or not, so they get this much on top. Then
    /// the memory that is really used is watched.
    pub stack_bytes: Option<u64>,
    pub cpu_time: Option<Duration>,
    /// Windows has no such limit.
    #[cfg_attr(windows, allow(dead_code))]
    pub file_bytes: Option<u64>,
    pub grants: Grants,
}

/// What a sandbox lets a program do beyond the usual. Without a sandbox it may do both anyway.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Grants {
    /// It may start a few processes, which are confined alike and end with it.
    pub processes: bool,
    /// It gets a network of its own, which has nothing but a loopback device.
    pub loopback: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Compiler,
    Program,
}

/// What a sandbox refuses although right code may do it elsewhere.
///
/// It holds nothing of the code's choosing, which could be a hidden input.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    Process,
    Socket,
    /// Some systems do not tell which.
    ProcessOrSocket,
    SharedFolder,
}

impl Refusal {
    pub fn cure(self) -> &'static str {
        match self {
            Self::Process => "do that work in Rust, on a thread if need be",
            Self::Socket => "use a channel, or `UnixStream::pair()`",
            Self::ProcessOrSocket => "use threads and channels",
            Self::SharedFolder => "write under `std::env::temp_dir()`",
        }
    }
}

/// The words follow "the code".
impl Display for Refusal {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let act = match self {
            Self::Process => "starts a process",
            Self::Socket => "opens a socket",
            Self::ProcessOrSocket => "starts a process or opens a socket",
            Self::SharedFolder => "writes in a shared folder such as /tmp",
        };
        write!(f, "{act}, which the sandbox refuses")
    }
}

/// A sandbox as it applies to one process.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
struct Restraints<'a> {
    confinement: Confinement,
    role: Role,
    grants: Grants,
    readable: Vec<&'a std::path::Path>,
    writable: &'a std::path::Path,
    user: Option<u32>,
    /// All that it sees of the files, if it has a user of its own and is jailed.
    root: Option<&'a std::path::Path>,
    /// The place for the first thing that it is refused.
    refusal: &'a Arc<OnceLock<Refusal>>,
    /// Whether it must move a file from one of its folders to another.
    moves_between_folders: bool,
}

/// A process and all that it starts. They end when this is dropped, or the grader is interrupted.
pub struct Process {
    child: std::process::Child,
    family: Option<system::Family>,
    bounds: Bounds,
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    refusal: Option<Arc<OnceLock<Refusal>>>,
}

impl Process {
    /// Takes the command, so that the parent's ends of its pipes are closed on return.
    fn start(
        mut command: Command,
        bounds: Bounds,
        restraints: Option<Restraints>,
    ) -> anyhow::Result<Self> {
        let refusal = restraints
            .as_ref()
            .map(|restraints| restraints.refusal.clone());
        let (child, family) = system::start(&mut command, bounds, restraints)?;
        Ok(Self {
            child,
            family: Some(family),
            bounds,
            refusal,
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
        let status = self.child.wait()?;
        #[cfg(target_os = "linux")]
        if let Some(refusal) = &self.refusal
            && linux::was_ended_by_seccomp(status)
        {
            refusal.get_or_init(|| Refusal::ProcessOrSocket);
        }
        Ok(status)
    }

    /// The CPU time of all its threads, where the system tells it.
    pub fn cpu_time(&self) -> Option<Duration> {
        self.family.as_ref()?.cpu_time()
    }

    /// Waits for its end, and gives the most memory that it or a child of its held.
    pub(crate) fn peak_memory_at_end(&self) -> Option<u64> {
        #[cfg(target_os = "linux")]
        return linux::peak_memory_at_end(self.child.id());
        #[cfg(not(target_os = "linux"))]
        None
    }

    /// Whether a signal or a debugger holds it still.
    pub(crate) fn is_paused(&self) -> bool {
        usage::is_paused(self.child.id())
    }

    /// Whether it is asleep by its own choice, rather than waiting for a core, a disk or the
    /// grader. Where the system does not tell, it counts as asleep.
    pub fn is_idle(&self) -> bool {
        #[cfg(target_os = "linux")]
        if (self.family.as_ref()).is_some_and(system::Family::awaits_its_supervisor) {
            return false;
        }
        self.members().into_iter().all(usage::is_idle)
    }

    pub fn threads(&self) -> Option<u64> {
        self.sum_of(usage::threads)
    }

    /// The bytes that it has written, to files and pipes alike.
    pub fn bytes_written(&self) -> Option<u64> {
        self.sum_of(usage::bytes_written)
    }

    /// The process, and those that it has started if it was granted any.
    fn members(&self) -> Vec<u32> {
        let mut members = vec![self.child.id()];
        let mut next = 0;
        while let Some(&member) = members.get(next).filter(|_| self.bounds.grants.processes) {
            members.extend(usage::children(member));
            next += 1;
        }
        members
    }

    fn sum_of(&self, amount: fn(u32) -> Option<u64>) -> Option<u64> {
        let amounts = self.members().into_iter().filter_map(amount);
        amounts.reduce(|sum, amount| sum + amount)
    }

    pub fn memory_mb(&self) -> Option<u64> {
        usage::memory_bytes(self.child.id()).map(|bytes| bytes >> 20)
    }

    /// Whether it holds more than its bounds allow, on a system that lets it.
    pub fn has_too_much_memory(&self) -> bool {
        let is_watched = !SYSTEM_LIMITS_MEMORY || self.bounds.stack_bytes.is_some();
        let allowed = self.bounds.memory_bytes.filter(|_| is_watched);
        allowed.is_some_and(|allowed| usage::memory_bytes(self.child.id()) > Some(allowed))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // An error means that it is gone already.
        let _ = self.stop();
    }
}
