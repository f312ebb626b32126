//! Once a verdict stands: has the faulty line searched for and the failing call recorded, and
//! caches what was found.

use super::checker::without_panic;
use super::{Checker, Filter, Work};
use crate::course::Exercise;
use crate::course::values::types::Type;
use crate::diagnose::locate::{self, Located};
use crate::diagnose::recording::findings;
use crate::diagnose::reference::MistakeLines;
use crate::judge::note::SearchLimit;
use crate::judge::verdict::{CaseVerdict, ExerciseStatus, ExerciseVerdict};
use anyhow::Result;

impl Checker<'_> {
    /// Adds suspects to the first failure. Whatever goes wrong costs only those.
    pub(crate) fn locate(&self, verdict: &mut ExerciseVerdict, work: Work) {
        if let Some(case) = locate::subject(verdict) {
            let found = without_panic(|| self.recall_or_search(verdict, case, work));
            let found = found.unwrap_or_else(|_| Located::default().limited(SearchLimit::Failed));
            found.add_to(verdict);
        }
    }

    fn recall_or_search(
        &self,
        verdict: &ExerciseVerdict,
        case: &CaseVerdict,
        work: Work,
    ) -> Result<Located> {
        let recipe = |exercise: &Exercise| work.recipe(self.course, exercise);
        if let Some(at) = case.unfinished_at() {
            let package = recipe(&*self.loaded(&verdict.exercise)?)?.package;
            return Ok(Located::unfinished(&case.function, &package, at));
        }
        let question = ("suspects", &case.function, &case.name, &case.mistake);
        let entry = self.entry(&verdict.exercise, work, question)?;
        if let Some(known) = entry.read() {
            return Ok(known);
        }
        let exercise = self.loaded(&verdict.exercise)?;
        let mut found = self.search(&exercise, verdict, &case.function, work)?;
        if let Some(lines) = self.lines_of_doubtful_mistake(&exercise, case)? {
            found.refutes_mistake = found.contradicts(&lines, &recipe(&exercise)?.package);
        }
        // Such a verdict may be of a build on the solutions, in which the call goes otherwise.
        if found.limit != Some(SearchLimit::EarlierExerciseFails) {
            let guarded = self.runner.guarded();
            let runner = guarded.as_ref().unwrap_or(&self.runner);
            let recorded = findings::find(runner, &exercise, &recipe(&exercise)?, case);
            found.recorded = recorded.unwrap_or_default();
        }
        // Nobody asks for a submission's after this run.
        if !matches!(work, Work::Submission(_)) {
            entry.write(&found)?;
        }
        Ok(found)
    }

    /// A near match tells little, as do answers that are wrong in few ways. A `bool` has no
    /// other way, so there the choice of calls is all that any mistake shows.
    fn lines_of_doubtful_mistake(
        &self,
        exercise: &Exercise,
        case: &CaseVerdict,
    ) -> Result<Option<MistakeLines>> {
        let mut functions = exercise.functions().into_iter();
        let function =
            functions.find(|it| it.name == case.function && !matches!(it.returns, Type::Bool));
        let (Some(function), Some(name)) =
            (function, case.mistake.as_ref().map(|mistake| &mistake.name))
        else {
            return Ok(None);
        };
        let mut runs = self.reference_runs(exercise, &function)?;
        let mut own = runs.mistakes.iter().filter(|it| it.name == *name);
        let is_doubtful = own.any(|it| {
            it.fingerprint.has_few_symptoms() || it.fingerprint.digest() != case.behaviour
        });
        Ok(runs.lines.remove(name).filter(|_| is_doubtful))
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
            if self.summary(&unit.id, work)?.status != ExerciseStatus::Passed {
                return Ok(Located::default().limited(SearchLimit::EarlierExerciseFails));
            }
        }
        let recipe = work.recipe(self.course, exercise)?;
        let visible = exercise.cases.iter().filter(|case| case.is_visible());
        if verdict
            .cases
            .iter()
            .filter(|case| case.is_visible())
            .count()
            == visible.count()
        {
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
