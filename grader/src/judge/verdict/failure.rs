//! How a case fails: the [`Fault`], the call that showed it, and what may explain it.
//!
//! To add a way to fail, add a variant to [`Fault`], and make it in `judge/failure/`. The compiler
//! then stops at each place that must decide about it, such as `report/wording/faults.rs`, which
//! gives it its words. If the call answers, and only a part of its answer is wrong in a new way,
//! add a [`Discrepancy`] instead.

use crate::build::SignatureError;
use crate::build::rustc::diagnostic::{Diagnostic, Location};
use crate::confine::Refusal;
use crate::course::fixtures::case::Files;
use crate::course::fixtures::leniency::Leniency;
use crate::course::{ExpectedPanic, Limits, Tolerance, Value};
use crate::judge::suspect::{MarkedLine, Suspect};
use crate::run::finding::{Finding, Subject};
use crate::run::outcome::Stop;
use serde::{Deserialize, Serialize};

/// The failure of a case's first failing example.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub fault: Fault,
    /// The call that failed. There is none if the fault was found without making a call.
    pub input: Option<FailingInput>,
    /// Where to look: the line of a panic, or else the function.
    pub location: Option<Location>,
    /// What the failing call printed, shortened for a report. A program's standard output is its
    /// answer, and is not here.
    pub printed: String,
    /// Broken rules come first, and then what may explain the fault.
    pub findings: Vec<Finding>,
    /// The compiler's warnings about the function that fails.
    pub warnings: Vec<Diagnostic>,
    /// The lines that may be faulty, the likeliest first.
    pub suspects: Vec<Suspect>,
    /// The student's line that a panic came through. That is a fact, but the fault may lie elsewhere.
    pub panic_line: Option<MarkedLine>,
    /// What the sandbox refused the code. If it refused anything, the code may be right outside it.
    pub refusal: Option<Refusal>,
}

/// Every way in which a case can fail.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// The call answered, and the answer is not the expected one or breaks a rule. A rule's
    /// objection is a finding, so there may be no difference.
    WrongAnswer(Vec<Difference>),
    /// The call had to panic, and it returned.
    MissingPanic {
        wanted: ExpectedPanic,
        returned: Value,
    },
    /// The call had to panic, and it panicked with another message than the wanted one.
    WrongPanic {
        wanted: ExpectedPanic,
        message: String,
    },
    /// The call panicked, and was not meant to.
    Panicked { message: String },
    /// A `#[test]` failed in its own code. A finding has its message and its line.
    FailedTest(TestFailure),
    /// The work itself falls short, and no call was made. The findings say how.
    FailedReview(ReviewFailure),
    /// The call ended without an answer or a panic, as at a limit or in a crash.
    Stopped {
        stop: Stop,
        limits: Limits,
        /// What the course says to code that runs out of time, if the case's group tests speed.
        too_slow: Option<String>,
    },
    /// The call reached a `todo!()` in a function that the student has started.
    Unfinished,
    /// The call reached a `todo!()` in a function that is still as the stub gave it.
    NotStarted {
        /// The function that holds the `todo!()`, if that is known.
        inside: Option<String>,
        /// The signature of the function to write.
        signature: String,
    },
    /// The call reached a `todo!()` in the earlier exercise in this folder.
    PrerequisiteNotStarted { folder: String },
    /// The code uses something that the exercise forbids. The findings say what, and where.
    BrokenConstraint,
    /// The function is missing, is private, or has other types than the stub gave it.
    Misfit {
        misfit: SignatureError,
        signatures: Signatures,
    },
    /// The function returns a type of the student's own in place of the one that the course uses.
    StandInType(Signatures),
    /// The student's code compiles, but the case's driver or test does not compile with it.
    CallerDoesNotCompile {
        /// What the compiler said. Diagnosis drops an error that would mislead.
        error: Option<Diagnostic>,
        /// The function that the error is about, if diagnosis has found it.
        cause: Option<Signatures>,
    },
    /// The student's code does not compile. The exercise's verdict has the errors.
    DoesNotCompile,
}

/// How a `#[test]` fails in its own code.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TestFailure {
    /// The two sides of an `assert_eq!` differ. Either may be the student's.
    UnequalSides {
        left: Value,
        right: Value,
    },
    ReturnedError,
    /// The student's version of a test with blanks has lost something that it must keep.
    Weakened,
    /// Any other assertion failed, or the test itself panicked.
    Panicked,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReviewFailure {
    /// Style is looked at only once the visible cases pass.
    Waits,
    Clippy,
    Rustfmt,
    /// The student has written no tests of their own.
    NoTests,
    /// Their tests do not compile with the solution, or fail on it.
    WrongTests,
    /// Their tests all pass on a known mistake.
    MissesMistake,
}

/// A function's signature as the course wants it, and as the student has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signatures {
    pub wanted: String,
    /// There is none if the student has no such function.
    pub found: Option<String>,
}

/// One part of an answer that is wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub subject: Subject,
    pub discrepancy: Discrepancy,
}

