//! Gives each case its status.

use super::failure::FailureFinder;
use super::rules::{Question, Reply};
use super::verdict::{CaseStatus, CaseVerdict, Failure, Fault};
use crate::build::{Built, Recipe};
use crate::course::case::Case;
use crate::course::exercise::Exercise;
use crate::run::outcome::{End, Outcome};
use anyhow::Result;

/// Puts questions to the course's rules.
pub type Ask<'a> = &'a dyn Fn(&[Question]) -> Result<Vec<Reply>>;

/// A case, and the outcome of each of its examples. There are none if it could not be called.
pub struct Trial<'a> {
    pub case: &'a Case,
    pub outcomes: Vec<Outcome>,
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
        let finder = FailureFinder::new(self);
        let verdicts = (trials.iter().zip(self.broken_rules(trials)?))
            .map(|(trial, broken)| trial.verdict(finder.first(trial, broken)));
        Ok(verdicts.collect())
    }
}

impl Trial<'_> {
    fn verdict(&self, failure: Option<Failure>) -> CaseVerdict {
        let Self { case, outcomes } = self;
        let fault = failure.as_ref().map(|failure| &failure.fault);
        let status = match fault {
            Some(fault) => fault.status(),
            None if self.ran_whole() => CaseStatus::Passed,
            None => CaseStatus::NotRun,
        };
        let hint_applies = matches!(fault, Some(Fault::Wrong(_) | Fault::Panicked { .. }));
        let cpu_times = outcomes.iter().map(|outcome| outcome.cpu_time);
        CaseVerdict {
            name: case.name.clone(),
            function: case.function.name.clone(),
            group: case.group.clone(),
            hidden: case.hidden,
            status,
            hints: Vec::from_iter(case.hint.clone().filter(|_| hint_applies)),
            mistake: None,
            behaviour: None,
            failure: failure.map(Box::new),
            cpu_time: cpu_times.max().unwrap_or_default(),
        }
    }

    /// Finding no failure is a pass only if there was something to find it in.
    fn ran_whole(&self) -> bool {
        let Self { case, outcomes } = self;
        !outcomes.is_empty()
            && outcomes.len() == case.examples.len()
            && outcomes.iter().all(|outcome| outcome.end != End::NotRun)
    }
}
