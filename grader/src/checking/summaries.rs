//! Says how each exercise stands, and checks it only if something has changed.
//!
//! A student's untouched stub is not started, and needs no build to tell. As under `grade`, it
//! earns nothing, whatever it would pass.
//!
//! Both ask `Sources::is_untouched`, which compares every file that is built, code or data. `grader
//! check` builds and runs a stub like any other code.

use super::cache::CacheTopic;
use super::checker::Checker;
use super::filter::Filter;
use super::listing;
use super::work::Work;
use crate::course::ExerciseId;
use crate::judge::verdict::{ExerciseStatus, ExerciseVerdict, Summary};
use anyhow::Result;
use std::sync::Arc;

impl Checker<'_> {
    pub fn summary(&self, id: &ExerciseId, work: Work) -> Result<Summary> {
        let slot = self.slot(id, work, CacheTopic::Summary)?;
        let recall_or_check = || {
            if !work.is_worth_caching() {
                return self.fresh_summary(id, work);
            }
            if let Some(known) = slot.read() {
                return Ok(known);
            }
            let summary = self.fresh_summary(id, work)?;
            slot.write_if_repeatable(&summary)?;
            Ok(summary)
        };
        Ok(*self.summaries.get_or_make(slot.key, recall_or_check)?)
    }

    pub(super) fn passes(&self, id: &ExerciseId, work: Work) -> Result<bool> {
        Ok(self.summary(id, work)?.status == ExerciseStatus::Passed)
    }

    /// Finds the first exercise that does not pass yet.
    pub(crate) fn current_exercise(&self, work: Work) -> Result<Option<ExerciseId>> {
        for id in self.course.select(&[])? {
            if !self.passes(&id, work)? {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    /// A fresh verdict on all cases overrules the summary, and saves the later exercises from
    /// checking this one again.
    pub(super) fn update_summary(&self, verdict: &ExerciseVerdict, work: Work) -> Result<()> {
        if !work.has_own_prerequisites() {
            return Ok(());
        }
        let slot = self.slot(&verdict.exercise, work, CacheTopic::Summary)?;
        let fresh = Summary::of(verdict);
        self.summaries.entries().insert(slot.key, Arc::new(fresh));
        if slot.read().is_some_and(|known: Summary| known != fresh) {
            slot.remove();
        }
        Ok(())
    }

    fn fresh_summary(&self, id: &ExerciseId, work: Work) -> Result<Summary> {
        if matches!(work, Work::Student) && self.is_untouched_stub(id)? {
            let groups = listing::read(self.course, id)?.groups;
            return Ok(Summary {
                status: ExerciseStatus::NotStarted,
                score: 0,
                max_score: groups.iter().map(|group| group.points).sum(),
            });
        }
        let exercise = self.loaded(id)?;
        let attempt = self.best_attempt(&exercise, work, &Filter::default())?;
        Ok(Summary::of(&attempt.verdict))
    }

    fn is_untouched_stub(&self, id: &ExerciseId) -> Result<bool> {
        let code = self.course.exercise_files(id)?;
        // Working the stub out takes time, and code without these words has been started.
        if !code.mentions(&["todo", "unimplemented"]) {
            return Ok(false);
        }
        let stub = self.course.stub(id);
        Ok(stub.is_ok_and(|stub| code.is_untouched(&stub, self.course.roots(id))))
    }
}
