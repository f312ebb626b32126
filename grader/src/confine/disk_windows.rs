//! There is no sandbox on Windows, so permissions and owners are left alone.

use std::io;
use std::path::Path;

pub fn set_mode(_path: &Path, _mode: u32) -> io::Result<()> {
    Ok(())
}

pub fn give(_path: &Path, _user: u32) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn copy_program(from: &Path, to: &Path) -> io::Result<()> {
    std::fs::copy(from, to).map(drop)
}

pub fn others_can_read(_file: &Path) -> bool {
    false
}

pub fn is_public(_folder: &Path) -> bool {
    false
}

pub fn free_bytes(_path: &Path) -> Option<u64> {
    None
}
