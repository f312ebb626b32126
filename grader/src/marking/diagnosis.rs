//! Adds the likely cause to failures. Nothing here changes a verdict.

use super::clues::Clues;
use super::trials::call_of;
use super::{Attempt, Marker, Work};
use crate::course::api::Function;
use crate::course::exercise::Exercise;
use crate::judge::code::{self, Code};
use crate::judge::draws::{self, Departure, Step};
use crate::judge::marks::{Marks, call_key};
use crate::judge::verdict::{CaseStatus, Finding};
use crate::judge::{Judge, shapes};
use crate::run::{self, Recording};
use anyhow::Result;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How the note starts that stands in place of a diagnosis that failed.
pub(crate) const UNDIAGNOSED: &str = "The result stands, but the search for its cause failed";

impl Marker<'_> {
    /// The verdict is reached already, so whatever goes wrong here costs only the explanation.
    pub(super) fn diagnose_or_note(&self, exercise: &Exercise, work: Work, attempt: &mut Attempt) {
        let reached = attempt.verdict.clone();
        let why = match catch_unwind(AssertUnwindSafe(|| self.diagnose(exercise, attempt))) {
            Ok(Ok(())) => return,
            Ok(Err(error)) => error.to_string(),
            Err(_) => "the grader panicked".into(),
        };
        attempt.verdict = reached;
        // The error's words may quote a solution, which a student's own copy does not hide.
        attempt.verdict.notes.push(match work {
            Work::Submission(_) => format!("{UNDIAGNOSED}."),
            _ => {
                let first_line = why.lines().next().unwrap_or_default();
                format!(
                    "{UNDIAGNOSED}: {}.",
                    first_line.trim_end_matches([':', '.'])
                )
            }
        });
        self.never_remember(exercise.step());
    }

    pub fn diagnose(&self, exercise: &Exercise, attempt: &mut Attempt) -> Result<()> {
        let Attempt {
            recipe,
            built,
            trials,
            verdict,
            ..
        } = attempt;
        let judge = Judge {
            exercise,
            recipe,
            built,
            ask: &|questions| self.ask(exercise, questions),
        };
        if verdict
            .cases
            .iter()
            .any(|case| case.status == CaseStatus::Panicked)
        {
            self.trace_panics(exercise, recipe, trials)?;
            verdict.cases = judge.decide(trials)?;
        }
        judge.explain(trials, &mut verdict.cases)?;

        let code = Code::of(&recipe.package);
        let mut failing = exercise.functions();
        // Visible cases only: what is said here is shown to students.
        failing.retain(|function| {
            verdict.cases.iter().any(|case| {
                case.function == function.name && !case.hidden && case.status.misbehaved()
            })
        });
        let calls = |caller: &Function, callee: &Function| code.reaches(&caller.name, &callee.name);
        for function in &failing {
            let mut others = failing.iter();
            let culprit = others.find(|other| calls(function, other) && !calls(other, function));
            self.diagnose_function(exercise, function, culprit.map(|it| &**it), attempt)?;
        }
        Ok(())
    }

    /// `culprit` is a failing function that this one calls.
    fn diagnose_function(
        &self,
        exercise: &Exercise,
        function: &Function,
        culprit: Option<&Function>,
        attempt: &mut Attempt,
    ) -> Result<()> {
        let is_constant = gives_one_answer(function, attempt);
        let cause = match culprit {
            Some(Function { name, .. }) => Some(format!(
                "It calls `{name}`, which fails too. Mend that first."
            )),
            None => is_constant.then(|| "It gives this same answer for every input.".into()),
        };
        let clues = match culprit {
            None => self.clues(exercise, function)?,
            Some(_) => Clues::default(),
        };
        // Wrong answers that come from other code say nothing about this function.
        let marks = match culprit.is_none() && !attempt.stands_on_failures {
            true => Marks::of(function, &attempt.trials, &attempt.verdict.cases),
            false => Marks::default(),
        };
        let (mistake, behaviour) = (
            marks.recognise(&clues.mistakes, is_constant),
            marks.digest(),
        );
        let cases = attempt.verdict.cases.iter_mut();
        for case in cases.filter(|case| case.function == function.name && case.status.misbehaved())
        {
            case.behaviour = behaviour.clone().filter(|_| !case.hidden);
            if let Some(mistake) = mistake {
                case.hints.insert(0, mistake.hint.clone());
                case.mistake = Some(mistake.name.clone());
            }
            if let Some(failure) = &mut case.failure {
                failure.findings.extend(shapes::recognise(failure));
                failure.findings.extend(cause.clone().map(Finding::saying));
            }
        }
        self.compare_draws(exercise, function, &clues, attempt)
    }

    /// Runs failing calls again, recording how they use the generator.
    fn compare_draws(
        &self,
        exercise: &Exercise,
        function: &Function,
        clues: &Clues,
        attempt: &mut Attempt,
    ) -> Result<()> {
        let (Ok(program), recipe) = (&attempt.built, &attempt.recipe) else {
            return Ok(());
        };
        let (mut calls, mut failures) = (Vec::new(), Vec::new());
        for (trial, verdict) in attempt.trials.iter().zip(&mut attempt.verdict.cases) {
            let is_quick = matches!(verdict.status, CaseStatus::Wrong | CaseStatus::Panicked);
            let Some(failure) = verdict
                .failure
                .as_mut()
                .filter(|_| is_quick && verdict.function == function.name && !verdict.hidden)
            else {
                continue;
            };
            let example = &trial.case.examples[failure.input.example];
            if let Some(lesson) = clues.draws.get(&call_key(trial.case, example)) {
                calls.push(call_of(exercise, trial.case, example).recording(Recording::Draws));
                failures.push((failure, lesson));
            }
        }
        let packages: Vec<_> = recipe.packages().collect();
        for ((failure, lesson), outcome) in
            failures
                .into_iter()
                .zip(run::run(program, &calls, &self.builder.store)?)
        {
            let yours: Vec<Step> = outcome.draws.iter().map(Step::of).collect();
            if let Some(Departure { sentence, step }) =
                draws::first_difference(&yours, lesson, outcome.answer().is_some())
            {
                let site = step.map(|step| &outcome.draws[step].site);
                let location =
                    site.and_then(|site| code::location_within(&site.file, site.line, &packages));
                failure.findings.push(Finding {
                    location,
                    ..Finding::saying(sentence)
                });
            }
        }
        Ok(())
    }
}

/// Whether a function that takes input answers all its visible calls alike, as a placeholder does.
fn gives_one_answer(function: &Function, attempt: &Attempt) -> bool {
    let trials = attempt
        .trials
        .iter()
        .filter(|trial| trial.case.function.name == function.name && !trial.case.hidden);
    let answers: Vec<_> = trials
        .flat_map(|trial| &trial.outcomes)
        .map(|outcome| outcome.answer())
        .collect();
    !function.params.is_empty()
        && answers.len() > 2
        && answers
            .iter()
            .all(|answer| answer.is_some() && *answer == answers[0])
}
