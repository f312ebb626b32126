//! What each way of failing is called, what evidence shows it, and what to do about it.
//!
//! [`FaultAccount::of`] is the one place where reports tell faults apart. A new kind of [`Fault`]
//! gets an arm there, and the terminal, the pages and the formats for CI all show it.

use super::duration;
use crate::build::SignatureError;
use crate::build::rustc::diagnostic::Diagnostic;
use crate::course::{ExpectedPanic, Limits, Value};
use crate::judge::verdict::{
    CaseResult, CaseStatus, CaseVerdict, Difference, Failure, Fault, Finding, ReviewFailure,
    Signatures, Subject, TestFailure,
};
use crate::run::outcome::Stop;
use crate::run::stopwatch::{MAX_THREADS, MAX_WRITTEN_MB};
use crate::support::words::shorten;
use std::borrow::Cow;

const MAX_PANIC_CHARS: usize = 300;
const WRONG_ANSWER: &str = "gives a wrong answer";

/// All that reports say of the fault of one failing case.
pub struct FaultAccount<'a> {
    /// A few words, to stand after the function's name.
    pub headline: String,
    pub evidence: ShownEvidence<'a>,
}

/// What a report shows under a failure's title.
pub enum ShownEvidence<'a> {
    /// The call, and then what it gave beside what it should have given.
    Comparison(ComparedValues<'a>),
    /// There is no answer to compare, so the headline and the advice stand before the call.
    Ending { advice: Option<String> },
    /// The function could not be called, as the student's signature is not the wanted one.
    Misfit {
        signatures: &'a Signatures,
        advice: Option<&'static str>,
    },
    /// The code is not there yet, so there is at most some advice.
    NoCode { advice: Option<&'static str> },
    /// The course's code does not fit the student's. The headline has the cause, so no findings or
    /// hints follow.
    CallerMisfit {
        signatures: Option<&'a Signatures>,
        error: Option<&'a Diagnostic>,
    },
    /// These sentences say all, so no findings or hints follow.
    Sentences(Vec<&'a str>),
}

/// The values that a report sets side by side.
pub struct ComparedValues<'a> {
    /// What the call must do, where the values alone would not say it.
    pub requirement: Option<String>,
    pub differences: Cow<'a, [Difference]>,
    pub sides: Sides,
}

/// What two values that differ stand for, which decides what they are called.
#[derive(Clone, Copy, Hash, PartialEq)]
pub enum Sides {
    /// The expected answer and the student's.
    Answers,
    /// The right and the left side of an `assert_eq!`. Either may be the student's.
    Assertion,
}

impl Sides {
    pub fn expected(self) -> &'static str {
        match self {
            Self::Answers => "expected",
            Self::Assertion => "right",
        }
    }

    pub fn actual(self) -> &'static str {
        match self {
            Self::Answers => "yours",
            Self::Assertion => "left",
        }
    }

    /// The name of the actual value at the start of a sentence.
    pub fn subject(self) -> &'static str {
        match self {
            Self::Answers => "Yours",
            Self::Assertion => "`left`",
        }
    }
}

impl<'a> FaultAccount<'a> {
    /// `failure` is that of `case`.
    pub fn of(case: &CaseVerdict, failure: &'a Failure) -> Self {
        let cause = failure.findings.first();
        match &failure.fault {
            Fault::WrongAnswer(differences) => {
                Self::comparison(WRONG_ANSWER, differences.into(), Sides::Answers)
            }
            Fault::MissingPanic { wanted, returned } => {
                Self::wanted_panic(case, wanted, returned.clone())
            }
            Fault::WrongPanic { wanted, message } => {
                Self::wanted_panic(case, wanted, Value::panic(message))
            }
            Fault::FailedTest(how) => Self::failed_test(case, how),
            Fault::Panicked { message } => {
                Self::ending(panic_headline(message), panic_advice(message))
            }
            Fault::Stopped {
                stop,
                limits,
                too_slow,
            } => Self::stopped(case, stop, *limits, too_slow.as_deref()),
            Fault::Unfinished => Self::ending(
                "is unfinished: this input reaches a todo!()",
                Some(
                    "A todo!() ends the call. Put in its place what should happen, or be \
                     returned, there.",
                ),
            ),
            Fault::NotStarted { inside, .. } => {
                let headline = match inside {
                    Some(other) if *other != case.function => {
                        format!("needs {other}, which is not written yet")
                    }
                    Some(_) | None => "is not written yet".into(),
                };
                Self::no_code(headline, Some("Replace todo!() with your code."))
            }
            Fault::PrerequisiteNotStarted { folder } => Self::no_code(
                format!("reaches a todo!() in {folder}"),
                Some("Finish that exercise first."),
            ),
            Fault::DoesNotCompile => Self::no_code("does not compile", None),
            Fault::BrokenConstraint => Self::findings("breaks a constraint", failure),
            Fault::FailedReview(how) => {
                let headline = match how {
                    ReviewFailure::Waits => "counts once the cases pass",
                    ReviewFailure::Clippy => "has warnings",
                    ReviewFailure::Rustfmt => "would change the code",
                    ReviewFailure::NoTests => "are not written yet",
                    ReviewFailure::WrongTests => "are not right",
                    ReviewFailure::MissesMistake => "miss a mistake",
                };
                Self::findings(headline, failure)
            }
            Fault::Misfit { misfit, signatures } => Self::misfit(case, misfit, signatures, cause),
            Fault::StandInType(signatures) => {
                let account = Self::caller_misfit(case, cause, Some(signatures), None);
                match cause {
                    // The compiler has refused nothing here.
                    Some(finding) if case.is_test() => {
                        Self::new(format!("fails: {}", finding.sentence), account.evidence)
                    }
                    _ => account,
                }
            }
            Fault::CallerDoesNotCompile {
                error,
                cause: signatures,
            } => Self::caller_misfit(case, cause, signatures.as_ref(), error.as_ref()),
        }
    }

