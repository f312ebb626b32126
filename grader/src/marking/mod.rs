//! The one path from a course and some code to a verdict. Every command that grades, and
//! `cargo test`, goes through here, so they cannot disagree.

pub mod clues;
mod diagnosis;
mod generated;
pub mod generated_file;
mod probe;
pub mod summary;
mod support_programs;
pub mod trials;
mod work;

pub use work::{CaseId, Filter, Work};

use crate::build::{Builder, Built, Flavor, Program, Recipe};
use crate::course::Course;
use crate::course::case::Case;
use crate::course::exercise::Exercise;
use crate::course::mistake::Mistake;
use crate::course::problem::Problems;
use crate::course::step::Step;
use crate::judge::verdict::{CaseStatus, ExerciseStatus, ExerciseVerdict, Fault, GroupVerdict};
use crate::judge::{Judge, Trial};
use crate::support::{digest::Digest, files, memo::Memo, parallel, words};
use anyhow::Result;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// In a handout's derived data: the points that its hidden cases carry, as a number.
pub const WITHHELD_FILE: &str = "hidden_points.txt";

pub struct Marker<'c> {
    pub course: &'c Course,
    pub builder: Builder<'c>,
    pub generator_seed: u64,
    support_programs: Memo<Digest, Program>,
    loaded: Memo<Step, Exercise>,
    course_keys: summary::CourseKeys,
    working_on_clues: Mutex<()>,
    /// Whether some code has included a file that no key covers.
    has_read_outside: AtomicBool,
}

/// One build of some code, run and judged.
pub struct Attempt<'e> {
    pub recipe: Recipe,
    pub built: Built,
    /// In the order of the verdict's cases.
    pub trials: Vec<Trial<'e>>,
    pub verdict: ExerciseVerdict,
    /// Whether it was built on earlier exercises that fail, so that the fault may be theirs.
    stands_on_failures: bool,
}

impl<'c> Marker<'c> {
    pub fn new(course: &'c Course, generator_seed: Option<u64>) -> Result<Self> {
        Ok(Self {
            course,
            builder: Builder::new(course)?,
            generator_seed: generator_seed.unwrap_or(course.settings.generator_seed),
            support_programs: Memo::default(),
            loaded: Memo::default(),
            course_keys: Default::default(),
            working_on_clues: Mutex::default(),
            has_read_outside: AtomicBool::new(false),
        })
    }

    /// Reads exercises, with the examples of their generated cases.
    pub fn load(&self, steps: &[Step]) -> Result<Vec<Exercise>> {
        let read: Vec<Mutex<Exercise>> = self
            .course
            .exercises(steps)?
            .into_iter()
            .map(Mutex::new)
            .collect();
        let fill = |exercise: &Mutex<Exercise>| {
            self.fill_generated(&mut exercise.lock().unwrap_or_else(PoisonError::into_inner))
        };
        let mut problems = Problems::default();
        for filled in parallel::map(&read, fill) {
            problems.keep(filled);
        }
        Ok(problems.or(read
            .into_iter()
            .filter_map(|exercise| exercise.into_inner().ok())
            .collect())?)
    }

    /// The same, while this code is compiled for the first of them on another core.
    pub fn load_and_build(&self, steps: &[Step], work: Work) -> Result<Vec<Exercise>> {
        std::thread::scope(|scope| {
            // The build is stored, and whatever goes wrong with it is met again when it is needed.
            scope.spawn(|| {
                let outline = self.course.outline(steps.first()?).ok()?;
                self.builder
                    .build(&work.recipe(self.course, &outline).ok()?, Flavor::Plain)
                    .ok()
            });
            self.load(steps)
        })
    }

    /// One exercise, which must have cases.
    pub fn load_one(&self, step: &Step) -> Result<Exercise> {
        Ok(Filter::default()
            .narrow(self.load(std::slice::from_ref(step))?)?
            .remove(0))
    }

    /// The verdict, with all that can be said about its failures. It includes hidden cases:
    /// for a student, pass it through [`ExerciseVerdict::without_hidden`].
    pub fn mark(
        &self,
        exercise: &Exercise,
        work: Work,
        filter: &Filter,
    ) -> Result<ExerciseVerdict> {
        let mut attempt = self.best_attempt(exercise, work, filter)?;
        if !attempt.verdict.passed() {
            self.diagnose(exercise, &mut attempt)?;
        }
        Ok(attempt.verdict)
    }

