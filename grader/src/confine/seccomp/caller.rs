//! Finds the files that a waiting system call names, and changes those in the process's folder.
//! A file is opened before its place is checked, so no link or other thread can swap it.

use std::ffi::{CString, OsStr};
use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};

/// The thread that waits.
pub struct WaitingThread<'a> {
    pub thread: u32,
    /// The folder that it may change, without links.
    pub home: &'a Path,
}

/// A file or folder within the caller's own.
pub struct OwnFile(OwnedFd);

/// A name in one of the caller's own folders.
pub struct OwnName {
    folder: OwnFile,
    name: CString,
}

impl WaitingThread<'_> {
    /// The path at an address, as the grader reaches it. `folder` is where a relative one starts.
    pub fn path(&self, folder: i32, address: u64) -> io::Result<PathBuf> {
        let mut bytes = [0; libc::PATH_MAX as usize];
        let count = self.memory()?.read_at(&mut bytes, address)?;
        match memchr::memchr(0, &bytes[..count]) {
            None => Err(io::Error::from_raw_os_error(libc::ENAMETOOLONG)),
            Some(0) => Err(io::Error::from_raw_os_error(libc::ENOENT)),
            Some(end) => Ok(self.opened(folder).join(OsStr::from_bytes(&bytes[..end]))),
        }
    }

    /// A path to one of its open files.
    pub fn opened(&self, file: i32) -> PathBuf {
        match file {
            libc::AT_FDCWD => format!("/proc/{}/cwd", self.thread).into(),
            _ => format!("/proc/{}/fd/{file}", self.thread).into(),
        }
    }

    /// The two times at an address. Without any, both are now.
    pub fn times(&self, address: u64) -> io::Result<[libc::timespec; 2]> {
        let mut times = [libc::timespec::default(); 2];
        for (time, offset) in times.iter_mut().zip([0, 16]) {
            time.tv_nsec = libc::UTIME_NOW;
            if address != 0 {
                time.tv_sec = self.number(address.wrapping_add(offset))?;
                time.tv_nsec = self.number(address.wrapping_add(offset + 8))?;
            }
        }
        Ok(times)
    }

    /// Opens a file within the folder, with these flags of `open`. The folder itself is refused, as
    /// the grader must still be able to clear it.
    pub fn own_file(&self, path: &Path, flags: i32) -> io::Result<OwnFile> {
        let (file, place) = find(path, flags)?;
        match place.starts_with(self.home) && place != self.home {
            true => Ok(OwnFile(file)),
            false => Err(io::ErrorKind::PermissionDenied.into()),
        }
    }

    pub fn own_name(&self, path: &Path) -> Option<OwnName> {
        let (folder, place) = find(path.parent()?, 0).ok()?;
        let name = CString::new(path.file_name()?.as_bytes()).ok()?;
        place.starts_with(self.home).then_some(OwnName {
            folder: OwnFile(folder),
            name,
        })
    }

    /// Whether any user could make this file, and only the sandbox stands in the way.
    pub fn is_in_shared_folder(&self, path: &Path) -> bool {
        let folder = path.parent().and_then(|folder| find(folder, 0).ok());
        folder.is_some_and(|(_, place)| {
            let is_open = |about: fs::Metadata| about.permissions().mode() & 0o002 != 0;
            !place.starts_with(self.home) && place.metadata().is_ok_and(is_open)
        })
    }

    fn memory(&self) -> io::Result<File> {
        File::open(format!("/proc/{}/mem", self.thread))
    }

    fn number(&self, address: u64) -> io::Result<i64> {
        let mut bytes = [0; 8];
        self.memory()?.read_exact_at(&mut bytes, address)?;
        Ok(i64::from_ne_bytes(bytes))
    }
}

impl OwnFile {
    /// Sets the permissions, without the bits by which a program takes on its owner's rights.
    pub fn set_mode(&self, mode: u32) -> io::Result<()> {
        fs::set_permissions(path_to(&self.0), Permissions::from_mode(mode & 0o1777))
    }

    pub fn set_times(&self, times: [libc::timespec; 2]) -> io::Result<()> {
        let path = CString::new(path_to(&self.0))?;
        // SAFETY: both pointers outlive the call, which reads two times.
        checked(unsafe { libc::utimensat(libc::AT_FDCWD, path.as_ptr(), times.as_ptr(), 0) })
    }
}

impl OwnName {
    pub fn move_to(&self, new: &Self) -> io::Result<()> {
        let (from, to) = (self.folder.0.as_raw_fd(), new.folder.0.as_raw_fd());
        // SAFETY: both names outlive the call.
        checked(unsafe { libc::renameat(from, self.name.as_ptr(), to, new.name.as_ptr()) })
    }
}

/// Holds a file without reading it, and says where it really is.
fn find(path: &Path, flags: i32) -> io::Result<(OwnedFd, PathBuf)> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: the path outlives the call, and the file is new. With musl, `File` drops `O_PATH`.
    let file = unsafe {
        let file = libc::open(path.as_ptr(), libc::O_PATH | libc::O_CLOEXEC | flags);
        checked(file)?;
        OwnedFd::from_raw_fd(file)
    };
    let place = fs::read_link(path_to(&file))?;
    Ok((file, place))
}

fn path_to(file: &OwnedFd) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}

fn checked(result: i32) -> io::Result<()> {
    match result {
        ..0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
