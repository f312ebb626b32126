//! Progress on standard error: one changing line in a terminal, and a line for each tenth in a log.

use crate::support::words::{printable, shorten};
use std::io::{IsTerminal, Write};

pub fn show(done: usize, total: usize, latest: impl std::fmt::Display) {
    let line = format!(
        "[{done}/{total}] {}",
        shorten(&printable(&latest.to_string()), 40)
    );
    let mut stderr = std::io::stderr().lock();
    // Progress that cannot be shown is no reason to stop.
    let _ = match stderr.is_terminal() {
        true if done == total => write!(stderr, "\r{:60}\r", ""),
        true => write!(stderr, "\r{line:60}"),
        false if done * 10 / total > done.saturating_sub(1) * 10 / total => {
            writeln!(stderr, "{line}")
        }
        false => Ok(()),
    };
}
