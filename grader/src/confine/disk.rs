//! Permissions, owners and free room.

use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::RwLock;

/// A child that is forked while a program is open for writing keeps it open until its own exec,
/// and meanwhile that program cannot be started.
pub static WRITING_A_PROGRAM: RwLock<()> = RwLock::new(());

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    std::fs::set_permissions(path, PermissionsExt::from_mode(mode))
}

pub fn give(path: &Path, user: u32) -> io::Result<()> {
    std::os::unix::fs::lchown(path, Some(user), Some(user))
}

pub fn copy_program(from: &Path, to: &Path) -> io::Result<()> {
    let _nothing_is_forked = WRITING_A_PROGRAM.write();
    std::fs::copy(from, to).map(drop)
}

fn others_may(path: &Path, bit: u32) -> bool {
    path.metadata()
        .is_ok_and(|metadata| metadata.permissions().mode() & bit != 0)
}

pub fn others_can_read(file: &Path) -> bool {
    others_may(file, 0o004)
}

/// Whether any user can enter a folder.
pub fn is_public(folder: &Path) -> bool {
    folder
        .canonicalize()
        .is_ok_and(|folder| folder.ancestors().all(|above| others_may(above, 0o001)))
}

/// The room left on the disk that holds `path`, where the system tells it.
pub fn free_bytes(path: &Path) -> Option<u64> {
    let path = std::ffi::CString::new(path.as_os_str().as_encoded_bytes()).ok()?;
    let mut disk = std::mem::MaybeUninit::<libc::statvfs>::uninit();
    // SAFETY: both pointers outlive the call, and `disk` is read only if the call filled it.
    let disk = unsafe {
        (libc::statvfs(path.as_ptr(), disk.as_mut_ptr()) == 0).then(|| disk.assume_init())?
    };
    (u128::from(disk.f_bavail) * u128::from(disk.f_frsize))
        .try_into()
        .ok()
}
