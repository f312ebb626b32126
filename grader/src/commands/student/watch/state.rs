//! What watch mode knows, and which command it runs next to learn more.

use super::job::{Finished, Job, Launcher};
use super::pane::Pane;
use crate::commands::student::check::interim::NEW_SCREEN;
use crate::course::ExerciseId;
use crate::judge::verdict::ExerciseStatus;
use crate::report::list::{ExerciseList, ListedExercise};
use anyhow::{Context, Result};
use std::collections::BTreeSet;

/// The most urgent comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Task {
    Lesson,
    Check,
    Hint,
    List,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum View {
    #[default]
    Report,
    Hint,
    Lesson,
    List,
    Keys,
}

#[derive(Default)]
pub struct Watch {
    /// The exercise's name, which outlives a renumbering. At first it may be unknown.
    pub name: Option<String>,
    pub listing: ExerciseList,
    /// Whether the last check passed.
    pub passed: bool,
    pub all_failures: bool,
    /// Whether the check under way has shown something.
    pub has_news: bool,
    /// A task stays here until its result is in, so cancelling a job never drops one.
    pub wanted: BTreeSet<Task>,
    job: Option<(Task, Job)>,
    pub view: View,
    pub report: Pane,
    pub hint: Pane,
    pub lesson: Pane,
    pub keys: Pane,
    /// The chosen row of the list.
    pub cursor: usize,
    /// Why the list could not be made.
    pub list_error: Option<String>,
    pub notice: Option<String>,
}

impl Watch {
    /// With no exercise given, the list will tell which is the first that does not pass.
    pub fn at(exercise: Option<ExerciseId>) -> Self {
        let mut watch = Self {
            name: exercise.map(|id| id.name),
            ..Self::default()
        };
        watch.check_again();
        watch
    }

    pub fn check_again(&mut self) {
        self.job = None;
        self.wanted.insert(Task::List);
        if self.name.is_some() {
            self.wanted.insert(Task::Check);
        }
        if self.view == View::Lesson {
            self.wanted.insert(Task::Lesson);
        }
    }

    pub fn saved(&mut self, exercise_folders: &[String]) {
        let place = |name: &str| (self.listing.exercises.iter()).position(|e| e.name == name);
        let here = self.position();
        let later = (exercise_folders.iter())
            .filter_map(|folder| ExerciseId::from_folder_name(folder))
            .find(|id| here.is_some() && place(&id.name) > here);
        self.notice = later.map(|id| format!("You saved {id}. To check that, press l."));
        // An editor that saves by itself must not take a hint away before it has come.
        if self.view == View::Hint && !self.wanted.contains(&Task::Hint) {
            self.view = View::Report;
        }
        self.check_again();
    }

    pub fn start_most_urgent(&mut self, launcher: &Launcher, width: usize) -> Result<()> {
        let running = self.job.as_ref().map(|(task, _)| *task);
        let Some(&task) = self.wanted.first().filter(|&&task| Some(task) != running) else {
            return Ok(());
        };
        (self.job, self.has_news) = (None, false);
        let name = self.name.as_deref().unwrap_or_default();
        let words: &[&str] = match task {
            Task::Lesson => &["lesson", name],
            Task::Check if self.all_failures => &["check", name, "--for-screen", "--all"],
            Task::Check => &["check", name, "--for-screen"],
            Task::Hint => &["hint", name],
            Task::List => &["list", "--format", "json"],
        };
        self.job = Some((task, launcher.start(words, width)?));
        Ok(())
    }

    /// Takes in the result of the job, and says whether there was one.
    pub fn collect(&mut self) -> Result<bool> {
        let Some((task, job)) = &mut self.job else {
            return Ok(false);
        };
        let (task, Some(finished)) = (*task, job.finished()?) else {
            // The verdict comes before the search for the faulty line.
            let Some(text) = job.news()?.filter(|_| *task == Task::Check) else {
                return Ok(false);
            };
            self.passed = false;
            self.has_news = text.contains(NEW_SCREEN);
            self.report.set(last_screen(&text));
            return Ok(true);
        };
        self.job = None;
        self.wanted.remove(&task);
        match task {
            Task::Lesson => self.lesson.set(finished.text()),
            Task::Hint => self.hint.set(finished.text() + "\n" + self.report.text()),
            Task::Check => {
                self.passed = finished.status.success();
                self.report.set(last_screen(&finished.text()));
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
            if let Some(entry) = entry {
                self.go_to(entry.name.clone());
            }
        }
        self.cursor = (self.cursor).min(self.listing.exercises.len().saturating_sub(1));
        Ok(())
    }

    /// Of this exercise in the list, once both are known.
    pub fn position(&self) -> Option<usize> {
        let mut entries = self.listing.exercises.iter();
        entries.position(|entry| Some(&entry.name) == self.name.as_ref())
    }

    pub fn go_to(&mut self, name: String) {
        self.job = None;
        self.wanted.retain(|&task| task == Task::List);
        self.wanted.insert(Task::Check);
        self.name = Some(name);
        self.passed = false;
        self.view = View::Report;
        self.report = Pane::default();
        self.lesson = Pane::default();
    }

    /// The next exercise that does not pass; after the last come those that were skipped.
    pub fn next(&self) -> Option<&ListedExercise> {
        let (earlier, rest) = self.listing.exercises.split_at(self.position()?);
        let mut others = rest[1..].iter().chain(earlier);
        others.find(|entry| !entry.passed())
    }
}

fn last_screen(text: &str) -> String {
    let last = text.rsplit(NEW_SCREEN).find(|screen| !screen.is_empty());
    last.unwrap_or_default().into()
}
