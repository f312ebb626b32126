//! `grader watch`. All the work is done by other `grader` commands, run as children: a save can
//! cancel them, and no student's code can hold up the keys.

mod changes;
mod job;
mod pane;
mod view;

use super::screen::{self, Input, KeyCode, Screen};
use super::{Context, Ending, print};
use crate::course::step::Step;
use crate::judge::verdict::ExerciseStatus;
use crate::report::list::{Entry, Listing};
use anyhow::{Context as _, Result, ensure};
use changes::Changes;
use job::{Finished, Job, Launcher};
use pane::Pane;
use std::collections::BTreeSet;
use std::time::Duration;

const TICK: Duration = Duration::from_millis(20);

#[derive(clap::Args, Default)]
#[command(after_help = "Examples:\n  grader watch\n  grader watch 07 --poll")]
pub struct Args {
    /// Such as 07, 7, validation, or a path [default: the first that does not pass]
    exercise: Option<String>,
    /// Look for saves several times a second; for drives that do not announce them
    #[arg(long)]
    poll: bool,
}

/// The most urgent comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    Lesson,
    Check,
    Hint,
    List,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum View {
    #[default]
    Report,
    Hint,
    Lesson,
    List,
}

#[derive(Default)]
struct Watch {
    /// The exercise's name, which outlives a renumbering. At first it may be unknown.
    name: Option<String>,
    listing: Listing,
    /// Whether the last check passed.
    passed: bool,
    all_failures: bool,
    /// A task stays here until its result is in, so cancelling a job never drops one.
    wanted: BTreeSet<Task>,
    job: Option<(Task, Job)>,
    view: View,
    report: Pane,
    hint: Pane,
    lesson: Pane,
    /// The chosen row of the list.
    cursor: usize,
    /// Why the list could not be made.
    list_error: Option<String>,
    notice: Option<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let course = context.course()?;
    let chosen = args.exercise.as_ref().map(|word| course.select_one(word));
    let mut watch = Watch {
        name: chosen.transpose()?.map(|step| step.name),
        ..Watch::default()
    };
    ensure!(
        screen::is_available(),
        "`grader watch` needs a terminal; `grader check` checks once, anywhere"
    );
    let launcher = Launcher::new(&course.root)?;
    let mut changes = Changes::new(&course.root, args.poll);
    let ended = watch.show(&Screen::open()?, &launcher, &mut changes);
    // The full screen is gone, and the student may still need what it said.
    print(watch.report.text())?;
    ended.map(|()| Ending::Success)
}

impl Watch {
    fn show(&mut self, screen: &Screen, launcher: &Launcher, changes: &mut Changes) -> Result<()> {
        self.check_again();
        let (mut size, mut is_drawn) = (screen.size(), false);
        loop {
            is_drawn &= !self.collect()?;
            if let Some(folders) = changes.take() {
                self.saved(&folders);
                is_drawn = false;
            }
            self.start_most_urgent(launcher, size.0)?;
            if !is_drawn {
                screen.draw(&self.frame(size))?;
            }
            let input = screen.input(TICK)?;
            is_drawn = input.is_none();
            match input {
                Some(Input::Interrupt | Input::Key(KeyCode::Char('q' | 'Q'))) => return Ok(()),
                Some(Input::Key(key)) => self.press(key, view::body_height(size)),
                Some(Input::Resize) => {
                    let (old_width, _) = std::mem::replace(&mut size, screen.size());
                    // A report is laid out for one width.
                    if old_width != size.0 {
                        self.check_again();
                    }
                }
                None => {}
            }
        }
    }

    fn check_again(&mut self) {
        self.job = None;
        self.wanted.insert(Task::List);
        if self.name.is_some() {
            self.wanted.insert(Task::Check);
        }
        if self.view == View::Lesson {
            self.wanted.insert(Task::Lesson);
        }
    }

    fn saved(&mut self, exercise_folders: &[String]) {
        let place = |name: &str| (self.listing.exercises.iter()).position(|e| e.name == name);
        let here = self.position();
        let later = (exercise_folders.iter())
            .filter_map(|folder| Step::from_folder_name(folder))
            .find(|step| here.is_some() && place(&step.name) > here);
        self.notice = later.map(|step| format!("You saved {step}. To check that, press l."));
        // An editor that saves by itself must not take a hint away before it has come.
        if self.view == View::Hint && !self.wanted.contains(&Task::Hint) {
            self.view = View::Report;
        }
        self.check_again();
    }

    fn start_most_urgent(&mut self, launcher: &Launcher, width: usize) -> Result<()> {
        let running = self.job.as_ref().map(|(task, _)| *task);
        let Some(&task) = self.wanted.first().filter(|&&task| Some(task) != running) else {
            return Ok(());
        };
        self.job = None;
        let name = self.name.as_deref().unwrap_or_default();
        let words: &[&str] = match task {
            Task::Lesson => &["lesson", name],
            Task::Check if self.all_failures => &["check", name, "--all"],
            Task::Check => &["check", name],
            Task::Hint => &["hint", name],
            Task::List => &["list", "--format", "json"],
        };
        self.job = Some((task, launcher.start(words, width)?));
        Ok(())
    }

