//! `grader replay`.
//!
//! [`choice`] picks a call and checks it, [`recording`] records it, and [`player`] plays it. No
//! hidden case is ever replayed.

mod choice;
mod player;
mod recording;

use super::call_args::CallArgs;
use super::try_call::output::written_files;
use crate::checking::{Checker, Filter, Work};
use crate::commands::shared::{progress, screen};
use crate::commands::{Context, Ending, print, say};
use crate::course::ExerciseId;
use crate::diagnose::recording::Recorder;
use crate::judge::verdict::ExerciseVerdict;
use crate::report::replay::screen::StepView;
use crate::report::replay::{self, RecordedCall, html, json};
use crate::report::terminal::page::{Page, STRONG, paint};
use crate::report::terminal::{self, Layout, call};
use crate::student::own_calls;
use crate::student::own_files::FilesBeforeCall;
use crate::support::files;
use crate::support::words::printable;
use anyhow::{Result, ensure};
use choice::CallChoice;
use recording::CallRecording;
use std::path::{Path, PathBuf};
use std::time::Duration;

const EXAMPLES: &str = "Examples:
  grader replay 07
  grader replay 06 --case \"three cells back\"
  grader replay 06 add_cell grid=12../34../..../.... remaining_cells=[2,3,6,7] --seed 7
  grader replay 06 --html search.html";
/// Sending the frames takes time that the code does not need in a check.
const FILMING_TIME: Duration = Duration::from_millis(500);
/// A page's signature lies within this many bytes of its start.
const HEAD_BYTES: usize = 200;
/// The height of the one step that is printed for a reader who cannot press keys.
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
    format: ReplayFormat,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum ReplayFormat {
    #[default]
    Text,
    Json,
}

enum RecordingResult<'r> {
    Playable(Box<CallRecording<'r>>),
    /// The text says why there is nothing to replay.
    Nothing(String),
}

pub fn run(context: &Context, args: &ReplayArgs) -> Result<Ending> {
    let course = context.course()?;
    if let Some(path) = &args.html {
        refuse_to_overwrite(path)?;
    }
    let checker = Checker::new(&course, None)?;
    let id = course.select_one(&args.call.exercise)?;
    let result = std::thread::scope(|scope| {
        scope.spawn(|| build_ahead(&checker, &id, args.call.work()));
        record(&checker, &id, args)
    })?;
    match result {
        RecordingResult::Playable(recording) => {
            present(*recording, args)?;
            Ok(Ending::Success)
        }
        RecordingResult::Nothing(why) => {
            let text = format!("{why}\nNothing to replay.\n");
            match args.format {
                ReplayFormat::Text => print(&text)?,
                ReplayFormat::Json => anstream::eprint!("{text}"),
            }
            Ok(Ending::NotPassed)
        }
    }
}

/// Builds the code with probes, while the cases are checked on another core. The build is stored,
/// and whatever goes wrong with it is met again when it is needed.
fn build_ahead(checker: &Checker, id: &ExerciseId, work: Work) {
    if let Ok(outline) = checker.course.read_outline(id)
        && let Ok(recipe) = work.recipe_of_outline(checker.course, &outline)
        && let Some(last) = recipe
            .functions
            .iter()
            .rfind(|function| !function.is_program())
    {
        let _ = Recorder::new(&checker.runner, &recipe, last);
    }
}

