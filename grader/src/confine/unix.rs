//! Process groups, resource limits and signals.

use super::disk::WRITING_A_PROGRAM;
use super::{Bounds, Restraints};
use std::ffi::{CStr, CString};
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::Once;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::time::Duration;

/// The process groups that are running; 0 is a free place. A signal handler cannot take a lock.
static GROUPS: [AtomicI32; 1024] = [const { AtomicI32::new(0) }; 1024];

/// The most threads and processes together. The system counts them by user, so this limit needs a
/// user of its own.
const MAX_TASKS: u64 = 512;

/// Address space that libraries and the allocator's reserves take, beside a process's data.
const MAPPED_BYTES: u64 = 1 << 30;

/// A process group, which is killed when this is dropped.
pub struct Family {
    group: i32,
    place: Option<&'static AtomicI32>,
    #[cfg(target_os = "linux")]
    supervisor: Option<super::seccomp::Supervisor>,
}

pub fn start(
    command: &mut Command,
    bounds: Bounds,
    restraints: Option<Restraints>,
) -> anyhow::Result<(Child, Family)> {
    static HANDLERS: Once = Once::new();
    HANDLERS.call_once(catch_interruptions);
    let grader = std::process::id();
    command.process_group(0);
    #[cfg(target_os = "linux")]
    if restraints.is_some() && bounds.grants.loopback {
        let network = super::network::PrivateNetwork::prepare();
        // SAFETY: `enter` makes system calls only; it takes no lock and does not allocate.
        unsafe { command.pre_exec(move || network.enter()) };
    }
    let user = restraints.as_ref().and_then(|restraints| restraints.user);
    if let Some(user) = user {
        let root = restraints.as_ref().and_then(|restraints| restraints.root);
        let root = root.map(|root| CString::new(root.as_os_str().as_encoded_bytes()));
        let root = root.transpose()?;
        // SAFETY: `become_user` makes system calls only; it takes no lock and does not allocate.
        unsafe { command.pre_exec(move || become_user(user, root.as_deref())) };
    }
    // SAFETY: as for `become_user`.
    unsafe { command.pre_exec(move || restrict(bounds, user.is_some(), grader)) };
    #[cfg(target_os = "linux")]
    let mut supervisor = None;
    #[cfg(target_os = "linux")]
    if let Some(restraints) = &restraints {
        let mut prepared;
        (prepared, supervisor) = super::linux::PreparedRestraints::new(restraints)?;
        // SAFETY: as above.
        unsafe { command.pre_exec(move || prepared.apply()) };
    }
    let child = {
        let _no_program_is_being_written = WRITING_A_PROGRAM.read();
        command.spawn()?
    };
    let group = child.id() as i32;
    let claim = |place: &&AtomicI32| place.compare_exchange(0, group, SeqCst, SeqCst).is_ok();
    let place = GROUPS.iter().find(claim);
    #[cfg_attr(not(target_os = "linux"), allow(unused_mut))]
    let mut family = Family {
        group,
        place,
        #[cfg(target_os = "linux")]
        supervisor,
    };
    #[cfg(target_os = "linux")]
    if let Some(supervisor) = &mut family.supervisor {
        supervisor.start()?;
    }
    Ok((child, family))
}

