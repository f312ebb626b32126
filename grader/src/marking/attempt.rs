//! One build of some code, run and judged.

use super::{Filter, Marker, Work};
use crate::build::{Built, Flavor, Recipe};
use crate::course::case::Case;
use crate::course::exercise::Exercise;
use crate::course::mistake::Mistake;
use crate::judge::verdict::{CaseVerdict, ExerciseVerdict, Fault, GroupVerdict};
use crate::judge::{Judge, Trial};
use crate::run::outcome::Stop;
use crate::support::files;
use anyhow::Result;
use std::sync::atomic::Ordering::Relaxed;

/// In a handout's derived data: the points that its hidden cases carry, as a number.
pub const WITHHELD_FILE: &str = "hidden_points.txt";

pub struct Attempt<'e> {
    pub recipe: Recipe,
    pub built: Built,
    /// In the order of the verdict's cases.
    pub trials: Vec<Trial<'e>>,
    pub verdict: ExerciseVerdict,
    /// Whether it was built on earlier exercises that fail, so that the fault may be theirs.
    pub(super) stands_on_failures: bool,
}

impl Marker<'_> {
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
        let run = || -> Result<_> {
            let trials = self.run_cases(exercise, &recipe, &built, &cases)?;
            let verdict = self.decide(exercise, &recipe, &built, &trials)?;
            Ok((trials, verdict))
        };
        let (mut trials, mut verdict) = run()?;
        // Such a failure counts only if it comes again, on a machine that runs right code.
        if trials.iter().zip(&verdict.cases).any(is_doubtful) {
            (trials, verdict) = run()?;
            if trials.iter().zip(&verdict.cases).any(is_doubtful) {
                self.check_running(exercise.limits)?;
            }
        }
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
        let judge = Judge {
            exercise,
            recipe,
            built,
            ask: &|questions| self.ask(exercise, questions),
        };
        let cases = judge.decide(trials)?;
        Ok(ExerciseVerdict {
            step: exercise.step().clone(),
            folder: recipe.package.folder.clone(),
            blocks: exercise.settings.blocks,
            groups: whole_groups(exercise, &cases),
            cases,
            compile_failure: built.as_ref().err().cloned(),
            withheld_points: self.withheld_points(exercise),
            notes: Vec::new(),
        })
    }

    fn withheld_points(&self, exercise: &Exercise) -> u32 {
        let folder = self.course.root.join(exercise.step().derived_folder());
        let text = files::read_text(&folder.join(WITHHELD_FILE));
        text.map_or(0, |text| text.trim().parse().unwrap_or(0))
    }
}

/// Whether right code could fail so on a machine that is short of memory, threads or disk.
fn is_doubtful((trial, verdict): (&Trial, &CaseVerdict)) -> bool {
    use Stop::{Exited, Garbled, Killed, OutOfMemory};
    let has_files = !trial.case.files.is_empty() || !trial.case.files_after.is_empty();
    match verdict.failure.as_ref().map(|failure| &failure.fault) {
        Some(Fault::Stopped { stop, .. }) => {
            matches!(stop, Exited(_) | Garbled | Killed(_) | OutOfMemory)
        }
        Some(Fault::Panicked { message }) => {
            has_files || message.contains("Os {") || message.contains("(os error")
        }
        Some(Fault::Wrong(_)) => has_files,
        _ => false,
    }
}

/// A group counts only when all its cases were checked.
fn whole_groups(exercise: &Exercise, cases: &[CaseVerdict]) -> Vec<GroupVerdict> {
    let mut verdicts = Vec::new();
    for (number, group) in exercise.groups.iter().enumerate() {
        let is_in_it =
            |case: &&CaseVerdict| case.group == group.name && case.hidden == group.hidden;
        let checked: Vec<&CaseVerdict> = cases.iter().filter(is_in_it).collect();
        let all = exercise.cases.iter();
        if checked.len() == all.filter(|case| exercise.group_of(case) == number).count() {
            verdicts.push(GroupVerdict {
                name: group.name.clone(),
                hidden: group.hidden,
                points: group.points,
                passed: checked.iter().all(|case| case.passed()),
            });
        }
    }
    verdicts
}
