//! Stage 4: turns a case and its outcomes into a verdict: what differs, which rule broke, and
//! the likely cause. Only expected values and a case's own rules decide; the rest explains.

pub mod code;
pub mod draws;
pub mod marks;
pub mod rules;
pub mod shapes;
pub mod verdict;

use crate::build::{Built, Misfit, Recipe};
use crate::course::case::{Case, Example};
use crate::course::exercise::Exercise;
use crate::course::value::Value;
use crate::run::outcome::{Answer, End, Outcome};
use crate::support::words;
use anyhow::Result;
use code::Code;
use grader_kit::harness::message::Panic;
use rules::{Question, Reply};
use std::cell::LazyCell;
use verdict::{CaseStatus, CaseVerdict, Difference, Failure, Fault, Finding, Input, Subject};

/// Puts questions to the course's rules.
pub type Ask<'a> = &'a dyn Fn(&[Question]) -> Result<Vec<Reply>>;

/// A case, and the outcome of each of its examples. There are none if it could not be called.
pub struct Trial<'a> {
    pub case: &'a Case,
    pub outcomes: Vec<Outcome>,
}

impl Trial<'_> {
    fn answers(&self) -> impl Iterator<Item = (&Example, Option<&Answer>)> {
        self.case
            .examples
            .iter()
            .zip(self.outcomes.iter().map(Outcome::answer))
    }
}

pub struct Judge<'a> {
    pub exercise: &'a Exercise,
    pub recipe: &'a Recipe,
    pub built: &'a Built,
    pub ask: Ask<'a>,
}

