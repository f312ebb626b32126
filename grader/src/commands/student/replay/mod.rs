//! `grader replay`.

mod choice;
mod player;
mod recording;

use super::try_call::{CallArgs, OwnCall};
use super::try_output;
use crate::checking::{Checker, Filter, Work};
use crate::commands::shared::{progress, screen};
use crate::commands::{Context, Ending, print, say};
use crate::course::{Exercise, ExerciseId};
use crate::diagnose::recording::Recorder;
use crate::judge::verdict::ExerciseVerdict;
use crate::report::replay::{self, RecordedCall, html, json};
use crate::report::terminal::page::{Page, STRONG, paint};
use crate::report::terminal::{self, Layout, call};
use crate::student::own_calls;
use crate::student::own_files::Copies;
use crate::support::files;
use crate::support::words::printable;
use anyhow::{Result, ensure};
use recording::Recording;
use std::path::{Path, PathBuf};
use std::time::Duration;

const EXAMPLES: &str = "Examples:
  grader replay 07
  grader replay 06 --case \"three cells back\"
  grader replay 06 add_cell grid=12../34../..../.... remaining_cells=[2,3,6,7] --seed 7
  grader replay 06 --html search.html";
/// Sending the frames takes time that the code does not need in a check.
const FILMING_TIME: Duration = Duration::from_millis(500);
/// How far into a page its signature lies, at most.
const HEAD_BYTES: usize = 200;
/// Of a step that is printed for a reader who cannot press keys.
const STILL_HEIGHT: usize = 23;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ReplayArgs {
    #[command(flatten)]
    call: CallArgs,
    /// Replay a case with this text in its name [default: the one that fails, or shows the most]
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["arguments", "seed"])]
    case: Option<String>,
    /// Write a page for a browser, instead of playing here
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// With json, print the steps, instead of playing them
    #[arg(long, value_enum, default_value_t, conflicts_with = "html")]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub fn run(context: &Context, args: &ReplayArgs) -> Result<Ending> {
    let course = context.course()?;
    if let Some(path) = &args.html {
        refuse_to_overwrite(path)?;
    }
    let (checker, id) = (
        Checker::new(&course, None)?,
        course.select_one(&args.call.exercise)?,
    );
    let recording = std::thread::scope(|scope| {
        // The build is stored, and whatever goes wrong with it is met again when it is needed.
        scope.spawn(|| build_ahead(&checker, &id, args.call.work()));
        record(&checker, &id, args)
    })?;
    let recorded = match recording.as_ref().map(Recording::recorded) {
        Ok(it) if it.lines.is_some() || it.film.is_some() => it,
        Ok(it) => {
            return refuse(
                &printable(&format!("{}\n", it.notes.join(" "))),
                args.format,
            );
        }
        Err(why) => return refuse(why, args.format),
    };
    match &args.html {
        Some(path) => write_page(recorded, path)?,
        None if args.format == Format::Json => print(&json::render(recorded))?,
        None if screen::is_available() => player::play(recorded)?,
        None => print(&still(recorded))?,
    }
    Ok(Ending::Success)
}

/// The code with probes, while the cases are checked on another core.
fn build_ahead(checker: &Checker, id: &ExerciseId, work: Work) -> Option<()> {
    let outline = checker.course.read_outline(id).ok()?;
    let recipe = work.recipe_of_outline(checker.course, &outline).ok()?;
    let last = recipe.functions.iter().rfind(|it| !it.is_program())?;
    Recorder::new(&checker.runner, &recipe, last)
        .ok()?
        .map(drop)
}

