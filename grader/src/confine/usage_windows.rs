//! Nothing of this is asked of Windows. There, `/proc` would be a folder like any other.

pub fn is_idle(_process: u32) -> bool {
    true
}

pub fn is_paused(_process: u32) -> bool {
    false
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
