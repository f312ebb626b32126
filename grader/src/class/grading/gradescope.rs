//! Grades one submission inside Gradescope's container, where the only word that gets out is a
//! results file that must be valid at every moment.

use super::disks::{Disks, MIN_FREE_MB};
use super::task::Task;
use crate::checking::{Checker, Filter, Work};
use crate::class::intake::{Contents, Entry};
use crate::class::output::result::State;
use crate::course::ExerciseId;
use crate::judge::verdict::ExerciseVerdict;
use crate::report::ci::gradescope::{self, Results, Visibility};
use crate::report::rubrics::Rubrics;
use crate::support::files;
use anyhow::{Result, ensure};
use std::path::PathBuf;

const STOPPED: &str =
    "Grading was stopped before this exercise was done, most likely at the time limit.";
const UNDECIDED: &str = "The submission's files for this exercise could not be used; the notes above say why. \
    Run `grader handin`, follow its warnings, and upload the zip that it makes.";
/// A fault's own words may quote a solution or a hidden case.
const FAULT: &str =
    "The course or the machine is at fault. Staff can read why in the autograder's log.";

/// What `run_autograder` asks for.
#[derive(clap::Args)]
pub struct Job {
    submission: PathBuf,
    results: PathBuf,
    #[arg(value_enum)]
    hidden_results: Visibility,
}

/// How far an exercise has come, with all that the results and the log say of it.
pub enum TaskStatus {
    Waiting,
    Undecided,
    /// With the reason, for the student.
    NoWork(String),
    Fault(anyhow::Error),
    Marked(ExerciseVerdict),
}

/// Builds all that submissions share, and shows that the solutions pass when confined.
pub fn warm(checker: &mut Checker, ids: &[ExerciseId]) -> Result<()> {
    checker.runner.confine(&[])?;
    for Task { exercise, .. } in Task::load_all(checker, ids)? {
        let id = exercise.id();
        let verdict = checker.check(&exercise, Work::Solution, &Filter::default())?;
        ensure!(
            verdict.passed(),
            "the solution of {id} does not pass here; see `grader check {} --solution --sandbox`",
            id.digits()
        );
        for function in exercise.functions() {
            checker.reference_runs(&exercise, &function)?;
        }
    }
    Ok(())
}

impl Job {
    /// The results are replaced after each exercise, and hold only what students may see; `log`
    /// is told everything. Unlike `grade` it builds each exercise alone, so that one which uses up
    /// the container's time or memory does not cost the earlier ones their points.
    pub(crate) fn grade(
        &self,
        checker: &mut Checker,
        ids: &[ExerciseId],
        log: impl Fn(&ExerciseId, &TaskStatus) -> Result<()>,
    ) -> Result<()> {
        let results_folder = self.results.parent().unwrap_or(&self.results);
        checker.runner.confine(&[
            self.submission.clone(),
            results_folder.to_owned(),
            self.results.clone(),
        ])?;
        let disks = Disks::new(checker, results_folder, MIN_FREE_MB);
        let tasks = Task::load_all(checker, ids)?;
        let contents = Entry::single(&self.submission).read(checker.course)?;
        let mut statuses: Vec<_> = tasks.iter().map(|_| TaskStatus::Waiting).collect();
        self.publish(&tasks, &statuses, &contents)?;
        for (number, task) in tasks.iter().enumerate() {
            statuses[number] = status(task, checker, &contents, &disks);
            self.publish(&tasks, &statuses, &contents)?;
            log(task.id(), &statuses[number])?;
        }
        Ok(())
    }

    /// For when grading as a whole has failed.
    pub fn publish_fault(&self) -> Result<()> {
        files::write(
            &self.results,
            gradescope::render(Err(FAULT), &Default::default()),
        )
    }

    fn publish(&self, tasks: &[Task], statuses: &[TaskStatus], contents: &Contents) -> Result<()> {
        let mut results = Results::new(self.hidden_results);
        if !contents.notes.is_empty() {
            results.note(&contents.notes.join("\n"));
        }
        for (task, status) in tasks.iter().zip(statuses) {
            let (id, points) = (task.id(), task.max_score());
            match status {
                TaskStatus::Marked(verdict) => results.add(&verdict.clone().without_hidden()),
                TaskStatus::NoWork(why) => results.add_not_started(id, points, why),
                TaskStatus::Waiting => results.add_unmarked(id, points, STOPPED),
                TaskStatus::Undecided => results.add_unmarked(id, points, UNDECIDED),
                TaskStatus::Fault(_) => results.add_unmarked(id, points, FAULT),
            }
        }
        let rubrics = tasks.iter().map(|task| (task.id(), task.rubric.clone()));
        results.note_staff_groups(&Rubrics::new(rubrics));
        files::write(&self.results, results.render())
    }
}

fn status(task: &Task, checker: &Checker, contents: &Contents, disks: &Disks) -> TaskStatus {
    match task.reason_to_skip(contents) {
        Some(State::Untouched) => TaskStatus::NoWork("The code is as it was handed out.".into()),
        Some(State::NoFiles) => TaskStatus::NoWork(format!(
            "The submission has no {}/{}. `grader handin` makes a zip with every exercise.",
            task.id().exercise_folder(),
            task.roots.handed_out()[0]
        )),
        Some(_) => TaskStatus::Undecided,
        None => match task.check(checker, contents, disks) {
            Ok(verdict) => TaskStatus::Marked(verdict),
            Err(error) => TaskStatus::Fault(error),
        },
    }
}
