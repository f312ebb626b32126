//! `grader ci`, which writes what a CI system or a grading service needs in order to check work.

use super::services;
use crate::authoring::pipelines::{self, GITHUB, GITLAB, Host, ZipOptions};
use crate::authoring::ready_graders;
use crate::checking::Checker;
use crate::class::grading::service::{self, HiddenCases, ServiceJob};
use crate::commands::{Context, Ending, say};
use crate::course::Course;
use crate::report::ci::classroom50;
use crate::report::ci::gradescope::TestVisibility;
use crate::report::wording;
use anyhow::Result;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grader ci github --out ../students\n  grader ci gradescope --only 01-08 --out ../autograder.zip"
)]
pub struct Args {
    #[command(subcommand)]
    system: CiSystem,
    /// Check only these exercises
    #[arg(long, global = true, value_name = "EXERCISES")]
    only: Vec<String>,
    /// Include the ready graders in this folder, from a release, so that the service need not build one
    #[arg(long, global = true, value_name = "DIR")]
    binaries: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum CiSystem {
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
        #[command(flatten)]
        options: ZipOptions,
    },
    /// What the zip's setup.sh calls
    #[command(hide = true)]
    GradescopeSetup,
    /// What the zip's run_autograder calls
    #[command(hide = true)]
    GradescopeRun {
        #[command(flatten)]
        job: ServiceJob,
        #[arg(value_enum)]
        hidden_results: TestVisibility,
    },
    /// What Classroom 50's autograder.py calls
    #[command(hide = true)]
    Classroom50Run(ServiceJob),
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
        CiSystem::Github(folder) => add_pipeline(context, args, folder.out.as_deref(), &GITHUB),
        CiSystem::Gitlab(folder) => add_pipeline(context, args, folder.out.as_deref(), &GITLAB),
        CiSystem::Classroom50 { out } => classroom50(context, args, out.as_deref()),
        CiSystem::Gradescope { out, options } => {
            gradescope_zip(context, args, out.as_deref(), options)
        }
        CiSystem::GradescopeSetup => services::set_up_gradescope(context, only),
        CiSystem::GradescopeRun {
            job,
            hidden_results,
        } => services::run_gradescope(context, only, job, *hidden_results),
        CiSystem::Classroom50Run(job) => services::run_classroom50(context, only, job),
    }?;
    Ok(Ending::Success)
}

fn add_pipeline(context: &Context, args: &Args, out: Option<&Path>, host: &Host) -> Result<()> {
    let course = context.course()?;
    let checker = Checker::new(&course, None)?;
    let binaries = ready_graders::read(args.binaries.as_deref())?;
    let handout = host.handout(&checker, &args.only, out, binaries)?;
    if handout.is_new {
        say(format!("Wrote a handout to {}.", handout.folder.display()))?;
    }
    let pipeline = host.pipeline(&checker, &handout.folder, &args.only)?;
    put(&course, &handout.folder.join(host.file), &pipeline)?;
    say("Push that folder as the students' repository. It checks the visible cases on each push.")
}

fn classroom50(context: &Context, args: &Args, out: Option<&Path>) -> Result<()> {
    let course = context.course()?;
    let checker = Checker::new(&course, None)?;
    let folder = pipelines::place(&course, out, "classroom50");
    let binaries = ready_graders::read_for_linux(args.binaries.as_deref())?;
    let ids = course.select(&args.only)?;
    let bundle = pipelines::classroom50(&checker, &ids, binaries, &folder)?;
    for (name, content) in bundle.files {
        put(&course, &folder.join(name), &content)?;
    }
    for name in bundle.left_out {
        say(format!(
            "Left out {name}, as Classroom 50 takes only 10 MiB. Such a runner builds the grader."
        ))?;
    }
    say(format!(
        "Commit both in CLASSROOM/autograders/ASSIGNMENT of your classroom50 repository, \
         and give the assignment the runtime {{\"rust\": \"{}\"}}.",
        pipelines::rust_version(&checker)
    ))?;
    let sheet = service::blank_sheet(&checker, &ids, HiddenCases::Withheld)?;
    let mut notes = sheet
        .rest_of_grade()
        .into_iter()
        .chain(classroom50::limits(&sheet));
    notes.try_for_each(say)
}

fn gradescope_zip(
    context: &Context,
    args: &Args,
    out: Option<&Path>,
    options: &ZipOptions,
) -> Result<()> {
    let course = context.course()?;
    let checker = Checker::new(&course, None)?;
    let binaries = ready_graders::read_for_linux(args.binaries.as_deref())?;
    let ids = course.select(&args.only)?;
    let zip = pipelines::gradescope(&checker, &ids, options, binaries)?;
    let path = pipelines::place(&course, out, "autograder.zip");
    pipelines::check_zip_place(&path)?;
    put(&course, &path, &zip)?;
    say(
        "Upload it as the assignment's autograder. Keep it from students: it holds the solutions.",
    )?;
    let sheet = service::blank_sheet(&checker, &ids, HiddenCases::Included)?;
    let points = wording::points(sheet.max_score(), "point");
    say(format!("Give the autograder {points}."))?;
    if sheet.best_score() > sheet.max_score() {
        let best = sheet.best_score();
        say(format!("With extra credit, a score can reach {best}."))?;
    }
    sheet.rest_of_grade().map_or(Ok(()), |rest| {
        say(rest + "\nEnable manual grading, and add a question for each.")
    })
}

fn put(course: &Course, path: &Path, content: &[u8]) -> Result<()> {
    let shown = path.display();
    say(match pipelines::put(course, path, content)? {
        Some(copy) => format!(
            "Wrote {shown}. What it held before is in {}.",
            copy.display()
        ),
        None => format!("Wrote {shown}."),
    })
}
