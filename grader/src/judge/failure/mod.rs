//! Finds the first example on which a case fails, and says how it fails and where to look.

mod unbuilt;

use super::assertion::Unequal;
use super::called::{self, CallerFiles};
use super::code::{self, FunctionHead, FunctionIndex};
use super::differences::{differences, for_showing};
use super::verdict::{Argument, FailingInput, Failure, Fault, Finding, Invocation, TestFailure};
use crate::build::rustc::diagnostic::{Diagnostic, Location};
use crate::build::{Built, Package, ProgramBuild, Recipe};
use crate::course::Example;
use crate::course::rust::modules::last_name;
use crate::course::rust::program;
use crate::course::{Case, Exercise, Function};
use crate::course::{FunctionKind, Sources};
use crate::run::Trial;
use crate::run::outcome::{Answer, End, Stop};
use crate::run::rules::Reply;
use crate::support::words;
use grader_kit::harness::TEST_RETURNED_ERROR;
use grader_kit::harness::message::Panic;
use std::cell::{LazyCell, OnceCell};

const MAX_REMARK_CHARS: usize = 1_000;
const MAX_QUOTED_CHARS: usize = 60;

pub struct FailureFinder<'a> {
    exercise: &'a Exercise,
    parts: &'a [ProgramBuild],
    /// The code is the same in every part.
    recipe: &'a Recipe,
    /// Read only if something fails.
    code: OnceCell<FunctionIndex>,
    callers: CallerFiles,
    stub: LazyCell<Option<FunctionIndex>, Box<dyn FnOnce() -> Option<FunctionIndex> + 'a>>,
}

impl<'a> FailureFinder<'a> {
    pub fn new(
        exercise: &'a Exercise,
        parts: &'a [ProgramBuild],
        stub: &'a dyn Fn() -> Option<Sources>,
    ) -> Self {
        let stub = move || {
            Some(FunctionIndex::of(&Package {
                sources: stub()?,
                ..parts[0].recipe.package.clone()
            }))
        };
        Self {
            stub: LazyCell::new(Box::new(stub)),
            exercise,
            parts,
            recipe: &parts[0].recipe,
            code: OnceCell::new(),
            callers: CallerFiles::default(),
        }
    }

    pub fn first(&self, trial: &Trial, replies: &[Reply]) -> Option<Failure> {
        self.unbuilt(trial.case).or_else(|| {
            let mut examples = replies.iter().map(breach).enumerate();
            examples.find_map(|(example, broken)| self.of_call(trial, example, broken))
        })
    }

    fn code(&self) -> &FunctionIndex {
        let package = &self.recipe.package;
        self.code.get_or_init(|| FunctionIndex::of(package))
    }

    /// The failure of one example, if it has one. `broken` is what a rule found in its answer.
    fn of_call(&self, trial: &Trial, example: usize, broken: Option<Finding>) -> Option<Failure> {
        let case = trial.case;
        let outcome = &trial.outcomes[example];
        let (mut failure, head) = match &outcome.end {
            End::NotRun => return None,
            End::Returned(answer) => (
                self.of_answer(case, &case.examples[example], answer, broken)?,
                self.head_of(&case.function, None),
            ),
            End::Panicked(panic) => (
                self.of_panic(case, &case.examples[example], panic)?,
                self.head_of(&case.function, Some(panic)),
            ),
            End::Stopped(stop) => (
                Failure::new(self.stop_fault(case, stop)),
                self.head_of(&case.function, None),
            ),
        };
        failure.input = Some(input(case, example, self.exercise.settings.blocks));
        failure.printed = outcome.printed.text();
        if failure.location.is_none() {
            failure.location = head.map(|head| head.location.clone());
        }
        if failure.fault.is_misbehaviour() {
            failure.warnings = self.warnings(case, head);
            if let Some(refusal) = outcome.refusal
                && !matches!(failure.fault, Fault::Unfinished)
            {
                let sentence = format!("The code {refusal}; {}.", refusal.cure());
                failure.findings.push(Finding::saying(sentence));
                failure.refusal = Some(refusal);
            }
        }
        Some(failure)
    }

    fn of_answer(
        &self,
        case: &Case,
        example: &Example,
        answer: &Answer,
        broken: Option<Finding>,
    ) -> Option<Failure> {
        let blocks = self.exercise.settings.blocks;
        let fault = if let Some(wanted) = example.expected_panic() {
            Fault::MissingPanic {
                wanted: wanted.text().into(),
                returned: answer.returned.for_showing(&case.function.returns, blocks),
            }
        } else {
            let differences = differences(case, example, answer, broken.is_some());
            if differences.is_empty() && broken.is_none() {
                return None;
            }
            Fault::WrongAnswer(for_showing(differences, &case.function, blocks))
        };
        Some(Failure {
            findings: broken.into_iter().collect(),
            ..Failure::new(fault)
        })
    }

