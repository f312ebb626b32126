//! What the scripts of `grader ci gradescope` and `grader ci classroom50` call.

use crate::checking::Checker;
use crate::class::grading::service::{self, ExerciseEnding, ServiceEvent, ServiceJob};
use crate::commands::{Context, describe, print, say};
use crate::report::ci::gradescope::{self, TestVisibility};
use crate::report::ci::scoresheet::Scoresheet;
use crate::report::ci::{classroom50, github, plain_text};
use crate::report::rubrics::Rubrics;
use crate::report::terminal;
use crate::support::files;
use crate::support::words::printable;
use anyhow::{Result, anyhow};

pub fn set_up_gradescope(context: &Context, only: &[String]) -> Result<()> {
    let course = context.course()?;
    service::warm(
        &mut Checker::for_grading(&course, None)?,
        &course.select(only)?,
    )?;
    say("The solutions pass, confined.")
}

/// Gradescope shows standard output to staff alone, so hidden failures are there in full.
pub fn run_gradescope(
    context: &Context,
    only: &[String],
    job: &ServiceJob,
    hidden_results: TestVisibility,
) -> Result<()> {
    let sheet = grade(context, only, job, |event| {
        print(&text(event, Some("--reveal")))
    })?;
    files::write(&job.results, gradescope::results(&sheet, hidden_results))
}

/// The log is that of GitHub Actions, which obeys commands in it.
pub fn run_classroom50(context: &Context, only: &[String], job: &ServiceJob) -> Result<()> {
    let sheet = grade(context, only, job, |event| {
        print(&github::defuse(&text(event, None)))
    });
    let sheet = sheet.map_err(|error| anyhow!(github::defuse(&format!("{error:#}"))))?;
    let body = job.results.with_file_name("release-body.md");
    files::write(&body, classroom50::release_body(&sheet))?;
    files::write(
        &job.results,
        classroom50::Classroom50Result::of(&sheet).json(),
    )
}

fn grade(
    context: &Context,
    only: &[String],
    job: &ServiceJob,
    log: impl Fn(ServiceEvent) -> Result<()>,
) -> Result<Scoresheet> {
    let course = context.course()?;
    let mut checker = Checker::for_grading(&course, None)?;
    let sheet = job.grade(&mut checker, &course.select(only)?, log)?;
    say(format!("Graded with {}.", checker.runner.confinement()))?;
    Ok(sheet)
}

/// `work_flag` goes into the commands that the report suggests.
fn text(event: ServiceEvent, work_flag: Option<&str>) -> String {
    match event {
        ServiceEvent::Note(note) => printable(&note.to_string()) + "\n\n",
        ServiceEvent::Done(_, ExerciseEnding::Marked(verdict)) => {
            let options = terminal::ReportOptions {
                all_failures: true,
                work_flag: work_flag.map(Into::into),
                ..terminal::ReportOptions::at_width(plain_text::WIDTH)
            };
            terminal::render(std::slice::from_ref(verdict), &Rubrics::default(), &options) + "\n"
        }
        ServiceEvent::Done(id, ExerciseEnding::NoWork(why)) => format!("{id}: {why}\n\n"),
        ServiceEvent::Done(id, ExerciseEnding::Fault(error)) => {
            format!("{id} is not graded.\n{}\n", describe(error))
        }
        ServiceEvent::Done(id, ExerciseEnding::Undecided) => {
            format!("{id} is not graded, as its files are unclear; the notes above say why.\n\n")
        }
    }
}
