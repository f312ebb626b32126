//! Takes an exercise through the stages, and asks the cache first where it may.
//!
//! Diagnosis never decides. It starts once the verdict is reached, and if it fails, the verdict
//! stands with a note.

use super::cache::{Cache, CacheSlot, CacheTopic};
use super::filter::Filter;
use super::listing;
use super::reference::{self, ReferenceData};
use super::second_chance;
use super::staleness::{self, Setup};
use super::work::Work;
use crate::build::Flavor;
use crate::confine::Confinement;
use crate::course::problem::Problems;
use crate::course::{Course, Exercise, ExerciseId, Function};
use crate::diagnose::reference::{KnownMistake, ReferenceRuns};
use crate::diagnose::{self, Evidence, Remarks};
use crate::judge::Attempt;
use crate::judge::note::ExerciseNote;
use crate::judge::verdict::{ExerciseVerdict, Summary};
use crate::run::Runner;
use crate::support::digest::Digest;
use crate::support::parallel::{self, Memo};
use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::slice;
use std::sync::{Arc, Mutex, PoisonError};

pub struct Checker<'c> {
    pub course: &'c Course,
    pub generator_seed: u64,
    /// Whether visible generated cases are also tried on inputs that no handout has.
    pub has_private_inputs: bool,
    pub(crate) runner: Runner<'c>,
    cache: Cache<'c>,
    reference: ReferenceData,
    /// The exercises that were loaded because another builds on them.
    loaded: Memo<ExerciseId, Exercise>,
    /// The summaries of this run, by the keys of their slots. Not all of them may be stored.
    pub(super) summaries: Memo<Digest, Summary>,
}

/// A verdict on the cases that a filter lets through.
#[derive(Serialize, Deserialize)]
pub(crate) struct Checked {
    pub verdict: ExerciseVerdict,
    /// Whether those are all of the exercise's cases.
    pub is_whole: bool,
}

impl<'c> Checker<'c> {
    /// Without a `generator_seed`, the course's own is used.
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

    /// Makes a checker for whatever gives a grade. It adds private inputs, if the course has the
    /// solutions to make them.
    pub fn for_grading(course: &'c Course, generator_seed: Option<u64>) -> Result<Self> {
        Ok(Self {
            has_private_inputs: true,
            ..Self::new(course, generator_seed)?
        })
    }

    /// Reads exercises, with all their tests and the examples of their generated cases.
    pub fn load(&self, ids: &[ExerciseId]) -> Result<Vec<Exercise>> {
        let read = Vec::from_iter(self.course.exercises(ids)?.into_iter().map(Mutex::new));
        let fill = |exercise: &Mutex<Exercise>| {
            let mut exercise = exercise.lock().unwrap_or_else(PoisonError::into_inner);
            listing::complete(&self.runner, &mut exercise)?;
            reference::fill_examples(&self.runner, &self.setup(), &mut exercise)
        };
        let mut problems = Problems::default();
        for filled in parallel::map(&read, fill) {
            problems.keep(filled);
        }
        let exercises = read
            .into_iter()
            .filter_map(|exercise| exercise.into_inner().ok());
        Ok(problems.or(exercises.collect())?)
    }

    /// Reads exercises, while this code is compiled for the first of them on another core.
    pub fn load_and_build(&self, ids: &[ExerciseId], work: Work) -> Result<Vec<Exercise>> {
        self.while_building(ids, work, || self.load(ids))
    }

    /// Reads one exercise, which must have cases.
    pub fn load_one(&self, id: &ExerciseId) -> Result<Exercise> {
        let loaded = self.load(slice::from_ref(id))?;
        Ok(Filter::default().narrow(loaded)?.remove(0))
    }

    /// Reads one exercise, or recalls it from earlier in this run.
    pub(crate) fn loaded(&self, id: &ExerciseId) -> Result<Arc<Exercise>> {
        self.loaded.get_or_make(id.clone(), || self.load_one(id))
    }

