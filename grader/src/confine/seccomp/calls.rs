//! The system calls that confined processes may make, as seccomp programs.

use crate::confine::Grants;
use anyhow::Result;
use libc::*;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};
use std::collections::BTreeMap;

/// Stands in a program for the process's own id, which is known only after the fork.
pub const OWN_ID: u32 = 0x7fab_cdef;

type SyscallRules = BTreeMap<i64, Vec<SeccompRule>>;

/// A filter's purpose. Where a process has several, the strictest answer counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FilterPurpose {
    Compiler,
    /// It lets through what the watched lists take on, so it is never applied alone.
    Program(Grants),
    WatchedWaysOut(Grants),
    WatchedWaysOutAndFiles(Grants),
    /// Without a supervisor, only the process's death can tell the grader of a refusal.
    FatalWaysOut,
    /// Changes of permissions and times succeed and do nothing, so that files can be copied.
    PretendedAttributes,
    /// Moving and removing succeed and do nothing, so every file stays where it was written.
    PretendedMoves,
}

/// What computing, threads, clocks, printing, files and an async runtime need.
#[rustfmt::skip]
const FOR_PROGRAMS: &[c_long] = &[
    SYS_read, SYS_write, SYS_futex, SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise,
    SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_lseek, SYS_close, SYS_dup, SYS_dup3,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_faccessat, SYS_readlinkat, SYS_getdents64,
    SYS_getcwd, SYS_chdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_ftruncate,
    SYS_fsync, SYS_fdatasync, SYS_flock, SYS_ppoll, SYS_getrandom, SYS_clock_gettime,
    SYS_clock_getres, SYS_gettimeofday, SYS_clock_nanosleep, SYS_nanosleep, SYS_sched_yield,
    SYS_sched_getaffinity, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid,
    SYS_getegid, SYS_uname, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack,
    SYS_restart_syscall, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_exit, SYS_exit_group,
    SYS_symlinkat, SYS_linkat, SYS_fchdir, SYS_preadv, SYS_pwritev, SYS_getrusage, SYS_pipe2,
    SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2, SYS_eventfd2,
    SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime,
    // The only sockets are connected pairs, which ignore any address.
    SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown, SYS_getsockname,
    SYS_getpeername, SYS_getsockopt,
    // Starting the program is itself a call. Whatever it starts in its place is confined alike.
    SYS_execve,
];

/// Calls that newer architectures do without.
#[rustfmt::skip]
const OLDER_FORMS: &[c_long] = &[
    #[cfg(not(target_arch = "riscv64"))] SYS_renameat,
    #[cfg(target_arch = "x86_64")] SYS_access, #[cfg(target_arch = "x86_64")] SYS_arch_prctl,
    #[cfg(target_arch = "x86_64")] SYS_lstat, #[cfg(target_arch = "x86_64")] SYS_mkdir,
    #[cfg(target_arch = "x86_64")] SYS_poll, #[cfg(target_arch = "x86_64")] SYS_readlink,
    #[cfg(target_arch = "x86_64")] SYS_rename, #[cfg(target_arch = "x86_64")] SYS_rmdir,
    #[cfg(target_arch = "x86_64")] SYS_stat, #[cfg(target_arch = "x86_64")] SYS_unlink,
    #[cfg(target_arch = "x86_64")] SYS_symlink, #[cfg(target_arch = "x86_64")] SYS_link,
    #[cfg(target_arch = "x86_64")] SYS_epoll_wait, #[cfg(target_arch = "x86_64")] SYS_dup2,
];

#[rustfmt::skip]
const WAYS_OUT: &[c_long] = &[
    SYS_socket,
    #[cfg(target_arch = "x86_64")] SYS_fork, #[cfg(target_arch = "x86_64")] SYS_vfork,
];

/// The supervisor sees to it that a signal goes only to a child.
const FOR_PROCESSES: &[c_long] = &[SYS_wait4, SYS_waitid, SYS_kill];
const FOR_LOOPBACK: &[c_long] = &[SYS_bind, SYS_listen, SYS_accept, SYS_accept4, SYS_connect];

