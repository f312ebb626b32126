//! How an exercise stands, for lists and for the exercises that build on it.

use super::{Filter, Marker, Work};
use crate::course::step::Step;
use crate::judge::verdict::{ExerciseStatus, ExerciseVerdict};
use anyhow::Result;
use serde::{Deserialize, Serialize};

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
        let steps = std::slice::from_ref(step);
        self.remembered(steps, work, "summary", || Ok((check()?, true)))
    }

    /// So that a submission's later exercises need not check this one again.
    pub(super) fn note_summary(&self, verdict: &ExerciseVerdict, submission: Work) -> Result<()> {
        let key = self.verdict_key(&verdict.step, submission)?;
        self.submission_summaries
            .get_or_make(key, || Ok(Summary::of(verdict)))?;
        Ok(())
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
