//! Marks one submission inside Gradescope's container, where the only word that gets out is a
//! results file that must be valid at every moment.

use super::disks::{Disks, MIN_FREE_MB};
use super::task::{Lack, Task};
use crate::checking::{Checker, Filter, Work};
use crate::class::intake::{Contents, Entry};
use crate::course::id::ExerciseId;
use crate::judge::verdict::ExerciseVerdict;
use crate::report::ci::gradescope::{self, Results, Visibility};
use crate::support::files;
use anyhow::{Result, ensure};
use std::path::PathBuf;

const STOPPED: &str =
    "Marking was stopped before this exercise was done, most likely at the time limit.";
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

/// What became of an exercise, in full.
pub enum Standing {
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
    /// the container's time or memory does not cost the earlier ones their marks.
    pub fn mark(
        &self,
        checker: &mut Checker,
        ids: &[ExerciseId],
        log: impl Fn(&ExerciseId, &Standing) -> Result<()>,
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
        let mut standings: Vec<_> = tasks.iter().map(|_| Standing::Waiting).collect();
        self.publish(&tasks, &standings, &contents)?;
        for (number, task) in tasks.iter().enumerate() {
            standings[number] = standing(task, checker, &contents, &disks);
            self.publish(&tasks, &standings, &contents)?;
            log(task.id(), &standings[number])?;
        }
        Ok(())
    }

    /// For when marking as a whole has failed.
    pub fn publish_fault(&self) -> Result<()> {
        files::write(&self.results, gradescope::render(Err(FAULT)))
    }

    fn publish(&self, tasks: &[Task], standings: &[Standing], contents: &Contents) -> Result<()> {
        let mut results = Results::new(self.hidden_results);
        if !contents.notes.is_empty() {
            results.note(&contents.notes.join("\n"));
        }
        for (task, standing) in tasks.iter().zip(standings) {
            let (id, points) = (task.id(), task.max_score());
            match standing {
                Standing::Marked(verdict) => results.add(&verdict.clone().without_hidden()),
                Standing::NoWork(why) => results.add_not_started(id, points, why),
                Standing::Waiting => results.add_unmarked(id, points, STOPPED),
                Standing::Undecided => results.add_unmarked(id, points, UNDECIDED),
                Standing::Fault(_) => results.add_unmarked(id, points, FAULT),
            }
        }
        files::write(&self.results, results.render())
    }
}

fn standing(task: &Task, checker: &Checker, contents: &Contents, disks: &Disks) -> Standing {
    match task.lack(contents) {
        Some(Lack::Undecided) => Standing::Undecided,
        Some(Lack::Untouched) => Standing::NoWork("The code is as it was handed out.".into()),
        Some(Lack::NoFiles) => Standing::NoWork(format!(
            "The submission has no {}/src/lib.rs. `grader handin` makes a zip with every exercise.",
            task.id().exercise_folder()
        )),
        None => match task.check(checker, contents, disks) {
            Ok(verdict) => Standing::Marked(verdict),
            Err(error) => Standing::Fault(error),
        },
    }
}
