//! Landlock, seccomp and capabilities: made ready in the grader, and applied in the child.

use super::seccomp::{Filters, Supervisor};
use super::{Restraints, Role};
use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    path_beneath_rules,
};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

/// Kernels with an older Landlock enforce the part that they know.
const LANDLOCK: ABI = ABI::V5;

pub fn has_landlock() -> bool {
    let ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(ABI::V1))
        .and_then(Ruleset::create);
    ruleset.is_ok_and(|ruleset| Option::<OwnedFd>::from(ruleset).is_some())
}

/// Version 1, which Linux has before 5.19, refuses every move between folders.
fn landlock_allows_moves() -> bool {
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    ruleset.handle_access(AccessFs::Refer).is_ok()
}

pub fn was_ended_by_seccomp(status: std::process::ExitStatus) -> bool {
    std::os::unix::process::ExitStatusExt::signal(&status) == Some(libc::SIGSYS)
}

/// Waits for a child's end, and leaves it to be collected.
pub fn peak_memory_at_end(child: u32) -> Option<u64> {
    // SAFETY: both are plain numbers, and outlive the call that fills them. Only the system call
    // itself, not libc's wrapper, takes the last.
    let (ended, usage) = unsafe {
        let (mut info, mut usage): (libc::siginfo_t, libc::rusage) = std::mem::zeroed();
        let info = &raw mut info;
        let how = libc::WEXITED | libc::WNOWAIT;
        let result = libc::syscall(libc::SYS_waitid, libc::P_PID, child, info, how, &mut usage);
        (result == 0, usage)
    };
    ended.then_some(usage.ru_maxrss as u64 * 1024)
}

/// Nothing here allocates once it is made, so it can be applied between fork and exec.
pub struct PreparedRestraints {
    ruleset: Option<OwnedFd>,
    filters: Option<Filters>,
}

impl PreparedRestraints {
    pub fn new(restraints: &Restraints) -> Result<(Self, Option<Supervisor>)> {
        let confinement = restraints.confinement;
        let cannot_move =
            confinement.landlock && restraints.moves_between_folders && !landlock_allows_moves();
        let filters = (confinement.seccomp).then(|| Filters::new(restraints, cannot_move));
        let (filters, supervisor) = filters.transpose()?.unzip();
        let ruleset = confinement.landlock.then(|| ruleset(restraints));
        let ruleset = ruleset.transpose()?;
        Ok((Self { ruleset, filters }, supervisor.flatten()))
    }

    pub fn apply(&mut self) -> io::Result<()> {
        const CAPABILITY_VERSION_3: u32 = 0x2008_0522;
        let header = [CAPABILITY_VERSION_3, 0];
        let no_capabilities = [0u32; 6];
        let check = |result: libc::c_long| {
            if result == 0 {
                Ok(())
            } else {
                Err(io::Error::last_os_error())
            }
        };
        // SAFETY: the pointers are to locals of the layout that `capset` reads.
        unsafe {
            // Files that the grader was itself handed open. Kernels before 5.11 lack this call.
            libc::syscall(
                libc::SYS_close_range,
                3,
                u32::MAX,
                libc::CLOSE_RANGE_CLOEXEC,
            );
            check(libc::syscall(libc::SYS_capset, &header, &no_capabilities))?;
            // Without this, root would get its capabilities back on exec.
            check(libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0).into())?;
            if let Some(ruleset) = &self.ruleset {
                check(libc::syscall(
                    libc::SYS_landlock_restrict_self,
                    ruleset.as_raw_fd(),
                    0,
                ))?;
            }
        }
        self.filters.as_mut().map_or(Ok(()), Filters::apply)
    }
}

fn ruleset(restraints: &Restraints) -> Result<OwnedFd> {
    use AccessFs::{
        MakeDir, MakeReg, ReadDir, ReadFile, Refer, RemoveDir, RemoveFile, Truncate, WriteFile,
    };
    let mut plain_files = ReadFile
        | WriteFile
        | Truncate
        | MakeReg
        | RemoveFile
        | ReadDir
        | MakeDir
        | RemoveDir
        | Refer;
    // The grader takes files out of the compiler's folder, and must meet no link there.
    if restraints.role == Role::Program {
        plain_files |= AccessFs::MakeSym;
    }
    let resolver_files = super::RESOLVER_FILES.into_iter();
    let resolver_files = resolver_files.filter(|_| restraints.grants.loopback);
    let ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(LANDLOCK))?
        .create()?
        .add_rules(path_beneath_rules(
            &restraints.readable,
            AccessFs::from_read(LANDLOCK),
        ))?
        .add_rules(path_beneath_rules([restraints.writable], plain_files))?
        .add_rules(path_beneath_rules(super::ENDLESS_DEVICES, ReadFile))?
        .add_rules(path_beneath_rules(resolver_files, ReadFile))?
        .add_rules(path_beneath_rules(["/dev/null"], ReadFile | WriteFile))?;
    Option::from(ruleset).context("this kernel has no Landlock")
}
