//! Once a verdict is shown, has the faulty line of its first failure searched for and the failing
//! call recorded. Only what was found is cached.
//!
//! Code on an earlier exercise that fails is not searched. An edit could make up for that fault,
//! and must not be built against a solution.

use super::attempt;
use super::cache::CacheTopic;
use super::checker::{Checker, without_panic};
use super::filter::Filter;
use super::work::Work;
use crate::course::{Exercise, Type};
use crate::diagnose::locate::{self, Located};
use crate::diagnose::recording::findings;
use crate::diagnose::reference::{KnownMistake, MistakeLines};
use crate::judge::note::SearchLimit;
use crate::judge::verdict::{CaseVerdict, ExerciseVerdict};
use anyhow::Result;

impl Checker<'_> {
    /// Adds suspects to the first failure. Whatever goes wrong costs only those.
    pub(crate) fn locate(&self, verdict: &mut ExerciseVerdict, work: Work) {
        if let Some(case) = locate::subject(verdict) {
            let found = without_panic(|| self.recall_or_search(verdict, case, work));
            let found =
                found.unwrap_or_else(|_| Located::limited(&case.function, SearchLimit::Failed));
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
        if let Some(todo) = case.unfinished_at() {
            let package = recipe(&*self.loaded(&verdict.exercise)?)?.package;
            return Ok(Located::unfinished(&case.function, &package, todo));
        }
        let topic = CacheTopic::Suspects {
            function: &case.function,
            case: &case.name,
            mistake: case.mistake.as_ref(),
        };
        let slot = self.slot(&verdict.exercise, work, topic)?;
        if let Some(known) = slot.read() {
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
        if work.is_worth_caching() {
            slot.write(&found)?;
        }
        Ok(found)
    }

    /// Gives the lines of the case's recognised mistake, if its behaviour is weak evidence.
    ///
    /// A near match tells little, as do answers that are wrong in few ways. A `bool` has no
    /// other way, so there the choice of calls is all that any mistake shows.
    fn lines_of_doubtful_mistake(
        &self,
        exercise: &Exercise,
        case: &CaseVerdict,
    ) -> Result<Option<MistakeLines>> {
        let Some(mistake) = &case.mistake else {
            return Ok(None);
        };
        let mut functions = exercise.functions().into_iter();
        let Some(function) = functions.find(|function| {
            function.name == case.function && !matches!(function.returns, Type::Bool)
        }) else {
            return Ok(None);
        };
        let mut runs = self.reference_runs(exercise, &function)?;
        let is_weak_match = |known: &KnownMistake| {
            known.name == mistake.name
                && (known.fingerprint.has_few_symptoms()
                    || known.fingerprint.digest() != case.behaviour)
        };
        let is_doubtful = runs.mistakes.iter().any(is_weak_match);
        Ok(runs.lines.remove(&mistake.name).filter(|_| is_doubtful))
    }

    fn search(
        &self,
        exercise: &Exercise,
        verdict: &ExerciseVerdict,
        function: &str,
        work: Work,
    ) -> Result<Located> {
        for earlier in &exercise.prerequisites {
            if work.has_own_prerequisites() && !self.passes(&earlier.id, work)? {
                return Ok(Located::limited(
                    function,
                    SearchLimit::EarlierExerciseFails,
                ));
            }
        }
        let recipe = work.recipe(self.course, exercise)?;
        let visible = exercise.cases.iter().filter(|case| case.is_visible());
        let checked = verdict.cases.iter().filter(|case| case.is_visible());
        if checked.count() == visible.count() {
            return locate::locate(&self.runner, exercise, &recipe, verdict, function);
        }
        // Too many edits pass a few cases, so the search gets a verdict on all visible ones.
        let all_visible = Filter {
            visible_only: true,
            ..Filter::default()
        };
        let whole = attempt::make(&self.runner, exercise, recipe, &all_visible)?;
        locate::locate(
            &self.runner,
            exercise,
            &whole.recipe,
            &whole.verdict,
            function,
        )
    }
}
