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
        if let Work::Submission(_) = work {
            let key = self.verdict_key(step, work)?;
            return Ok(*self.submission_summaries.get_or_make(key, check)?);
        }
        let steps = slice::from_ref(step);
        self.remembered(steps, work, QUESTION, || Ok((check()?, true)))
    }

    /// A fresh verdict on all cases overrules the summary: the machine may have had a part in that.
    /// It also saves a submission's later exercises from checking this one again.
    pub(super) fn update_summary(&self, verdict: &ExerciseVerdict, work: Work) -> Result<()> {
        let (step, fresh) = (&verdict.step, Summary::of(verdict));
        match work {
            Work::Submission(_) => {
                let key = self.verdict_key(step, work)?;
                self.submission_summaries
                    .entries()
                    .insert(key, fresh.into());
                Ok(())
            }
            Work::Student => self.forget_unless(slice::from_ref(step), work, QUESTION, &fresh),
            Work::Solution | Work::Variant(_) => Ok(()),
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