/// Landlock leaves a file's owner free to change these.
#[rustfmt::skip]
const ATTRIBUTES: &[c_long] = &[
    SYS_fchmod, SYS_fchmodat, SYS_utimensat, #[cfg(target_arch = "x86_64")] SYS_chmod,
];

#[rustfmt::skip]
const NEW_FOLDERS: &[c_long] = &[SYS_mkdirat, #[cfg(target_arch = "x86_64")] SYS_mkdir];

/// The compiler runs none of a submission's code, and what it and the linker need varies, so
/// only what leads out is refused.
#[rustfmt::skip]
const NOT_FOR_COMPILERS: &[c_long] = &[
    SYS_socket, SYS_connect, SYS_bind, SYS_io_uring_setup, SYS_kill, SYS_tkill, SYS_pidfd_send_signal,
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_setsid, SYS_setpgid, SYS_unshare,
    SYS_setns, SYS_mount, SYS_fchownat, SYS_truncate,
];

#[rustfmt::skip]
const MOVES: &[c_long] = &[
    SYS_renameat2,
    #[cfg(not(target_arch = "riscv64"))] SYS_renameat,
    #[cfg(target_arch = "x86_64")] SYS_rename,
];

#[rustfmt::skip]
const REMOVALS: &[c_long] = &[
    SYS_unlinkat,
    #[cfg(target_arch = "x86_64")] SYS_rmdir, #[cfg(target_arch = "x86_64")] SYS_unlink,
];

/// The bits of a socket's type that are no flags.
pub const SOCKET_KIND: c_int = 0xf;

fn always(lists: &[&[c_long]]) -> SyscallRules {
    let calls = lists.concat().into_iter();
    calls.map(|call| (call, Vec::new())).collect()
}

pub fn program(purpose: FilterPurpose) -> Result<BpfProgram> {
    use SeccompAction::{Allow, Errno, KillProcess};
    // "Not implemented" is what makes libraries fall back to a call that is allowed.
    let refuse = Errno(ENOSYS as u32);
    match purpose {
        FilterPurpose::Compiler => compile(always(&[NOT_FOR_COMPILERS]), Allow, refuse),
        FilterPurpose::Program(grants) => {
            let mut rules = always(&[
                FOR_PROGRAMS,
                OLDER_FORMS,
                ATTRIBUTES,
                WAYS_OUT,
                &[SYS_clone],
                if grants.processes { FOR_PROCESSES } else { &[] },
                if grants.loopback { FOR_LOOPBACK } else { &[] },
            ]);
            rules.extend(by_argument(grants)?);
            compile(rules, refuse, Allow)
        }
        FilterPurpose::WatchedWaysOut(grants) => watched(ways_out(grants)?),
        FilterPurpose::WatchedWaysOutAndFiles(grants) => {
            let mut rules = always(&[ATTRIBUTES, MOVES, NEW_FOLDERS]);
            let creating = |flags| when(&[(flags, bits(O_CREAT), O_CREAT)]);
            rules.insert(SYS_openat, vec![creating(2)?]);
            #[cfg(target_arch = "x86_64")]
            rules.insert(SYS_open, vec![creating(1)?]);
            rules.extend(ways_out(grants)?);
            watched(rules)
        }
        FilterPurpose::FatalWaysOut => compile(ways_out(Grants::default())?, Allow, KillProcess),
        FilterPurpose::PretendedAttributes => compile(always(&[ATTRIBUTES]), Allow, Errno(0)),
        FilterPurpose::PretendedMoves => compile(always(&[MOVES, REMOVALS]), Allow, Errno(0)),
    }
}

/// Processes, and sockets that can reach another. A pair for datagrams can send to any address.
fn ways_out(grants: Grants) -> Result<SyscallRules> {
    let mut rules = always(&[WAYS_OUT, if grants.processes { &[SYS_kill] } else { &[] }]);
    rules.insert(SYS_clone, vec![when(&[(0, bits(CLONE_THREAD), 0)])?]);
    let datagrams = when(&[(1, bits(SOCKET_KIND), SOCK_DGRAM)])?;
    rules.insert(SYS_socketpair, vec![datagrams]);
    Ok(rules)
}

/// seccompiler cannot hand a call to a listener, so its answer for a tracer is replaced.
fn watched(rules: SyscallRules) -> Result<BpfProgram> {
    let mut program = compile(rules, SeccompAction::Allow, SeccompAction::Trace(0))?;
    for instruction in program
        .iter_mut()
        .filter(|instruction| instruction.k == SECCOMP_RET_TRACE)
    {
        instruction.k = SECCOMP_RET_USER_NOTIF;
    }
    Ok(program)
}

fn compile(
    rules: SyscallRules,
    unlisted: SeccompAction,
    listed: SeccompAction,
) -> Result<BpfProgram> {
    Ok(
        SeccompFilter::new(rules, unlisted, listed, std::env::consts::ARCH.try_into()?)?
            .try_into()?,
    )
}

fn when(conditions: &[(u8, SeccompCmpOp, c_int)]) -> Result<SeccompRule, BackendError> {
    let each = conditions.iter().map(|(argument, comparison, value)| {
        SeccompCondition::new(
            *argument,
            SeccompCmpArgLen::Dword,
            comparison.clone(),
            *value as u64,
        )
    });
    SeccompRule::new(each.collect::<Result<_, _>>()?)
}

fn bits(mask: c_int) -> SeccompCmpOp {
    MaskedEq(mask as u64)
}

/// Calls that are allowed with some arguments only.
fn by_argument(grants: Grants) -> Result<SyscallRules> {
    // Older Landlock lets a file that may only be read be truncated as it is opened.
    let opening = |flags| {
        [(O_TRUNC, 0), (O_ACCMODE, O_WRONLY), (O_ACCMODE, O_RDWR)]
            .map(|(mask, value)| when(&[(flags, bits(mask), value)]))
    };
    let mut socket_options = vec![(SOL_SOCKET, SO_RCVTIMEO), (SOL_SOCKET, SO_SNDTIMEO)];
    if grants.loopback {
        let of_sockets = [SO_REUSEADDR, SO_REUSEPORT, SO_KEEPALIVE, SO_LINGER];
        socket_options.extend(of_sockets.map(|option| (SOL_SOCKET, option)));
        socket_options.extend([(IPPROTO_TCP, TCP_NODELAY), (IPPROTO_IPV6, IPV6_V6ONLY)]);
    }
    let null = SeccompCondition::new(2, SeccompCmpArgLen::Qword, Eq, 0)?;
    let rules = [
        (
            SYS_socketpair,
            [SOCK_STREAM, SOCK_SEQPACKET, SOCK_DGRAM]
                .map(|kind| when(&[(0, Eq, AF_UNIX), (1, bits(SOCKET_KIND), kind)]))
                .into(),
        ),
        (SYS_ioctl, vec![when(&[(1, Eq, FIONBIO as c_int)])]),
        // Its other options can enlarge a socket's buffers, which no limit counts.
        (
            SYS_setsockopt,
            (socket_options.into_iter())
                .map(|(level, option)| when(&[(1, Eq, level), (2, Eq, option)]))
                .collect(),
        ),
        // These two kinds of memory escape the limit on data.
        (
            SYS_mmap,
            vec![when(&[(3, bits(MAP_SHARED | MAP_GROWSDOWN), 0)])],
        ),
        (
            SYS_tgkill,
            vec![when(&[(0, Eq, OWN_ID as c_int), (2, Eq, SIGABRT)])],
        ),
        (SYS_prlimit64, vec![SeccompRule::new(vec![null])]),
        // Its other commands can have signals sent to another process.
        (
            SYS_fcntl,
            [F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL]
                .map(|command| when(&[(1, Eq, command)]))
                .into_iter()
                .chain([when(&[(1, Eq, F_SETFL), (2, bits(O_ASYNC), 0)])])
                .collect(),
        ),
        (SYS_openat, opening(2).into()),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, opening(1).into()),
    ];
    let checked = rules
        .into_iter()
        .map(|(call, rules)| Ok((call, rules.into_iter().collect::<Result<_, _>>()?)));
    checked.collect()
}