    /// Gives a fresh verdict, with all that can be said about its failures. It includes hidden
    /// cases: for a student, pass it through [`ExerciseVerdict::without_hidden`].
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
            if let Some(package) = packages.find(|package| package.folder == failure.folder) {
                diagnose::advice::add_to(failure, package);
            }
        }
        if !attempt.verdict.passed() {
            self.explain(exercise, work, &mut attempt);
        }
        Ok(attempt.verdict)
    }

    /// Gives a verdict for each of these exercises that the filter leaves a case of. A student's
    /// own are checked only if something has changed.
    pub(crate) fn check_all(
        &self,
        ids: &[ExerciseId],
        work: Work,
        filter: &Filter,
    ) -> Result<Vec<Checked>> {
        self.course.require_sound()?;
        let slots = self.slots_for_verdicts(ids, work, filter);
        let mut all: Vec<Checked> = slots.values().filter_map(CacheSlot::read).collect();
        let mut unknown = ids.to_vec();
        unknown.retain(|id| all.iter().all(|known| known.verdict.exercise != *id));
        if !unknown.is_empty() {
            let check_and_store = |exercise: &Exercise| -> Result<Checked> {
                let verdict = self.check(exercise, work, filter)?;
                let is_whole = verdict.groups.len() == exercise.groups.len();
                let checked = Checked { verdict, is_whole };
                if let Some(slot) = slots.get(exercise.id()) {
                    slot.write_if_repeatable(&checked)?;
                }
                Ok(checked)
            };
            // Whether a filter finds anything is a question about all the exercises together.
            let to_load = if filter.names_cases() { ids } else { &unknown };
            all.extend(self.while_building(to_load, work, || {
                let mut exercises = filter.narrow(self.load(to_load)?)?;
                exercises.retain(|exercise| unknown.contains(exercise.id()));
                Result::<Vec<_>>::from_iter(parallel::map(&exercises, check_and_store))
            })?);
        }
        all.sort_by_key(|checked| ids.iter().position(|id| *id == checked.verdict.exercise));
        Ok(all)
    }

    /// Gives a fresh verdict without any diagnosis, and all that it was made from.
    pub(crate) fn best_attempt<'e>(
        &self,
        exercise: &'e Exercise,
        work: Work,
        filter: &Filter,
    ) -> Result<Attempt<'e>> {
        let passes = |earlier: &ExerciseId| self.passes(earlier, work);
        let attempt = second_chance::best_attempt(&self.runner, exercise, work, filter, passes)?;
        if !staleness::is_repeatable(exercise, &attempt.parts, &attempt.verdict) {
            self.cache.distrust(exercise.id());
        }
        Ok(attempt)
    }

    /// Finds out what the solution and the known mistakes do on a function's visible cases.
    pub(crate) fn reference_runs(
        &self,
        exercise: &Exercise,
        function: &Function,
    ) -> Result<ReferenceRuns> {
        self.reference_runs_with(exercise, function, None)
    }

    /// As [`Self::reference_runs`], where the function's mistakes may have been `tried` already.
    pub(crate) fn reference_runs_with(
        &self,
        exercise: &Exercise,
        function: &Function,
        tried: Option<Vec<KnownMistake>>,
    ) -> Result<ReferenceRuns> {
        let topic = CacheTopic::ReferenceRuns {
            function: &function.name,
        };
        // They have no private input, and the course's own code does the same in any sandbox. So
        // what `verify` has found serves a handout and a check too.
        let setup = Setup {
            confinement: Confinement::default(),
            has_private_inputs: false,
            ..self.setup()
        };
        let store = &self.runner.builder.store;
        let slot = || {
            self.cache
                .slot(store, setup, exercise.id(), Work::Solution, topic)
        };
        self.reference
            .runs(&self.runner, slot, exercise, function, tried)
    }

    pub(super) fn slot<'a>(
        &'a self,
        id: &'a ExerciseId,
        work: Work<'a>,
        topic: CacheTopic,
    ) -> Result<CacheSlot<'a>> {
        self.cache
            .slot(&self.runner.builder.store, self.setup(), id, work, topic)
    }

    fn setup(&self) -> Setup {
        Setup::of_this_machine(&self.runner, self.generator_seed, self.has_private_inputs)
    }

    /// Whole verdicts are cached only for a student's own code, checked without a sandbox.
    fn slots_for_verdicts<'a>(
        &'a self,
        ids: &'a [ExerciseId],
        work: Work<'a>,
        filter: &Filter,
    ) -> BTreeMap<&'a ExerciseId, CacheSlot<'a>> {
        if !matches!(work, Work::Student) || self.runner.confinement() != Confinement::default() {
            return BTreeMap::new();
        }
        // Whatever keeps a slot from being found is met again when the exercise is checked.
        let with_slot = |id| Some((id, self.slot(id, work, CacheTopic::Verdict(filter)).ok()?));
        ids.iter().filter_map(with_slot).collect()
    }

    /// Does `task` while another core compiles this code for the first of the exercises.
    fn while_building<T>(&self, ids: &[ExerciseId], work: Work, task: impl FnOnce() -> T) -> T {
        // The build is stored, and whatever goes wrong with it is met again when it is needed.
        let build = || {
            let outline = self.course.read_outline(ids.first()?).ok()?;
            let recipe = work.recipe_of_outline(self.course, &outline).ok()?;
            // Where there are drivers or tests, no case need call the student's own functions.
            let kind = recipe.functions.last()?.kind;
            let functions = recipe.functions.iter().map(Arc::as_ref);
            let alike = functions.filter(|function| function.kind == kind);
            self.runner
                .builder
                .build_parts(&recipe, alike, Flavor::Plain)
                .ok()
        };
        parallel::both(task, build).0
    }

    /// Adds what diagnosis finds to the verdict. Whatever goes wrong costs only the explanation.
    fn explain(&self, exercise: &Exercise, work: Work, attempt: &mut Attempt) {
        match without_panic(|| self.remarks(exercise, attempt)) {
            Ok(remarks) => {
                let cases = &mut attempt.verdict.cases;
                diagnose::add_to(cases, remarks);
                diagnose::panic_line::quote_lines(cases, &attempt.recipe.package);
            }
            Err(error) => {
                attempt.verdict.notes.push(failed_diagnosis(&error, work));
                self.cache.distrust(exercise.id());
            }
        }
    }

    pub(crate) fn remarks(&self, exercise: &Exercise, attempt: &Attempt) -> Result<Remarks> {
        let reference_runs = |function: &Function| self.reference_runs(exercise, function);
        let evidence = Evidence::gather(&self.runner, exercise, attempt, reference_runs)?;
        diagnose::diagnose(&evidence)
    }
}

