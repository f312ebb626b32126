//! What there is to run: single calls, and the trials that hold a case's outcomes.

use super::outcome::{End, Outcome};
use crate::confine::Grants;
use crate::course::fixtures::case::Files;
use crate::course::settings::Permission;
use crate::course::{Case, Example, Exercise, Function, Limits, Value};
use grader_kit::harness::message::Recording;

/// The memory that reading the line tables takes, beside the call's own.
const BACKTRACE_MB: u32 = 256;
const DEFAULT_PRINTED_ROOM: usize = 2_000;

/// One call of a function. It holds nothing of what the answer should be.
#[derive(Clone)]
pub struct Call<'a> {
    pub function: &'a Function,
    pub args: &'a [Value],
    pub limits: Limits,
    pub recording: Recording,
    /// The files that the call finds in its folder.
    pub files: &'a Files,
    /// The names of the files to read back afterwards.
    pub wanted_files: Vec<&'a str>,
    /// Once a call uses up a limit, the later calls with the same number here are not run.
    pub group: usize,
    /// Whether a whole program is told that number, by which the search chooses its edit.
    pub tells_group: bool,
    /// How many bytes of printed text to keep, at the start and again at the end.
    pub printed_room: usize,
    pub may_start_threads: bool,
    pub grants: Grants,
}

/// A case, and the outcome of each of its examples. There are none if it could not be called.
pub struct Trial<'a> {
    pub case: &'a Case,
    pub outcomes: Vec<Outcome>,
}

impl<'a> Call<'a> {
    pub fn new(function: &'a Function, args: &'a [Value], limits: Limits) -> Self {
        static NO_FILES: Files = Files::new();
        Self {
            function,
            args,
            limits,
            recording: Recording::Nothing,
            files: &NO_FILES,
            wanted_files: Vec::new(),
            group: 0,
            tells_group: false,
            printed_room: DEFAULT_PRINTED_ROOM,
            may_start_threads: false,
            grants: Grants::default(),
        }
    }

    /// Asks the program to record something beside the call's answer.
    pub fn recording(mut self, recording: Recording) -> Self {
        if recording == Recording::Backtrace {
            self.limits.memory_mb += BACKTRACE_MB;
        }
        Self { recording, ..self }
    }
}

/// Makes the call that one example of a case asks for.
pub fn call_of<'a>(exercise: &Exercise, case: &'a Case, example: &'a Example) -> Call<'a> {
    // A call that a student makes up is in no group, so it gets a number that no group has.
    let unused_number = exercise.groups.len();
    Call {
        grants: grants_of(exercise),
        files: &case.files,
        wanted_files: case.files_to_read().map(String::as_str).collect(),
        group: exercise.find_group(case).unwrap_or(unused_number),
        ..Call::new(&case.function, &example.args, exercise.limits_of(case))
    }
}

pub fn grants_of(exercise: &Exercise) -> Grants {
    let allowed = &exercise.settings.allow;
    Grants {
        processes: allowed.contains(&Permission::Processes),
        loopback: allowed.contains(&Permission::Loopback),
    }
}

impl Trial<'_> {
    /// Whether every example of the case was run.
    pub fn is_complete(&self) -> bool {
        let was_run = |outcome: &Outcome| outcome.end != End::NotRun;
        !self.outcomes.is_empty()
            && self.outcomes.len() == self.case.examples.len()
            && self.outcomes.iter().all(was_run)
    }

    /// Whether any of its calls ended without an answer or a panic.
    pub fn was_stopped(&self) -> bool {
        let is_stopped = |outcome: &Outcome| matches!(outcome.end, End::Stopped(_));
        self.outcomes.iter().any(is_stopped)
    }
}