/// Runs in the child, whose working folder lies within `root`. Only root can enter a jail, so
/// `Command::uid` would come too early.
fn become_user(user: u32, root: Option<&CStr>) -> io::Result<()> {
    // SAFETY: the path ends in a zero, and an empty list of groups is not read.
    let succeeded = unsafe {
        root.is_none_or(|root| libc::chroot(root.as_ptr()) == 0)
            && (libc::setgroups(0, std::ptr::null()) == 0
                // A user namespace may forbid it.
                || io::Error::last_os_error().raw_os_error() == Some(libc::EPERM))
            && libc::setgid(user) == 0
            && libc::setuid(user) == 0
    };
    match succeeded {
        true => Ok(()),
        false => Err(io::Error::last_os_error()),
    }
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
fn restrict(bounds: Bounds, has_own_user: bool, grader: u32) -> io::Result<()> {
    let limits = [
        (libc::RLIMIT_CORE, Some(0)),
        (
            libc::RLIMIT_DATA,
            (bounds.memory_bytes.filter(|_| super::SYSTEM_LIMITS_MEMORY))
                .map(|bytes| bytes + bounds.stack_bytes.unwrap_or(0)),
        ),
        (
            libc::RLIMIT_CPU,
            bounds.cpu_time.map(|time| time.as_secs() + 1),
        ),
        (libc::RLIMIT_NPROC, has_own_user.then_some(MAX_TASKS)),
        (libc::RLIMIT_NOFILE, Some(1024)),
        (libc::RLIMIT_STACK, Some(8 * 1024 * 1024)),
        (libc::RLIMIT_FSIZE, bounds.file_bytes),
    ];
    for (resource, amount) in limits {
        let Some(amount) = amount else { continue };
        // The hard limit on time ends a process as the out-of-memory killer does; the soft one
        // has a signal of its own.
        let hard = amount + u64::from(resource == libc::RLIMIT_CPU);
        let limit = libc::rlimit {
            rlim_cur: amount as _,
            rlim_max: hard as _,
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

/// A limit that the grader itself was started under, and that leaves a process less than `bounds`.
pub fn lower_limit(bounds: Bounds) -> Option<String> {
    let address_space = bounds.memory_bytes.map(|bytes| bytes + MAPPED_BYTES);
    let seconds = bounds.cpu_time.map(|time| time.as_secs());
    let needs = [
        (libc::RLIMIT_DATA, bounds.memory_bytes, 'd'),
        (libc::RLIMIT_AS, address_space, 'v'),
        (libc::RLIMIT_FSIZE, bounds.file_bytes, 'f'),
        (libc::RLIMIT_CPU, seconds, 't'),
    ];
    needs.into_iter().find_map(|(resource, need, option)| {
        let mut limit = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        // SAFETY: `limit` outlives the call.
        let is_known = unsafe { libc::getrlimit(resource, &mut limit) } == 0;
        // `restrict` raises the others as far as the hard limit lets it.
        let given = match resource {
            libc::RLIMIT_AS => limit.rlim_cur,
            _ => limit.rlim_max,
        };
        (is_known && u128::from(given) < u128::from(need?))
            .then(|| format!("`ulimit -{option}` is too low; raise it"))
    })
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

impl Family {
    #[cfg(target_os = "linux")]
    pub fn awaits_its_supervisor(&self) -> bool {
        (self.supervisor.as_ref()).is_some_and(super::seccomp::Supervisor::is_awaited)
    }

    /// The CPU time of the process that leads the group.
    #[cfg(target_os = "linux")]
    pub fn cpu_time(&self) -> Option<Duration> {
        let mut clock = 0;
        let mut time = libc::timespec::default();
        // SAFETY: both pointers are to locals that outlive the calls.
        let known = unsafe {
            libc::clock_getcpuclockid(self.group, &mut clock) == 0
                && libc::clock_gettime(clock, &mut time) == 0
        };
        known.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }

    #[cfg(target_os = "macos")]
    pub fn cpu_time(&self) -> Option<Duration> {
        super::usage::cpu_time(self.group as u32)
    }

    #[cfg(not(any(target_os = "linux", target_os = "macos")))]
    pub fn cpu_time(&self) -> Option<Duration> {
        None
    }
}

/// Whether the system's loader could not start a program.
pub fn lacked_a_library(status: ExitStatus, printed: &str) -> bool {
    match cfg!(target_os = "macos") {
        true => status.signal() == Some(libc::SIGABRT) && printed.contains("Library not loaded"),
        false => {
            status.code() == Some(127) && printed.contains("error while loading shared libraries")
        }
    }
}

/// Whether it was ended by a signal that must be sent, as the system does when it is short of
/// memory, rather than by one that its own faults and limits raise.
pub fn was_killed_from_outside(status: ExitStatus) -> bool {
    use libc::{
        SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGPIPE, SIGSEGV, SIGSYS, SIGTRAP, SIGXCPU, SIGXFSZ,
    };
    let own = [
        SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGPIPE, SIGSEGV, SIGSYS, SIGTRAP, SIGXCPU, SIGXFSZ,
    ];
    status.signal().is_some_and(|signal| !own.contains(&signal))
}

pub fn signal_name(status: ExitStatus) -> Option<String> {
    Some(match status.signal()? {
        libc::SIGABRT => "SIGABRT".into(),
        libc::SIGBUS => "SIGBUS".into(),
        libc::SIGILL => "SIGILL".into(),
        libc::SIGKILL => "SIGKILL".into(),
        libc::SIGSEGV => "SIGSEGV".into(),
        libc::SIGTERM => "SIGTERM".into(),
        libc::SIGXFSZ => "SIGXFSZ".into(),
        other => format!("signal {other}"),
    })
}

#[cfg(target_os = "linux")]
pub use super::linux::has_landlock;

#[cfg(not(target_os = "linux"))]
pub fn has_landlock() -> bool {
    false
}

/// Whether processes can be given other user ids. That is tried on Linux only.
pub fn is_root() -> bool {
    // SAFETY: takes no arguments.
    cfg!(target_os = "linux") && unsafe { libc::geteuid() } == 0
}