/// Turns a panic into an error. A bug that one piece of work meets must not cost the others their
/// results.
pub fn without_panic<T>(task: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(task)).unwrap_or_else(|_| Err(anyhow!("the grader panicked")))
}

fn failed_diagnosis(error: &anyhow::Error, work: Work) -> ExerciseNote {
    let message = error.to_string();
    let first_line = message.lines().next().unwrap_or_default();
    let reason = match work {
        // The error's words may quote a solution, which a student's own copy does not hide.
        Work::Submission(_) => None,
        Work::Student | Work::Solution | Work::Variant(_) => {
            Some(first_line.trim_end_matches([':', '.']).into())
        }
    };
    ExerciseNote::DiagnosisFailed { reason }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::files;
    use std::fs::{self, File};
    use std::path::Path;
    use tempfile::TempDir;

    fn copy_of_toy_course() -> TempDir {
        let toy = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/toy");
        let copy = tempfile::tempdir().unwrap();
        for path in files::walk(&toy, 1_000).unwrap() {
            let place = copy.path().join(files::relative(&path, &toy));
            files::write_unsynced(&place, files::read(&path).unwrap()).unwrap();
        }
        copy
    }

    fn append_line(path: &Path) {
        let text = fs::read_to_string(path).unwrap_or_default();
        fs::write(path, text + "\n").unwrap();
    }

    #[test]
    fn a_result_is_forgotten_with_any_file_that_it_follows_from_and_with_no_other() {
        let copy = copy_of_toy_course();
        let module = "exercises/02_symmetry/src/shades.rs";
        fs::write(
            copy.path().join("exercises/02_symmetry/src/lib.rs"),
            "mod shades;",
        )
        .unwrap();
        fs::write(copy.path().join(module), "").unwrap();
        let key = || {
            let course = Course::find(copy.path()).unwrap();
            let checker = Checker::new(&course, None).unwrap();
            let symmetry = &course.exercise_ids[1];
            checker
                .slot(symmetry, Work::Student, CacheTopic::Summary)
                .unwrap()
                .key
        };
        let bears_on_it = |file: &str| {
            let before = key();
            append_line(&copy.path().join(file));
            key() != before
        };
        for file in [
            module,
            "exercises/01_pictures/src/lib.rs",
            "fixtures/01_pictures/cases.toml",
            "fixtures/02_symmetry/cases.toml",
            "fixtures/course.toml",
            "fixtures/rules/src/lib.rs",
            "solutions/02_symmetry/src/lib.rs",
            "solutions/generators/src/lib.rs",
        ] {
            assert!(bears_on_it(file), "{file}");
        }
        for file in [
            "exercises/03_types/src/lib.rs",
            "fixtures/03_types/cases.toml",
        ] {
            assert!(!bears_on_it(file), "{file}");
        }
    }

    #[test]
    fn a_result_is_not_stored_if_the_code_was_saved_meanwhile_or_an_earlier_one_is_distrusted() {
        let copy = copy_of_toy_course();
        let course = Course::find(copy.path()).unwrap();
        let checker = Checker::new(&course, None).unwrap();
        let slot = |exercise: usize| {
            checker
                .slot(
                    &course.exercise_ids[exercise],
                    Work::Student,
                    CacheTopic::Summary,
                )
                .unwrap()
        };
        let stores = |slot: CacheSlot| {
            slot.write_if_repeatable(&"a result").unwrap();
            slot.read::<String>().is_some()
        };
        let before_saving = slot(2);
        append_line(&copy.path().join("exercises/03_types/src/lib.rs"));
        assert!(!stores(before_saving));
        checker.cache.distrust(&course.exercise_ids[0]);
        assert!(!stores(slot(1)));
        assert!(stores(slot(2)));
    }

    #[test]
    fn the_last_checker_to_end_trims_the_cache() {
        let copy = copy_of_toy_course();
        let course = Course::find(copy.path()).unwrap();
        let running = Checker::new(&course, None).unwrap();
        let litter = ["builds/old/program", "tmp/left/home/file"];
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
