//! What became of a call.

use crate::confine::Refusal;
use crate::course::Value;
use grader_kit::harness::message::{Draw, Panic};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub end: End,
    pub printed: Printed,
    /// How long the call took by the wall clock.
    pub time: Duration,
    /// The part of `time` that was not spent waiting for a core.
    pub cpu_time: Duration,
    /// What the code drew from its random generator, if the call asked to record that.
    pub draws: Vec<Draw>,
    /// The grids that the code showed, if the call asked to record them.
    pub pictures: Vec<Vec<Vec<i64>>>,
    /// What its process was refused. Another call may have asked, and left this one to suffer.
    pub refusal: Option<Refusal>,
}

/// How a call has ended.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum End {
    /// For a test, this means that it has passed.
    Returned(Answer),
    /// For a test, this means that it has failed.
    Panicked(Panic),
    FailedTest(TestEnding),
    Stopped(Stop),
    /// An earlier call of its group ran out of time or memory.
    #[default]
    NotRun,
}

/// The ways in which a test fails without a panic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TestEnding {
    ReturnedError,
    DidNotPanic,
    /// The program has no test of its name.
    Absent,
}

/// Whether a panic's message is that of `todo!()`.
pub fn is_placeholder(message: &str) -> bool {
    let rest = message.strip_prefix("not yet implemented");
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(": "))
}

/// The ways in which a call ends without an answer or a panic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    /// It used up its CPU time, and held this much memory by then, if that is known.
    OutOfTime {
        memory_mb: Option<u64>,
    },
    /// It slept or waited for too long.
    Waited,
    /// It printed more than anyone could read.
    Flooded,
    OutOfMemory,
    StackOverflow,
    TooManyThreads,
    WroteTooMuch,
    /// The process exited with this code. A program ends so only if it could not be started, as
    /// its own exit code is part of its answer.
    Exited(i32),
    /// The signal of this name ended the process.
    Killed(String),
    /// A function read standard input, which only a program has.
    ReadInput,
    /// The answer is past a limit of size or nesting.
    TooLarge,
    /// It wrote over the messages to the grader.
    Garbled,
}

/// All of a call that is judged. `Subject` names its parts.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// A function's result, or a program's standard output.
    pub returned: Value,
    /// The `&mut` arguments, by position. A program has one, which is its exit code.
    pub after: BTreeMap<usize, Value>,
    /// The text of each file that was asked for and is there, by its name.
    pub files: BTreeMap<String, String>,
}

/// What a call reports if its code has been rewritten to count its steps.
pub struct StepCount {
    pub steps: i64,
    /// The numbers of the statements that it has run.
    pub reached: BTreeSet<usize>,
}

impl Outcome {
    /// The kit sends the count as a last picture of two rows. Other code counts no steps.
    pub fn step_count(&self) -> StepCount {
        let picture = self.pictures.last().map_or(&[][..], Vec::as_slice);
        let row = |number: usize| picture.get(number).into_iter().flatten();
        StepCount {
            steps: row(0).sum(),
            reached: row(1).map(|&statement| statement as usize).collect(),
        }
    }

    /// After such a call, the rest of its group is not run.
    pub(super) fn has_used_up_a_limit(&self) -> bool {
        matches!(&self.end, End::Stopped(stop) if stop.is_costly())
    }

    pub fn answer(&self) -> Option<&Answer> {
        match &self.end {
            End::Returned(answer) => Some(answer),
            End::Panicked(_) | End::FailedTest(_) | End::Stopped(_) | End::NotRun => None,
        }
    }

    pub fn panic(&self) -> Option<&Panic> {
        match &self.end {
            End::Panicked(panic) => Some(panic),
            End::Returned(_) | End::FailedTest(_) | End::Stopped(_) | End::NotRun => None,
        }
    }
}

impl Stop {
    /// Whether each call that ends so makes people wait, so that one in a group is enough.
    pub fn is_costly(&self) -> bool {
        match self {
            Self::OutOfTime { .. }
            | Self::Waited
            | Self::Flooded
            | Self::OutOfMemory
            | Self::StackOverflow
            | Self::TooLarge
            | Self::TooManyThreads
            | Self::WroteTooMuch => true,
            Self::Exited(_) | Self::Killed(_) | Self::ReadInput | Self::Garbled => false,
        }
    }
}

/// The start and the end of what a call printed: on both streams for a function, and on standard
/// error for a program that has answered. It is only ever shown and never judged, as its middle is
/// dropped, and as `muting` may run the call in a build that prints nothing.
#[derive(Clone, Debug, Default)]
pub struct Printed {
    head: Vec<u8>,
    tail: Vec<u8>,
    pub total_bytes: u64,
}

impl Printed {
    /// Adds `bytes`, and keeps at most `room` bytes at either end.
    pub(super) fn push(&mut self, bytes: &[u8], room: usize) {
        self.total_bytes += bytes.len() as u64;
        let (head, tail) = bytes.split_at(bytes.len().min(room.saturating_sub(self.head.len())));
        self.head.extend(head);
        self.tail.extend(tail);
        self.tail.drain(..self.tail.len().saturating_sub(room));
    }

    /// Adds all that another has heard, though it has kept only the ends.
    pub(super) fn append(&mut self, other: Self, room: usize) {
        let total_bytes = self.total_bytes + other.total_bytes;
        self.push(&other.head, room);
        self.push(&other.tail, room);
        self.total_bytes = total_bytes;
    }

    /// Removes all from the last line that holds `words` on, and says whether there was such a line.
    pub(super) fn cut_from(&mut self, words: &str) -> bool {
        let whole = self.total_bytes == (self.head.len() + self.tail.len()) as u64;
        if whole {
            self.head.append(&mut self.tail);
        }
        let end = if whole {
            &mut self.head
        } else {
            &mut self.tail
        };
        let Some(found) = memchr::memmem::rfind(end, words.as_bytes()) else {
            return false;
        };
        let line_start = memchr::memrchr(b'\n', &end[..found]).unwrap_or(0);
        self.total_bytes -= (end.len() - line_start) as u64;
        end.truncate(line_start);
        true
    }

    /// The text, with a line that says how much is left out of the middle.
    pub fn text(&self) -> String {
        let left_out = self.total_bytes - (self.head.len() + self.tail.len()) as u64;
        let gap = if left_out == 0 {
            String::new()
        } else {
            format!("\n… {left_out} bytes left out …\n")
        };
        String::from_utf8_lossy(&[&self.head, gap.as_bytes(), &self.tail].concat()).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::Printed;

    #[test]
    fn long_printing_keeps_both_ends_and_counts_the_rest() {
        let mut printed = Printed::default();
        printed.push(b"abcde", 3);
        assert_eq!(printed.text(), "abcde");
        printed.push(b"fghij", 3);
        assert_eq!(printed.text(), "abc\n… 4 bytes left out …\nhij");
    }

    #[test]
    fn the_runtimes_last_words_are_cut_with_their_line() {
        let mut printed = Printed::default();
        printed.push(b"own\nthread 'main' has overflowed its stack\nfatal\n", 30);
        assert!(!printed.cut_from("memory allocation of"));
        assert!(printed.cut_from("has overflowed its stack"));
        assert_eq!(printed.text(), "own");
    }
}
