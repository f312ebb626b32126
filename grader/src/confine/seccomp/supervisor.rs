//! Answers the system calls that a filter cannot decide, and notes what a program is refused.
//! Landlock does not govern permissions or times, and its first version moves no file between
//! folders, so the grader does those things for the program, within the program's folder.

use super::allowance::Allowance;
use super::caller::WaitingThread;
use super::listener::{Receipt, SyscallAnswer, SyscallListener};
use crate::confine::{Grants, Refusal, Restraints};
use libc::c_long;
use std::io::{self, PipeWriter};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// Serves one process, on a thread that ends when this is dropped.
pub struct Supervisor {
    receipt: Receipt,
    home: PathBuf,
    grants: Grants,
    refusal: Arc<OnceLock<Refusal>>,
    serving: Option<(Arc<SyscallListener>, PipeWriter)>,
}

impl Supervisor {
    pub(super) fn new(receipt: Receipt, restraints: &Restraints) -> io::Result<Self> {
        Ok(Self {
            receipt,
            home: restraints.writable.canonicalize()?,
            grants: restraints.grants,
            refusal: restraints.refusal.clone(),
            serving: None,
        })
    }

    pub fn start(&mut self) -> io::Result<()> {
        let Some(listener) = self.receipt.take()?.map(Arc::new) else {
            return Ok(());
        };
        let (end, ender) = io::pipe()?;
        self.serving = Some((listener.clone(), ender));
        let home = self.home.clone();
        let refusal = self.refusal.clone();
        let grants = self.grants;
        let mut allowance = Allowance::of(grants);
        std::thread::Builder::new().spawn(move || {
            while let Some(question) = listener.next(&end) {
                let caller = WaitingThread {
                    thread: question.pid,
                    home: &home,
                };
                let answer = if allowance.admits(question.pid, &question.data) {
                    SyscallAnswer::LeftToTheKernel
                } else {
                    answer(&caller, &question.data, grants, &refusal)
                };
                listener.answer(&question, answer);
            }
        })?;
        Ok(())
    }

    /// Whether the process sleeps only because the grader has yet to hear it.
    pub fn is_awaited(&self) -> bool {
        (self.serving.as_ref()).is_some_and(|(listener, _)| listener.has_a_question())
    }
}

fn answer(
    caller: &WaitingThread,
    call: &libc::seccomp_data,
    grants: Grants,
    refusal: &OnceLock<Refusal>,
) -> SyscallAnswer {
    let args = call.args;
    let number = |at: usize| args[at] as i32;
    let path = |folder: i32, at: usize| caller.path(folder, args[at]);
    let refuse = |what| {
        refusal.get_or_init(|| what);
        SyscallAnswer::Given(Err(io::Error::from_raw_os_error(libc::ENOSYS)))
    };
    let set_mode = |path: io::Result<PathBuf>, at: usize| {
        SyscallAnswer::Given(
            path.and_then(|path| caller.own_file(&path, 0)?.set_mode(args[at] as u32)),
        )
    };
    let rename = |from: io::Result<PathBuf>, to: io::Result<PathBuf>| {
        let own = |path: io::Result<PathBuf>| caller.own_name(&path.ok()?);
        match (own(from), own(to)) {
            (Some(from), Some(to)) => SyscallAnswer::Given(from.move_to(&to)),
            _ => SyscallAnswer::LeftToTheKernel,
        }
    };
    let create = |path: io::Result<PathBuf>| {
        if path.is_ok_and(|path| caller.is_in_shared_folder(&path)) {
            refusal.get_or_init(|| Refusal::SharedFolder);
        }
        SyscallAnswer::LeftToTheKernel
    };
    match c_long::from(call.nr) {
        // To look up `localhost`, the C library tries other kinds of socket, and does without them.
        libc::SYS_socket if grants.loopback => {
            SyscallAnswer::Given(Err(io::Error::from_raw_os_error(libc::EAFNOSUPPORT)))
        }
        libc::SYS_socket | libc::SYS_socketpair => refuse(Refusal::Socket),
        libc::SYS_kill => SyscallAnswer::Given(Err(io::ErrorKind::PermissionDenied.into())),
        libc::SYS_fchmod => set_mode(Ok(caller.opened(number(0))), 1),
        libc::SYS_fchmodat => set_mode(path(number(0), 1), 2),
        libc::SYS_utimensat => SyscallAnswer::Given(set_times(caller, args)),
        libc::SYS_openat | libc::SYS_mkdirat => create(path(number(0), 1)),
        libc::SYS_renameat2 if number(4) != 0 => SyscallAnswer::LeftToTheKernel,
        libc::SYS_renameat2 => rename(path(number(0), 1), path(number(2), 3)),
        #[cfg(not(target_arch = "riscv64"))]
        libc::SYS_renameat => rename(path(number(0), 1), path(number(2), 3)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_rename => rename(path(libc::AT_FDCWD, 0), path(libc::AT_FDCWD, 1)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_chmod => set_mode(path(libc::AT_FDCWD, 0), 1),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_open | libc::SYS_mkdir => create(path(libc::AT_FDCWD, 0)),
        // The others that are watched start a process.
        _ => refuse(Refusal::Process),
    }
}

fn set_times(caller: &WaitingThread, [folder, path, times, flags, ..]: [u64; 6]) -> io::Result<()> {
    let file = match (path, flags as i32 & libc::AT_SYMLINK_NOFOLLOW) {
        (0, _) => caller.own_file(&caller.opened(folder as i32), 0),
        (_, 0) => caller.own_file(&caller.path(folder as i32, path)?, 0),
        _ => caller.own_file(&caller.path(folder as i32, path)?, libc::O_NOFOLLOW),
    };
    file?.set_times(caller.times(times)?)
}
