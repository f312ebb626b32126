//! `grader replay`.

mod choice;
mod player;

use super::try_call::CallArgs;
use crate::checking::{Checker, Filter, Work};
use crate::commands::shared::{progress, screen};
use crate::commands::{Context, Ending, print, say};
use crate::course::{Callee, Exercise, ExerciseId};
use crate::diagnose::recording::{Recorder, findings};
use crate::judge::verdict::{CaseStatus, ExerciseVerdict, Fault};
use crate::report::replay::lines::Lines;
use crate::report::replay::{self, Recorded, Replay, html, json};
use crate::report::terminal::page::{Page, STRONG, paint};
use crate::report::terminal::{self, Layout, call};
use crate::report::wording;
use crate::run::listening::Heard;
use crate::student::own_calls::{self, Caller};
use crate::support::files;
use crate::support::words::printable;
use anyhow::{Result, ensure};
use choice::{Choice, Chosen};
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
pub struct Args {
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

impl Args {
    fn work(&self) -> Work<'static> {
        match self.call.solution {
            true => Work::Solution,
            false => Work::Student,
        }
    }
}

/// What [`Recorded`] borrows.
struct Recording {
    title: String,
    notes: Vec<String>,
    blocks: bool,
    lines: Option<Lines>,
    film: Option<Replay>,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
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
        scope.spawn(|| build_ahead(&checker, &id, args.work()));
        record(&checker, &id, args)
    })?;
    let recording = match recording {
        Ok(recording) => recording,
        Err(why) if args.format == Format::Json => {
            anstream::eprint!("{why}");
            return Ok(Ending::NotPassed);
        }
        Err(why) => return print(&why).map(|()| Ending::NotPassed),
    };
    let recorded = Recorded {
        title: &recording.title,
        notes: &recording.notes,
        blocks: recording.blocks,
        lines: recording.lines.as_ref(),
        film: recording.film.as_ref(),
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

/// Or else the text that says why there is nothing to play.
fn record(checker: &Checker, id: &ExerciseId, args: &Args) -> Result<Result<Recording, String>> {
    let (work, ids) = (args.work(), std::slice::from_ref(id));
    let mut exercise = checker.load_and_build(ids, work)?.remove(0);
    let is_own_call = names_a_call(&args.call, &exercise)? && args.case.is_none();
    let own_call = is_own_call.then(|| args.call.case(checker.course, &exercise));
    let filter = Filter {
        function: args.call.function.clone(),
        case: args.case.clone(),
        visible_only: true,
        ..Filter::default()
    };
    if !is_own_call {
        exercise = filter.narrow(vec![exercise])?.remove(0);
    }
    let (own_call, caller) = (
        own_call.transpose()?,
        args.call.caller(checker, &mut exercise)?,
    );
    let chosen: Chosen = progress::meanwhile("Checking…", || match own_call {
        Some(case) => choice::own_call(&caller, case),
        None => choice::among_cases(checker, caller.exercise, work, &filter),
    })?;
    let choice = match chosen {
        Ok(choice) => choice,
        Err(verdict) => return Ok(Err(nothing_to_play(verdict))),
    };
    own_calls::change_time_limits(&mut exercise, |time| time + FILMING_TIME);
    let recording = progress::meanwhile("Recording…", || {
        record_call(checker, &exercise, choice, is_own_call)
    })?;
    Ok(
        match recording.lines.is_some() || recording.film.is_some() {
            true => Ok(recording),
            false => Err(format!(
                "Nothing to replay. {}\n",
                printable(&recording.notes.join(" "))
            )),
        },
    )
}

fn record_call(
    checker: &Checker,
    exercise: &Exercise,
    choice: Choice,
    is_own_call: bool,
) -> Result<Recording> {
    let Choice {
        case,
        verdict,
        recipe,
        expects_a_panic,
    } = choice;
    let mut title = call::written(&case.function, &case.examples[0].args);
    match case.function.callee() {
        Callee::Test => title = format!("the test {} in {}", case.name, case.function.name),
        _ if !is_own_call => title = format!("{}: {title}", case.name),
        _ => {}
    }
    let ending = (!verdict.passed()).then(|| {
        let headline = wording::headline(&verdict);
        format!("the call {}", headline.trim_end_matches('.'))
    });
    let mut notes = Vec::from_iter(ending.iter().map(|it| format!("T{}.", &it[1..])));

    let recorder = Recorder::new(&checker.runner, &recipe, &case.function)?;
    let ends = ![CaseStatus::TimedOut, CaseStatus::OutOfMemory].contains(&verdict.status);
    let trace = match &recorder {
        Some(recorder) => recorder.record(exercise, (&case, &case.examples[0]), ends)?,
        None => None,
    };
    if let (Some(trace), Some(failure)) = (&trace, &verdict.failure)
        && matches!(failure.fault, Fault::Stopped { .. })
    {
        notes.extend(
            findings::in_trace(trace, failure)
                .into_iter()
                .map(|it| it.sentence),
        );
    }
    if let Some(Heard::Panicked(panic)) = trace.as_ref().map(|it| &it.heard)
        && verdict.passed()
        && !expects_a_panic
    {
        let message = &panic.message;
        notes.push(format!(
            "Unlike the checked call, the recorded one panics: {message}"
        ));
    }
    let lines = trace.map(|trace| Lines::new(trace, ending));
    match (&lines, &recorder) {
        (Some(lines), _) => notes.extend(lines.notes()),
        (None, Some(_)) => {
            notes.push("The call runs no line of this exercise that can be recorded.".into())
        }
        (None, None) => {
            notes.push("The code is too large or too unusual to be recorded line by line.".into())
        }
    }

    let caller = Caller {
        runner: &checker.runner,
        exercise,
        recipe,
    };
    let mut film = choice::films(&caller, vec![case])?.pop().flatten();
    if let Some(film) = &mut film {
        film.title.clone_from(&title);
        notes.extend(film.notes.iter().cloned());
    }
    Ok(Recording {
        title,
        notes,
        blocks: exercise.settings.blocks,
        lines,
        film,
    })
}

fn write_page(recorded: Recorded, path: &Path) -> Result<()> {
    files::write(path, html::page(recorded))?;
    say(recorded.title)?;
    recorded.summary().iter().try_for_each(say)?;
    say(format!("Open {} in a browser.", path.display()))
}

/// The last step of each kind.
fn still(recorded: Recorded) -> String {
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
        replay::terminal::last_frame(&mut page, film, width);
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

fn nothing_to_play(mut verdict: ExerciseVerdict) -> String {
    let layout = Layout {
        width: terminal::width(),
        blocks: verdict.blocks,
    };
    let mut page = Page::new(layout.width);
    verdict.cases = Vec::from_iter(verdict.first_failure().cloned());
    call::fault(&mut page, &verdict, layout);
    page.gap();
    page.heading("Nothing to replay yet.");
    page.finish()
}
