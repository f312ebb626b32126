//! `grader replay`.

mod player;

use super::try_call::CallArgs;
use crate::checking::{Checker, Filter};
use crate::commands::shared::screen;
use crate::commands::{Context, Ending, print, say};
use crate::course::Exercise;
use crate::report::replay::{self, Replay, html};
use crate::report::terminal::page::Page;
use crate::report::terminal::{self, Layout, call};
use crate::report::wording;
use crate::run::Recording;
use crate::run::outcome::End;
use crate::student::own_calls::{self, CallResult, Caller};
use crate::support::files;
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use std::time::Duration;

const EXAMPLES: &str = "Examples:
  grader replay 06
  grader replay 06 --case \"three cells back\"
  grader replay 06 add_cell grid=12../34../..../.... remaining_cells=[2,3,6,7] --seed 7
  grader replay 06 --html search.html";
/// Sending the frames takes time that the code does not need in a check.
const RECORDING_TIME: Duration = Duration::from_millis(500);
/// How far into a page its signature lies, at most.
const HEAD_BYTES: usize = 200;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    call: CallArgs,
    /// Replay a case with this text in its name [default: the one that shows the most]
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["arguments", "seed"])]
    case: Option<String>,
    /// Write a page for a browser, instead of playing here
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Args {
    fn filter(&self) -> Filter {
        Filter {
            function: self.call.function.clone(),
            case: self.case.clone(),
            visible_only: true,
            ..Filter::default()
        }
    }
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let course = context.course()?;
    if let Some(path) = &args.html {
        refuse_to_overwrite(path)?;
    }
    let checker = Checker::new(&course, None)?;
    let mut exercise = checker.load_one(&course.select_one(&args.call.exercise)?)?;
    let own_call = names_a_call(&args.call, &exercise)? && args.case.is_none();
    let cases = if own_call {
        vec![args.call.case(&course, &exercise)?]
    } else {
        let filter = args.filter();
        exercise = filter.narrow(vec![exercise])?.remove(0);
        let cases = exercise.cases.iter().filter(|case| filter.admits(case));
        cases.filter_map(own_calls::first_call).collect()
    };
    own_calls::change_time_limits(&mut exercise, |time| time + RECORDING_TIME);
    let caller = args.call.caller(&checker, &mut exercise)?;
    let mut watched = caller.watch(cases, Recording::Pictures)?;
    let Some((mut replay, chosen)) = best_replay(&mut watched, caller.exercise.settings.blocks)
    else {
        print(&nothing_to_play(&caller, &watched, args.call.solution)?)?;
        return Ok(Ending::NotPassed);
    };
    let case = &chosen.case;
    replay.title = call::written(&case.function, &case.examples[0].args);
    if !own_call {
        replay.title = format!("{}: {}", case.name, replay.title);
    }
    if chosen.outcome.answer().is_none() {
        let ending = wording::headline(&caller.judge(chosen)?.cases[0]);
        let ending = ending.trim_end_matches('.');
        replay.notes.push(format!("The call {ending}."));
    }
    match &args.html {
        Some(path) => write_page(&replay, path)?,
        None if screen::is_available() => player::play(&replay)?,
        None => print(&replay::terminal::still(&replay, terminal::width()))?,
    }
    Ok(Ending::Success)
}

/// The replay that shows the most, and its call. The calls give up their pictures.
fn best_replay(watched: &mut [CallResult], blocks: bool) -> Option<(Replay, &CallResult)> {
    let replays = watched.iter_mut().filter_map(|one| {
        let pictures = std::mem::take(&mut one.outcome.pictures);
        let replay = Replay::new(pictures, &one.case.examples[0].args, blocks)?;
        Some((replay, &*one))
    });
    // Of equals, the earliest case is the simplest.
    replays
        .rev()
        .max_by_key(|(replay, _)| replay.instructiveness())
}

fn write_page(replay: &Replay, path: &Path) -> Result<()> {
    files::write(path, html::render(replay))?;
    say(format!("{}\n{}", replay.title, replay.summary()))?;
    replay.notes.iter().try_for_each(say)?;
    say(format!("Open {} in a browser.", path.display()))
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

fn nothing_to_play(caller: &Caller, watched: &[CallResult], of_solution: bool) -> Result<String> {
    let layout = Layout {
        width: terminal::width(),
        blocks: caller.exercise.settings.blocks,
    };
    let mut page = Page::new(layout.width);
    if let Some(first) = watched.first()
        && watched.iter().all(|one| one.outcome.answer().is_none())
    {
        call::fault(&mut page, &caller.judge(first)?, layout);
        if first.outcome.end == End::NotRun {
            return Ok(page.finish());
        }
        page.gap();
    }
    if of_solution {
        page.heading("Nothing to replay: the solution showed no grid here.");
        return Ok(page.finish());
    }
    page.heading("Nothing to replay: your code showed no grid. Show it after each change:");
    page.gap();
    page.line("grid[row][col] = value;");
    page.line("grader_kit::show(&grid);");
    page.gap();
    page.heading("Do the same where you take a value back. It never changes a verdict.");
    Ok(page.finish())
}
