//! How an exercise stands, for lists and for the exercises that build on it.

use super::{Filter, Marker, Work};
use crate::course::step::Step;
use crate::judge::verdict::{ExerciseStatus, ExerciseVerdict};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::slice;

const QUESTION: &str = "summary";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub status: ExerciseStatus,
    pub score: u32,
    pub max_score: u32,
}

impl Summary {
    pub fn of(verdict: &ExerciseVerdict) -> Self {
        Self {
            status: verdict.status(),
            score: verdict.score(),
            max_score: verdict.max_score(),
        }
    }
}

impl Marker<'_> {
    /// How this code does now; it is checked only if something has changed.
    pub fn summary(&self, step: &Step, work: Work) -> Result<Summary> {
        let check = || {
            let exercise = self
                .loaded
                .get_or_make(step.clone(), || self.load_one(step))?;
            let attempt = self.best_attempt(&exercise, work, &Filter::default())?;
            Ok(Summary::of(&attempt.verdict))
        };
        let recall_or_check = || match work {
            // Nobody asks for these after this run.
            Work::Submission(_) => check(),
            _ => self.remembered(slice::from_ref(step), work, QUESTION, || {
                Ok((check()?, true))
            }),
        };
        let key = self.verdict_key(step, work)?;
        Ok(*self.summaries.get_or_make(key, recall_or_check)?)
    }

    /// A fresh verdict on all cases overrules the summary, and saves the later exercises from
    /// checking this one again.
    pub(super) fn update_summary(&self, verdict: &ExerciseVerdict, work: Work) -> Result<()> {
        let (step, fresh) = (&verdict.step, Summary::of(verdict));
        if work.has_own_prerequisites() {
            let key = self.verdict_key(step, work)?;
            self.summaries.entries().insert(key, fresh.into());
        }
        match work {
            Work::Student => self.forget_unless(slice::from_ref(step), work, QUESTION, &fresh),
            _ => Ok(()),
        }
    }

    /// The first exercise that does not pass yet.
    pub fn current_step(&self, work: Work) -> Result<Option<Step>> {
        for step in self.course.select(&[])? {
            if self.summary(&step, work)?.status != ExerciseStatus::Passed {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }
}
