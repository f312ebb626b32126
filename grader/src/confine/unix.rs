//! Process groups, resource limits and signals.

use super::Bounds;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::Once;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::time::Duration;

/// The process groups that are running; 0 is a free place. A signal handler cannot take a lock.
static GROUPS: [AtomicI32; 1024] = [const { AtomicI32::new(0) }; 1024];

/// A process group, which is killed when this is dropped.
pub struct Family {
    group: i32,
    place: Option<&'static AtomicI32>,
}

pub fn start(command: &mut Command, bounds: Bounds) -> io::Result<(Child, Family)> {
    static HANDLERS: Once = Once::new();
    HANDLERS.call_once(catch_interruptions);
    let grader = std::process::id();
    command.process_group(0);
    // SAFETY: `restrict` makes system calls only; it takes no lock and does not allocate.
    unsafe { command.pre_exec(move || restrict(bounds, grader)) };
    let child = command.spawn()?;
    let group = child.id() as i32;
    let claim = |place: &&AtomicI32| place.compare_exchange(0, group, SeqCst, SeqCst).is_ok();
    let place = GROUPS.iter().find(claim);
    Ok((child, Family { group, place }))
}

impl Drop for Family {
    fn drop(&mut self) {
        kill_group(self.group);
        if let Some(place) = self.place {
            place.store(0, SeqCst);
        }
    }
}

fn kill_group(group: i32) {
    // SAFETY: takes no pointers, and may be called from a signal handler.
    unsafe { libc::killpg(group, libc::SIGKILL) };
}

/// Runs in the child, between fork and exec.
fn restrict(bounds: Bounds, grader: u32) -> io::Result<()> {
    let limits = [
        (libc::RLIMIT_CORE, Some(0)),
        (libc::RLIMIT_DATA, bounds.memory_bytes),
        (
            libc::RLIMIT_CPU,
            bounds.cpu_time.map(|time| time.as_secs() + 1),
        ),
        (libc::RLIMIT_FSIZE, bounds.file_bytes),
    ];
    for (resource, amount) in limits {
        let Some(amount) = amount else { continue };
        let limit = libc::rlimit {
            rlim_cur: amount as _,
            rlim_max: amount as _,
        };
        // SAFETY: `limit` outlives the call. It fails only where the limit is lower already.
        unsafe { libc::setrlimit(resource, &limit) };
    }
    // This covers what no handler can: the grader being killed outright.
    #[cfg(target_os = "linux")]
    // SAFETY: takes no pointers.
    unsafe {
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL)
    };
    match std::os::unix::process::parent_id() == grader {
        true => Ok(()),
        false => Err(io::ErrorKind::Interrupted.into()),
    }
}

/// Ctrl-C reaches only the terminal's own process group, so the grader passes it on.
fn catch_interruptions() {
    extern "C" fn end_all(signal: libc::c_int) {
        let groups = GROUPS.iter().map(|place| place.load(SeqCst));
        groups.filter(|&group| group != 0).for_each(kill_group);
        // SAFETY: both may be called from a signal handler.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT] {
        // SAFETY: `end_all` does only what a signal handler may.
        unsafe {
            // A signal that the caller ignores, as `nohup` does, stays ignored.
            if libc::signal(signal, end_all as *const () as libc::sighandler_t) == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
    }
}

#[cfg(target_os = "linux")]
pub fn cpu_time(process: u32) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec::default());
    // SAFETY: both pointers are to locals that outlive the calls.
    let known = unsafe {
        libc::clock_getcpuclockid(process as i32, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    known.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

#[cfg(not(target_os = "linux"))]
pub fn cpu_time(_process: u32) -> Option<Duration> {
    None
}

pub fn signal_name(status: ExitStatus) -> Option<String> {
    Some(match status.signal()? {
        libc::SIGABRT => "SIGABRT".into(),
        libc::SIGBUS => "SIGBUS".into(),
        libc::SIGILL => "SIGILL".into(),
        libc::SIGKILL => "SIGKILL".into(),
        libc::SIGSEGV => "SIGSEGV".into(),
        libc::SIGXFSZ => "SIGXFSZ".into(),
        other => format!("signal {other}"),
    })
}
