//! Shows progress on standard error. A terminal gets one changing line, and a log gets a line for
//! each tenth of the work. Progress that cannot be shown is no reason to stop.

use crate::support::words::{printable, shorten};
use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

const MAX_NAME_CHARS: usize = 40;
/// A line is padded to this width, which covers any earlier line.
const WIDTH: usize = 76;
/// Before this, the time left would be a wild guess.
const FIRST_ESTIMATE: Duration = Duration::from_secs(3);

/// Work that consists of many tasks.
pub struct Meter {
    started: Instant,
}

impl Meter {
    pub fn start() -> Self {
        let started = Instant::now();
        Self { started }
    }

    pub fn has_taken_long(&self) -> bool {
        self.started.elapsed() >= FIRST_ESTIMATE
    }

    /// Shows that `done` of `total` tasks are done, of which `latest` was the last.
    pub fn show(&self, done: usize, total: usize, latest: impl Display) {
        let line = line(done, total, latest, self.started.elapsed());
        let mut stderr = std::io::stderr().lock();
        if stderr.is_terminal() && done == total {
            let _ = write!(stderr, "\r{:WIDTH$}\r", "");
        } else if stderr.is_terminal() {
            let _ = write!(stderr, "\r{line:WIDTH$}");
        } else if completes_a_tenth(done, total) {
            let _ = writeln!(stderr, "{line}");
        }
    }
}

/// Does the work. In a terminal, `words` stand there for as long as it takes.
pub fn meanwhile<T>(words: &str, work: impl FnOnce() -> T) -> T {
    let write = |line: &str| {
        if std::io::stderr().is_terminal() {
            let _ = write!(std::io::stderr(), "{line:WIDTH$}\r");
        }
    };
    write(&format!("  {words}"));
    let result = work();
    write("");
    result
}

fn completes_a_tenth(done: usize, total: usize) -> bool {
    let tenths = |done: usize| done * 10 / total;
    tenths(done) > tenths(done.saturating_sub(1))
}

fn line(done: usize, total: usize, latest: impl Display, elapsed: Duration) -> String {
    let name = printable(&latest.to_string()).replace('\n', " ");
    let line = format!("[{done}/{total}] {}", shorten(&name, MAX_NAME_CHARS));
    if elapsed < FIRST_ESTIMATE || done == 0 || done == total {
        return line;
    }
    match elapsed
        .mul_f64((total - done) as f64 / done as f64)
        .as_secs()
    {
        seconds @ ..90 => format!("{line}, about {} s left", (seconds + 1).next_multiple_of(5)),
        seconds => format!("{line}, about {} min left", (seconds + 30) / 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_on_its_line() {
        assert_eq!(
            line(1, 2, "ada\nking\r", Duration::ZERO),
            "[1/2] ada king\\r"
        );
    }

    #[test]
    fn the_time_left_follows_from_the_pace_so_far() {
        let after = |seconds| line(1, 4, "ada", Duration::from_secs(seconds));
        assert_eq!(after(4), "[1/4] ada, about 15 s left");
        assert_eq!(after(100), "[1/4] ada, about 5 min left");
    }

    #[test]
    fn a_log_gets_ten_lines_at_most() {
        let logged = |total| (0..=total).filter(move |&done| completes_a_tenth(done, total));
        assert!(logged(3).eq([1, 2, 3]));
        assert!(logged(300).eq((30..=300).step_by(30)));
    }
}
