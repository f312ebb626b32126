//! The failure of a test that has not panicked: it returned an error, should have panicked, is not
//! there, or has been weakened by the student who was to complete it.

use super::FailureFinder;
use crate::course::fixtures::blanks::{self, Weakening};
use crate::course::fixtures::expectation::ExpectedPanic;
use crate::course::fixtures::test_placement::TestPlacement;
use crate::course::{Case, Example, Value};
use crate::judge::verdict::{Failure, Fault, Finding, TestFailure};
use crate::run::outcome::TestEnding;

impl FailureFinder<'_> {
    pub(super) fn of_test_ending(
        &self,
        case: &Case,
        example: &Example,
        ending: TestEnding,
    ) -> Failure {
        match ending {
            TestEnding::ReturnedError => failure(
                Fault::FailedTest(TestFailure::ReturnedError),
                "The test returns an error.",
            ),
            TestEnding::DidNotPanic => Failure::new(Fault::MissingPanic {
                wanted: (example.expected_panic().cloned()).unwrap_or(ExpectedPanic::AnyMessage),
                returned: Value::Tuple(Vec::new()).for_showing(&case.function.returns, false),
            }),
            TestEnding::Absent if case.function.is_completed_by_student() => {
                weakened_by(&Weakening::Missing)
            }
            TestEnding::Absent => failure(
                Fault::CallerDoesNotCompile {
                    error: None,
                    cause: None,
                },
                "With this code, the test is left out of the build.",
            ),
        }
    }

    /// The failure of a test with blanks that no longer tests what it was given to test.
    pub(super) fn weakened(&self, case: &Case) -> Option<Failure> {
        let TestPlacement::CompletedIn(module) = case.function.placement()? else {
            return None;
        };
        let code = &self.recipe.package.sources;
        let file = code.file_of_module(self.exercise.roots.of_unit_tests(), &module);
        let weakening = blanks::weakening(&case.function, code, &file)?;
        Some(weakened_by(&weakening))
    }
}

fn weakened_by(weakening: &Weakening) -> Failure {
    let sentence = match weakening {
        Weakening::Missing => {
            "Your code must have this test once, with its `#[test]`, where it was given.".into()
        }
        Weakening::Emptied => "An empty test passes nothing. Fill in its blanks.".into(),
        Weakening::Returns => "The test must run to its end, so it may not `return`.".into(),
        Weakening::RedefinesAssertion => {
            "The tests need the standard `assert!` and its kin, so give yours another name.".into()
        }
        Weakening::MustPanic => "This test must say that it expects a panic.".into(),
        Weakening::MustNotPanic => "This test must pass without `#[should_panic]`.".into(),
        Weakening::LacksAssertion(text) => {
            format!("The test must keep this assertion, as it was given: `{text}`")
        }
        Weakening::TooFewAssertions { needed } => {
            format!("The test must keep all its assertions; it was given {needed}.")
        }
    };
    failure(Fault::FailedTest(TestFailure::Weakened), &sentence)
}

fn failure(fault: Fault, sentence: &str) -> Failure {
    Failure {
        findings: vec![Finding::saying(sentence)],
        ..Failure::new(fault)
    }
}
