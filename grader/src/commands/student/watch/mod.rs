//! `grader watch`.
//!
//! All the work is done by other `grader` commands, which run as children (`job`). So a save can
//! cancel them, and no student's code can hold up the keys. Saves (`changes`) and `keys` change the
//! `state`, and `view` draws it.

mod changes;
mod editing;
mod job;
mod keys;
mod pane;
mod state;
mod view;

use crate::commands::shared::screen::{self, Input, KeyCode, Screen};
use crate::commands::{Context, Ending, print, say};
use crate::course::{Course, ExerciseId};
use crate::student::editor::Surface;
use anyhow::{Result, ensure};
use changes::SaveWatcher;
use editing::Editing;
use job::Launcher;
use state::WatchState;
use std::time::Duration;

const TICK: Duration = Duration::from_millis(20);

#[derive(clap::Args, Default)]
#[command(after_help = "Examples:\n  grader watch\n  grader watch 07 --poll")]
pub struct WatchArgs {
    /// Such as 07, 7, validation, or a path [default: the first that does not pass]
    exercise: Option<String>,
    /// Look for saves several times a second; for drives that do not announce them
    #[arg(long)]
    poll: bool,
}

pub fn run(context: &Context, args: &WatchArgs) -> Result<Ending> {
    let course = context.course()?;
    let chosen = args.exercise.as_ref().map(|word| course.select_one(word));
    let mut watch = WatchState::at(chosen.transpose()?.or_else(|| untouched_first(&course)));
    ensure!(
        screen::is_available(),
        "`grader watch` needs a terminal; `grader check` checks once, anywhere"
    );
    let launcher = Launcher::new(&course.root)?;
    let mut saves = if args.poll {
        SaveWatcher::polling(&course.root)
    } else {
        SaveWatcher::listening(&course.root)
    };
    let ended = show_until_quit(&mut watch, &launcher, &mut saves);
    // The full screen is gone, and the student may still need what it said.
    print(watch.report.text())?;
    ended.map(|()| Ending::Success)
}

/// A beginner need not wait for the whole course to be built to learn where to start.
fn untouched_first(course: &Course) -> Option<ExerciseId> {
    let first = course.exercise_ids.first()?;
    let code = course.exercise_files(first).ok()?;
    code.is_untouched(&course.stub(first).ok()?, course.roots(first))
        .then(|| first.clone())
}

/// Why the full screen is closed.
enum ScreenExit {
    Quit,
    /// The student wants to replay the exercise of this name.
    ToStepThrough(String),
    /// The student's editor needs the terminal.
    ToEdit(Box<Editing>),
}

fn show_until_quit(
    watch: &mut WatchState,
    launcher: &Launcher,
    saves: &mut SaveWatcher,
) -> Result<()> {
    let mut last_width = None;
    loop {
        let screen = Screen::open()?;
        if last_width.is_some_and(|width| width != screen.size().width) {
            watch.check_again();
        }
        let exit = show(watch, &screen, launcher, saves)?;
        last_width = Some(screen.size().width);
        drop(screen);
        watch.notice = match exit {
            ScreenExit::Quit => return Ok(()),
            ScreenExit::ToStepThrough(exercise) => {
                let stepped = step_through(launcher, &exercise);
                stepped.err().map(|error| format!("{error:#}"))
            }
            ScreenExit::ToEdit(editing) => editing.open(),
        };
    }
}

/// Lends the terminal to `grader replay`. The full screen must be closed.
fn step_through(launcher: &Launcher, exercise: &str) -> Result<()> {
    let status = launcher.run_on_terminal(&["replay", exercise])?;
    // The full screen would cover what the replay has said.
    if !status.success() {
        say("\nPress Enter to go back.")?;
        std::io::stdin().read_line(&mut String::new())?;
    }
    Ok(())
}

fn show(
    watch: &mut WatchState,
    screen: &Screen,
    launcher: &Launcher,
    saves: &mut SaveWatcher,
) -> Result<ScreenExit> {
    let mut size = screen.size();
    let mut must_draw = true;
    loop {
        must_draw |= watch.collect()?;
        if let Some(save) = saves.take_save() {
            watch.note_save(&save.exercises);
            must_draw = true;
        }
        watch.start_most_urgent(launcher, size.width)?;
        if must_draw {
            screen.draw(&watch.frame(size))?;
        }
        let input = screen.input(TICK)?;
        must_draw = input.is_some();
        match input {
            Some(Input::Interrupt | Input::Key(KeyCode::Char('q' | 'Q'))) => {
                return Ok(ScreenExit::Quit);
            }
            Some(Input::Key(KeyCode::Char('s' | 'S'))) if let Some(name) = &watch.exercise_name => {
                return Ok(ScreenExit::ToStepThrough(name.clone()));
            }
            Some(Input::Key(KeyCode::Char('e' | 'E'))) if let Some(name) = &watch.exercise_name => {
                watch.notice = match Editing::prepare(&launcher.course, name, watch.place.as_ref())
                {
                    Ok(editing) if editing.surface == Surface::Terminal => {
                        return Ok(ScreenExit::ToEdit(editing.into()));
                    }
                    Ok(editing) => editing.open(),
                    Err(error) => Some(format!("{error:#}")),
                };
            }
            Some(Input::Key(key)) => watch.press(key, view::body_height(size)),
            Some(Input::Resize) => {
                let old = std::mem::replace(&mut size, screen.size());
                // A report is laid out for one width.
                if old.width != size.width {
                    watch.check_again();
                }
            }
            None => {}
        }
    }
}
