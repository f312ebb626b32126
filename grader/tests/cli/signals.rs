//! Signals for a grader that a test has started, and for what that grader has started.

use rustix::process::{Pid, Signal, kill_process};
use std::fs;

pub fn send(process: u32, signal: Signal) {
    // It may have ended meanwhile.
    let _ = kill_process(Pid::from_raw(process as i32).unwrap(), signal);
}

/// Children first.
pub fn descendants(process: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{process}/task"));
    let mut found: Vec<u32> = Vec::new();
    for thread in threads.into_iter().flatten().flatten() {
        let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        found.extend(children.split_whitespace().flat_map(str::parse::<u32>));
    }
    let below: Vec<u32> = found.iter().flat_map(|&it| descendants(it)).collect();
    [found, below].concat()
}

/// A statement that computes for this much CPU time, however busy the machine is.
pub fn computing_for(millis: u32) -> String {
    format!(
        "{{ unsafe extern \"C\" {{ safe fn clock() -> std::ffi::c_long; }}
           let start = clock(); while clock() - start < {millis} * 1000 {{}} }}"
    )
}
