//! The failure of a call that has panicked: in the student's code, at a `todo!()`, or in a test's
//! own code.

use super::{FailureFinder, line_in};
use crate::build::rustc::diagnostic::Location;
use crate::build::{Package, Recipe};
use crate::course::{Case, Example, Function, FunctionKind};
use crate::judge::assertion::Unequal;
use crate::judge::code::{self, FunctionHead, FunctionIndex};
use crate::judge::differences::is_expected_panic;
use crate::judge::verdict::{Failure, Fault, Finding, TestFailure};
use crate::run::outcome::is_placeholder;
use crate::support::words;
use grader_kit::harness::message::Panic;

const MAX_REMARK_CHARS: usize = 1_000;

impl FailureFinder<'_> {
    /// There is no failure if this is the panic that the example expects.
    pub(super) fn of_panic(
        &self,
        case: &Case,
        example: &Example,
        panic: &Panic,
    ) -> Option<Failure> {
        if is_expected_panic(example, &panic.message) {
            return None;
        }
        let function = &case.function;
        let location = code::panic_location(panic, &self.packages());
        let wanted = example.expected_panic();
        let failure = if let Some(wanted) = wanted.filter(|_| !is_placeholder(&panic.message)) {
            Failure::new(Fault::WrongPanic {
                wanted: wanted.clone(),
                message: panic.message.clone(),
            })
        } else if function.kind == FunctionKind::Test && self.is_in_test(function, panic) {
            failed_test(function, panic)
        } else {
            let caller = call_into_earlier_exercise(panic, self.recipe);
            Failure {
                findings: caller.into_iter().collect(),
                ..Failure::new(self.panic_fault(function, panic, location.as_ref()))
            }
        };
        Some(Failure {
            location,
            ..failure
        })
    }

    /// A test that the student completes is their own code, where only an assertion is the test's.
    fn is_in_test(&self, test: &Function, panic: &Panic) -> bool {
        line_in(test, panic).is_some()
            || (test.is_completed_by_student() && panic.message.starts_with("assertion"))
    }

    /// Tells a `todo!()` from other panics. `location` is the line of the student's code that the
    /// panic came from.
    fn panic_fault(&self, called: &Function, panic: &Panic, location: Option<&Location>) -> Fault {
        if !is_placeholder(&panic.message) {
            return Fault::Panicked {
                message: panic.message.clone(),
            };
        }
        let Some(location) = location else {
            return Fault::Unfinished;
        };
        let holds_line =
            |package: &&Package| location.file.starts_with(&format!("{}/", package.folder));
        if let Some(earlier) = self.recipe.prerequisites.iter().find(holds_line) {
            return Fault::PrerequisiteNotStarted {
                folder: earlier.folder.clone(),
            };
        }
        let head = self.code().function_around(location);
        if head.is_some_and(|head| self.is_started(head)) {
            return Fault::Unfinished;
        }
        // The student does not write a driver or a test, but the function that it has reached.
        let signature = match head {
            Some(head) if called.kind != FunctionKind::Own => &head.signature,
            _ => &called.signature,
        };
        Fault::NotStarted {
            inside: head.map(|head| self.name_of(head)),
            signature: signature.clone(),
        }
    }

    /// Whether the student has written anything in the function. A stub may hold more than a `todo!()`.
    fn is_started(&self, head: &FunctionHead) -> bool {
        let is_as_given =
            |stub: &FunctionIndex| stub.functions.iter().any(|given| given.is_same_as(head));
        !head.is_only_todo && self.stub.as_ref().is_some_and(|stub| !is_as_given(stub))
    }

    /// Names the function as cases do.
    fn name_of(&self, head: &FunctionHead) -> String {
        let declared = self.exercise.api.named(&(head.module.clone() + &head.name));
        declared
            .map_or(&head.name, |function| &function.name)
            .clone()
    }
}

/// The failure of a test that has panicked in its own code.
fn failed_test(test: &Function, panic: &Panic) -> Failure {
    let (how, sentence) = match Unequal::of(&panic.message) {
        Some(Unequal {
            remark,
            left,
            right,
        }) => {
            let sentence = match remark {
                "" => "The two sides of an `assert_eq!` differ.".into(),
                _ => format!("An `assert_eq!` fails: {remark}"),
            };
            (TestFailure::UnequalSides { left, right }, sentence)
        }
        None => (
            TestFailure::Panicked,
            format!("The test fails: {}", panic.message),
        ),
    };
    let location = line_in(test, panic).map(|line| Location {
        file: test.place.file.path.clone(),
        line,
    });
    let finding = Finding::saying(words::shorten(&sentence, MAX_REMARK_CHARS)).at(location);
    Failure {
        findings: vec![finding],
        ..Failure::new(Fault::FailedTest(how))
    }
}

/// Points at the student's own line, if the panic's backtrace leads from there into an earlier exercise.
pub(crate) fn call_into_earlier_exercise(panic: &Panic, recipe: &Recipe) -> Option<Finding> {
    let caller = code::panic_location(panic, &[&recipe.package])?;
    let innermost = code::panic_location(panic, &Vec::from_iter(recipe.packages()))?;
    let sentence = "That line is in an earlier exercise. \
                    If that one passes, check the arguments that you give it here:";
    (caller != innermost).then(|| Finding::saying(sentence).at(caller))
}
