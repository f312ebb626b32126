//! The kernel's way of asking the grader about a system call, which waits for the answer.

use seccompiler::BpfProgram;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixDatagram;

pub struct SyscallListener(OwnedFd);

/// The child's end of the channel by which the grader gets the listener.
pub struct Handover(UnixDatagram);

/// The grader's end of that channel.
pub struct Receipt(UnixDatagram);

pub enum SyscallAnswer {
    /// The grader has made the call in the process's place, or refuses it.
    Given(io::Result<()>),
    /// The kernel makes the call, under Landlock. Nothing that the grader has seen of its
    /// arguments can be relied on, as another thread may change them.
    LeftToTheKernel,
}

/// A control message that carries one open file.
#[repr(C)]
struct Parcel {
    head: libc::cmsghdr,
    file: RawFd,
}

pub fn channel() -> io::Result<(Handover, Receipt)> {
    let (child, grader) = UnixDatagram::pair()?;
    Ok((Handover(child), Receipt(grader)))
}

/// Applies a filter to this thread. Does not allocate.
pub fn install(filter: &BpfProgram) -> io::Result<SyscallListener> {
    let program = libc::sock_fprog {
        len: filter.len() as u16,
        filter: filter.as_ptr().cast_mut().cast(),
    };
    let mode = libc::SECCOMP_SET_MODE_FILTER;
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
    // SAFETY: the kernel only reads the instructions, which have its layout, and the file that it
    // returns is new.
    unsafe {
        match libc::syscall(libc::SYS_seccomp, mode, flags, &program) {
            ..0 => Err(io::Error::last_os_error()),
            file => Ok(SyscallListener(OwnedFd::from_raw_fd(file as RawFd))),
        }
    }
}

impl Parcel {
    fn of(file: RawFd) -> Self {
        // SAFETY: it holds plain numbers, and `CMSG_LEN` only adds.
        let (mut head, length): (libc::cmsghdr, _) = unsafe {
            (
                std::mem::zeroed(),
                libc::CMSG_LEN(size_of::<RawFd>() as u32),
            )
        };
        head.cmsg_len = length as _;
        (head.cmsg_level, head.cmsg_type) = (libc::SOL_SOCKET, libc::SCM_RIGHTS);
        Self { head, file }
    }

    /// An empty message that points at this.
    fn message(&mut self) -> libc::msghdr {
        // SAFETY: its pointers may be null.
        let mut message: libc::msghdr = unsafe { std::mem::zeroed() };
        message.msg_control = std::ptr::from_mut(self).cast();
        message.msg_controllen = size_of::<Self>() as _;
        message
    }
}

impl Handover {
    /// Closes the child's own copy, with which it could answer itself. Does not allocate.
    pub fn send(&self, listener: SyscallListener) -> io::Result<()> {
        let mut parcel = Parcel::of(listener.0.as_raw_fd());
        // SAFETY: `parcel` outlives the call.
        match unsafe { libc::sendmsg(self.0.as_raw_fd(), &parcel.message(), 0) } {
            ..0 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    }
}

impl Receipt {
    /// There is none if the child, which has started by now, could not make one.
    pub fn take(&self) -> io::Result<Option<SyscallListener>> {
        let mut parcel = Parcel::of(0);
        let mut message = parcel.message();
        let flags = libc::MSG_DONTWAIT | libc::MSG_CMSG_CLOEXEC;
        // SAFETY: `parcel` outlives the call.
        if unsafe { libc::recvmsg(self.0.as_raw_fd(), &mut message, flags) } < 0 {
            let error = io::Error::last_os_error();
            return match error.kind() {
                io::ErrorKind::WouldBlock => Ok(None),
                _ => Err(error),
            };
        }
        if message.msg_flags & libc::MSG_CTRUNC != 0 {
            return Err(io::Error::from_raw_os_error(libc::EMFILE));
        }
        // SAFETY: the kernel has put a new file there.
        Ok(Some(SyscallListener(unsafe {
            OwnedFd::from_raw_fd(parcel.file)
        })))
    }
}

impl SyscallListener {
    /// Waits for a question. There is none once the process is gone, or `end` is closed.
    pub fn next(&self, end: &impl AsRawFd) -> Option<libc::seccomp_notif> {
        loop {
            match poll([self.0.as_raw_fd(), end.as_raw_fd()], None) {
                [libc::POLLIN, 0] => {}
                // A signal has cut the wait short.
                [0, 0] => continue,
                _ => return None,
            }
            // SAFETY: it holds plain numbers, and is what this request fills.
            unsafe {
                let mut question: libc::seccomp_notif = std::mem::zeroed();
                let request = libc::SECCOMP_IOCTL_NOTIF_RECV;
                if libc::ioctl(self.0.as_raw_fd(), request, &mut question) == 0 {
                    return Some(question);
                }
            }
        }
    }

    pub fn has_a_question(&self) -> bool {
        poll([self.0.as_raw_fd()], Some(0)) == [libc::POLLIN]
    }

    pub fn answer(&self, question: &libc::seccomp_notif, answer: SyscallAnswer) {
        let (error, flags) = match answer {
            SyscallAnswer::Given(Ok(())) => (0, 0),
            SyscallAnswer::Given(Err(error)) => (-error.raw_os_error().unwrap_or(libc::EPERM), 0),
            SyscallAnswer::LeftToTheKernel => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
        };
        let mut response = libc::seccomp_notif_resp {
            id: question.id,
            val: 0,
            error,
            flags,
        };
        let request = libc::SECCOMP_IOCTL_NOTIF_SEND;
        // SAFETY: `response` is what this request reads. It fails only if the process is gone.
        unsafe { libc::ioctl(self.0.as_raw_fd(), request, &mut response) };
    }
}

/// What has happened to each file.
fn poll<const N: usize>(files: [RawFd; N], most_millis: Option<i32>) -> [libc::c_short; N] {
    let mut watched = files.map(|fd| libc::pollfd {
        fd,
        events: libc::POLLIN,
        revents: 0,
    });
    // SAFETY: the array has that many items.
    unsafe { libc::poll(watched.as_mut_ptr(), N as _, most_millis.unwrap_or(-1)) };
    watched.map(|file| file.revents)
}
