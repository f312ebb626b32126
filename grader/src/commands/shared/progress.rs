//! Progress on standard error: one changing line in a terminal, and a line for each tenth in a log.

use crate::support::words::{printable, shorten};
use std::fmt::Display;
use std::io::{IsTerminal, Write};

const MAX_NAME_CHARS: usize = 40;
/// Enough to cover any earlier line.
const WIDTH: usize = 60;

pub fn show(done: usize, total: usize, latest: impl Display) {
    let line = line(done, total, latest);
    let tenths = |done: usize| done * 10 / total;
    let mut stderr = std::io::stderr().lock();
    // Progress that cannot be shown is no reason to stop.
    let _ = match stderr.is_terminal() {
        true if done == total => write!(stderr, "\r{:WIDTH$}\r", ""),
        true => write!(stderr, "\r{line:WIDTH$}"),
        false if tenths(done) > tenths(done.saturating_sub(1)) => writeln!(stderr, "{line}"),
        false => Ok(()),
    };
}

/// In a terminal, `words` stand there for as long as `work` takes.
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

fn line(done: usize, total: usize, latest: impl Display) -> String {
    let name = printable(&latest.to_string()).replace('\n', " ");
    format!("[{done}/{total}] {}", shorten(&name, MAX_NAME_CHARS))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_stays_on_its_line() {
        assert_eq!(super::line(1, 2, "ada\nking\r"), "[1/2] ada king\\r");
    }
}
