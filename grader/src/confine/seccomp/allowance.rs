//! Decides which of a program's ways out its [`Grants`] let through. It goes only by arguments that
//! are plain numbers, which no other thread can change.
//!
//! No process can leave its group, so all that a program starts end with it.

use super::calls::SOCKET_KIND;
use crate::confine::Grants;
use libc::{c_int, c_long};

/// How many processes a program may start in all. Each has the program's limits for itself.
const MAX_PROCESSES: u32 = 32;

/// The flags of `clone` that `fork`, `vfork` and `posix_spawn` use. Others make namespaces, or give
/// the child another parent.
const PLAIN_CLONE: c_int = libc::CSIGNAL
    | libc::CLONE_VM
    | libc::CLONE_VFORK
    | libc::CLONE_CHILD_SETTID
    | libc::CLONE_CHILD_CLEARTID;

/// What is left of one program's grants.
pub struct Allowance {
    processes: u32,
    has_loopback: bool,
}

impl Allowance {
    pub fn of(grants: Grants) -> Self {
        Self {
            processes: if grants.processes { MAX_PROCESSES } else { 0 },
            has_loopback: grants.loopback,
        }
    }

    /// Whether this thread may make this call.
    pub fn admits(&mut self, thread: u32, call: &libc::seccomp_data) -> bool {
        let [first, second, ..] = call.args.map(|argument| argument as c_int);
        match c_long::from(call.nr) {
            libc::SYS_socket => {
                self.has_loopback
                    && [libc::AF_INET, libc::AF_INET6].contains(&first)
                    && [libc::SOCK_STREAM, libc::SOCK_DGRAM].contains(&(second & SOCKET_KIND))
            }
            libc::SYS_clone => first & !PLAIN_CLONE == 0 && self.take_a_process(),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_fork | libc::SYS_vfork => self.take_a_process(),
            libc::SYS_kill => is_started_by_the_program(first, thread),
            _ => false,
        }
    }

    fn take_a_process(&mut self) -> bool {
        let has_one = self.processes > 0;
        self.processes = self.processes.saturating_sub(1);
        has_one
    }
}

/// The program itself does not count, as its death by a signal would look like the machine's fault.
fn is_started_by_the_program(process: c_int, thread: u32) -> bool {
    // SAFETY: `getpgid` takes no pointers.
    let group_of = |process| unsafe { libc::getpgid(process) };
    let group = group_of(thread as c_int);
    process > 0 && group > 0 && process != group && group_of(process) == group
}