    /// The values that the report sets side by side, if it compares any.
    pub fn compared_values(&self) -> Option<&ComparedValues<'a>> {
        match &self.evidence {
            ShownEvidence::Comparison(compared) => Some(compared),
            ShownEvidence::Ending { .. }
            | ShownEvidence::Misfit { .. }
            | ShownEvidence::NoCode { .. }
            | ShownEvidence::CallerMisfit { .. }
            | ShownEvidence::Sentences(_) => None,
        }
    }

    fn new(headline: impl Into<String>, evidence: ShownEvidence<'a>) -> Self {
        Self {
            headline: headline.into(),
            evidence,
        }
    }

    fn findings(headline: &str, failure: &'a Failure) -> Self {
        let sentences = failure.findings.iter().map(|finding| &*finding.sentence);
        Self::new(headline, ShownEvidence::Sentences(sentences.collect()))
    }

    fn comparison(headline: &str, differences: Cow<'a, [Difference]>, sides: Sides) -> Self {
        let compared = ComparedValues {
            requirement: None,
            differences,
            sides,
        };
        Self::new(headline, ShownEvidence::Comparison(compared))
    }

    fn ending(headline: impl Into<String>, advice: Option<&str>) -> Self {
        let advice = advice.map(String::from);
        Self::new(headline, ShownEvidence::Ending { advice })
    }

    fn no_code(headline: impl Into<String>, advice: Option<&'static str>) -> Self {
        Self::new(headline, ShownEvidence::NoCode { advice })
    }

    fn failed_test(case: &CaseVerdict, how: &TestFailure) -> Self {
        let differences = match how {
            TestFailure::UnequalSides { left, right } => {
                vec![Difference::unequal(
                    Subject::Result,
                    right.clone(),
                    left.clone(),
                )]
            }
            TestFailure::ReturnedError | TestFailure::Weakened | TestFailure::Panicked => {
                Vec::new()
            }
        };
        Self::comparison(&fails_its_test(case), differences.into(), Sides::Assertion)
    }

    fn wanted_panic(case: &CaseVerdict, wanted: &ExpectedPanic, actual: Value) -> Self {
        let difference = Difference::unequal(Subject::Result, Value::panic(wanted.text()), actual);
        let differences = vec![difference].into();
        if case.is_test() {
            // The test's own source says that it must panic.
            return Self::comparison(&fails_its_test(case), differences, Sides::Answers);
        }
        let requirement = match wanted {
            ExpectedPanic::AnyMessage => "This call must panic.".into(),
            ExpectedPanic::MessageContaining(words) => {
                format!("This call must panic, with {words:?} in its message.")
            }
        };
        let compared = ComparedValues {
            requirement: Some(requirement),
            differences,
            sides: Sides::Answers,
        };
        Self::new(WRONG_ANSWER, ShownEvidence::Comparison(compared))
    }

    /// `too_slow` is what the course says to slow code, if the case's group tests speed.
    fn stopped(case: &CaseVerdict, stop: &Stop, limits: Limits, too_slow: Option<&str>) -> Self {
        const ENDLESS_READING: &str = "Look for a loop that never ends. If it reads input: does \
            it stop when there is no more? Then `read_line` gives `Ok(0)`, again and again.";
        let is_program = case.is_program() && too_slow.is_none();
        let advice = |for_function, for_program| {
            Some(if is_program {
                for_program
            } else {
                for_function
            })
        };
        let time = duration(limits.time);
        match stop {
            Stop::OutOfTime { .. } if too_slow.is_some() => {
                Self::ending(format!("is too slow: not finished after {time}"), too_slow)
            }
            Stop::OutOfTime { memory_mb } => {
                let advice = match memory_mb {
                    _ if is_program => ENDLESS_READING,
                    Some(held) if *held > u64::from(limits.memory_mb / 4) => &format!(
                        "It held {held} MiB by then. Look for a loop that keeps adding to something."
                    ),
                    Some(_) | None => {
                        "Look for a loop whose condition never changes, or a search that does far \
                         too much."
                    }
                };
                let headline = format!("does not finish: stopped after {time}");
                Self::ending(headline, Some(advice))
            }
            Stop::Flooded => Self::ending(
                "keeps printing and does not finish",
                too_slow.or(advice(
                    "It does not finish with printing turned off either. Look for an endless loop \
                     around the print.",
                    ENDLESS_READING,
                )),
            ),
            Stop::Waited => Self::ending(
                format!(
                    "sleeps or waits: stopped after {}",
                    duration(limits.waiting_time())
                ),
                Some(
                    "Nothing needs to sleep here. If you use threads, look for one that waits for \
                     ever.",
                ),
            ),
            Stop::OutOfMemory => Self::ending(
                format!("runs out of memory: the limit is {} MiB", limits.memory_mb),
                Some(
                    "Look for a loop that keeps adding to a vector or string, or for a huge size.",
                ),
            ),
            Stop::StackOverflow => Self::ending(
                "overflows the stack",
                Some(
                    "That is nearly always endless recursion. Is there a base case, and does each \
                     call get closer to it?",
                ),
            ),
            Stop::Exited(code) => Self::ending(
                format!("ends the program with exit({code}) and returns nothing"),
                advice(
                    "Return a value in place of calling process::exit.",
                    "The system could not start it.",
                ),
            ),
            Stop::ReadInput => Self::ending(
                "reads standard input",
                Some("Nobody types anything here: the input is in the function's parameters."),
            ),
            Stop::TooLarge => Self::ending(
                "gives an answer that is too large",
                advice(
                    "An answer may take 256 KiB and nest 32 levels deep. Look for a loop that \
                     adds too much.",
                    "A program may print 256 KiB. Look for a loop that prints too much.",
                ),
            ),
            Stop::TooManyThreads => {
                Self::ending(format!("starts more than {MAX_THREADS} threads"), None)
            }
            Stop::WroteTooMuch => Self::ending(
                format!("writes more than {MAX_WRITTEN_MB} MiB to files"),
                None,
            ),
            Stop::Killed(signal) => Self::ending(format!("crashes the program ({signal})"), None),
            Stop::Garbled => Self::ending(
                "writes bytes that are not text over the grader's messages",
                None,
            ),
        }
    }

    fn misfit(
        case: &CaseVerdict,
        misfit: &SignatureError,
        signatures: &'a Signatures,
        cause: Option<&Finding>,
    ) -> Self {
        // A finding names the function's module, which is better than the general advice.
        let evidence = |advice| ShownEvidence::Misfit {
            signatures,
            advice: cause.is_none().then_some(advice),
        };
        match misfit {
            SignatureError::Missing => Self::new(
                "is missing",
                evidence("The grader calls it by this name, in src/lib.rs."),
            ),
            SignatureError::Private => Self::new(
                "is private",
                evidence("Put `pub` before `fn`, so that the grader can call it."),
            ),
            // The headline says what is wrong with a type, and the signatures would look the same.
            SignatureError::WrongType if cause.is_some() => Self::new(
                cannot_be_called(case, cause),
                ShownEvidence::Sentences(vec![
                    "The grader uses the types as the stub declares them.",
                ]),
            ),
            SignatureError::WrongType => Self::new(
                cannot_be_called(case, cause),
                evidence("Keep the parameters, the result and their types as the stub gave them."),
            ),
        }
    }

    fn caller_misfit(
        case: &CaseVerdict,
        cause: Option<&Finding>,
        signatures: Option<&'a Signatures>,
        error: Option<&'a Diagnostic>,
    ) -> Self {
        let evidence = ShownEvidence::CallerMisfit { signatures, error };
        Self::new(cannot_be_called(case, cause), evidence)
    }
}

