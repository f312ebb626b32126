//! Gives a process a network of its own, in which it can reach nothing but itself.

use std::ffi::CStr;
use std::io;

/// Nothing here allocates once it is made, so it can be entered between fork and exec.
pub struct PrivateNetwork {
    /// The lines by which the process keeps its own ids in a user namespace.
    user_map: String,
    group_map: String,
}

impl PrivateNetwork {
    pub fn prepare() -> Self {
        // SAFETY: neither takes an argument.
        let (user, group) = unsafe { (libc::geteuid(), libc::getegid()) };
        Self {
            user_map: format!("{user} {user} 1"),
            group_map: format!("{group} {group} 1"),
        }
    }

    /// Only a privileged process may make a network, or else the owner of a user namespace.
    pub fn enter(&self) -> io::Result<()> {
        // SAFETY: `unshare` takes no pointers.
        let unshare = |what| checked(unsafe { libc::unshare(what) });
        if unshare(libc::CLONE_NEWNET).is_err() {
            unshare(libc::CLONE_NEWUSER | libc::CLONE_NEWNET)?;
            write(c"/proc/self/uid_map", &self.user_map)?;
            write(c"/proc/self/setgroups", "deny")?;
            write(c"/proc/self/gid_map", &self.group_map)?;
        }
        switch_on_loopback()
    }
}

fn switch_on_loopback() -> io::Result<()> {
    // SAFETY: an `ifreq` is plain numbers, and outlives the call that reads it.
    unsafe {
        let mut request: libc::ifreq = std::mem::zeroed();
        request.ifr_name[..2].copy_from_slice(&[b'l' as _, b'o' as _]);
        request.ifr_ifru.ifru_flags = libc::IFF_UP as _;
        let kind = libc::SOCK_DGRAM | libc::SOCK_CLOEXEC;
        let socket = checked(libc::socket(libc::AF_INET, kind, 0))?;
        checked(libc::ioctl(socket, libc::SIOCSIFFLAGS as _, &request)).map(drop)
    }
}

/// The file is closed by the exec that follows.
fn write(path: &CStr, text: &str) -> io::Result<()> {
    // SAFETY: the path ends in a zero, and the text has that many bytes.
    unsafe {
        let file = checked(libc::open(path.as_ptr(), libc::O_WRONLY | libc::O_CLOEXEC))?;
        checked(libc::write(file, text.as_ptr().cast(), text.len()) as i32).map(drop)
    }
}

fn checked(result: i32) -> io::Result<i32> {
    match result {
        ..0 => Err(io::Error::last_os_error()),
        _ => Ok(result),
    }
}