    /// Builds, runs and decides, and explains nothing.
    pub fn attempt<'e>(
        &self,
        exercise: &'e Exercise,
        recipe: Recipe,
        filter: &Filter,
    ) -> Result<Attempt<'e>> {
        let built = self.builder.build(&recipe, Flavor::Plain)?;
        if built.as_ref().is_ok_and(|program| program.reads_outside) {
            self.has_read_outside.store(true, Relaxed);
        }
        let cases: Vec<&Case> = exercise
            .cases
            .iter()
            .filter(|case| filter.admits(case))
            .collect();
        let trials = self.run_cases(exercise, &recipe, &built, &cases)?;
        let verdict = self.decide(exercise, &recipe, &built, &trials)?;
        Ok(Attempt {
            recipe,
            built,
            trials,
            verdict,
            stands_on_failures: false,
        })
    }

    /// A known mistake on the visible cases of its function.
    pub fn attempt_mistake<'e>(
        &self,
        exercise: &'e Exercise,
        mistake: &Mistake,
    ) -> Result<Attempt<'e>> {
        let recipe = Work::Variant(&mistake.sources).recipe(self.course, exercise)?;
        let function = Some(mistake.function.clone());
        self.attempt(
            exercise,
            recipe,
            &Filter {
                function,
                visible_only: true,
                ..Filter::default()
            },
        )
    }

    /// The verdict that these outcomes earn.
    pub fn decide(
        &self,
        exercise: &Exercise,
        recipe: &Recipe,
        built: &Built,
        trials: &[Trial],
    ) -> Result<ExerciseVerdict> {
        let cases = Judge {
            exercise,
            recipe,
            built,
            ask: &|questions| self.ask(exercise, questions),
        }
        .decide(trials)?;
        // A group counts only when all its cases were checked.
        let groups = exercise
            .groups
            .iter()
            .enumerate()
            .filter_map(|(number, group)| {
                let checked = || {
                    cases
                        .iter()
                        .filter(|case| case.group == group.name && case.hidden == group.hidden)
                };
                let size = exercise
                    .cases
                    .iter()
                    .filter(|case| exercise.group_of(case) == number)
                    .count();
                (checked().count() == size).then(|| GroupVerdict {
                    name: group.name.clone(),
                    hidden: group.hidden,
                    points: group.points,
                    passed: checked().all(|case| case.passed()),
                })
            });
        let withheld = self
            .course
            .root
            .join(exercise.step().derived_folder())
            .join(WITHHELD_FILE);
        Ok(ExerciseVerdict {
            step: exercise.step().clone(),
            folder: recipe.package.folder.clone(),
            blocks: exercise.settings.blocks,
            groups: groups.collect(),
            cases,
            compile_failure: built.as_ref().err().cloned(),
            withheld_points: files::read_text(&withheld)
                .map_or(0, |text| text.trim().parse().unwrap_or(0)),
            notes: Vec::new(),
        })
    }

    /// One mistake costs once: code that fails on failing earlier exercises is tried on their
    /// solutions too, and the better result counts.
    fn best_attempt<'e>(
        &self,
        exercise: &'e Exercise,
        work: Work,
        filter: &Filter,
    ) -> Result<Attempt<'e>> {
        let mut own = self.attempt(exercise, work.recipe(self.course, exercise)?, filter)?;
        let settled = |status| matches!(status, CaseStatus::Passed | CaseStatus::NotStarted);
        if !work.has_own_prerequisites()
            || own.verdict.cases.iter().all(|case| settled(case.status))
        {
            return Ok(own);
        }
        let mut failing = Vec::new();
        for unit in &exercise.prerequisites {
            if self.summary(&unit.step, work)?.status != ExerciseStatus::Passed {
                failing.push(&unit.step);
            }
        }
        let Some(first) = failing.first() else {
            return Ok(own);
        };
        let (names, id) = (words::join(&failing, ", "), &first.id);
        let does = if failing.len() == 1 { "does" } else { "do" };
        if !exercise
            .prerequisites
            .iter()
            .all(|unit| self.course.has_solution(&unit.step))
        {
            own.stands_on_failures = true;
            own.verdict.notes.push(format!(
                "This exercise builds on {names}, which {does} not pass yet. The fault may be there: start with `grader check {id}`."
            ));
            return Ok(own);
        }
        let recipe = Recipe {
            package: own.recipe.package.clone(),
            ..Work::Solution.recipe(self.course, exercise)?
        };
        let mut helped = self.attempt(exercise, recipe, filter)?;
        let merit = |verdict: &ExerciseVerdict| {
            let passing = verdict.cases.iter().filter(|case| case.passed()).count();
            let blocked = |case: &&crate::judge::verdict::CaseVerdict| {
                let fault = case.failure.as_ref().map(|failure| &failure.fault);
                matches!(
                    fault,
                    Some(Fault::DoesNotCompile | Fault::PrerequisiteNotStarted { .. })
                )
            };
            (
                verdict.score(),
                passing,
                std::cmp::Reverse(verdict.cases.iter().filter(blocked).count()),
            )
        };
        if helped.built.is_err() || merit(&helped.verdict) <= merit(&own.verdict) {
            own.stands_on_failures = merit(&helped.verdict) != merit(&own.verdict);
            return Ok(own);
        }
        // What the compiler said about this build may quote the solutions.
        if let Ok(program) = &mut helped.built {
            program.warnings = own.built.map(|own| own.warnings).unwrap_or_default();
        }
        helped.verdict = self.decide(exercise, &helped.recipe, &helped.built, &helped.trials)?;
        helped.verdict.notes.push(format!(
            "Your {names} {does} not pass yet, so this exercise was checked on the course's own version. \
             One mistake costs once; to find it, run `grader check {id}`."
        ));
        Ok(helped)
    }
}
