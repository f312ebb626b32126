//! Once a verdict is shown, has the faulty line of its first failure searched for and the failing
//! call recorded. If that gives no line, the next failing functions get their turn. Only what was
//! found is cached.
//!
//! Code on an earlier exercise that fails is not searched. An edit could make up for that fault,
//! and must not be built against a solution. The line is looked for in the earlier exercise.

use super::attempt;
use super::cache::CacheTopic;
use super::checker::{Checker, without_panic};
use super::filter::Filter;
use super::work::Work;
use crate::course::settings::Locate;
use crate::course::{Exercise, ExerciseId, Type};
use crate::diagnose::locate::{self, Located};
use crate::diagnose::recording::findings;
use crate::diagnose::reference::{KnownMistake, MistakeLines};
use crate::judge::code::FunctionIndex;
use crate::judge::note::SearchLimit;
use crate::judge::suspect::{Blame, Suspect};
use crate::judge::verdict::{CaseVerdict, ExerciseVerdict};
use crate::support::parallel;
use anyhow::Result;

/// Each search that finds nothing makes the student wait for seconds.
const MAX_SEARCHED_FUNCTIONS: usize = 3;

impl Checker<'_> {
    /// Adds suspects to the first function for which there are any. Whatever goes wrong costs only
    /// those.
    pub(crate) fn locate(&self, verdict: &mut ExerciseVerdict, work: Work) {
        let mut all = Vec::new();
        for case in self.worth_searching(verdict, work) {
            let found = without_panic(|| self.recall_or_search(verdict, case, work));
            let found =
                found.unwrap_or_else(|_| Located::limited(&case.function, SearchLimit::Failed));
            let is_settled = !found.suspects.is_empty() || found.limit.is_some_and(holds_for_all);
            all.push(found);
            if is_settled {
                break;
            }
        }
        let has_line = all.iter().any(|found| !found.suspects.is_empty());
        for (position, mut found) in all.into_iter().enumerate() {
            found.limit = found.limit.filter(|_| position == 0 && !has_line);
            found.add_to(verdict);
        }
    }

    /// A function that calls a failing one is left out, as an edit could make up for that fault.
    fn worth_searching<'v>(
        &self,
        verdict: &'v ExerciseVerdict,
        work: Work,
    ) -> Vec<&'v CaseVerdict> {
        let failing = locate::subjects(verdict);
        let mut chosen = Vec::from_iter(failing.first().copied());
        if failing.len() > 1
            && let Ok(exercise) = self.loaded(&verdict.exercise)
            && let Ok(recipe) = work.recipe(self.course, &exercise)
        {
            let functions = FunctionIndex::of(&recipe.package);
            chosen.extend(failing[1..].iter().filter(|case| {
                let mut others = failing
                    .iter()
                    .filter(|other| other.function != case.function);
                !others.any(|other| functions.reaches(&case.function, &other.function))
            }));
        }
        chosen.truncate(MAX_SEARCHED_FUNCTIONS);
        chosen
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
        // Such a verdict may be of a build on the solutions, in which the call goes otherwise.
        if let Some(earlier) = self.failing_prerequisite(&exercise, work)? {
            let mut found = Located::limited(&case.function, SearchLimit::EarlierExerciseFails);
            found.suspects = self.suspects_in_earlier(&earlier, work)?;
            return Ok(found);
        }
        let recipe = recipe(&exercise)?;
        // The search begins with a build on one core, which leaves the other to the recording.
        let (found, trace) = parallel::both(
            || self.search(&exercise, verdict, &case.function, work),
            || {
                let guarded = self.runner.guarded();
                let runner = guarded.as_ref().unwrap_or(&self.runner);
                findings::record(runner, &exercise, &recipe, case)
            },
        );
        let mut found = found?;
        if let Some(lines) = self.lines_of_doubtful_mistake(&exercise, case)? {
            found.refutes_mistake = found.contradicts(&lines, &recipe.package);
        }
        if let (Ok(Some(trace)), Some(failure)) = (trace, case.failure()) {
            let suspect = found.suspects.first().map(|best| &best.line.location);
            found.recorded = findings::find(&trace, failure, suspect);
        }
        if work.is_worth_caching() {
            slot.write(&found)?;
        }
        Ok(found)
    }

    fn failing_prerequisite(&self, exercise: &Exercise, work: Work) -> Result<Option<ExerciseId>> {
        for earlier in &exercise.prerequisites {
            if work.has_own_prerequisites() && !self.passes(&earlier.id, work)? {
                return Ok(Some(earlier.id.clone()));
            }
        }
        Ok(None)
    }

    /// An exercise that keeps its lines from `check` keeps them here too.
    fn suspects_in_earlier(&self, id: &ExerciseId, work: Work) -> Result<Vec<Suspect>> {
        if self.course.locate(id) != Locate::Always {
            return Ok(Vec::new());
        }
        let verdict = self.check(&*self.loaded(id)?, work, &Filter::default())?;
        let mut verdict = verdict.without_hidden();
        self.locate(&mut verdict, work);
        let failures = verdict.cases.iter().filter_map(CaseVerdict::failure);
        let best = failures.flat_map(|failure| &failure.suspects).next();
        Ok(Vec::from_iter(best.map(|suspect| Suspect {
            blame: Blame::EarlierExercise,
            ..suspect.clone()
        })))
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
        let recipe = work.recipe(self.course, exercise)?;
        let mut functions = exercise.functions().into_iter();
        let known = match functions.find(|candidate| candidate.name == function) {
            Some(function) => self.reference_runs(exercise, &function)?.mistakes,
            None => Vec::new(),
        };
        let visible = exercise.cases.iter().filter(|case| case.is_visible());
        let checked = verdict.cases.iter().filter(|case| case.is_visible());
        if checked.count() == visible.count() {
            return locate::locate(&self.runner, exercise, &recipe, verdict, function, &known);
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
            &known,
        )
    }
}

/// Whether the search would meet the same limit in every function of the exercise.
fn holds_for_all(limit: SearchLimit) -> bool {
    !matches!(limit, SearchLimit::Cut { .. } | SearchLimit::Slow)
}
