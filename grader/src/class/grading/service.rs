//! Grades one submission inside a service such as Gradescope. A service takes any score for an
//! earned one, so there is a scoresheet only if every exercise was graded.

use super::disks::{Disks, MIN_FREE_MB};
use super::task::GradedExercise;
use crate::checking::Checker;
use crate::class::intake::{HandIn, SubmissionContents, SubmissionNote};
use crate::class::results::ExerciseState;
use crate::confine::Refusal;
use crate::course::{Course, ExerciseId};
use crate::judge::verdict::ExerciseVerdict;
use crate::report::ci::scoresheet::{Scoresheet, UnstartedExercise};
use crate::report::rubrics::ShownRubric;
use crate::support::{files, words};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

/// What a service's script asks for.
#[derive(clap::Args)]
pub struct ServiceJob {
    submission: PathBuf,
    pub results: PathBuf,
}

/// What the log is told.
pub enum Event<'a> {
    /// A remark on the submission's files.
    Note(&'a SubmissionNote),
    Done(&'a ExerciseId, &'a ExerciseProgress),
}

pub enum ExerciseProgress {
    Undecided,
    /// With the reason, for the student.
    NoWork(String),
    Fault(anyhow::Error),
    Marked(ExerciseVerdict),
}

/// Whether a service is given the hidden cases.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum HiddenCases {
    Included,
    Withheld,
}

/// The scoresheet of someone who has handed in nothing, which shows what there is to earn.
pub(crate) fn blank_sheet(
    checker: &Checker,
    ids: &[ExerciseId],
    hidden: HiddenCases,
) -> Result<Scoresheet> {
    let mut sheet = Scoresheet::default();
    for task in GradedExercise::load_all(checker, ids)? {
        let groups = task.exercise.groups.iter();
        let withheld = groups.filter(|group| group.hidden && hidden == HiddenCases::Withheld);
        let withheld_points = withheld.map(|group| group.points).sum();
        let exercise = UnstartedExercise {
            id: task.id(),
            points: task.max_score() - withheld_points,
            withheld_points,
            why: &no_files(&task),
        };
        sheet.add_not_started(exercise, &ShownRubric::of(&task.rubric));
    }
    Ok(sheet)
}

/// Builds all that submissions share, and shows that the solutions pass when confined.
pub fn warm(checker: &mut Checker, ids: &[ExerciseId]) -> Result<()> {
    checker.runner.confine(&[])?;
    for task in GradedExercise::load_all(checker, ids)? {
        task.prove_solution(checker)?;
        for function in task.exercise.functions() {
            checker.reference_runs(&task.exercise, &function)?;
        }
    }
    Ok(())
}

impl ServiceJob {
    /// The scoresheet holds only what students may see; `log` is told everything. Unlike `grade`
    /// it builds each exercise alone, so that the log shows which one uses up the time or memory.
    pub(crate) fn grade(
        &self,
        checker: &mut Checker,
        ids: &[ExerciseId],
        log: impl Fn(Event) -> Result<()>,
    ) -> Result<Scoresheet> {
        let folder = self.results.parent().unwrap_or(Path::new("."));
        files::create_folder(folder)?;
        (checker.runner).confine(&[self.submission.clone(), folder.to_owned()])?;
        let disks = Disks::new(checker, folder, MIN_FREE_MB);
        let tasks = GradedExercise::load_all(checker, ids)?;
        let contents = HandIn::single(&self.submission).read(checker.course)?;
        let (mut sheet, mut ungraded) = (Scoresheet::default(), Vec::new());
        for note in &contents.notes {
            sheet.note(&note.to_string());
            log(Event::Note(note))?;
        }
        for task in &tasks {
            let status = status(task, checker, &contents, &disks);
            log(Event::Done(task.id(), &status))?;
            match status {
                ExerciseProgress::Marked(verdict) => {
                    let (refusal, shown) = (verdict.refusal(), verdict.without_hidden());
                    // A student who is told can mend it and submit again.
                    match (refusal, shown.refusal()) {
                        (_, Some(refusal)) => sheet.note(&refusal_note(task, refusal)),
                        (Some(_), None) => ungraded.push(task.id()),
                        (None, None) => {}
                    }
                    sheet.add(&shown, &ShownRubric::of(&task.rubric));
                }
                ExerciseProgress::NoWork(why) => {
                    add_not_started(&mut sheet, checker.course, task, &why)
                }
                ExerciseProgress::Undecided | ExerciseProgress::Fault(_) => {
                    ungraded.push(task.id())
                }
            }
        }
        ensure!(
            ungraded.is_empty(),
            "there is no score, as {} could not be graded; mend what is named above, and submit \
             or regrade",
            words::join(ungraded, ", ")
        );
        Ok(sheet)
    }
}

fn add_not_started(sheet: &mut Scoresheet, course: &Course, task: &GradedExercise, why: &str) {
    let exercise = UnstartedExercise {
        id: task.id(),
        points: task.max_score(),
        withheld_points: course.reference(task.id()).withheld_points(),
        why,
    };
    sheet.add_not_started(exercise, &ShownRubric::of(&task.rubric));
}

fn refusal_note(task: &GradedExercise, refusal: Refusal) -> String {
    let (id, cure) = (task.id(), refusal.cure());
    format!("The code of {id} {refusal}, and that may have cost points; {cure}.")
}

fn no_files(task: &GradedExercise) -> String {
    let (folder, root) = (task.id().exercise_folder(), task.roots.handed_out()[0]);
    format!(
        "The submission has no {folder}/{root}. `grader handin` makes a zip with every exercise."
    )
}

fn status(
    task: &GradedExercise,
    checker: &Checker,
    contents: &SubmissionContents,
    disks: &Disks,
) -> ExerciseProgress {
    match task.reason_to_skip(contents) {
        Some(ExerciseState::Untouched) => {
            ExerciseProgress::NoWork("The code is as it was handed out.".into())
        }
        Some(ExerciseState::NoFiles) => ExerciseProgress::NoWork(no_files(task)),
        Some(_) => ExerciseProgress::Undecided,
        None => match task.check(checker, contents, disks) {
            Ok(verdict) => ExerciseProgress::Marked(verdict),
            Err(error) => ExerciseProgress::Fault(error),
        },
    }
}
