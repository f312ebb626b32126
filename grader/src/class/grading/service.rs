//! Grades one submission inside a service such as Gradescope. A service takes any score for an
//! earned one, so there is a scoresheet only if every exercise was graded.

use super::exercise::{Disks, GradedExercise, MIN_FREE_MB, ReasonToSkip};
use crate::checking::Checker;
use crate::class::intake::{HandIn, SubmissionContents, SubmissionNote};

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
pub enum ServiceEvent<'a> {
    /// A remark on the submission's files.
    Note(&'a SubmissionNote),
    Done(&'a ExerciseId, &'a ExerciseEnding),
}

pub enum ExerciseEnding {
    Undecided,
    /// There is no work, for a reason that the student is told.
    NoWork(String),
    Fault(anyhow::Error),
    Marked(ExerciseVerdict),
}

/// Whether a service is given the hidden cases.
#[derive(Clone, Copy, PartialEq)]
pub enum HiddenCases {
    Included,
    Withheld,
}

/// Gives the scoresheet of someone who has handed in nothing, which shows what there is to earn.
pub fn blank_sheet(
    checker: &Checker,
    ids: &[ExerciseId],
    hidden: HiddenCases,
) -> Result<Scoresheet> {
    let mut sheet = Scoresheet::default();
    for graded in GradedExercise::load_all(checker, ids)? {
        let groups = graded.exercise.groups.iter();
        let withheld = groups.filter(|group| group.hidden && hidden == HiddenCases::Withheld);
        let withheld_points = withheld.map(|group| group.points).sum();
        let exercise = UnstartedExercise {
            id: graded.id(),
            points: graded.max_score() - withheld_points,
            withheld_points,
            why: &no_files(&graded),
        };
        sheet.add_not_started(exercise, &ShownRubric::of(&graded.rubric));
    }
    Ok(sheet)
}

/// Builds all that submissions share, and shows that the solutions pass when confined.
pub fn warm(checker: &mut Checker, ids: &[ExerciseId]) -> Result<()> {
    checker.runner.confine(&[])?;
    for graded in GradedExercise::load_all(checker, ids)? {
        graded.prove_solution(checker)?;
        for function in graded.exercise.functions() {
            checker.reference_runs(&graded.exercise, &function)?;
        }
    }
    Ok(())
}

impl ServiceJob {
    /// The scoresheet holds only what students may see; `log` is told everything. Unlike `grade`
    /// it builds each exercise alone, so that the log shows which one uses up the time or memory.
    pub fn grade(
        &self,
        checker: &mut Checker,
        ids: &[ExerciseId],
        log: impl Fn(ServiceEvent) -> Result<()>,
    ) -> Result<Scoresheet> {
        let folder = self.results.parent().unwrap_or(Path::new("."));
        files::create_folder(folder)?;
        (checker.runner).confine(&[self.submission.clone(), folder.to_owned()])?;
        let disks = Disks::new(checker, folder, MIN_FREE_MB);
        let exercises = GradedExercise::load_all(checker, ids)?;
        let contents = HandIn::single(&self.submission).read(checker.course)?;
        let mut sheet = Scoresheet::default();
        let mut ungraded = Vec::new();
        for note in &contents.notes {
            sheet.note(&note.to_string());
            log(ServiceEvent::Note(note))?;
        }
        for graded in &exercises {
            let ending = ending(graded, checker, &contents, &disks);
            log(ServiceEvent::Done(graded.id(), &ending))?;
            match ending {
                ExerciseEnding::Marked(verdict) => {
                    let refusal = verdict.refusal();
                    let shown = verdict.without_hidden();
                    // A student who is told can mend it and submit again.
                    match (refusal, shown.refusal()) {
                        (_, Some(refusal)) => sheet.note(&refusal_note(graded, refusal)),
                        (Some(_), None) => ungraded.push(graded.id()),
                        (None, None) => {}
                    }
                    sheet.add(&shown, &ShownRubric::of(&graded.rubric));
                }
                ExerciseEnding::NoWork(why) => {
                    add_not_started(&mut sheet, checker.course, graded, &why)
                }
                ExerciseEnding::Undecided | ExerciseEnding::Fault(_) => ungraded.push(graded.id()),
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

fn add_not_started(sheet: &mut Scoresheet, course: &Course, graded: &GradedExercise, why: &str) {
    let exercise = UnstartedExercise {
        id: graded.id(),
        points: graded.max_score(),
        withheld_points: course.reference(graded.id()).withheld_points(),
        why,
    };
    sheet.add_not_started(exercise, &ShownRubric::of(&graded.rubric));
}

fn refusal_note(graded: &GradedExercise, refusal: Refusal) -> String {
    let id = graded.id();
    let cure = refusal.cure();
    format!("The code of {id} {refusal}, and that may have cost points; {cure}.")
}

fn no_files(graded: &GradedExercise) -> String {
    let folder = graded.id().exercise_folder();
    let root = graded.roots.handed_out()[0];
    format!(
        "The submission has no {folder}/{root}. `grader handin` makes a zip with every exercise."
    )
}

fn ending(
    graded: &GradedExercise,
    checker: &Checker,
    contents: &SubmissionContents,
    disks: &Disks,
) -> ExerciseEnding {
    match graded.reason_to_skip(contents) {
        Some(ReasonToSkip::Untouched) => {
            ExerciseEnding::NoWork("The code is as it was handed out.".into())
        }
        Some(ReasonToSkip::NoFiles) => ExerciseEnding::NoWork(no_files(graded)),
        Some(ReasonToSkip::Undecided) => ExerciseEnding::Undecided,
        None => match graded.check(checker, contents, disks) {
            Ok(verdict) => ExerciseEnding::Marked(verdict),
            Err(error) => ExerciseEnding::Fault(error),
        },
    }
}
