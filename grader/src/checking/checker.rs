//! Takes an exercise through the stages, and asks the cache first where it may.

use super::cache::{Cache, Entry};
use super::reference::ReferenceData;
use super::staleness::{self, Setup};
use super::{Filter, Work, second_chance};
use crate::build::Flavor;
use crate::confine::Confinement;
use crate::course::problem::Problems;
use crate::course::{Course, Exercise, ExerciseId, Function};
use crate::diagnose::reference::ReferenceRuns;
use crate::diagnose::{self, Evidence, Remarks};
use crate::judge::Attempt;
use crate::judge::note::Note;
use crate::judge::verdict::{ExerciseStatus, ExerciseVerdict};
use crate::run::Runner;
use crate::support::{
    digest::Digest,
    parallel::{self, Memo},
};
use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::slice;
use std::sync::{Arc, Mutex, PoisonError};

pub struct Checker<'c> {
    pub course: &'c Course,
    pub generator_seed: u64,
    /// Whether visible generated cases are also tried on inputs that no handout has.
    pub has_private_inputs: bool,
    pub(crate) runner: Runner<'c>,
    pub(crate) cache: Cache<'c>,
    reference: ReferenceData,
    /// Exercises that were loaded because another builds on them.
    loaded: Memo<ExerciseId, Exercise>,
    /// Those of this run, by their entries' keys. Not all of them may be stored.
    summaries: Memo<Digest, Summary>,
}

/// How an exercise stands, for lists and for the exercises that build on it.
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

/// A verdict on the cases that a filter lets through.
#[derive(Serialize, Deserialize)]
pub(crate) struct Checked {
    pub verdict: ExerciseVerdict,
    /// Whether that is all of them.
    pub is_whole: bool,
}

impl<'c> Checker<'c> {
    pub fn new(course: &'c Course, generator_seed: Option<u64>) -> Result<Self> {
        Ok(Self {
            course,
            generator_seed: generator_seed.unwrap_or(course.settings.generator_seed),
            has_private_inputs: false,
            runner: Runner::new(course)?,
            cache: Cache::new(course),
            reference: ReferenceData::default(),
            loaded: Memo::default(),
            summaries: Memo::default(),
        })
    }

    /// For whatever gives a grade. Only a course with its solutions can make private inputs.
    pub fn for_grading(course: &'c Course, generator_seed: Option<u64>) -> Result<Self> {
        Ok(Self {
            has_private_inputs: true,
            ..Self::new(course, generator_seed)?
        })
    }

    /// Reads exercises, with the examples of their generated cases.
    pub fn load(&self, ids: &[ExerciseId]) -> Result<Vec<Exercise>> {
        let read = Vec::from_iter(self.course.exercises(ids)?.into_iter().map(Mutex::new));
        let fill = |exercise: &Mutex<Exercise>| {
            let mut exercise = exercise.lock().unwrap_or_else(PoisonError::into_inner);
            (self.reference).fill_examples(&self.runner, &self.setup(), &mut exercise)
        };
        let mut problems = Problems::default();
        for filled in parallel::map(&read, fill) {
            problems.keep(filled);
        }
        let exercises = read.into_iter().filter_map(|it| it.into_inner().ok());
        Ok(problems.or(exercises.collect())?)
    }

    /// The same, while this code is compiled for the first of them on another core.
    pub fn load_and_build(&self, ids: &[ExerciseId], work: Work) -> Result<Vec<Exercise>> {
        self.while_building(ids, work, || self.load(ids))
    }

    fn while_building<T>(&self, ids: &[ExerciseId], work: Work, task: impl FnOnce() -> T) -> T {
        std::thread::scope(|scope| {
            // The build is stored, and whatever goes wrong with it is met again when it is needed.
            scope.spawn(|| {
                let outline = self.course.read_outline(ids.first()?).ok()?;
                let recipe = work.recipe_of_outline(self.course, &outline).ok()?;
                // Where there are drivers or tests, no case need call the student's own functions.
                let last = recipe.functions.last()?;
                let functions = recipe.functions.iter().map(|it| &**it);
                let alike = functions.filter(|it| it.kind == last.kind);
                (self.runner.builder)
                    .build_parts(&recipe, alike, Flavor::Plain)
                    .ok()
            });
            task()
        })
    }

    /// One exercise, which must have cases.
    pub fn load_one(&self, id: &ExerciseId) -> Result<Exercise> {
        let loaded = self.load(slice::from_ref(id))?;
        Ok(Filter::default().narrow(loaded)?.remove(0))
    }

    pub(crate) fn loaded(&self, id: &ExerciseId) -> Result<Arc<Exercise>> {
        self.loaded.get_or_make(id.clone(), || self.load_one(id))
    }

