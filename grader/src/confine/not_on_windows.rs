//! Stand-ins for the modules that only Unix needs.

/// There is no sandbox on Windows, so permissions and owners are left alone.
pub mod disk {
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
}

/// Windows has no signals. In a full screen, Ctrl-C is a key like any other.
pub mod interruption {
    use std::io;
    use std::process::{Child, Command};

    pub fn guard_terminal(_farewell: &'static str) {}

    pub fn release_terminal() {}

    pub fn start_delegate(command: &mut Command) -> io::Result<Child> {
        command.spawn()
    }

    /// The child's jobs close with it, which ends their processes. An error means that it is gone already.
    pub fn stop_delegate(child: &mut Child) {
        let _ = child.kill();
        let _ = child.wait();
    }
}

/// Nothing of this is asked of Windows, where `/proc` would be a folder like any other.
pub mod usage {
    pub fn is_idle(_process: u32) -> bool {
        true
    }

    pub fn is_paused(_process: u32) -> bool {
        false
    }

    pub fn children(_process: u32) -> Vec<u32> {
        Vec::new()
    }

    pub fn threads(_process: u32) -> Option<u64> {
        None
    }

    pub fn bytes_written(_process: u32) -> Option<u64> {
        None
    }

    pub fn memory_bytes(_process: u32) -> Option<u64> {
        None
    }
}