impl Judge<'_> {
    /// One verdict for each trial.
    pub fn decide(&self, trials: &[Trial]) -> Result<Vec<CaseVerdict>> {
        let code = LazyCell::new(|| Code::of(&self.recipe.package));
        let broken = broken_rules(trials, self.ask)?;
        let verdict = |(trial, broken): (&Trial, Vec<Vec<Finding>>)| {
            let case = trial.case;
            let failure = self.unbuilt(case, &code).or_else(|| {
                let mut examples = broken.into_iter().enumerate();
                examples.find_map(|(example, broken)| self.failure(trial, example, broken, &code))
            });
            let all_ran = trial.outcomes.len() == case.examples.len()
                && !trial.outcomes.is_empty()
                && trial
                    .outcomes
                    .iter()
                    .all(|outcome| outcome.end != End::NotRun);
            let status = match &failure {
                Some(failure) => failure.fault.status(),
                None if all_ran => CaseStatus::Passed,
                None => CaseStatus::NotRun,
            };
            let own_doing = |failure: &Failure| {
                matches!(failure.fault, Fault::Wrong(_) | Fault::Panicked { .. })
            };
            CaseVerdict {
                name: case.name.clone(),
                function: case.function.name.clone(),
                group: case.group.clone(),
                hidden: case.hidden,
                status,
                hints: case
                    .hint
                    .iter()
                    .filter(|_| failure.as_ref().is_some_and(own_doing))
                    .cloned()
                    .collect(),
                mistake: None,
                behaviour: None,
                failure: failure.map(Box::new),
                cpu_time: trial
                    .outcomes
                    .iter()
                    .map(|outcome| outcome.cpu_time)
                    .max()
                    .unwrap_or_default(),
            }
        };
        Ok(trials.iter().zip(broken).map(verdict).collect())
    }

    /// Adds what the exercise's `explain` rules say about wrong answers.
    pub fn explain(&self, trials: &[Trial], verdicts: &mut [CaseVerdict]) -> Result<()> {
        let (mut questions, mut asked_for) = (Vec::new(), Vec::new());
        for (number, (Trial { case, outcomes }, verdict)) in
            trials.iter().zip(&*verdicts).enumerate()
        {
            let Some(failure) = verdict
                .failure
                .as_ref()
                .filter(|failure| failure.findings.is_empty())
            else {
                continue;
            };
            let Some(answer) = outcomes
                .get(failure.input.example)
                .and_then(Outcome::answer)
            else {
                continue;
            };
            let args = &case.examples[failure.input.example].args;
            for rule in self
                .exercise
                .explain
                .get(&case.function.name)
                .into_iter()
                .flatten()
            {
                questions.push(Question {
                    rule,
                    function: &case.function,
                    args,
                    answer,
                });
                asked_for.push(number);
            }
        }
        for (reply, number) in (self.ask)(&questions)?.into_iter().zip(asked_for) {
            if let (Reply::Found(finding), Some(failure)) = (reply, &mut verdicts[number].failure)
                && failure.findings.is_empty()
            {
                failure.findings.push(finding);
            }
        }
        Ok(())
    }

    fn unbuilt(
        &self,
        case: &Case,
        code: &LazyCell<Code, impl FnOnce() -> Code>,
    ) -> Option<Failure> {
        let name = &case.function.name;
        let (fault, location) = match self.built {
            Err(failure) => (
                Fault::DoesNotCompile,
                failure
                    .errors
                    .first()
                    .and_then(|error| error.locations.first())
                    .cloned(),
            ),
            Ok(program) => {
                let misfit = *program.misfits.get(name)?;
                let is_spare = |other: &&code::FunctionHead| {
                    self.exercise
                        .api
                        .declared
                        .iter()
                        .all(|known| known.name != other.name)
                };
                let near = |other: &&code::FunctionHead| {
                    strsim::normalized_damerau_levenshtein(&other.name, name) > 0.6
                };
                let head = match misfit {
                    Misfit::Missing => code
                        .functions
                        .iter()
                        .filter(is_spare)
                        .find(near)
                        .or(code.function(name)),
                    _ => code.function(name),
                };
                let (wanted, found) = (
                    case.function.signature.clone(),
                    head.map(|head| head.signature.clone()),
                );
                (
                    Fault::Misfit {
                        misfit,
                        wanted,
                        found,
                    },
                    head.map(|head| head.location.clone()),
                )
            }
        };
        Some(Failure {
            input: Input::default(),
            fault,
            location,
            printed: String::new(),
            findings: Vec::new(),
            warnings: Vec::new(),
        })
    }

    fn failure(
        &self,
        Trial { case, outcomes }: &Trial,
        number: usize,
        mut findings: Vec<Finding>,
        code: &LazyCell<Code, impl FnOnce() -> Code>,
    ) -> Option<Failure> {
        let (outcome, name) = (&outcomes[number], &case.function.name);
        let mut location = None;
        let fault = match &outcome.end {
            End::NotRun => return None,
            End::Returned(answer) => {
                let differences =
                    differences(case, &case.examples[number], answer, !findings.is_empty());
                (!differences.is_empty() || !findings.is_empty())
                    .then_some(Fault::Wrong(differences))?
            }
            End::Panicked(panic) => {
                let packages: Vec<_> = self
                    .recipe
                    .prerequisites
                    .iter()
                    .chain([&self.recipe.package])
                    .collect();
                location = code::panic_location(panic, &packages);
                let caller = code::panic_location(panic, &[&self.recipe.package]);
                if caller.is_some() && caller != location {
                    let sentence = "That line is in an earlier exercise. If that one passes, check the arguments that you give it here:";
                    findings.push(Finding {
                        location: caller,
                        ..Finding::saying(sentence)
                    });
                }
                self.panic_fault(panic, location.as_ref(), code)
            }
            End::Stopped(stop) => {
                let group = &self.exercise.groups[self.exercise.group_of(case)];
                Fault::Stopped {
                    stop: stop.clone(),
                    limits: group.limits,
                    too_slow: group.too_slow.clone(),
                }
            }
        };
        let functions = self.recipe.functions.iter();
        let tested: Vec<&str> = functions.map(|function| &*function.name).collect();
        let warnings = match (&fault, self.built) {
            (Fault::Wrong(_) | Fault::Panicked { .. } | Fault::Stopped { .. }, Ok(program)) => {
                code.warnings_for(name, &tested, &program.warnings)
            }
            _ => Vec::new(),
        };
        Some(Failure {
            input: input(case, number),
            fault,
            location: location.or_else(|| Some(code.function(name)?.location.clone())),
            printed: outcome.printed.text(),
            findings,
            warnings,
        })
    }

    fn panic_fault(
        &self,
        panic: &Panic,
        at: Option<&crate::build::diagnostic::Location>,
        code: &Code,
    ) -> Fault {
        let message = panic.message.clone();
        let is_todo =
            message == "not yet implemented" || message.starts_with("not yet implemented: ");
        let Some(at) = at.filter(|_| is_todo) else {
            return Fault::Panicked { message };
        };
        let mut earlier = self
            .recipe
            .prerequisites
            .iter()
            .map(|package| &package.folder);
        match earlier.find(|folder| at.file.starts_with(&format!("{folder}/"))) {
            Some(folder) => Fault::PrerequisiteNotStarted {
                folder: folder.clone(),
            },
            None => Fault::NotStarted {
                inside: code.function_around(at).map(|head| head.name.clone()),
            },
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

/// What differs from the expected values. If a rule has `rejected` the answer, the parts that
/// have no expected value are listed too.
fn differences(case: &Case, example: &Example, answer: &Answer, rejected: bool) -> Vec<Difference> {
    let function = &case.function;
    let result = (!function.returns.is_unit()).then_some((
        Subject::Result,
        example.returns.as_ref(),
        &answer.returned,
    ));
    let after = answer.after.iter().map(|(position, actual)| {
        (
            Subject::After(function.params[*position].name.clone()),
            example.after.get(position),
            actual,
        )
    });
    let mut differences = Vec::new();
    for (subject, expected, actual) in result.into_iter().chain(after) {
        if expected.map_or(rejected, |expected| {
            !actual.matches(expected, case.tolerance)
        }) {
            differences.push(Difference {
                subject,
                expected: expected.cloned(),
                actual: Some(actual.clone()),
            });
        }
    }
    for (name, expected) in &case.files_after {
        let actual = answer.files.get(name);
        if actual != Some(expected) {
            differences.push(Difference {
                subject: Subject::File(name.clone()),
                expected: Some(Value::Text(expected.clone())),
                actual: actual.cloned().map(Value::Text),
            });
        }
    }
    differences
}

/// For each outcome of each trial, the first of the case's rules that it breaks.
fn broken_rules(trials: &[Trial], ask: Ask) -> Result<Vec<Vec<Vec<Finding>>>> {
    let (mut questions, mut asked_for) = (Vec::new(), Vec::new());
    for (number, trial) in trials.iter().enumerate() {
        for (example_number, (example, answer)) in trial.answers().enumerate() {
            for (rule, answer) in trial
                .case
                .rules
                .iter()
                .filter_map(|rule| Some((rule, answer?)))
            {
                questions.push(Question {
                    rule,
                    function: &trial.case.function,
                    args: &example.args,
                    answer,
                });
                asked_for.push((number, example_number));
            }
        }
    }
    let mut broken: Vec<Vec<Vec<Finding>>> = trials
        .iter()
        .map(|trial| vec![Vec::new(); trial.outcomes.len()])
        .collect();
    for ((reply, question), (number, example)) in
        ask(&questions)?.into_iter().zip(&questions).zip(asked_for)
    {
        // A later rule may take for granted what an earlier one has checked.
        let findings = &mut broken[number][example];
        match reply {
            _ if !findings.is_empty() => {}
            Reply::Nothing => {}
            Reply::Found(finding) => findings.push(finding),
            Reply::NoContent(value) => {
                let value = words::shorten(&value.to_string(), 60);
                findings.push(Finding::saying(format!(
                    "There is an answer here, and yours is `{value}`."
                )));
            }
            Reply::Failed(how) => {
                let message = format!(
                    "the rule `{}` could not judge an answer: {how}",
                    question.rule.rule.name
                );
                let help =
                    "a rule must cope with any value of its types, empty and ragged ones too";
                return Err(question.rule.place.problem(message, help).into());
            }
        }
    }
    Ok(broken)
}
