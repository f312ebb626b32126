//! What Linux's `/proc` tells of a process. Elsewhere it is not there, and nothing is known.

use std::fs;

pub fn is_idle(process: u32) -> bool {
    !has_thread_in(process, b"RDTt")
}

pub fn is_paused(process: u32) -> bool {
    has_thread_in(process, b"Tt")
}

fn has_thread_in(process: u32, states: &[u8]) -> bool {
    let is_in_one = |thread: fs::DirEntry| {
        let stat = fs::read(thread.path().join("stat")).unwrap_or_default();
        // The state follows the thread's name, which is in brackets and may hold anything.
        let after_name = stat.rsplit(|&byte| byte == b')').next().unwrap_or_default();
        after_name
            .get(1)
            .is_some_and(|state| states.contains(state))
    };
    let threads = fs::read_dir(format!("/proc/{process}/task"));
    threads.is_ok_and(|threads| threads.flatten().any(is_in_one))
}

pub fn children(process: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter();
    let lists = threads.flatten().flatten();
    let lists = lists.flat_map(|thread| fs::read_to_string(thread.path().join("children")));
    let all = Vec::from_iter(lists).join(" ");
    all.split_whitespace().flat_map(str::parse).collect()
}

pub fn threads(process: u32) -> Option<u64> {
    field(process, "status", "Threads:")
}

pub fn bytes_written(process: u32) -> Option<u64> {
    field(process, "io", "wchar:")
}

pub fn memory_bytes(process: u32) -> Option<u64> {
    field(process, "status", "VmRSS:").map(|kib| kib * 1024)
}

/// The number after `label` in one of the process's files.
fn field(process: u32, file: &str, label: &str) -> Option<u64> {
    let bytes = fs::read(format!("/proc/{process}/{file}")).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let line = text.lines().find_map(|line| line.strip_prefix(label))?;
    line.split_whitespace().next()?.parse().ok()
}
