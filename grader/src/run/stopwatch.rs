//! Watches what a process uses, where the system has no limit that fits.
//!
//! Time is CPU time. Waiting is counted apart, and only while the process sleeps by its own choice,
//! so a busy machine changes no grade.

use super::outcome::Stop;
use crate::confine::Process;
use crate::course::Limits;
use std::time::{Duration, Instant};

/// How often a silent process is looked at.
pub const TICK: Duration = Duration::from_millis(10);
/// After this long, a call is ended that neither computes nor sleeps, such as one stuck on a disk.
const LAST_RESORT: Duration = Duration::from_secs(600);

pub const MAX_THREADS: u64 = 256;
/// Threads that have done their work still count until they get a core to end on. So this many are
/// borne, for as many looks in a row as the next number says.
pub const MAX_THREADS_BRIEFLY: u64 = 2 * MAX_THREADS;
const MAX_CROWDED_LOOKS: u32 = 50;
pub const MAX_WRITTEN_MB: u64 = 64;

/// Counts a whole process's threads and files, across its calls.
pub struct Audit {
    last_look: Instant,
    /// How many looks in a row have found too many threads.
    crowded_looks: u32,
    /// How much the process has sent to the grader, which fills no disk.
    pub bytes_heard: u64,
}

impl Audit {
    pub fn start() -> Self {
        Self {
            last_look: Instant::now(),
            crowded_looks: 0,
            bytes_heard: 0,
        }
    }

    /// Says what the process has too much of, if anything.
    pub fn excess(&mut self, process: &Process) -> Option<Stop> {
        if self.last_look.elapsed() < TICK {
            return None;
        }
        self.last_look = Instant::now();
        if process.has_too_much_memory() {
            return Some(Stop::OutOfMemory);
        }
        if self.is_crowded(process.threads()?) {
            return Some(Stop::TooManyThreads);
        }
        let in_files = process.bytes_written()?.saturating_sub(self.bytes_heard);
        (in_files > MAX_WRITTEN_MB << 20).then_some(Stop::WroteTooMuch)
    }

    fn is_crowded(&mut self, threads: u64) -> bool {
        self.crowded_looks = match threads {
            ..=MAX_THREADS => 0,
            _ => self.crowded_looks + 1,
        };
        threads > MAX_THREADS_BRIEFLY || self.crowded_looks > MAX_CROWDED_LOOKS
    }
}

/// Times the call that a process is working on.
pub struct Stopwatch {
    cpu_at_start: Duration,
    last_look: Instant,
    /// The time by the wall clock, without the times when the grader itself was held up.
    watched: Duration,
    idle: Duration,
    paused: Duration,
}

impl Stopwatch {
    /// `cpu_at_start` is what the process had used when the call before this one answered.
    pub fn start(cpu_at_start: Duration) -> Self {
        Self {
            cpu_at_start,
            last_look: Instant::now(),
            watched: Duration::ZERO,
            idle: Duration::ZERO,
            paused: Duration::ZERO,
        }
    }

    /// Says which limit of time the call has passed, if any. Waiting for a core does not count.
    pub fn overrun(&mut self, process: &Process, limits: Limits) -> Option<Stop> {
        let since_last_look = self.last_look.elapsed();
        if since_last_look < TICK {
            return None;
        }
        self.last_look = Instant::now();
        // A longer gap means that the grader itself was held up.
        let interval = since_last_look.min(TICK * 5);
        self.watched += interval;
        let out_of_time = || Stop::OutOfTime {
            memory_mb: process.memory_mb(),
        };
        let Some(cpu) = process.cpu_time() else {
            return (self.watched > limits.waiting_time()).then(out_of_time);
        };
        if cpu.saturating_sub(self.cpu_at_start) > limits.time {
            return Some(out_of_time());
        }
        if process.is_idle() {
            self.idle += interval;
        } else if process.is_paused() {
            self.paused += interval;
        }
        let waited = self.idle > limits.waiting_time() || self.watched > LAST_RESORT;
        (waited || self.was_kept_paused(limits)).then_some(Stop::Waited)
    }

    pub(super) fn was_kept_paused(&self, limits: Limits) -> bool {
        self.paused > limits.waiting_time()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_that_are_about_to_end_are_not_too_many() {
        let mut audit = Audit::start();
        let mut looks = |threads, times| (0..times).any(|_| audit.is_crowded(threads));
        assert!(!looks(400, 50) && !looks(256, 60) && !looks(400, 50));
        assert!(looks(400, 1));
        assert!(Audit::start().is_crowded(513));
    }
}
