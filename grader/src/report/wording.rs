//! What each way of failing is called, and what to do about it. Every format uses these words.

use crate::build::SignatureError;
use crate::course::settings::Limits;
use crate::judge::verdict::{CaseStatus, CaseVerdict, Fault};
use crate::run::outcome::Stop;
use crate::run::stopwatch::{MAX_THREADS, MAX_WRITTEN_MB};
use crate::support::points::Points;
use crate::support::words::{join, shorten};
use std::time::Duration;

const MAX_PANIC_CHARS: usize = 300;
const UNWRAPPED_ERROR: &str = "`unwrap` and `expect` turn an `Err` into a panic. To give your caller an \
                               error instead, use `?` or `match`.";

/// A few words, to stand after the function's name.
pub fn headline(case: &CaseVerdict) -> String {
    let Some(failure) = case.failure() else {
        return match case.status() {
            CaseStatus::Passed => "passes",
            CaseStatus::NotRun => "was not run, as an earlier case of its group used up its limit",
            _ => "does not pass",
        }
        .into();
    };
    match &failure.fault {
        Fault::BrokenConstraint => "breaks a constraint".into(),
        Fault::FailedTest(_) => format!("fails its test {}", case.name),
        Fault::MissingPanic { .. } | Fault::WrongPanic { .. } if case.is_test() => {
            format!("fails its test {}", case.name)
        }
        Fault::WrongAnswer(_) | Fault::MissingPanic { .. } | Fault::WrongPanic { .. } => {
            "gives a wrong answer".into()
        }
        Fault::NotStarted {
            inside: Some(other),
            ..
        } if *other != case.function => {
            format!("needs {other}, which is not written yet")
        }
        Fault::NotStarted { .. } => "is not written yet".into(),
        Fault::PrerequisiteNotStarted { folder } => format!("reaches a todo!() in {folder}"),
        Fault::Unfinished => "is unfinished: this input reaches a todo!()".into(),
        Fault::Panicked { message } if message.is_empty() => "panics".into(),
        Fault::Panicked { message } => {
            format!("panics: {}", shorten(message.trim(), MAX_PANIC_CHARS))
        }
        Fault::DoesNotCompile => "does not compile".into(),
        Fault::Misfit {
            misfit: SignatureError::Missing,
            ..
        } => "is missing".into(),
        Fault::Misfit {
            misfit: SignatureError::Private,
            ..
        } => "is private".into(),
        Fault::Misfit {
            misfit: SignatureError::WrongType,
            ..
        }
        | Fault::StandInType(_)
        | Fault::CallerDoesNotCompile { .. } => {
            let shows_error = matches!(
                failure.fault,
                Fault::CallerDoesNotCompile { error: Some(_), .. }
            );
            match failure.findings.first() {
                Some(cause) if case.is_test() && !shows_error => {
                    format!("fails: {}", cause.sentence)
                }
                Some(cause) if case.is_test() => format!("does not compile: {}", cause.sentence),
                None if case.is_test() => "does not compile".into(),
                Some(cause) => format!("cannot be called: {}", cause.sentence),
                None => "has the wrong signature".into(),
            }
        }
        Fault::Stopped {
            stop,
            limits,
            too_slow,
        } => stopped(stop, *limits, too_slow.is_some()),
    }
}

/// `about_speed` says whether the case's group tests speed, so that the code may well finish.
pub fn stopped(stop: &Stop, limits: Limits, about_speed: bool) -> String {
    let time = duration(limits.time);
    match stop {
        Stop::OutOfTime { .. } if about_speed => format!("is too slow: not finished after {time}"),
        Stop::OutOfTime { .. } => format!("does not finish: stopped after {time}"),
        Stop::Waited => format!(
            "sleeps or waits: stopped after {}",
            duration(limits.waiting_time())
        ),
        Stop::Flooded => "keeps printing and does not finish".into(),
        Stop::OutOfMemory => format!("runs out of memory: the limit is {} MiB", limits.memory_mb),
        Stop::TooManyThreads => format!("starts more than {MAX_THREADS} threads"),
        Stop::WroteTooMuch => format!("writes more than {MAX_WRITTEN_MB} MiB to files"),
        Stop::StackOverflow => "overflows the stack".into(),
        Stop::Exited(code) => format!("ends the program with exit({code}) and returns nothing"),
        Stop::Killed(signal) => format!("crashes the program ({signal})"),
        Stop::ReadInput => "reads standard input".into(),
        Stop::TooLarge => "gives an answer that is too large".into(),
        Stop::Garbled => "writes bytes that are not text over the grader's messages".into(),
    }
}

