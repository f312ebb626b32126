//! Job objects, which hold a process and its descendants, and limit and count what they use.

use super::{Bounds, Restraints};
use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use windows_sys::Win32::Foundation as codes;
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::Threading::CREATE_SUSPENDED;

/// Windows counts time in ticks of this length.
const TICK_NANOS: u64 = 100;

// `ResumeThread` needs the main thread's handle, which `Child` does not give out.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: RawHandle) -> codes::NTSTATUS;
}

/// A job. Its processes are killed when this is dropped, or when the grader ends in any way.
pub struct Family(OwnedHandle);

pub fn start(
    command: &mut Command,
    bounds: Bounds,
    _restraints: Option<Restraints>,
) -> anyhow::Result<(Child, Family)> {
    // Linkers would share one server for debug data, and lose it when the first one's job ends.
    static STARTED: AtomicU64 = AtomicU64::new(0);
    let grader = std::process::id();
    let number = STARTED.fetch_add(1, Relaxed);
    command.env("_MSPDBSRV_ENDPOINT_", format!("grader-{grader}-{number}"));

    let family = Family::new(bounds)?;
    // It must not run before it is in the job.
    let mut child = command.creation_flags(CREATE_SUSPENDED).spawn()?;
    if let Err(error) = family.adopt_and_resume(&child) {
        child.kill()?;
        return Err(error.into());
    }
    Ok((child, family))
}

impl Family {
    fn new(bounds: Bounds) -> io::Result<Self> {
        // SAFETY: both arguments may be null, and nothing else owns the new handle.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;

        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        let basic = &mut limits.BasicLimitInformation;
        // Without the second, a crash may wait in a dialogue box.
        basic.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        if let Some(time) = bounds.cpu_time {
            basic.LimitFlags |= JOB_OBJECT_LIMIT_PROCESS_TIME;
            basic.PerProcessUserTimeLimit = (time.as_nanos() as u64 / TICK_NANOS) as i64;
        }
        if let Some(bytes) = bounds.memory_bytes {
            basic.LimitFlags |= JOB_OBJECT_LIMIT_PROCESS_MEMORY;
            limits.ProcessMemoryLimit = bytes.try_into().unwrap_or(usize::MAX);
        }
        // SAFETY: `limits` has the type and size that this class of information asks for.
        checked(unsafe {
            SetInformationJobObject(
                job.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            )
        })?;
        Ok(Self(job))
    }

    fn adopt_and_resume(&self, child: &Child) -> io::Result<()> {
        let process = child.as_raw_handle();
        // SAFETY: both handles are open while they are borrowed.
        checked(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process) })?;
        // SAFETY: as above.
        match unsafe { NtResumeProcess(process) } {
            0.. => Ok(()),
            code => Err(io::Error::other(format!("it stays suspended ({code:#x})"))),
        }
    }

    pub fn cpu_time(&self) -> Option<Duration> {
        let mut used = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: `used` has the type and size that this class of information asks for.
        let asked = checked(unsafe {
            QueryInformationJobObject(
                self.0.as_raw_handle(),
                JobObjectBasicAccountingInformation,
                (&raw mut used).cast(),
                size_of_val(&used) as u32,
                null_mut(),
            )
        });
        let ticks = asked
            .ok()
            .map(|()| used.TotalUserTime + used.TotalKernelTime)?;
        Some(Duration::from_nanos(ticks as u64 * TICK_NANOS))
    }
}

fn checked(succeeded: i32) -> io::Result<()> {
    match succeeded {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Windows has no signals. A crash shows as an exit code.
pub fn signal_name(status: ExitStatus) -> Option<String> {
    let name = match status.code()? {
        codes::STATUS_ACCESS_VIOLATION => "access violation",
        codes::STATUS_ILLEGAL_INSTRUCTION => "illegal instruction",
        codes::STATUS_STACK_BUFFER_OVERRUN => "abort",
        codes::STATUS_STACK_OVERFLOW => "stack overflow",
        _ => return None,
    };
    Some(name.into())
}

/// A process that is terminated gets an exit code like any other.
pub fn was_killed_from_outside(_status: ExitStatus) -> bool {
    false
}

pub fn lower_limit(_bounds: Bounds) -> Option<String> {
    None
}

pub fn lacked_a_library(status: ExitStatus, _printed: &str) -> bool {
    status.code() == Some(codes::STATUS_DLL_NOT_FOUND)
}

pub fn has_landlock() -> bool {
    false
}

pub fn is_root() -> bool {
    false
}