    /// Takes in the result of the job, and says whether there was one.
    fn collect(&mut self) -> Result<bool> {
        let Some((task, job)) = &mut self.job else {
            return Ok(false);
        };
        let (task, Some(finished)) = (*task, job.finished()?) else {
            return Ok(false);
        };
        self.job = None;
        self.wanted.remove(&task);
        match task {
            Task::Lesson => self.lesson.set(finished.text()),
            Task::Hint => self.hint.set(finished.text() + "\n" + self.report.text()),
            Task::Check => {
                self.passed = finished.status.success();
                self.report.set(finished.text());
                // The list takes longer, as it checks all that builds on this exercise.
                if let Some(here) = self.position().filter(|_| self.passed) {
                    self.listing.exercises[here].status = ExerciseStatus::Passed;
                }
            }
            Task::List => self.listed(&finished)?,
        }
        Ok(true)
    }

    fn listed(&mut self, finished: &Finished) -> Result<()> {
        self.list_error = (!finished.status.success()).then(|| finished.text());
        if let Some(error) = &self.list_error {
            if self.name.is_none() {
                self.report.set(error.clone());
            }
            return Ok(());
        }
        self.listing =
            serde_json::from_str(&finished.stdout).context("cannot read `grader list`")?;
        if self.position().is_none() {
            let entry = self.listing.current().or(self.listing.exercises.last());
            self.go_to(entry.map(|entry| entry.name.clone()));
        }
        self.cursor = (self.cursor).min(self.listing.exercises.len().saturating_sub(1));
        Ok(())
    }

    fn position(&self) -> Option<usize> {
        let mut entries = self.listing.exercises.iter();
        entries.position(|entry| Some(&entry.name) == self.name.as_ref())
    }

    fn go_to(&mut self, name: Option<String>) {
        let Some(name) = name else { return };
        self.job = None;
        self.wanted.retain(|&task| task == Task::List);
        self.wanted.insert(Task::Check);
        (self.report, self.lesson) = Default::default();
        (self.name, self.passed, self.view) = (Some(name), false, View::Report);
    }

    /// The next exercise that does not pass; after the last come those that were skipped.
    fn next(&self) -> Option<&Entry> {
        let (earlier, rest) = self.listing.exercises.split_at(self.position()?);
        let mut others = rest[1..].iter().chain(earlier);
        others.find(|entry| !entry.passed())
    }

    fn press(&mut self, key: KeyCode, height: usize) {
        self.notice = None;
        let key = match key {
            KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
            other => other,
        };
        let page = height.saturating_sub(1).max(1) as isize;
        match key {
            KeyCode::Up | KeyCode::Char('k') => self.scroll(-1),
            KeyCode::Down | KeyCode::Char('j') => self.scroll(1),
            KeyCode::PageUp | KeyCode::Char('b') => self.scroll(-page),
            KeyCode::PageDown | KeyCode::Char(' ') => self.scroll(page),
            KeyCode::Home => self.scroll(isize::MIN),
            KeyCode::End => self.scroll(isize::MAX),
            KeyCode::Enter if self.view == View::List => {
                let entry = self.listing.exercises.get(self.cursor);
                self.go_to(entry.map(|entry| entry.name.clone()));
            }
            KeyCode::Esc | KeyCode::Enter => self.view = View::Report,
            KeyCode::Char('l') if self.view == View::List => self.view = View::Report,
            KeyCode::Char('r') if self.view == View::Lesson => self.view = View::Report,
            KeyCode::Char('l') => {
                (self.view, self.cursor) = (View::List, self.position().unwrap_or(0));
            }
            KeyCode::Char(letter @ ('a' | 'c')) => {
                self.all_failures ^= letter == 'a';
                self.view = View::Report;
                self.check_again();
            }
            _ if self.name.is_none() => {}
            KeyCode::Char('h') => {
                self.view = View::Hint;
                self.hint = Pane::default();
                self.wanted.insert(Task::Hint);
            }
            KeyCode::Char('r') => {
                self.view = View::Lesson;
                self.wanted.insert(Task::Lesson);
            }
            KeyCode::Char('n') => match self.next().map(|entry| entry.name.clone()) {
                None if self.position().is_none() => self.view = View::List,
                None => self.notice = Some("Every other exercise passes.".into()),
                name => self.go_to(name),
            },
            _ => {}
        }
    }

    fn scroll(&mut self, lines: isize) {
        match self.view {
            View::Report => self.report.scroll(lines),
            View::Hint => self.hint.scroll(lines),
            View::Lesson => self.lesson.scroll(lines),
            View::List => {
                let last = self.listing.exercises.len().saturating_sub(1);
                self.cursor = self.cursor.saturating_add_signed(lines).min(last);
            }
        }
    }
}