    fn of_panic(&self, case: &Case, example: &Example, panic: &Panic) -> Option<Failure> {
        let function = &case.function;
        let location = code::panic_location(panic, &self.packages());
        // A `todo!()` is not the panic that anyone expects.
        let wanted = example.expected_panic();
        let failure = if let Some(wanted) = wanted.filter(|_| !is_placeholder(&panic.message)) {
            if wanted.is_met_by(&panic.message) {
                return None;
            }
            Failure::new(Fault::WrongPanic {
                wanted: wanted.text().into(),
                message: panic.message.clone(),
            })
        } else if function.kind == FunctionKind::Test
            && (line_in(function, panic).is_some() || panic.message == TEST_RETURNED_ERROR)
        {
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

    /// The student's function that a call of `function` is about, as far as its panic tells.
    fn head_of(&self, function: &Function, panic: Option<&Panic>) -> Option<&FunctionHead> {
        let code = self.code();
        let panicked_at = panic.and_then(|panic| code::panic_location(panic, &self.packages()));
        match (function.kind, panicked_at) {
            (FunctionKind::Own, _) => code.function(&function.path.within),
            (_, Some(location)) => code.function_around(&location),
            (FunctionKind::Program, None) => code.main(),
            (FunctionKind::Driver | FunctionKind::Test, None) => {
                let line = panic.and_then(|panic| line_in(function, panic));
                called::likeliest(&self.callers, code, function, line)
            }
        }
    }

    fn packages(&self) -> Vec<&Package> {
        self.recipe.packages().collect()
    }

    /// `location` is the line of the student's code that the panic came from.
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

    /// Whether the student has written anything in it. A stub may hold more than a `todo!()`.
    fn is_started(&self, head: &FunctionHead) -> bool {
        let is_as_given =
            |stub: &FunctionIndex| stub.functions.iter().any(|it| it.is_same_as(head));
        !head.is_only_todo && self.stub.as_ref().is_some_and(|stub| !is_as_given(stub))
    }

    /// As cases call it.
    fn name_of(&self, head: &FunctionHead) -> String {
        let declared = self.exercise.api.named(&(head.module.clone() + &head.name));
        declared.map_or(&head.name, |it| &it.name).clone()
    }

    fn stop_fault(&self, case: &Case, stop: &Stop) -> Fault {
        let group = self.exercise.find_group(case);
        Fault::Stopped {
            stop: stop.clone(),
            limits: self.exercise.limits_of(case),
            too_slow: group.and_then(|group| self.exercise.groups[group].too_slow.clone()),
        }
    }

    /// `head` is the student's function that the case is about.
    fn warnings(&self, case: &Case, head: Option<&FunctionHead>) -> Vec<Diagnostic> {
        match &ProgramBuild::of(self.parts, &case.function).built {
            Built::Compiled(program) => {
                let function = head.map_or(&case.function.name, |head| &head.name);
                let functions = self.exercise.api.declared.iter();
                let tested: Vec<&str> = functions.map(|it| last_name(&it.name)).collect();
                (self.code()).warnings_for(function, &tested, &program.warnings)
            }
            Built::Failed(_) => Vec::new(),
        }
    }
}

/// Whether a panic's message is that of `todo!()`.
pub fn is_placeholder(message: &str) -> bool {
    let rest = message.strip_prefix("not yet implemented");
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(": "))
}

/// The line of a panic that a driver or a test has raised itself.
fn line_in(caller: &Function, panic: &Panic) -> Option<u32> {
    let file = panic.site.file.replace('\\', "/");
    (caller.kind != FunctionKind::Own && file == caller.place.file.path).then_some(panic.site.line)
}

/// The failure of a test that has panicked in its own code, or has returned an error.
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
        None if panic.message == TEST_RETURNED_ERROR => (
            TestFailure::ReturnedError,
            "The test returns an error.".into(),
        ),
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

/// What a deciding rule holds against an answer.
fn breach(reply: &Reply) -> Option<Finding> {
    match reply {
        Reply::Found(finding) => Some(finding.clone()),
        Reply::NoContent(value) => {
            let value = value.abridged(MAX_QUOTED_CHARS);
            let sentence = format!("There is an answer here, and yours is `{value}`.");
            Some(Finding::saying(sentence))
        }
        Reply::Nothing | Reply::Failed(_) => None,
    }
}

/// The student's own line, if the panic's backtrace leads from there into an earlier exercise.
pub(crate) fn call_into_earlier_exercise(panic: &Panic, recipe: &Recipe) -> Option<Finding> {
    let caller = code::panic_location(panic, &[&recipe.package])?;
    let innermost = code::panic_location(panic, &Vec::from_iter(recipe.packages()))?;
    let sentence = "That line is in an earlier exercise. \
                    If that one passes, check the arguments that you give it here:";
    (caller != innermost).then(|| Finding::saying(sentence).at(caller))
}

fn input(case: &Case, example: usize, blocks: bool) -> FailingInput {
    FailingInput {
        invocation: invocation(&case.function, &case.examples[example], blocks),
        files: case.files.clone(),
        tolerance: case.examples[example].tolerance(),
        example,
        generated: case.generate.as_ref().map(|_| case.examples.len()),
    }
}

fn invocation(function: &Function, example: &Example, blocks: bool) -> Invocation {
    match function.kind {
        FunctionKind::Test => Invocation::Test {
            source: function.signature.clone(),
        },
        FunctionKind::Program => {
            let (args, stdin) = program::inputs(&example.args);
            Invocation::Program {
                args: args.into_iter().map(String::from).collect(),
                stdin: stdin.into(),
            }
        }
        FunctionKind::Own | FunctionKind::Driver => {
            let mut arguments = Vec::new();
            for (param, value) in function.params.iter().zip(&example.args) {
                let name = param.name.clone();
                arguments.push(if param.is_rng() {
                    Argument::Rng { name }
                } else {
                    let value = value.for_showing(&param.ty, blocks);
                    Argument::Value { name, value }
                });
            }
            Invocation::Function {
                arguments,
                seed: function.seed(&example.args),
            }
        }
    }
}
