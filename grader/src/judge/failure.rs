//! Finds the first example on which a case fails, and says how it fails and where to look.

use super::code::{self, Code, FunctionHead};
use super::differences::differences;
use super::findings::BrokenRules;
use super::verdict::{Failure, Fault, Finding, Input};
use super::{Judge, Trial};
use crate::build::diagnostic::{Diagnostic, Location};
use crate::build::{Misfit, Package, Program};
use crate::course::api::Function;
use crate::course::case::Case;
use crate::run::outcome::{End, Stop};
use grader_kit::harness::message::Panic;
use std::cell::OnceCell;

/// From 0 to 1: how alike two names are before one is taken for a misspelling of the other.
const MISSPELLING_LIKENESS: f64 = 0.6;

pub struct FailureFinder<'a> {
    judge: &'a Judge<'a>,
    /// Read only if something fails.
    code: OnceCell<Code>,
}

impl<'a> FailureFinder<'a> {
    pub fn new(judge: &'a Judge<'a>) -> Self {
        let code = OnceCell::new();
        Self { judge, code }
    }

    pub fn first(&self, trial: &Trial, broken: BrokenRules) -> Option<Failure> {
        self.unbuilt(trial.case).or_else(|| {
            let mut examples = broken.into_iter().enumerate();
            examples.find_map(|(example, broken)| self.of_call(trial, example, broken))
        })
    }

    fn code(&self) -> &Code {
        let package = &self.judge.recipe.package;
        self.code.get_or_init(|| Code::of(package))
    }

    /// The failure of a case whose function cannot be called.
    fn unbuilt(&self, case: &Case) -> Option<Failure> {
        let (name, mut findings) = (&case.function.name, Vec::<Finding>::new());
        let (fault, location) = match self.judge.built {
            Err(failure) => {
                let first = failure.errors.first();
                let location = first.and_then(|error| error.locations.first());
                (Fault::DoesNotCompile, location)
            }
            Ok(program) => {
                let misfit = *program.misfits.get(name)?;
                let head = match misfit {
                    Misfit::Missing => self.misspelt(name).or(self.code().function(name)),
                    _ => self.code().function(name),
                };
                if misfit == Misfit::WrongType {
                    findings.extend(self.type_finding(program, &case.function, head));
                }
                let fault = Fault::Misfit {
                    misfit,
                    wanted: case.function.signature.clone(),
                    found: head.map(|head| head.signature.clone()),
                };
                let of_type = findings.first().and_then(|cause| cause.location.as_ref());
                (fault, of_type.or(head.map(|head| &head.location)))
            }
        };
        Some(Failure {
            input: Input::default(),
            fault,
            location: location.cloned(),
            printed: String::new(),
            findings,
            warnings: Vec::new(),
        })
    }

    /// What is wrong with a type, where two signatures side by side would not show it.
    fn type_finding(
        &self,
        program: &Program,
        function: &Function,
        head: Option<&FunctionHead>,
    ) -> Option<Finding> {
        let Some(cause) = program.misfit_cause(&function.name) else {
            let bare = |text: &str| text.replace([' ', '\n', ','], "");
            let sentence = "a type in its signature is not as in the stub";
            let looks_right = bare(&head?.signature) == bare(&function.signature);
            return looks_right.then(|| Finding::saying(sentence));
        };
        let (mut places, packages) = (cause.locations.iter(), self.packages());
        Some(Finding {
            location: places.find_map(|at| code::location_within(&at.file, at.line, &packages)),
            ..Finding::saying(&cause.message)
        })
    }

    /// A function that the exercise does not ask for, with nearly this name.
    fn misspelt(&self, name: &str) -> Option<&FunctionHead> {
        let asked_for = &self.judge.exercise.api.declared;
        self.code().functions.iter().find(|own| {
            asked_for.iter().all(|known| known.name != own.name)
                && strsim::normalized_damerau_levenshtein(&own.name, name) > MISSPELLING_LIKENESS
        })
    }

