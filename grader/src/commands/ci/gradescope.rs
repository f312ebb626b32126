//! What the scripts in the zip of `grader ci gradescope` call.

use crate::checking::Checker;
use crate::class::grading::gradescope::{self, Job, TaskStatus};
use crate::commands::{Context, describe, print, say};
use crate::confine::Confinement;
use crate::course::ExerciseId;
use crate::report::{ci, terminal};
use anyhow::Result;

pub fn setup(context: &Context, only: &[String]) -> Result<()> {
    let course = context.course()?;
    gradescope::warm(&mut Checker::new(&course, None)?, &course.select(only)?)?;
    say("The solutions pass, confined.")
}

pub fn run(context: &Context, only: &[String], job: &Job) -> Result<()> {
    match grade(context, only, job) {
        Ok(confinement) => say(format!("Graded with {confinement}.")),
        Err(error) => {
            // The first fault is the one to report, and the file is valid as it stands.
            let _ = job.publish_fault();
            Err(error)
        }
    }
}

fn grade(context: &Context, only: &[String], job: &Job) -> Result<Confinement> {
    let course = context.course()?;
    let mut checker = Checker::new(&course, None)?;
    job.grade(&mut checker, &course.select(only)?, log)?;
    Ok(checker.runner.confinement())
}

/// Gradescope shows standard output to staff alone, so hidden failures are there in full.
fn log(id: &ExerciseId, status: &TaskStatus) -> Result<()> {
    let options = terminal::Options {
        width: ci::shared::WIDTH,
        all: true,
        flags: " --reveal".into(),
    };
    print(&match status {
        TaskStatus::Marked(verdict) => {
            terminal::render(
                terminal::Order::CauseLast,
                std::slice::from_ref(verdict),
                &Default::default(),
                &options,
            ) + "\n"
        }
        TaskStatus::Fault(error) => format!("{id} is not graded.\n{}\n", describe(error)),
        TaskStatus::NoWork(why) => format!("{id}: {why}\n\n"),
        TaskStatus::Undecided | TaskStatus::Waiting => format!("{id} is not graded.\n\n"),
    })
}
