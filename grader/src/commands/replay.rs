//! `grader replay`.

use super::screen::{self, Input, KeyCode, Screen};
use super::try_call::CallArgs;
use super::{Context, Ending, print, say};
use crate::course::case::Case;
use crate::course::exercise::Exercise;
use crate::marking::{Filter, Marker};
use crate::report::replay::{self, Film, html};
use crate::report::terminal::page::{FAINT, Page, paint};
use crate::report::terminal::{self, Layout, call};
use crate::report::wording;
use crate::run::Recording;
use crate::run::outcome::End;
use crate::student::calls::{self, Caller, Watched};
use crate::support::files;
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const EXAMPLES: &str = "Examples:
  grader replay 06
  grader replay 06 --case \"three cells back\"
  grader replay 06 add_cell grid=12../34../..../.... remaining_cells=[2,3,6,7] --seed 7
  grader replay 06 --html search.html";
const KEYS: &str = "q quit  ← → step  space play  + - speed  t next take-back";
/// Steps a second.
const SPEEDS: [usize; 7] = [1, 2, 5, 15, 50, 200, 1000];
const FIRST_SPEED: usize = 2;
const MOST_DRAWINGS_A_SECOND: usize = 25;
/// Sending the frames takes time that the code does not need in a check.
const RECORDING_TIME: Duration = Duration::from_millis(500);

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

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let course = context.course()?;
    args.html.as_deref().map(refuse_to_overwrite).transpose()?;
    let marker = Marker::new(&course, None)?;
    let mut exercise = marker.load_one(&course.select_one(&args.call.exercise)?)?;
    let own_call = names_a_call(&args.call, &exercise)? && args.case.is_none();
    let cases;
    (cases, exercise) = match own_call {
        true => (vec![args.call.case(&course, &mut exercise)?], exercise),
        false => visible_cases(args, exercise)?,
    };
    calls::allow(&mut exercise, |time| time + RECORDING_TIME);
    let blocks = exercise.settings.blocks;
    let caller = args.call.caller(&marker, &mut exercise)?;
    let mut watched = caller.watch(cases, Recording::Pictures)?;
    let films = watched.iter_mut().filter_map(|one| {
        let pictures = std::mem::take(&mut one.outcome.pictures);
        let film = Film::new(pictures, &one.case.examples[0].args, blocks)?;
        Some((film, &*one))
    });
    // Of equals, the earliest case is the simplest.
    let best = films.rev().max_by_key(|(film, _)| film.instructiveness());
    let Some((mut film, chosen)) = best else {
        print(&nothing_to_play(&caller, &watched, args.call.solution)?)?;
        return Ok(Ending::NotPassed);
    };
    let case = &chosen.case;
    film.title = call::written(&case.function, &case.examples[0].args);
    if !own_call {
        film.title = format!("{}: {}", case.name, film.title);
    }
    if chosen.outcome.answer().is_none() {
        let ending = wording::headline(&caller.judge(chosen)?.cases[0]);
        let ending = ending.trim_end_matches('.');
        film.notes.push(format!("The call {ending}."));
    }
    match &args.html {
        Some(path) => {
            files::write(path, html::render(&film))?;
            say(format!("{}\n{}", film.title, film.summary()))?;
            film.notes.iter().try_for_each(say)?;
            say(format!("Open {} in a browser.", path.display()))?;
        }
        None if screen::is_available() => play(&film)?,
        None => print(&replay::terminal::still(&film, terminal::width()))?,
    }
    Ok(Ending::Success)
}

/// A function that is named without the arguments that it needs stands for its cases.
fn names_a_call(call: &CallArgs, exercise: &Exercise) -> Result<bool> {
    Ok(match &call.function {
        None => false,
        Some(name) if name.contains('=') || !call.arguments.is_empty() || call.seed.is_some() => {
            true
        }
        Some(name) => calls::function(exercise, name)?.inputs().next().is_none(),
    })
}

fn visible_cases(args: &Args, exercise: Exercise) -> Result<(Vec<Case>, Exercise)> {
    let filter = Filter {
        function: args.call.function.clone(),
        case: args.case.clone(),
        visible_only: true,
        ..Filter::default()
    };
    let exercise = filter.narrow(vec![exercise])?.remove(0);
    let cases = exercise.cases.iter().filter(|case| filter.admits(case));
    Ok((cases.filter_map(calls::first_call).collect(), exercise))
}

fn refuse_to_overwrite(path: &Path) -> Result<()> {
    let is_replay = |old: Vec<u8>| {
        let head = String::from_utf8_lossy(&old[..old.len().min(200)]).into_owned();
        old.is_empty() || head.contains(html::SIGNATURE)
    };
    ensure!(
        !path.exists() || (path.is_file() && std::fs::read(path).is_ok_and(is_replay)),
        "{} is there already, and is not a replay; name another file",
        path.display()
    );
    Ok(())
}

fn nothing_to_play(caller: &Caller, watched: &[Watched], of_solution: bool) -> Result<String> {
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

fn play(film: &Film) -> Result<()> {
    let screen = Screen::open()?;
    let (mut step, mut speed, last) = (0, FIRST_SPEED, film.steps());
    // When the next step is due, while the film is playing.
    let mut due: Option<Instant> = None;
    loop {
        let (width, height) = screen.size();
        let (width, room) = (width.max(40), height.saturating_sub(1));
        let frame = replay::terminal::frame(film, step, width, room);
        let filler = "\n".repeat(room.saturating_sub(frame.lines().count()));
        let state = if due.is_some() { "playing" } else { "paused" };
        let state = format!("{state:7} {:>4}/s", SPEEDS[speed]);
        screen.draw(&format!("{frame}{filler}{state}  {}", paint(FAINT, KEYS)))?;

        let stride = SPEEDS[speed].div_ceil(MOST_DRAWINGS_A_SECOND);
        let pause = Duration::from_secs(1) * stride as u32 / SPEEDS[speed] as u32;
        let wait = due.map(|due| due.saturating_duration_since(Instant::now()));
        let key = match screen.input(wait.unwrap_or(Duration::from_secs(60)))? {
            Some(Input::Interrupt) => return Ok(()),
            Some(Input::Key(key)) => key,
            _ => {
                if due.is_some_and(|due| due <= Instant::now()) {
                    step = last.min(step + stride);
                    due = (step < last).then(|| Instant::now() + pause);
                }
                continue;
            }
        };
        match key {
            KeyCode::Char('q') | KeyCode::Esc => return Ok(()),
            KeyCode::Char(' ') if due.is_some() => due = None,
            KeyCode::Char(' ') if step == last => (step, due) = (0, Some(Instant::now() + pause)),
            KeyCode::Char(' ') => due = Some(Instant::now()),
            KeyCode::Char('+' | '=') | KeyCode::Up => speed = (speed + 1).min(SPEEDS.len() - 1),
            KeyCode::Char('-') | KeyCode::Down => speed = speed.saturating_sub(1),
            KeyCode::Right | KeyCode::Enter => (step, due) = (last.min(step + 1), None),
            KeyCode::Left | KeyCode::Backspace => (step, due) = (step.saturating_sub(1), None),
            KeyCode::Char('t') => (step, due) = (film.next_taking_back(step).unwrap_or(step), None),
            KeyCode::Home => (step, due) = (0, None),
            KeyCode::End => (step, due) = (last, None),
            _ => {}
        }
    }
}