    /// A fresh verdict, with all that can be said about its failures. It includes hidden cases:
    /// for a student, pass it through [`ExerciseVerdict::without_hidden`].
    pub(crate) fn check(
        &self,
        exercise: &Exercise,
        work: Work,
        filter: &Filter,
    ) -> Result<ExerciseVerdict> {
        let mut attempt = self.best_attempt(exercise, work, filter)?;
        if attempt.trials.len() == exercise.cases.len() {
            self.update_summary(&attempt.verdict, work)?;
        }
        if let Some(failure) = &mut attempt.verdict.compile_failure {
            let mut packages = attempt.recipe.packages();
            if let Some(package) = packages.find(|it| it.folder == failure.folder) {
                diagnose::advice::add_to(failure, package);
            }
        }
        if !attempt.verdict.passed() {
            // The verdict is reached, so whatever goes wrong here costs only the explanation.
            match without_panic(|| self.remarks(exercise, &attempt)) {
                Ok(remarks) => {
                    let cases = &mut attempt.verdict.cases;
                    diagnose::add_to(cases, remarks);
                    diagnose::panic_line::quote_lines(cases, &attempt.recipe.package);
                }
                Err(error) => {
                    attempt.verdict.notes.push(undiagnosed(&error, work));
                    self.cache.distrust(exercise.id());
                }
            }
        }
        Ok(attempt.verdict)
    }

    /// The same for each of these exercises that the filter leaves a case of. A student's own
    /// are checked only if something has changed.
    pub(crate) fn check_all(
        &self,
        ids: &[ExerciseId],
        work: Work,
        filter: &Filter,
    ) -> Result<Vec<Checked>> {
        self.course.require_sound()?;
        let is_own =
            matches!(work, Work::Student) && self.runner.confinement() == Confinement::default();
        let entry = |id| is_own.then(|| self.entry(id, work, filter).ok()).flatten();
        let entries = Vec::from_iter(ids.iter().map(entry));
        let read = |entry: &Option<Entry>| entry.as_ref()?.read::<Checked>();
        let mut all = Vec::from_iter(entries.iter().filter_map(read));

        // Whether a filter finds anything is a question about all the exercises together.
        let is_known = |id: &ExerciseId| all.iter().any(|known| known.verdict.exercise == *id);
        let mut unknown = ids.to_vec();
        unknown.retain(|id| !is_known(id));
        if unknown.is_empty() {
            return Ok(all);
        }
        let to_load = if filter.names_cases() { ids } else { &unknown };
        let check = |exercise: &Exercise| -> Result<Checked> {
            let verdict = self.check(exercise, work, filter)?;
            let is_whole = verdict.groups.len() == exercise.groups.len();
            let checked = Checked { verdict, is_whole };
            let position = ids.iter().position(|id| id == exercise.id());
            if let Some(entry) = position.and_then(|at| entries[at].as_ref()) {
                entry.write_if_repeatable(&checked)?;
            }
            Ok(checked)
        };
        all.extend(self.while_building(to_load, work, || {
            let mut exercises = filter.narrow(self.load(to_load)?)?;
            exercises.retain(|exercise| !is_known(exercise.id()));
            Result::<Vec<_>>::from_iter(parallel::map(&exercises, check))
        })?);
        all.sort_by_key(|checked| ids.iter().position(|id| *id == checked.verdict.exercise));
        Ok(all)
    }

    /// How this code does now; it is checked only if something has changed.
    pub fn summary(&self, id: &ExerciseId, work: Work) -> Result<Summary> {
        let entry = self.entry(id, work, "summary")?;
        // Nobody asks for a submission's after this run.
        let is_stored = !matches!(work, Work::Submission(_));
        let recall_or_check = || {
            if let Some(known) = is_stored.then(|| entry.read()).flatten() {
                return Ok(known);
            }
            let summary = match self.summary_of_stub(id, work)? {
                Some(summary) => summary,
                None => {
                    let exercise = self.loaded(id)?;
                    Summary::of(
                        &self
                            .best_attempt(&exercise, work, &Filter::default())?
                            .verdict,
                    )
                }
            };
            if is_stored {
                entry.write_if_repeatable(&summary)?;
            }
            Ok(summary)
        };
        Ok(*self.summaries.get_or_make(entry.key, recall_or_check)?)
    }

    /// A student's untouched stub is not started, and needs no build to tell. As under `grade`, it
    /// earns nothing, whatever it would pass.
    fn summary_of_stub(&self, id: &ExerciseId, work: Work) -> Result<Option<Summary>> {
        if !matches!(work, Work::Student) {
            return Ok(None);
        }
        let code = self.course.exercise_files(id)?;
        // Working the stub out takes time, and code without these words has been started.
        let is_stub = code.mentions(&["todo", "unimplemented"])
            && self
                .course
                .stub(id)
                .is_ok_and(|stub| code.is_untouched(&stub, self.course.roots(id)));
        if !is_stub {
            return Ok(None);
        }
        let groups = self.course.exercise(id)?.groups;
        Ok(Some(Summary {
            status: ExerciseStatus::NotStarted,
            score: 0,
            max_score: groups.iter().map(|group| group.points).sum(),
        }))
    }