/// Or else the text that says why no call can be made.
fn record(
    checker: &Checker,
    id: &ExerciseId,
    args: &ReplayArgs,
) -> Result<Result<Recording, String>> {
    let (course, work) = (checker.course, args.call.work());
    let mut exercise = checker
        .load_and_build(std::slice::from_ref(id), work)?
        .remove(0);
    let filter = Filter {
        function: args.call.function.clone(),
        case: args.case.clone(),
        visible_only: true,
        ..Filter::default()
    };
    let (mut own_call, mut copies) = (None, None);
    if names_a_call(&args.call, &exercise)? && args.case.is_none() {
        let OwnCall { case, files } = args.call.spelled_out(course, &exercise)?;
        (own_call, copies) = (Some(case), Some(files.keep_copies(course)?));
    } else {
        exercise = filter.narrow(vec![exercise])?.remove(0);
    }
    let caller = args.call.caller(checker, &mut exercise)?;
    let chosen = progress::meanwhile("Checking…", || match own_call {
        Some(case) => choice::own_call(&caller, case),
        None => choice::among_cases(checker, caller.exercise, work, &filter),
    })?;
    own_calls::change_time_limits(&mut exercise, |time| time + FILMING_TIME);
    let record = |choice| Recording::make(&checker.runner, &exercise, choice);
    let recording = match chosen {
        Ok(choice) => Ok(progress::meanwhile("Recording…", || record(choice))?),
        Err(verdict) => Err(why_no_call(*verdict)),
    };
    let written = copies.map(Copies::settle).unwrap_or_default();
    if !written.is_empty() {
        let mut page = Page::new(terminal::width());
        try_output::written(&mut page, written.iter());
        anstream::eprint!("{}", page.finish());
    }
    Ok(recording)
}

fn refuse(why: &str, format: Format) -> Result<Ending> {
    let text = format!("{why}\nNothing to replay.\n");
    match format {
        Format::Text => print(&text)?,
        Format::Json => anstream::eprint!("{text}"),
    }
    Ok(Ending::NotPassed)
}

fn write_page(recorded: RecordedCall, path: &Path) -> Result<()> {
    files::write_unsynced(path, html::page(recorded))?;
    say(recorded.title)?;
    recorded.summary().iter().try_for_each(say)?;
    say(format!("Open {} in a browser.", path.display()))
}

/// The last step of each kind.
fn still(recorded: RecordedCall) -> String {
    let (width, blocks) = (terminal::width(), recorded.blocks);
    let mut page = Page::new(width);
    page.heading(&paint(STRONG, recorded.title));
    (recorded.summary().iter()).for_each(|it| page.paragraph(it));
    if let Some(lines) = recorded.lines {
        let frame = replay::screen::frame(
            "",
            lines,
            lines.last(),
            Layout { width, blocks },
            STILL_HEIGHT,
        );
        page.append(&format!("{}\n", frame.join("\n").trim_end()));
    }
    if let Some(film) = recorded.film {
        replay::terminal::last_frame(&mut page, film, Layout { width, blocks });
    }
    page.finish()
}

/// A function that is named without the arguments that it needs stands for its cases.
fn names_a_call(call: &CallArgs, exercise: &Exercise) -> Result<bool> {
    let Some(name) = &call.function else {
        return Ok(false);
    };
    let has_arguments = name.contains('=') || !call.arguments.is_empty() || call.seed.is_some();
    Ok(has_arguments
        || own_calls::function(exercise, name)?
            .inputs()
            .next()
            .is_none())
}

fn refuse_to_overwrite(path: &Path) -> Result<()> {
    let is_replay = |old: Vec<u8>| {
        let head = String::from_utf8_lossy(&old[..old.len().min(HEAD_BYTES)]).into_owned();
        old.is_empty() || head.contains(html::SIGNATURE)
    };
    ensure!(
        !path.exists() || (path.is_file() && std::fs::read(path).is_ok_and(is_replay)),
        "{} is there already, and is not a replay; name another file",
        path.display()
    );
    Ok(())
}

fn why_no_call(mut verdict: ExerciseVerdict) -> String {
    let layout = Layout {
        width: terminal::width(),
        blocks: verdict.blocks,
    };
    let mut page = Page::new(layout.width);
    verdict.cases = Vec::from_iter(verdict.first_failure().cloned());
    call::fault(&mut page, &verdict, layout);
    page.finish()
}
