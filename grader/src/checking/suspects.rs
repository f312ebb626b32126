//! Has the faulty line searched for, once a verdict stands, and caches what was found.

use super::checker::without_panic;
use super::{Checker, Filter, Work};
use crate::course::Exercise;
use crate::diagnose::locate::{self, Limit, Located};
use crate::judge::verdict::{ExerciseStatus, ExerciseVerdict};
use anyhow::Result;

impl Checker<'_> {
    /// Adds suspects to the first failure. Whatever goes wrong costs only those.
    pub(crate) fn locate(&self, verdict: &mut ExerciseVerdict, work: Work) {
        if let Some(case) = locate::subject(verdict) {
            let found = without_panic(|| self.recall_or_search(verdict, &case.function, work));
            let found = found.unwrap_or_else(|_| Located::default().limited(Limit::Failed));
            found.add_to(verdict);
        }
    }

    fn recall_or_search(
        &self,
        verdict: &ExerciseVerdict,
        function: &str,
        work: Work,
    ) -> Result<Located> {
        let entry = self.entry(&verdict.step, work, ("suspects", function))?;
        if let Some(known) = entry.read() {
            return Ok(known);
        }
        let found = self.search(&*self.loaded(&verdict.step)?, verdict, function, work)?;
        // Nobody asks for a submission's after this run.
        if !matches!(work, Work::Submission(_)) {
            entry.write(&found)?;
        }
        Ok(found)
    }

    fn search(
        &self,
        exercise: &Exercise,
        verdict: &ExerciseVerdict,
        function: &str,
        work: Work,
    ) -> Result<Located> {
        // An edit could make up for their fault. Nor is one then built against a solution.
        for unit in exercise
            .prerequisites
            .iter()
            .filter(|_| work.has_own_prerequisites())
        {
            if self.summary(&unit.step, work)?.status != ExerciseStatus::Passed {
                return Ok(Located::default().limited(Limit::EarlierExerciseFails));
            }
        }
        let recipe = work.recipe(self.course, exercise)?;
        let visible = exercise.cases.iter().filter(|case| !case.hidden);
        if verdict.cases.iter().filter(|case| !case.hidden).count() == visible.count() {
            return locate::locate(&self.runner, exercise, &recipe, verdict, function);
        }
        // Too many edits pass a few cases.
        let all = Filter {
            visible_only: true,
            ..Filter::default()
        };
        let whole = super::attempt::make(&self.runner, exercise, recipe, &all)?;
        locate::locate(
            &self.runner,
            exercise,
            &whole.recipe,
            &whole.verdict,
            function,
        )
    }
}