    /// The first exercise that does not pass yet.
    pub(crate) fn current_exercise(&self, work: Work) -> Result<Option<ExerciseId>> {
        for id in self.course.select(&[])? {
            if self.summary(&id, work)?.status != ExerciseStatus::Passed {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    /// What the solution and the known mistakes do on a function's visible cases.
    pub(crate) fn reference_runs(
        &self,
        exercise: &Exercise,
        function: &Function,
    ) -> Result<ReferenceRuns> {
        let entry = || self.entry(exercise.id(), Work::Solution, ("runs", &function.name));
        self.reference.runs(&self.runner, entry, exercise, function)
    }

    pub(crate) fn remarks(&self, exercise: &Exercise, attempt: &Attempt) -> Result<Remarks> {
        let mut evidence = Evidence::gather(&self.runner, exercise, attempt);
        for failing in &mut evidence.functions {
            if failing.failing_callee.is_none() {
                failing.reference = self.reference_runs(exercise, &failing.function)?;
            }
        }
        diagnose::diagnose(&evidence)
    }

    pub(crate) fn setup(&self) -> Setup {
        Setup::of_this_machine(&self.runner, self.generator_seed, self.has_private_inputs)
    }

    pub(super) fn entry<'a>(
        &'a self,
        id: &'a ExerciseId,
        work: Work<'a>,
        question: impl Hash,
    ) -> Result<Entry<'a>> {
        let (store, ids) = (&self.runner.builder.store, slice::from_ref(id));
        self.cache.entry(store, self.setup(), ids, work, question)
    }

    /// A fresh verdict, without any diagnosis.
    pub(crate) fn best_attempt<'e>(
        &self,
        exercise: &'e Exercise,
        work: Work,
        filter: &Filter,
    ) -> Result<Attempt<'e>> {
        let passes = |id: &_| Ok(self.summary(id, work)?.status == ExerciseStatus::Passed);
        let attempt = second_chance::best_attempt(&self.runner, exercise, work, filter, passes)?;
        if !staleness::is_repeatable(exercise, &attempt) {
            self.cache.distrust(exercise.id());
        }
        Ok(attempt)
    }

    /// A fresh verdict on all cases overrules the summary, and saves the later exercises from
    /// checking this one again.
    fn update_summary(&self, verdict: &ExerciseVerdict, work: Work) -> Result<()> {
        if work.has_own_prerequisites() {
            let (entry, fresh) = (
                self.entry(&verdict.exercise, work, "summary")?,
                Summary::of(verdict),
            );
            self.summaries.entries().insert(entry.key, fresh.into());
            if entry.read().is_some_and(|known: Summary| known != fresh) {
                entry.remove();
            }
        }
        Ok(())
    }
}

/// A bug that one piece of work meets must not cost the others their results.
pub fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("the grader panicked")))
}

fn undiagnosed(error: &anyhow::Error, work: Work) -> Note {
    let message = error.to_string();
    let first_line = message.lines().next().unwrap_or_default();
    let reason = match work {
        // The error's words may quote a solution, which a student's own copy does not hide.
        Work::Submission(_) => None,
        _ => Some(first_line.trim_end_matches([':', '.']).into()),
    };
    Note::DiagnosisFailed { reason }
}

#[cfg(test)]
mod tests {
    use super::Checker;
    use crate::course::Course;
    use crate::support::files;
    use std::{fs::File, path::Path};

    #[test]
    fn the_last_checker_to_end_trims_the_cache() {
        let toy = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/toy");
        let copy = tempfile::tempdir().unwrap();
        for path in files::walk(&toy, 1_000).unwrap() {
            let place = copy.path().join(files::relative(&path, &toy));
            files::write_unsynced(&place, files::read(&path).unwrap()).unwrap();
        }
        let course = Course::find(copy.path()).unwrap();
        let running = Checker::new(&course, None).unwrap();
        let litter = ["builds/old/program", "tmp/left/home/file", "cargo/lib.rlib"];
        let litter = litter.map(|name| course.cache().join(name));
        for file in &litter {
            files::write_unsynced(file, "").unwrap();
            File::create(file).unwrap().set_len(1 << 30).unwrap();
        }
        drop(Checker::new(&course, None).unwrap());
        assert!(litter.iter().all(|file| file.exists()));
        drop(running);
        assert!(litter.iter().all(|file| !file.exists()));
    }
}
