//! `grader ci`.

use super::{Context, Ending, describe, print, say};
use crate::authoring::handout;
use crate::authoring::inventory::Inventory;
use crate::authoring::pipelines::{self, Host};
use crate::class::gradescope::{self, Standing};
use crate::course::Course;
use crate::course::step::Step;
use crate::marking::{Filter, Marker};
use crate::report::gradescope::Visibility;
use crate::report::{self, terminal, unattended};
use crate::support::files;
use anyhow::{Context as _, Result, ensure};
use clap::ValueEnum;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grader ci github --out ../students\n  grader ci gradescope --only 01-08 --out ../autograder.zip"
)]
pub struct Args {
    #[command(subcommand)]
    system: System,
    /// Check only these exercises
    #[arg(long, global = true, value_name = "EXERCISES")]
    only: Vec<String>,
}

#[derive(clap::Subcommand)]
enum System {
    /// Add a GitHub Actions workflow to a handout
    Github(HandoutFolder),
    /// Add a GitLab pipeline to a handout
    Gitlab(HandoutFolder),
    /// Write an assignment's autograder for Classroom 50, without hidden cases
    Classroom50 {
        /// CLASSROOM/autograders/ASSIGNMENT in your classroom50 repository [default: target/ci/classroom50]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Write the zip to upload to Gradescope, with hidden cases and solutions
    Gradescope {
        /// The zip [default: target/ci/autograder.zip]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        /// The assignment's time limit on Gradescope; marking stops a little before it
        #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=40))]
        minutes: u32,
        /// When students see whether hidden cases passed
        #[arg(long, value_enum, default_value_t, value_name = "WHEN")]
        hidden_results: Visibility,
    },
    /// What the zip's setup.sh calls
    #[command(hide = true)]
    GradescopeSetup,
    /// What the zip's run_autograder calls
    #[command(hide = true)]
    GradescopeRun {
        submission: PathBuf,
        results: PathBuf,
        #[arg(value_enum)]
        hidden_results: Visibility,
    },
}

#[derive(clap::Args)]
struct HandoutFolder {
    /// A handout, or a new folder for one [default: the handout that you are in, or one in target/ci]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let only = &args.only;
    match &args.system {
        System::Github(folder) => {
            add_pipeline(
                &context.course()?,
                only,
                folder,
                &pipelines::GITHUB,
                "github",
            )?;
        }
        System::Gitlab(folder) => {
            add_pipeline(
                &context.course()?,
                only,
                folder,
                &pipelines::GITLAB,
                "gitlab",
            )?;
        }
        System::Classroom50 { out } => classroom50(&context.course()?, only, out.as_deref())?,
        System::Gradescope {
            out,
            minutes,
            hidden_results,
        } => gradescope_zip(
            &context.course()?,
            only,
            out.as_deref(),
            *minutes,
            *hidden_results,
        )?,
        System::GradescopeSetup => {
            let course = context.course()?;
            gradescope::warm(&mut Marker::new(&course, None)?, &course.select(only)?)?;
            say("The solutions pass, confined.")?;
        }
        System::GradescopeRun {
            submission,
            results,
            hidden_results,
        } => {
            let marked = context.course().and_then(|course| {
                let (mut marker, steps) = (Marker::new(&course, None)?, course.select(only)?);
                gradescope::mark(
                    &mut marker,
                    &steps,
                    submission,
                    results,
                    *hidden_results,
                    log,
                )?;
                say(format!("Marked with {}.", marker.confinement()))
            });
            if marked.is_err() {
                files::write(results, report::gradescope::render(Err(gradescope::FAULT)))?;
            }
            marked?;
        }
    }
    Ok(Ending::Success)
}

fn place(course: &Course, given: Option<&Path>, name: &str) -> PathBuf {
    given.map_or_else(|| course.root.join("target/ci").join(name), Path::to_owned)
}

fn is_handout(folder: &Path) -> bool {
    !Inventory::read(folder).is_empty()
}

fn put(course: &Course, path: &Path, content: &[u8]) -> Result<()> {
    let copy = pipelines::put(course, path, content)?;
    let kept = copy.map(|copy| format!(" What it held before is in {}.", copy.display()));
    say(format!(
        "Wrote {}.{}",
        path.display(),
        kept.unwrap_or_default()
    ))
}

fn add_pipeline(
    course: &Course,
    only: &[String],
    folder: &HandoutFolder,
    host: &Host,
    name: &str,
) -> Result<()> {
    let given = (folder.out.as_deref()).or(is_handout(&course.root).then_some(&course.root));
    let (folder, marker) = (place(course, given, name), Marker::new(course, None)?);
    if !given.is_some_and(is_handout) {
        let steps = handout::with_prerequisites(course, &course.select(only)?)?;
        let tree = handout::assemble(&marker, &steps, &[])?;
        handout::write(&folder, &tree)?;
        say(format!("Wrote a handout to {}.", folder.display()))?;
    }
    let students = Course::find(&folder)?;
    let steps = students.select(only)?;
    Filter::default().narrow(students.exercises(&steps)?)?;
    let pipeline =
        pipelines::for_handout(host, &students, &steps, pipelines::rust_version(&marker))?;
    put(course, &folder.join(host.file), &pipeline)?;
    say("Push that folder as the students' repository. It checks the visible cases on each push.")
}

fn classroom50(course: &Course, only: &[String], out: Option<&Path>) -> Result<()> {
    let (folder, marker) = (
        place(course, out, "classroom50"),
        Marker::new(course, None)?,
    );
    for (name, content) in pipelines::classroom50(&marker, &course.select(only)?)? {
        put(course, &folder.join(name), &content)?;
    }
    say(format!(
        "Commit both in CLASSROOM/autograders/ASSIGNMENT of your classroom50 repository, \
         and give the assignment the runtime {{\"rust\": \"{}\"}}.",
        pipelines::rust_version(&marker)
    ))
}

fn gradescope_zip(
    course: &Course,
    only: &[String],
    out: Option<&Path>,
    minutes: u32,
    hidden_results: Visibility,
) -> Result<()> {
    let (path, marker) = (
        place(course, out, "autograder.zip"),
        Marker::new(course, None)?,
    );
    let when = hidden_results.to_possible_value();
    let when = when.context("--hidden-results has no such value")?;
    let zip = pipelines::gradescope(&marker, &course.select(only)?, minutes, when.get_name())?;
    let shown = path.display();
    ensure!(
        path.extension().is_some_and(|ending| ending == "zip"),
        "{shown} is no name for a zip; name a file that ends in .zip"
    );
    let absolute = std::path::absolute(&path)?;
    let folder = absolute
        .ancestors()
        .find_map(|above| above.canonicalize().ok());
    ensure!(
        !folder.is_some_and(|folder| folder.ancestors().any(is_handout)),
        "{shown} is inside a handout, and the zip holds the solutions; name another place"
    );
    put(course, &path, &zip)?;
    say("Upload it as the assignment's autograder. Keep it from students: it holds the solutions.")
}

/// Gradescope shows standard output to staff alone, so hidden failures are there in full.
fn log(step: &Step, standing: &Standing) -> Result<()> {
    let options = terminal::Options {
        width: unattended::WIDTH,
        all: true,
        flags: " --reveal".into(),
    };
    print(&match standing {
        Standing::Marked(verdict) => {
            terminal::render(std::slice::from_ref(verdict), &options) + "\n"
        }
        Standing::Fault(error) => format!("{step} is not marked.\n{}\n", describe(error)),
        Standing::NoWork(why) => format!("{step}: {why}\n\n"),
        Standing::Undecided | Standing::Waiting => format!("{step} is not marked.\n\n"),
    })
}
