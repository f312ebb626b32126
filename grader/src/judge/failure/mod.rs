//! Finds the first example on which a case fails, and says how it fails and where to look.

mod unbuilt;

use super::assertion::Unequal;
use super::called::{self, CallerFiles};
use super::code::{self, Code, FunctionHead};
use super::differences::{differences, for_showing};
use super::verdict::{Difference, Failure, Fault, Finding, Input, Subject, is_placeholder};
use crate::build::rustc::diagnostic::{Diagnostic, Location};
use crate::build::{Package, Part, Recipe};
use crate::course::rust::api::last_name;
use crate::course::{Case, Exercise, Function};
use crate::course::{FunctionKind, Sources, Value};
use crate::run::Trial;
use crate::run::outcome::{End, Stop};
use crate::run::rules::Reply;
use crate::support::words;
use grader_kit::harness::TEST_RETURNED_ERROR;
use grader_kit::harness::message::Panic;
use std::cell::{LazyCell, OnceCell};

const MAX_REMARK_CHARS: usize = 1_000;
const MAX_QUOTED_CHARS: usize = 60;

pub struct FailureFinder<'a> {
    exercise: &'a Exercise,
    parts: &'a [Part],
    /// The code is the same in every part.
    recipe: &'a Recipe,
    /// Read only if something fails.
    code: OnceCell<Code>,
    callers: CallerFiles,
    stub: LazyCell<Option<Code>, Box<dyn FnOnce() -> Option<Code> + 'a>>,
}

