//! Checks one stored submission, and takes over from its last result whatever no change has touched.

use super::exercise::{Disks, GradedExercise, ReasonToSkip};
use crate::build::batch::JointBuilds;
use crate::checking::{Checker, Work, version};
use crate::class::assignment::class::CheckedWork;
use crate::class::intake::{SubmissionContents, SubmissionNote};
use crate::class::output::OutputFolder;
use crate::class::output::work::StoredWork;
use crate::class::results::{ExerciseResult, ExerciseState, StudentResult, WorkId, readable_texts};
use crate::course::settings::Locate;
use crate::course::{Api, Exercise, FunctionKind};
use crate::judge::verdict::ExerciseVerdict;
use crate::report::ci::json::ExerciseReport;
use anyhow::Result;
use std::time::Duration;

pub struct SubmissionGrader<'a> {
    pub checker: &'a Checker<'a>,
    /// There is one for each exercise of the output's assignment, in its order.
    pub exercises: &'a [GradedExercise],
    pub output: &'a OutputFolder,
    /// Whether faulty lines are searched for.
    pub locate: bool,
    pub disks: Disks,
}

pub struct GradedSubmission {
    pub checked: CheckedWork,
    /// How many exercises could not be taken over.
    pub exercises_run: usize,
}

impl SubmissionGrader<'_> {
    pub fn grade(&self, work: &WorkId, old: Option<&StudentResult>) -> GradedSubmission {
        match StoredWork::read(&self.output.root, work) {
            Ok(stored) => self.grade_stored(work, &stored, old),
            Err(error) => GradedSubmission {
                checked: self.faulty(work, &error),
                exercises_run: 0,
            },
        }
    }

    fn grade_stored(
        &self,
        work: &WorkId,
        stored: &StoredWork,
        old: Option<&StudentResult>,
    ) -> GradedSubmission {
        let contents = &stored.contents();
        let mut checked = self.unchecked(work, contents);
        let mut exercises_run = 0;
        let mut joint_builds = None;
        for (graded, new) in self.exercises.iter().zip(&mut checked.exercises) {
            if !version::ids_of(&graded.exercise).all(|id| stored.has_exactly(id)) {
                let same_work = old.filter(|old| old.work.as_ref() == Some(work));
                match same_work.and_then(|old| self.as_before(old, new)) {
                    Some(before) => *new = before.clone(),
                    None => checked
                        .submission_notes
                        .push(SubmissionNote::FilesNotKept(graded.id().clone())),
                }
                continue;
            }
            if let Some(reason) = graded.reason_to_skip(contents) {
                new.state = match reason {
                    ReasonToSkip::Undecided => ExerciseState::Undecided,
                    ReasonToSkip::NoFiles => ExerciseState::NoFiles,
                    ReasonToSkip::Untouched => ExerciseState::Untouched,
                };
                continue;
            }
            new.state = ExerciseState::Marked;
            if let Some(old) = old.and_then(|old| self.still_good(old, &graded.exercise, new)) {
                new.report = old.report.clone();
                new.report_without_hidden = old.report_without_hidden.clone();
                new.verdict = old.verdict.clone();
                continue;
            }
            exercises_run += 1;
            // If this fails, each exercise is built alone, and meets the fault itself.
            joint_builds.get_or_insert_with(|| self.build_together(contents));
            match graded.check(self.checker, contents, &self.disks) {
                Ok(verdict) if let Some(refusal) = verdict.refusal() => {
                    let score = verdict.score();
                    new.state = ExerciseState::Refused { refusal, score };
                }
                Ok(mut verdict) => {
                    if new.is_located {
                        (self.checker).locate(&mut verdict, Work::Submission(&contents.code));
                    }
                    record(new, verdict, &graded.exercise.api)
                }
                Err(error) => new.state = ExerciseState::Fault(format!("{error:#}")),
            }
        }
        GradedSubmission {
            checked,
            exercises_run,
        }
    }

    /// Builds all exercises that were worked on, and not only those to check. Then the build is found
    /// again when one fixture changes.
    fn build_together(&self, contents: &SubmissionContents) -> Result<JointBuilds<'_>> {
        let exercises = self.exercises.iter();
        let started = exercises.filter(|graded| graded.reason_to_skip(contents).is_none());
        let work = Work::Submission(&contents.code);
        let recipes = started
            .filter(|graded| graded.exercise.calls(FunctionKind::Own))
            .map(|graded| work.recipe(self.checker.course, &graded.exercise));
        self.checker
            .runner
            .builder
            .build_together(&recipes.collect::<Result<Vec<_>>>()?)
    }

    /// Gives a small result in which no exercise has a score.
    pub fn faulty(&self, work: &WorkId, error: &anyhow::Error) -> CheckedWork {
        let mut checked = self.unchecked(work, &SubmissionContents::default());
        for exercise in &mut checked.exercises {
            exercise.state = ExerciseState::Fault(format!("{error:#}"));
        }
        checked
    }

    fn unchecked(&self, work: &WorkId, contents: &SubmissionContents) -> CheckedWork {
        let mut exercises = Vec::new();
        for (graded, exercise) in self.exercises.iter().zip(&self.output.assignment.exercises) {
            let mut result = exercise.result(ExerciseState::Undecided);
            result.basis.code = version::of_code(&contents.code, version::ids_of(&graded.exercise));
            result.sources = contents
                .code
                .get(graded.id())
                .map(readable_texts)
                .unwrap_or_default();
            result.is_located =
                self.locate && self.checker.course.locate(graded.id()) != Locate::Never;
            exercises.push(result);
        }
        CheckedWork {
            work: work.clone(),
            submission_notes: contents.notes.clone(),
            sources_hash: version::of_code(&contents.code, contents.code.keys()),
            conditions: self.output.run.marked_with.clone(),
            exercises,
        }
    }

    /// Work that cannot be checked again keeps its result for as long as the cases are the same.
    fn as_before<'r>(
        &self,
        old: &'r StudentResult,
        new: &ExerciseResult,
    ) -> Option<&'r ExerciseResult> {
        let was = old.exercise(&new.id)?;
        let has_same_cases = was.basis.course == new.basis.course
            && old
                .marked_with
                .have_the_same_inputs(&self.output.run.marked_with);
        (has_same_cases && was.earned().is_some()).then_some(was)
    }

    /// Gives the exercise's old result, if nothing that bears on it has changed.
    fn still_good<'r>(
        &self,
        old: &'r StudentResult,
        exercise: &Exercise,
        new: &ExerciseResult,
    ) -> Option<&'r ExerciseResult> {
        let was = old.exercise(&new.id)?;
        if was.state != ExerciseState::Marked || was.report.is_none() {
            return None;
        }
        let then = was.inputs(&old.marked_with);
        let now = new.inputs(&self.output.run.marked_with);
        let is_doubtful = was
            .verdict
            .as_ref()
            .is_some_and(ExerciseVerdict::is_doubtful);
        // Where every case passes there is no verdict, and no line to search for.
        let fits = was.is_located == new.is_located || was.verdict.is_none();
        (then.still_hold(&now, exercise) && fits && !is_doubtful).then_some(was)
    }
}

fn record(result: &mut ExerciseResult, mut verdict: ExerciseVerdict, api: &Api) {
    let report = |verdict: &_| Some(ExerciseReport::of(verdict, Some(api)));
    result.report = report(&verdict);
    result.report_without_hidden = report(&verdict.clone().without_hidden());
    // Times would make every run's files differ.
    (verdict.cases.iter_mut()).for_each(|case| case.cpu_time = Duration::ZERO);
    result.verdict = Some(verdict).filter(|verdict| !verdict.passed());
}