/// What usually lies behind a fault.
pub fn advice(fault: &Fault) -> Option<String> {
    let advice = match fault {
        Fault::WrongAnswer(_)
        | Fault::MissingPanic { .. }
        | Fault::WrongPanic { .. }
        | Fault::FailedTest(_)
        | Fault::BrokenConstraint
        | Fault::StandInType(_)
        | Fault::CallerDoesNotCompile { .. }
        | Fault::DoesNotCompile => return None,
        Fault::NotStarted { .. } => "Replace todo!() with your code.",
        Fault::PrerequisiteNotStarted { .. } => "Finish that exercise first.",
        Fault::Unfinished => {
            "A todo!() ends the call. Put in its place what should happen, or be returned, there."
        }
        Fault::Panicked { message } => panic_advice(message)?,
        Fault::Misfit { misfit, .. } => match misfit {
            SignatureError::Missing => "The grader calls it by this name, in src/lib.rs.",
            SignatureError::Private => "Put `pub` before `fn`, so that the grader can call it.",
            SignatureError::WrongType => {
                "Keep the parameters, the result and their types as the stub gave them."
            }
        },
        Fault::Stopped {
            stop: Stop::OutOfTime { .. } | Stop::Flooded,
            too_slow: Some(reason),
            ..
        } => reason,
        Fault::Stopped { stop, limits, .. } => return stop_advice(stop, *limits),
    };
    Some(advice.into())
}

fn stop_advice(stop: &Stop, limits: Limits) -> Option<String> {
    let advice = match stop {
        Stop::OutOfTime {
            memory_mb: Some(memory_mb),
        } if *memory_mb > u64::from(limits.memory_mb / 4) => {
            return Some(format!(
                "It held {memory_mb} MiB by then. Look for a loop that keeps adding to something."
            ));
        }
        Stop::OutOfTime { .. } => {
            "Look for a loop whose condition never changes, or a search that does far too much."
        }
        Stop::Flooded => {
            "It does not finish with printing turned off either. Look for an endless loop around the print."
        }
        Stop::Waited => {
            "Nothing needs to sleep here. If you use threads, look for one that waits for ever."
        }
        Stop::OutOfMemory => {
            "Look for a loop that keeps adding to a vector or string, or for a huge size."
        }
        Stop::StackOverflow => {
            "That is nearly always endless recursion. Is there a base case, and does each call get closer to it?"
        }
        Stop::Exited(_) => "Return a value in place of calling process::exit.",
        Stop::ReadInput => "Nobody types anything here: the input is in the function's parameters.",
        Stop::TooLarge => {
            "An answer may take 256 KiB and nest 32 levels deep. Look for a loop that adds too much."
        }
        Stop::Killed(_) | Stop::Garbled | Stop::TooManyThreads | Stop::WroteTooMuch => {
            return None;
        }
    };
    Some(advice.into())
}

fn panic_advice(message: &str) -> Option<&'static str> {
    const ADVICE: [(&str, &str); 10] = [
        (
            "subtract with overflow",
            "An unsigned number, such as a usize or u8, cannot go below 0.",
        ),
        (
            "with overflow",
            "The result does not fit its type. A u8, for one, ends at 255.",
        ),
        (
            "the len is 0 but",
            "That list is empty, so it has no index at all. Can it be empty for this input? \
             Or is it new? Only `push` or `vec!` gives a `Vec` items, and `with_capacity` does not.",
        ),
        (
            "index out of bounds",
            "Indices run from 0 to one less than the length.",
        ),
        (
            "out of range for slice",
            "A range's end may be the length at most.",
        ),
        ("by zero", "Check the divisor before you divide."),
        ("divisor of zero", "Check the divisor before you divide."),
        ("`Result::unwrap()`", UNWRAPPED_ERROR),
        (": Os {", UNWRAPPED_ERROR),
        (
            "`Option::unwrap()`",
            "There was no value to unwrap. Handle `None` with `match` or `if let`.",
        ),
    ];
    ADVICE
        .into_iter()
        .find(|(sign, _)| message.contains(sign))
        .map(|(_, advice)| advice)
}

/// Such as `1 point` or `4.5 more points`.
pub(crate) fn points(points: Points, noun: &str) -> String {
    let ending = if points == Points::ONE { "" } else { "s" };
    format!("{points} {noun}{ending}")
}

/// Such as `fill(grid, size: 4, rng), seed 7`.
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

/// A signature on one line, however its source is laid out.
pub fn signature(written: &str) -> String {
    let line = join(written.split_whitespace(), " ");
    line.replace("( ", "(").replace(", )", ")")
}

/// "1 s", "250 ms", "0.04 ms".
pub fn duration(time: Duration) -> String {
    match time.as_millis() {
        0 => format!("{:.2} ms", time.as_secs_f64() * 1000.0),
        millis @ 1..1000 => format!("{millis} ms"),
        millis => format!("{} s", (millis / 10) as f64 / 100.0),
    }
}

/// To stand after a case's name.
pub(crate) fn outcome(status: CaseStatus) -> &'static str {
    match status {
        CaseStatus::Passed => "passes",
        CaseStatus::Wrong => "wrong answer",
        CaseStatus::NotStarted => "not written yet",
        CaseStatus::Panicked => "panics",
        CaseStatus::TimedOut => "does not finish in time",
        CaseStatus::OutOfMemory => "runs out of memory",
        CaseStatus::Crashed => "crashes",
        CaseStatus::NotBuilt => "not built",
        CaseStatus::NotRun => "not run, as an earlier case used up its limit",
    }
}