/// How a part of an answer is wrong. `report/explanation/failure.rs` has the words for each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Discrepancy {
    Unequal {
        expected: Value,
        actual: Value,
    },
    /// A program's output differs from the expected text by more than the case allows.
    Unlike {
        expected: Value,
        actual: Value,
        leniency: Leniency,
    },
    /// This regular expression is not found in a program's output.
    Unmatched {
        pattern: String,
        actual: Value,
    },
    /// No value is expected of this part, but a rule has rejected the answer that it belongs to.
    Rejected {
        actual: Value,
    },
    /// The call did not leave a file that it had to, or left one that is too large to read.
    MissingFile {
        expected: Value,
    },
}

/// The call that failed, as a report shows it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FailingInput {
    pub invocation: Invocation,
    /// The files that the call found in its folder.
    pub files: Files,
    /// How far floats in the answer may be off.
    pub tolerance: Tolerance,
    /// The position of the call among the case's examples.
    pub example: usize,
    /// How many inputs the case has, if they are generated.
    pub generated: Option<usize>,
}

/// What was started, and with what.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Invocation {
    /// A function of the student's, or a driver of the course's.
    Function {
        arguments: Vec<Argument>,
        /// The seed of the random generator, if the function takes one.
        seed: Option<u32>,
    },
    /// The student's `main.rs`, run whole.
    Program { args: Vec<String>, stdin: String },
    /// A `#[test]` of the course's.
    Test { source: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Argument {
    Value {
        name: String,
        value: Value,
    },
    /// A random generator, which the invocation's seed describes.
    Rng {
        name: String,
    },
}

impl Failure {
    /// Makes a failure of which nothing is known but its fault.
    pub fn new(fault: Fault) -> Self {
        Self {
            fault,
            input: None,
            location: None,
            printed: String::new(),
            findings: Vec::new(),
            warnings: Vec::new(),
            suspects: Vec::new(),
            panic_line: None,
            refusal: None,
        }
    }

    /// The position of the failing call among the case's examples. A fault that was found without
    /// a call holds for all of them, so it fails the first.
    pub fn example(&self) -> usize {
        self.input.as_ref().map_or(0, |input| input.example)
    }

    pub fn invocation(&self) -> Option<&Invocation> {
        self.input.as_ref().map(|input| &input.invocation)
    }

    /// The best suspect's line, or else the failure's own location.
    pub fn best_location(&self) -> Option<&Location> {
        let suspected = self.suspects.first().map(|best| &best.line.location);
        suspected.or(self.location.as_ref())
    }
}

impl Fault {
    /// Whether the function is written and was called, and then did something wrong.
    pub fn is_misbehaviour(&self) -> bool {
        match self {
            Self::WrongAnswer(_)
            | Self::MissingPanic { .. }
            | Self::WrongPanic { .. }
            | Self::Panicked { .. }
            | Self::FailedTest(_)
            | Self::Stopped { .. }
            | Self::Unfinished => true,
            Self::NotStarted { .. }
            | Self::PrerequisiteNotStarted { .. }
            | Self::BrokenConstraint
            | Self::FailedReview(_)
            | Self::Misfit { .. }
            | Self::StandInType(_)
            | Self::CallerDoesNotCompile { .. }
            | Self::DoesNotCompile => false,
        }
    }
}

impl Difference {
    pub fn unequal(subject: Subject, expected: Value, actual: Value) -> Self {
        Self {
            subject,
            discrepancy: Discrepancy::Unequal { expected, actual },
        }
    }

    /// The expected value and the actual one, if they had to be equal.
    pub fn unequal_sides(&self) -> Option<(&Value, &Value)> {
        match &self.discrepancy {
            Discrepancy::Unequal { expected, actual } => Some((expected, actual)),
            Discrepancy::Unlike { .. }
            | Discrepancy::Unmatched { .. }
            | Discrepancy::Rejected { .. }
            | Discrepancy::MissingFile { .. } => None,
        }
    }

    /// The value that would be right. JSON reports give it as `expected`.
    pub fn expected(&self) -> Option<&Value> {
        match &self.discrepancy {
            Discrepancy::Unequal { expected, .. }
            | Discrepancy::Unlike { expected, .. }
            | Discrepancy::MissingFile { expected } => Some(expected),
            Discrepancy::Unmatched { .. } | Discrepancy::Rejected { .. } => None,
        }
    }

    /// The value that the call gave. JSON reports give it as `actual`.
    pub fn actual(&self) -> Option<&Value> {
        match &self.discrepancy {
            Discrepancy::Unequal { actual, .. }
            | Discrepancy::Unlike { actual, .. }
            | Discrepancy::Unmatched { actual, .. }
            | Discrepancy::Rejected { actual } => Some(actual),
            Discrepancy::MissingFile { .. } => None,
        }
    }
}

impl Invocation {
    /// The name and the value of each argument of a function that has a value.
    pub fn values(&self) -> impl Iterator<Item = (&str, &Value)> {
        let arguments = match self {
            Self::Function { arguments, .. } => &arguments[..],
            Self::Program { .. } | Self::Test { .. } => &[],
        };
        arguments.iter().filter_map(|argument| match argument {
            Argument::Value { name, value } => Some((name.as_str(), value)),
            Argument::Rng { .. } => None,
        })
    }
}
