//! The words that every format uses: for each way of failing, and for points, calls and times.

mod faults;
pub mod lenient_output;

pub use faults::{ComparedValues, FaultAccount, ShownEvidence, Sides, headline, outcome};

use crate::support::points::Points;
use crate::support::words::join;
use std::time::Duration;

/// Writes a number of points, such as `1 point` or `4.5 more points`.
pub fn points(points: Points, noun: &str) -> String {
    let ending = if points == Points::ONE { "" } else { "s" };
    format!("{points} {noun}{ending}")
}

/// Writes a call, such as `fill(grid, size: 4, rng), seed 7`.
pub fn call(
    function: &str,
    arguments: impl IntoIterator<Item = String>,
    seed: Option<u32>,
) -> String {
    let call = format!("{function}({})", join(arguments, ", "));
    match seed {
        Some(seed) => format!("{call}, seed {seed}"),
        None => call,
    }
}

/// Writes the command that starts a student's program with these arguments.
pub fn program_command(args: &[impl AsRef<str>]) -> String {
    if args.is_empty() {
        return "cargo run".into();
    }
    let quoted = args.iter().map(|arg| shell_word(arg.as_ref()));
    format!("cargo run -- {}", join(quoted, " "))
}

fn shell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./=+,:@".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Puts a signature on one line, however its source is laid out.
pub fn signature(written: &str) -> String {
    let line = join(written.split_whitespace(), " ");
    line.replace("( ", "(").replace(", )", ")")
}

/// Writes a time, such as `1 s`, `250 ms` or `0.04 ms`.
pub fn duration(time: Duration) -> String {
    match time.as_millis() {
        0 => format!("{:.2} ms", time.as_secs_f64() * 1000.0),
        millis @ 1..1000 => format!("{millis} ms"),
        millis => format!("{} s", (millis / 10) as f64 / 100.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_gets_the_arguments_of_a_program_unchanged() {
        assert_eq!(program_command(&[""; 0]), "cargo run");
        assert_eq!(
            program_command(&["-n", "", "it's $5"]),
            r"cargo run -- -n '' 'it'\''s $5'"
        );
    }

    #[test]
    fn a_time_has_the_unit_that_suits_it() {
        let times = [40, 250_000, 1_000_000, 1_259_000].map(Duration::from_micros);
        assert_eq!(times.map(duration), ["0.04 ms", "250 ms", "1 s", "1.25 s"]);
    }
}
