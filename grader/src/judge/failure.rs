//! Finds the first example on which a case fails, and says how it fails and where to look.

use super::code::{self, Code, FunctionHead};
use super::differences::differences;
use super::verdict::{Failure, Fault, Finding, Input};
use crate::build::rustc::diagnostic::{Diagnostic, Location};
use crate::build::{Built, Package, Program, Recipe, SignatureError};
use crate::course::{Case, Exercise, Function};
use crate::run::Trial;
use crate::run::outcome::{End, Stop};
use crate::run::rules::Reply;
use grader_kit::harness::message::Panic;
use std::cell::OnceCell;

/// From 0 to 1: how alike two names are before one is taken for a misspelling of the other.
const MISSPELLING_LIKENESS: f64 = 0.6;
const MAX_QUOTED_CHARS: usize = 60;

pub struct FailureFinder<'a> {
    exercise: &'a Exercise,
    recipe: &'a Recipe,
    built: &'a Built,
    /// Read only if something fails.
    code: OnceCell<Code>,
}

impl<'a> FailureFinder<'a> {
    pub fn new(exercise: &'a Exercise, recipe: &'a Recipe, built: &'a Built) -> Self {
        Self {
            exercise,
            recipe,
            built,
            code: OnceCell::new(),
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

    /// The failure of a case whose function cannot be called.
    fn unbuilt(&self, case: &Case) -> Option<Failure> {
        let (name, mut findings) = (&case.function.name, Vec::<Finding>::new());
        let (fault, location) = match self.built {
            Err(failure) => {
                let first = failure.errors.first();
                let location = first.and_then(|error| error.locations.first());
                (Fault::DoesNotCompile, location)
            }
            Ok(program) => {
                let misfit = *program.misfits.get(name)?;
                let head = match misfit {
                    SignatureError::Missing => self.misspelt(name).or(self.code().function(name)),
                    _ => self.code().function(name),
                };
                if misfit == SignatureError::WrongType {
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
        let Some(cause) = program.signature_error_cause(&function.name) else {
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
        let asked_for = &self.exercise.api.declared;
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
                findings.extend(call_into_earlier_exercise(panic, self.recipe));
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
        self.recipe.packages().collect()
    }

    fn panic_fault(&self, panic: &Panic, at: Option<&Location>) -> Fault {
        let message = panic.message.clone();
        let is_todo =
            message == "not yet implemented" || message.starts_with("not yet implemented: ");
        let Some(at) = at.filter(|_| is_todo) else {
            return Fault::Panicked { message };
        };
        let holds_it = |package: &&Package| at.file.starts_with(&format!("{}/", package.folder));
        match self.recipe.prerequisites.iter().find(holds_it) {
            Some(earlier) => Fault::PrerequisiteNotStarted {
                folder: earlier.folder.clone(),
            },
            None => Fault::NotStarted {
                inside: (self.code().function_around(at)).map(|head| head.name.clone()),
            },
        }
    }

    fn stop_fault(&self, case: &Case, stop: &Stop) -> Fault {
        let group = self.exercise.find_group(case);
        Fault::Stopped {
            stop: stop.clone(),
            limits: self.exercise.limits_of(case),
            too_slow: group.and_then(|group| self.exercise.groups[group].too_slow.clone()),
        }
    }

    fn warnings(&self, function: &str, fault: &Fault) -> Vec<Diagnostic> {
        match self.built {
            Ok(program) if fault.is_misbehaviour() => {
                let functions = self.recipe.functions.iter();
                let tested: Vec<&str> = functions.map(|function| &*function.name).collect();
                (self.code()).warnings_for(function, &tested, &program.warnings)
            }
            _ => Vec::new(),
        }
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
    (caller != innermost).then(|| Finding {
        location: Some(caller),
        ..Finding::saying(sentence)
    })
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