    /// The failure of one example, if it has one. `broken` is what a rule found in its answer.
    fn of_call(&self, trial: &Trial, example: usize, broken: Option<Finding>) -> Option<Failure> {
        let (case, outcome) = (trial.case, &trial.outcomes[example]);
        let mut findings = Vec::from_iter(broken);
        let mut panicked_at = None;
        let fault = match &outcome.end {
            End::NotRun => return None,
            End::Returned(answer) => {
                let rejected = !findings.is_empty();
                let differences = differences(case, &case.examples[example], answer, rejected);
                if differences.is_empty() && !rejected {
                    return None;
                }
                Fault::Wrong(differences)
            }
            End::Panicked(panic) => {
                panicked_at = code::panic_location(panic, &self.packages());
                findings.extend(self.call_into_earlier_exercise(panic, panicked_at.as_ref()));
                self.panic_fault(panic, panicked_at.as_ref())
            }
            End::Stopped(stop) => self.stop_fault(case, stop),
        };
        let name = &case.function.name;
        Some(Failure {
            input: input(case, example),
            location: panicked_at.or_else(|| Some(self.code().function(name)?.location.clone())),
            printed: outcome.printed.text(),
            findings,
            warnings: self.warnings(name, &fault),
            fault,
        })
    }

    fn packages(&self) -> Vec<&Package> {
        self.judge.recipe.packages().collect()
    }

    fn call_into_earlier_exercise(&self, panic: &Panic, at: Option<&Location>) -> Option<Finding> {
        let caller = code::panic_location(panic, &[&self.judge.recipe.package])?;
        let sentence = "That line is in an earlier exercise. \
                        If that one passes, check the arguments that you give it here:";
        (Some(&caller) != at).then(|| Finding {
            location: Some(caller),
            ..Finding::saying(sentence)
        })
    }

    fn panic_fault(&self, panic: &Panic, at: Option<&Location>) -> Fault {
        let message = panic.message.clone();
        let is_todo =
            message == "not yet implemented" || message.starts_with("not yet implemented: ");
        let Some(at) = at.filter(|_| is_todo) else {
            return Fault::Panicked { message };
        };
        let holds_it = |package: &&Package| at.file.starts_with(&format!("{}/", package.folder));
        match self.judge.recipe.prerequisites.iter().find(holds_it) {
            Some(earlier) => Fault::PrerequisiteNotStarted {
                folder: earlier.folder.clone(),
            },
            None => Fault::NotStarted {
                inside: (self.code().function_around(at)).map(|head| head.name.clone()),
            },
        }
    }

    fn stop_fault(&self, case: &Case, stop: &Stop) -> Fault {
        let group = self.judge.exercise.group(case);
        Fault::Stopped {
            stop: stop.clone(),
            limits: group.limits,
            too_slow: group.too_slow.clone(),
        }
    }

    fn warnings(&self, function: &str, fault: &Fault) -> Vec<Diagnostic> {
        match self.judge.built {
            Ok(program) if fault.is_misbehaviour() => {
                let functions = self.judge.recipe.functions.iter();
                let tested: Vec<&str> = functions.map(|function| &*function.name).collect();
                (self.code()).warnings_for(function, &tested, &program.warnings)
            }
            _ => Vec::new(),
        }
    }
}

fn input(case: &Case, example: usize) -> Input {
    let args = &case.examples[example].args;
    let named = case.function.params.iter().zip(args);
    Input {
        signature: case.function.signature.clone(),
        tolerance: case.tolerance,
        args: named
            .map(|(param, value)| (param.name.clone(), (!param.is_rng()).then(|| value.clone())))
            .collect(),
        seed: case.function.seed(args),
        files: case.files.clone(),
        example,
        generated: case.generate.as_ref().map(|_| case.examples.len()),
    }
}
