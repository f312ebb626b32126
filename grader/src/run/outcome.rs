//! What became of a call.

use crate::confine::Refusal;
use crate::course::Value;
use grader_kit::harness::message::{Draw, Panic};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub end: End,
    pub printed: Printed,
    /// By the wall clock.
    pub time: Duration,
    /// The part of `time` that was not spent waiting for a core.
    pub cpu_time: Duration,
    /// Empty unless the call asked to record them.
    pub draws: Vec<Draw>,
    pub pictures: Vec<Vec<Vec<i64>>>,
    /// What its process was refused. Another call may have asked, and left this one to suffer.
    pub refusal: Option<Refusal>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum End {
    Returned(Answer),
    Panicked(Panic),
    Stopped(Stop),
    /// An earlier call of its group ran out of time or memory.
    #[default]
    NotRun,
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
    Exited(i32),
    /// By the signal of this name.
    Killed(String),
    ReadInput,
    /// The answer is past a limit of size or nesting.
    TooLarge,
    /// It wrote over the messages to the grader.
    Garbled,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub returned: Value,
    /// The `&mut` arguments, by position.
    pub after: BTreeMap<usize, Value>,
    /// Those of the files asked for that are there.
    pub files: BTreeMap<String, String>,
}

impl Outcome {
    pub fn answer(&self) -> Option<&Answer> {
        match &self.end {
            End::Returned(answer) => Some(answer),
            _ => None,
        }
    }
}

impl Stop {
    /// Whether each call that ends so makes people wait, so that one in a group is enough.
    pub fn is_costly(&self) -> bool {
        matches!(
            self,
            Self::OutOfTime { .. }
                | Self::Waited
                | Self::Flooded
                | Self::OutOfMemory
                | Self::StackOverflow
                | Self::TooLarge
                | Self::TooManyThreads
                | Self::WroteTooMuch
        )
    }
}

/// The start and the end of what a call printed, on standard output and standard error alike.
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

    /// Removes the runtime's last words, from the line that holds `words`, if they are there.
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