/// Says in a few words what became of a case, to stand after the function's name.
pub fn headline(case: &CaseVerdict) -> String {
    match &case.result {
        CaseResult::Failed(failure) => FaultAccount::of(case, failure).headline,
        CaseResult::Passed => "passes".into(),
        CaseResult::NotRun => {
            "was not run, as an earlier case of its group used up its limit".into()
        }
        CaseResult::Withheld(_) => "does not pass".into(),
    }
}

/// Names a status, to stand after a case's name.
pub fn outcome(status: CaseStatus) -> &'static str {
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

fn fails_its_test(case: &CaseVerdict) -> String {
    format!("fails its test {}", case.name)
}

fn cannot_be_called(case: &CaseVerdict, cause: Option<&Finding>) -> String {
    match cause.map(|finding| &finding.sentence) {
        Some(cause) if !case.is_test() => format!("cannot be called: {cause}"),
        Some(cause) => format!("does not compile: {cause}"),
        None if case.is_test() => "does not compile".into(),
        None => "has the wrong signature".into(),
    }
}

fn panic_headline(message: &str) -> String {
    if message.is_empty() {
        return "panics".into();
    }
    format!("panics: {}", shorten(message.trim(), MAX_PANIC_CHARS))
}

/// Recognises the standard library's usual panics by their messages. The first match counts.
fn panic_advice(message: &str) -> Option<&'static str> {
    const UNWRAPPED_ERROR: &str = "`unwrap` and `expect` turn an `Err` into a panic. To give your \
        caller an error instead, use `?` or `match`.";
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
        .find_map(|(sign, advice)| message.contains(sign).then_some(advice))
}
