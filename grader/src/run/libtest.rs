//! How libtest is told to run one test, and what it reports.
//!
//! Each test has a process of its own, where it runs between the kit's two. It passes only if the
//! last of those is heard, libtest reports all three as passed, and the process then ends well. So
//! neither `exit(0)` nor printing libtest's words passes anything.

use super::outcome::{Answer, End, Stop, TestEnding, is_placeholder};
use crate::course::rust::program::PANIC_EXIT_CODE;
use grader_kit::harness::libtest::{FIRST_TEST, LAST_TEST};
use grader_kit::harness::message::Panic;
use grader_kit::harness::steps::OUT_OF_STEPS;
use memchr::memmem;
use std::process::Command;

/// Each thread gets twice what `cargo test` gives.
pub const STACK_BYTES: u64 = 4 * 1024 * 1024;
/// libtest has said which test it runs long before this.
const MAX_OPENING_BYTES: usize = 16 * 1024;
const ALL_PASSED: &str = ". 3 passed; 0 failed;";

/// Random tests must give every student the same inputs, and leave no file for the next run.
const VARIABLES: [(&str, &str); 2] = [
    ("PROPTEST_RNG_SEED", "42"),
    ("PROPTEST_DISABLE_FAILURE_PERSISTENCE", "1"),
];

/// One test's process, as its output tells of it. It takes libtest's words out of what is printed.
pub struct TestRun {
    name: String,
    stage: Stage,
    /// The output that may yet turn out to be libtest's.
    held: Vec<u8>,
    /// The panic that the kit has reported. A test may pass although there was one.
    pub panic: Option<Panic>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// libtest has not started the test, so nothing so far is the student's doing.
    Opening,
    Started {
        should_panic: bool,
    },
}

impl TestRun {
    /// Tells `command` to run the test of this name.
    pub fn prepare(name: String, command: &mut Command) -> Self {
        command
            .args([FIRST_TEST, &name, LAST_TEST])
            .args(["--exact", "--include-ignored", "--nocapture"])
            .args(["--test-threads=1", "--color=never"])
            .envs(VARIABLES)
            .env("RUST_MIN_STACK", STACK_BYTES.to_string());
        Self {
            name,
            stage: Stage::Opening,
            held: Vec::new(),
            panic: None,
        }
    }

    /// Takes in more output, and gives what is now known to be the test's own.
    pub fn own_part(&mut self, printed: &[u8]) -> Vec<u8> {
        self.held.extend(printed);
        if self.stage == Stage::Opening {
            self.pass_the_opening();
        }
        let room = match self.stage {
            Stage::Opening => MAX_OPENING_BYTES,
            Stage::Started { .. } => closing("FAILED").len(),
        };
        let own = self.held.len().saturating_sub(room);
        self.held.drain(..own).collect()
    }

    /// Only the first line with the test's name counts, as the test may print another.
    fn pass_the_opening(&mut self) {
        let end_of = |(should_panic, mode): (bool, &str)| {
            let opening = format!("\ntest {}{mode} ... ", self.name);
            let start = memmem::find(&self.held, opening.as_bytes())?;
            Some((start + opening.len(), should_panic))
        };
        let modes = [(false, ""), (true, " - should panic")];
        if let Some((end, should_panic)) = modes.into_iter().filter_map(end_of).min() {
            self.held.drain(..end);
            self.stage = Stage::Started { should_panic };
        }
    }

    /// Gives the rest of the test's own output, once no more of that can come.
    pub fn last_part(&mut self) -> Vec<u8> {
        let held = std::mem::take(&mut self.held);
        if self.stage == Stage::Opening && held.starts_with(b"\nrunning ") {
            return Vec::new();
        }
        let without = |result| held.strip_suffix(closing(result).as_bytes());
        without("ok").or(without("FAILED")).unwrap_or(&held).into()
    }

    /// Says what became of the test. `summary` is what was printed after the kit's last test, and
    /// `answer` is what that one gave.
    pub fn end(self, answer: Answer, summary: &str, stop: Stop) -> End {
        let Stage::Started { should_panic } = self.stage else {
            return End::FailedTest(TestEnding::Absent);
        };
        let has_passed = match stop {
            Stop::Exited(0) if summary.contains(ALL_PASSED) => true,
            Stop::Exited(PANIC_EXIT_CODE) => false,
            stop => return End::Stopped(stop),
        };
        // A `todo!()` is not the panic that anyone expects, and nor is the grader's own.
        let is_no_answer =
            |panic: &Panic| is_placeholder(&panic.message) || panic.message == OUT_OF_STEPS;
        match self.panic {
            Some(panic) if !has_passed || (should_panic && is_no_answer(&panic)) => {
                End::Panicked(panic)
            }
            _ if has_passed => End::Returned(answer),
            _ if should_panic => End::FailedTest(TestEnding::DidNotPanic),
            _ => End::FailedTest(TestEnding::ReturnedError),
        }
    }
}

/// What libtest prints from the end of the test to the start of the kit's last.
fn closing(result: &str) -> String {
    format!("{result}\ntest {LAST_TEST} ... ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_tests_own_printing_is_passed_on_however_it_is_cut() {
        let own = "ok\ntest a ... ok\nand a line that is longer than all that is held back";
        let output = format!(
            "\nrunning 3 tests\ntest {FIRST_TEST} ... ok\ntest a - should panic ... {own}{}",
            closing("FAILED")
        );
        for size in [1, 7, 1_000] {
            let mut run = TestRun::prepare("a".into(), &mut Command::new("tests"));
            let chunks = output.as_bytes().chunks(size);
            let mut printed = Vec::from_iter(chunks.flat_map(|chunk| run.own_part(chunk)));
            printed.extend(run.last_part());
            assert_eq!(printed, own.as_bytes());
            assert!(run.stage == Stage::Started { should_panic: true });
        }
    }
}
