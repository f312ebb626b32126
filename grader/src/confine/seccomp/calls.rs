//! The system calls that confined processes may make, as seccomp programs.

use crate::confine::Role;
use anyhow::Result;
use libc::*;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};
use std::collections::BTreeMap;

/// Stands in a program for the process's own id, which is known only after the fork.
pub const OWN_ID: u32 = 0x7fab_cdef;

type Rules = BTreeMap<i64, Vec<SeccompRule>>;

/// What computing, threads, clocks, printing and plain files need.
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
];

/// The compiler runs none of a submission's code, and what it and the linker need varies, so
/// only what leads out is refused.
#[rustfmt::skip]
const NOT_FOR_COMPILERS: &[c_long] = &[
    SYS_socket, SYS_connect, SYS_bind, SYS_io_uring_setup, SYS_kill, SYS_tkill, SYS_pidfd_send_signal,
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_setsid, SYS_setpgid, SYS_unshare,
    SYS_setns, SYS_mount, SYS_fchownat, SYS_truncate,
];

#[rustfmt::skip]
const MOVES_AND_REMOVALS: &[c_long] = &[
    SYS_renameat2, SYS_unlinkat,
    #[cfg(not(target_arch = "riscv64"))] SYS_renameat,
    #[cfg(target_arch = "x86_64")] SYS_rename, #[cfg(target_arch = "x86_64")] SYS_rmdir,
    #[cfg(target_arch = "x86_64")] SYS_unlink,
];

fn always(calls: &[c_long]) -> Rules {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

/// Makes moving and removing succeed and do nothing, so every file stays where it was written.
pub fn pretended_moves() -> Result<BpfProgram> {
    let rules = always(MOVES_AND_REMOVALS);
    compile(rules, SeccompAction::Allow, SeccompAction::Errno(0))
}

pub fn program(role: Role) -> Result<BpfProgram> {
    // "Not implemented" is what makes libraries fall back to a call that is allowed.
    let refuse = SeccompAction::Errno(ENOSYS as u32);
    let (rules, unlisted, listed) = match role {
        Role::Compiler => (always(NOT_FOR_COMPILERS), SeccompAction::Allow, refuse),
        Role::Program => {
            let rules = always(FOR_PROGRAMS)
                .into_iter()
                .chain(always(OLDER_FORMS))
                .chain(by_argument()?);
            (rules.collect(), refuse, SeccompAction::Allow)
        }
    };
    compile(rules, unlisted, listed)
}

fn compile(rules: Rules, unlisted: SeccompAction, listed: SeccompAction) -> Result<BpfProgram> {
    Ok(
        SeccompFilter::new(rules, unlisted, listed, std::env::consts::ARCH.try_into()?)?
            .try_into()?,
    )
}

/// Calls that are allowed with some arguments only.
fn by_argument() -> Result<Rules> {
    let when = |conditions: &[(u8, SeccompCmpOp, c_int)]| {
        let each = conditions.iter().map(|(argument, comparison, value)| {
            SeccompCondition::new(
                *argument,
                SeccompCmpArgLen::Dword,
                comparison.clone(),
                *value as u64,
            )
        });
        SeccompRule::new(each.collect::<Result<_, _>>()?)
    };
    let bits = |mask: c_int| MaskedEq(mask as u64);
    // Older Landlock lets a file that may only be read be truncated as it is opened.
    let opening = |flags| {
        [(O_TRUNC, 0), (O_ACCMODE, O_WRONLY), (O_ACCMODE, O_RDWR)]
            .map(|(mask, value)| when(&[(flags, bits(mask), value)]))
    };
    let null = SeccompCondition::new(2, SeccompCmpArgLen::Qword, Eq, 0)?;
    let rules = [
        // Threads, and no processes.
        (
            SYS_clone,
            vec![when(&[(0, bits(CLONE_THREAD), CLONE_THREAD)])],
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
                .into(),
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