impl<'a> FailureFinder<'a> {
    pub fn new(
        exercise: &'a Exercise,
        parts: &'a [Part],
        stub: &'a dyn Fn() -> Option<Sources>,
    ) -> Self {
        let stub = move || {
            Some(Code::of(&Package {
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

    fn code(&self) -> &Code {
        let package = &self.recipe.package;
        self.code.get_or_init(|| Code::of(package))
    }

    /// The failure of one example, if it has one. `broken` is what a rule found in its answer.
    fn of_call(&self, trial: &Trial, example: usize, broken: Option<Finding>) -> Option<Failure> {
        let (case, outcome) = (trial.case, &trial.outcomes[example]);
        let blocks = self.exercise.settings.blocks;
        let mut findings = Vec::from_iter(broken);
        let (mut panicked_at, mut line_of_caller) = (None, None);
        let fault = match &outcome.end {
            End::NotRun => return None,
            End::Returned(answer) => {
                let rejected = !findings.is_empty();
                let differences = differences(case, &case.examples[example], answer, rejected);
                if differences.is_empty() && !rejected {
                    return None;
                }
                Fault::Wrong(for_showing(differences, &case.function, blocks))
            }
            End::Panicked(panic) => {
                panicked_at = code::panic_location(panic, &self.packages());
                let fault = self.panic_fault(panic, panicked_at.as_ref());
                line_of_caller = line_in(&case.function, panic);
                match (fault, case.examples[example].expected_panic()) {
                    // A `todo!()` is not the panic that anyone expects.
                    (Fault::Panicked { message }, Some(part)) if !is_placeholder(&message) => {
                        if message.contains(part) {
                            return None;
                        }
                        Fault::Wrong(vec![result(Value::panic(part), Value::panic(&message))])
                    }
                    _ if case.function.kind == FunctionKind::Test
                        && (line_of_caller.is_some() || panic.message == TEST_RETURNED_ERROR) =>
                    {
                        failed_test(&case.function, panic, line_of_caller, &mut findings)
                    }
                    (fault, _) => {
                        findings.extend(call_into_earlier_exercise(panic, self.recipe));
                        fault
                    }
                }
            }
            End::Stopped(stop) => self.stop_fault(case, stop),
        };
        let head = match (case.function.kind, &panicked_at) {
            (FunctionKind::Own, _) => self.code().function(&case.function.path.within),
            (FunctionKind::Program, None) => self.code().main(),
            (_, Some(at)) => self.code().function_around(at),
            (_, None) => {
                called::likeliest(&self.callers, self.code(), &case.function, line_of_caller)
            }
        };
        let mut input = input(case, example, blocks);
        if let (Fault::NotStarted { .. }, Some(head)) = (&fault, head)
            && case.function.kind != FunctionKind::Own
        {
            input.signature = head.signature.clone();
        }
        let is_finished = fault.is_misbehaviour() && !fault.is_unfinished();
        let refusal = outcome.refusal.filter(|_| is_finished);
        findings
            .extend(refusal.map(|refusal| {
                Finding::saying(format!("The code {refusal}; {}.", refusal.cure()))
            }));
        Some(Failure {
            refusal,
            input,
            location: panicked_at.or_else(|| Some(head?.location.clone())),
            printed: outcome.printed.text(),
            findings,
            warnings: self.warnings(case, head, &fault),
            fault,
        })
    }

    fn packages(&self) -> Vec<&Package> {
        self.recipe.packages().collect()
    }

    fn panic_fault(&self, panic: &Panic, at: Option<&Location>) -> Fault {
        let message = panic.message.clone();
        let Some(at) = at.filter(|_| is_placeholder(&message)) else {
            return Fault::Panicked { message };
        };
        let holds_it = |package: &&Package| at.file.starts_with(&format!("{}/", package.folder));
        match self.recipe.prerequisites.iter().find(holds_it) {
            Some(earlier) => Fault::PrerequisiteNotStarted {
                folder: earlier.folder.clone(),
            },
            None => match self.code().function_around(at) {
                Some(head) if self.is_started(head) => Fault::Panicked { message },
                head => Fault::NotStarted {
                    inside: head.map(|head| self.name_of(head)),
                },
            },
        }
    }

    /// Whether the student has written anything in it. A stub may hold more than a `todo!()`.
    fn is_started(&self, head: &FunctionHead) -> bool {
        let is_as_given = |stub: &Code| stub.functions.iter().any(|it| it.is_same_as(head));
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
    fn warnings(&self, case: &Case, head: Option<&FunctionHead>, fault: &Fault) -> Vec<Diagnostic> {
        match &Part::of(self.parts, &case.function).built {
            Ok(program) if fault.is_misbehaviour() => {
                let function = head.map_or(&case.function.name, |head| &head.name);
                let functions = self.exercise.api.declared.iter();
                let tested: Vec<&str> = functions.map(|it| last_name(&it.name)).collect();
                (self.code()).warnings_for(function, &tested, &program.warnings)
            }
            _ => Vec::new(),
        }
    }
}

fn result(expected: Value, actual: Value) -> Difference {
    Difference {
        subject: Subject::Result,
        expected: Some(expected),
        actual: Some(actual),
    }
}

/// The line of a panic that a driver or a test has raised itself.
fn line_in(caller: &Function, panic: &Panic) -> Option<u32> {
    let file = panic.site.file.replace('\\', "/");
    (caller.kind != FunctionKind::Own && file == caller.place.file.path).then_some(panic.site.line)
}

/// For a test, `expected` is the right side of an `assert_eq!`, and `actual` the left.
fn failed_test(
    test: &Function,
    panic: &Panic,
    line: Option<u32>,
    findings: &mut Vec<Finding>,
) -> Fault {
    let unequal = Unequal::of(&panic.message);
    let why = match &unequal {
        Some(Unequal { remark: "", .. }) => "The two sides of an `assert_eq!` differ.".into(),
        Some(Unequal { remark, .. }) => format!("An `assert_eq!` fails: {remark}"),
        None if panic.message == TEST_RETURNED_ERROR => "The test returns an error.".into(),
        None => format!("The test fails: {}", panic.message),
    };
    let file = test.place.file.path.clone();
    findings.push(Finding {
        location: line.map(|line| Location { file, line }),
        ..Finding::saying(words::shorten(&why, MAX_REMARK_CHARS))
    });
    Fault::Wrong(Vec::from_iter(unequal.map(|it| result(it.right, it.left))))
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
    (caller != innermost).then(|| Finding {
        location: Some(caller),
        ..Finding::saying(sentence)
    })
}

fn input(case: &Case, example: usize, blocks: bool) -> Input {
    let args = &case.examples[example].args;
    let named = case.function.params.iter().zip(args);
    Input {
        signature: case.function.signature.clone(),
        tolerance: case.tolerance,
        args: named
            .map(|(param, value)| {
                (
                    param.name.clone(),
                    (!param.is_rng()).then(|| value.for_showing(&param.ty, blocks)),
                )
            })
            .collect(),
        seed: case.function.seed(args),
        files: case.files.clone(),
        example,
        generated: case.generate.as_ref().map(|_| case.examples.len()),
    }
}
