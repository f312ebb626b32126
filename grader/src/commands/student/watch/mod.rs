//! `grader watch`. All the work is done by other `grader` commands, run as children: a save can
//! cancel them, and no student's code can hold up the keys.

mod changes;
mod job;
mod keys;
mod pane;
mod state;
mod step;
mod view;

use crate::commands::shared::screen::{self, Input, KeyCode, Screen};
use crate::commands::{Context, Ending, print};
use crate::course::{Course, ExerciseId};
use anyhow::{Result, ensure};
use changes::Changes;
use job::Launcher;
use state::Watch;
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
    let mut watch = Watch::at(chosen.transpose()?.or_else(|| untouched_first(&course)));
    ensure!(
        screen::is_available(),
        "`grader watch` needs a terminal; `grader check` checks once, anywhere"
    );
    let launcher = Launcher::new(&course.root)?;
    let mut changes = Changes::new(&course.root, args.poll);
    let ended = show_and_step(&mut watch, &launcher, &mut changes);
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
enum Leave {
    Quit,
    ToStepThrough(String),
}

fn show_and_step(watch: &mut Watch, launcher: &Launcher, changes: &mut Changes) -> Result<()> {
    let mut last_width = None;
    loop {
        let screen = Screen::open()?;
        if last_width.is_some_and(|width| width != screen.size().width) {
            watch.check_again();
        }
        let Leave::ToStepThrough(exercise) = show(watch, &screen, launcher, changes)? else {
            return Ok(());
        };
        last_width = Some(screen.size().width);
        drop(screen);
        let stepped = step::through(launcher, &exercise);
        watch.notice = stepped.err().map(|error| format!("{error:#}"));
    }
}

fn show(
    watch: &mut Watch,
    screen: &Screen,
    launcher: &Launcher,
    changes: &mut Changes,
) -> Result<Leave> {
    let (mut size, mut must_draw) = (screen.size(), true);
    loop {
        must_draw |= watch.collect()?;
        if let Some(folders) = changes.take() {
            watch.saved(&folders);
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
                return Ok(Leave::Quit);
            }
            Some(Input::Key(KeyCode::Char('s' | 'S'))) if let Some(name) = &watch.name => {
                return Ok(Leave::ToStepThrough(name.clone()));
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
