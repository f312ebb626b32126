//! What macOS tells of a process.

use std::mem::MaybeUninit;
use std::sync::LazyLock;
use std::time::Duration;

/// CPU time comes in the hardware's ticks. Under Rosetta, `mach_timebase_info` gives a wrong rate.
static TICKS_PER_SECOND: LazyLock<Option<u64>> = LazyLock::new(|| {
    let mut rate = 0u64;
    let mut size = size_of::<u64>();
    // SAFETY: the name ends in a zero, and `size` is the room in `rate`.
    let failed = unsafe {
        libc::sysctlbyname(
            c"hw.tbfrequency".as_ptr(),
            (&raw mut rate).cast(),
            &mut size,
            std::ptr::null_mut(),
            0,
        )
    };
    (failed == 0 && rate > 0).then_some(rate)
});

fn task(process: u32) -> Option<libc::proc_taskinfo> {
    info(process, libc::PROC_PIDTASKINFO)
}

/// `T` is the plain struct that the system fills for this `kind`.
fn info<T>(process: u32, kind: libc::c_int) -> Option<T> {
    let mut info = MaybeUninit::<T>::uninit();
    let room = info.as_mut_ptr().cast();
    let size = size_of_val(&info) as i32;
    // SAFETY: `room` holds `size` bytes, which are read only if the call filled them all.
    unsafe {
        let filled = libc::proc_pidinfo(process as i32, kind, 0, room, size);
        (filled == size).then(|| info.assume_init())
    }
}

pub fn cpu_time(process: u32) -> Option<Duration> {
    let task = task(process)?;
    let ticks = task.pti_total_user + task.pti_total_system;
    Duration::try_from_secs_f64(ticks as f64 / (*TICKS_PER_SECOND)? as f64).ok()
}

pub fn is_idle(process: u32) -> bool {
    task(process).is_none_or(|task| task.pti_numrunning == 0) && !is_paused(process)
}

pub fn is_paused(process: u32) -> bool {
    info(process, libc::PROC_PIDTBSDINFO)
        .is_some_and(|info: libc::proc_bsdinfo| info.pbi_status == libc::SSTOP)
}

/// They are not asked for here, so a process that waits for its children counts as asleep.
pub fn children(_process: u32) -> Vec<u32> {
    Vec::new()
}

pub fn threads(process: u32) -> Option<u64> {
    task(process)?.pti_threadnum.try_into().ok()
}

pub fn bytes_written(_process: u32) -> Option<u64> {
    None
}

pub fn memory_bytes(process: u32) -> Option<u64> {
    Some(task(process)?.pti_resident_size)
}
