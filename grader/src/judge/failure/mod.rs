//! Finds the first example on which a case fails, and says how it fails and where to look.
//!
//! A case fails if its function cannot be called (`unbuilt`), if a call is stopped, if a call
//! panics without being meant to (`panics`), or if an answer fails an expectation or a rule. A test
//! has further ways to fail (`test_endings`).

mod panics;
mod test_endings;
mod unbuilt;

pub(crate) use panics::call_into_earlier_exercise;

use super::called::{self, CallerFiles};
use super::code::{self, FunctionHead, FunctionIndex};
use super::differences::{self, differences};
use super::verdict::{Argument, FailingInput, Failure, Fault, Finding, Invocation};
use crate::build::rustc::diagnostic::Diagnostic;
use crate::build::{Built, Package, ProgramBuild, Recipe};
use crate::course::Example;
use crate::course::rust::modules::last_name;
use crate::course::rust::program;
use crate::course::{Case, Exercise, Function};
use crate::course::{FunctionKind, Sources};
use crate::run::Trial;
use crate::run::outcome::{Answer, End, Stop};
use crate::run::rules::RuleReply;
use grader_kit::harness::message::Panic;
use std::cell::{LazyCell, OnceCell};

const MAX_QUOTED_CHARS: usize = 60;

/// Finds the failures of one build's cases.
pub struct FailureFinder<'a> {
    exercise: &'a Exercise,
    parts: &'a [ProgramBuild],
    /// The first part's recipe. The code is the same in every part.
    recipe: &'a Recipe,
    /// The student's functions, which are read only if something fails.
    code: OnceCell<FunctionIndex>,
    callers: CallerFiles,
    /// The stub's functions, which are read only if a `todo!()` is reached.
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

    /// Finds the failure of the trial's first failing example. There is one reply for each outcome.
    pub fn first(&self, trial: &Trial, replies: &[RuleReply]) -> Option<Failure> {
        let before_running = self
            .unbuilt(trial.case)
            .or_else(|| self.weakened(trial.case));
        before_running.or_else(|| {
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
        let expected = &case.examples[example];
        let mut failure = match &outcome.end {
            End::NotRun => return None,
            End::Returned(answer) => self.of_answer(case, expected, answer, broken)?,
            End::Panicked(panic) => self.of_panic(case, expected, panic)?,
            End::FailedTest(ending) => self.of_test_ending(case, expected, *ending),
            End::Stopped(stop) => Failure::new(self.stop_fault(case, stop)),
        };
        let head = self.head_of(&case.function, outcome.panic());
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
        let is_test = case.function.kind == FunctionKind::Test;
        let fault = if let Some(wanted) = example.expected_panic().filter(|_| !is_test) {
            Fault::MissingPanic {
                wanted: wanted.clone(),
                returned: answer.returned.for_showing(&case.function.returns, blocks),
            }
        } else {
            let differences = match broken {
                Some(_) => differences::of_rejected(case, example, answer),
                None => differences(case, example, answer),
            };
            if differences.is_empty() && broken.is_none() {
                return None;
            }
            Fault::WrongAnswer(differences::for_showing(
                differences,
                &case.function,
                blocks,
            ))
        };
        Some(Failure {
            findings: broken.into_iter().collect(),
            ..Failure::new(fault)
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
            (FunctionKind::Review, None) => None,
            (FunctionKind::Driver | FunctionKind::Test, None) => {
                let line = panic.and_then(|panic| line_in(function, panic));
                called::likeliest(&self.callers, code, function, line)
            }
        }
    }

    fn packages(&self) -> Vec<&Package> {
        self.recipe.packages().collect()
    }

    fn stop_fault(&self, case: &Case, stop: &Stop) -> Fault {
        let group = self.exercise.find_group(case);
        Fault::Stopped {
            stop: stop.clone(),
            limits: self.exercise.limits_of(case),
            too_slow: group.and_then(|group| self.exercise.groups[group].too_slow.clone()),
        }
    }

    /// Chooses the warnings that may explain a failure. `head` is the function that it is about.
    fn warnings(&self, case: &Case, head: Option<&FunctionHead>) -> Vec<Diagnostic> {
        match &ProgramBuild::of(self.parts, &case.function).built {
            Built::Compiled(program) => {
                let function = head.map_or(&case.function.name, |head| &head.name);
                let functions = self.exercise.api.declared.iter();
                let tested: Vec<&str> = functions
                    .map(|declared| last_name(&declared.name))
                    .collect();
                self.code()
                    .warnings_for(function, &tested, &program.warnings)
            }
            Built::Failed(_) => Vec::new(),
        }
    }
}

/// The line of a panic that a driver or a test has raised itself.
fn line_in(caller: &Function, panic: &Panic) -> Option<u32> {
    let file = panic.site.file.replace('\\', "/");
    (caller.kind != FunctionKind::Own && file == caller.place.file.path).then_some(panic.site.line)
}

/// Says what a deciding rule holds against an answer.
fn breach(reply: &RuleReply) -> Option<Finding> {
    match reply {
        RuleReply::Found(finding) => Some(finding.clone()),
        RuleReply::NoContent(value) => {
            let value = value.abridged(MAX_QUOTED_CHARS);
            let sentence = format!("There is an answer here, and yours is `{value}`.");
            Some(Finding::saying(sentence))
        }
        RuleReply::Nothing | RuleReply::Failed(_) => None,
    }
}

/// Describes the call of the example at this position. `blocks` says how the exercise draws grids.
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
        FunctionKind::Own | FunctionKind::Driver | FunctionKind::Review => {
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