fn record<'r>(
    checker: &'r Checker,
    id: &ExerciseId,
    args: &ReplayArgs,
) -> Result<RecordingResult<'r>> {
    let work = args.call.work();
    let mut exercise = checker
        .load_and_build(std::slice::from_ref(id), work)?
        .remove(0);
    let mut files_before = None;
    let choice = if args.call.spells_out_a_call(&exercise)? && args.case.is_none() {
        let call = args.call.spelled_out(checker.course, &exercise)?;
        files_before = Some(call.files.keep_copies(checker.course)?);
        let caller = args.call.caller(checker, &mut exercise)?;
        progress::meanwhile("Checking…", || choice::own_call(&caller, call.case))?
    } else {
        let filter = Filter {
            function: args.call.function.clone(),
            case: args.case.clone(),
            visible_only: true,
            ..Filter::default()
        };
        exercise = filter.narrow(vec![exercise])?.remove(0);
        let caller = args.call.caller(checker, &mut exercise)?;
        progress::meanwhile("Checking…", || {
            choice::among_cases(checker, caller.exercise, work, &filter)
        })?
    };
    own_calls::change_time_limits(&mut exercise, |time| time + FILMING_TIME);
    let result = match choice {
        CallChoice::Made(call) => {
            let record = || CallRecording::make(&checker.runner, exercise, *call);
            RecordingResult::of(progress::meanwhile("Recording…", record)?)
        }
        CallChoice::Impossible(verdict) => RecordingResult::Nothing(why_no_call(*verdict)),
    };
    if let Some(files) = files_before {
        tell_of_written_files(files);
    }
    Ok(result)
}

impl<'r> RecordingResult<'r> {
    fn of(recording: CallRecording<'r>) -> Self {
        if recording.is_empty() {
            Self::Nothing(printable(&recording.recorded().notes.join(" ")) + "\n")
        } else {
            Self::Playable(Box::new(recording))
        }
    }
}

fn why_no_call(mut verdict: ExerciseVerdict) -> String {
    let layout = Layout::of_terminal(verdict.blocks);
    let mut page = Page::new(layout.width);
    verdict.cases = Vec::from_iter(verdict.first_failure().cloned());
    call::fault(&mut page, &verdict, layout);
    page.finish()
}

/// This goes to standard error, as standard output may be JSON or the player's screen.
fn tell_of_written_files(files: FilesBeforeCall) {
    let written = files.settle();
    if !written.is_empty() {
        let mut page = Page::new(terminal::width());
        written_files(&mut page, written.iter());
        anstream::eprint!("{}", page.finish());
    }
}

fn present(recording: CallRecording, args: &ReplayArgs) -> Result<()> {
    let recorded = recording.recorded();
    if let Some(path) = &args.html {
        return write_page(recorded, path);
    }
    match args.format {
        ReplayFormat::Json => print(&json::render(recorded)),
        ReplayFormat::Text if screen::is_available() => player::play(recording),
        ReplayFormat::Text => print(&still(recorded)),
    }
}

fn write_page(recorded: RecordedCall, path: &Path) -> Result<()> {
    files::write_unsynced(path, html::page(recorded))?;
    say(recorded.title)?;
    recorded.summary().iter().try_for_each(say)?;
    say(format!("Open {} in a browser.", path.display()))
}

/// Draws the last step of the lines, and the last frame of the film.
fn still(recorded: RecordedCall) -> String {
    let layout = Layout::of_terminal(recorded.blocks);
    let mut page = Page::new(layout.width);
    page.heading(&paint(STRONG, recorded.title));
    for sentence in recorded.summary() {
        page.paragraph(&sentence);
    }
    if let Some(lines) = recorded.lines {
        let at = lines.last();
        let frame =
            replay::screen::frame("", StepView { lines, at, call: 0 }, layout, STILL_HEIGHT);
        page.append(&format!("{}\n", frame.join("\n").trim_end()));
    }
    if let Some(film) = recorded.film {
        replay::terminal::last_frame(&mut page, film, layout);
    }
    page.finish()
}

/// `--html` may replace only an earlier replay, or an empty file.
fn refuse_to_overwrite(path: &Path) -> Result<()> {
    let is_replay = |content: Vec<u8>| {
        let head = String::from_utf8_lossy(&content[..content.len().min(HEAD_BYTES)]);
        content.is_empty() || head.contains(html::SIGNATURE)
    };
    ensure!(
        !path.exists() || (path.is_file() && std::fs::read(path).is_ok_and(is_replay)),
        "{} is there already, and is not a replay; name another file",
        path.display()
    );
    Ok(())
}
