//! What watch mode knows, and which command it runs next to learn more.

use super::job::{ChildJob, JobOutput, Launcher};
use super::pane::Pane;
use crate::build::rustc::diagnostic::Location;
use crate::commands::student::check::interim::NEW_SCREEN;
use crate::course::ExerciseId;
use crate::judge::verdict::ExerciseStatus;
use crate::report::list::{ExerciseList, ListedExercise};
use anyhow::{Context, Result};
use std::collections::BTreeSet;

/// A command that watch mode wants to run. The most urgent comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum WatchTask {
    Lesson,
    Check,
    Hint,
    List,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum WatchView {
    #[default]
    Report,
    Hint,
    Lesson,
    List,
    Keys,
}

#[derive(Default)]
pub struct WatchState {
    /// The exercise's name, which outlives a renumbering. At first it may be unknown.
    pub exercise_name: Option<String>,
    pub listing: ExerciseList,
    /// Whether the last check passed.
    pub passed: bool,
    pub all_failures: bool,
    /// Whether the check under way has shown something.
    pub has_news: bool,
    /// A task stays here until its result is in, so cancelling a job never drops one.
    pub wanted: BTreeSet<WatchTask>,
    running: Option<RunningTask>,
    pub view: WatchView,
    pub report: Pane,
    /// The line that the report points to.
    pub place: Option<Location>,
    pub hint: Pane,
    pub lesson: Pane,
    pub keys: Pane,
    /// The chosen row of the list.
    pub cursor: usize,
    /// Why the list could not be made.
    pub list_error: Option<String>,
    /// This stands in the line of news until the next key.
    pub notice: Option<String>,
}

struct RunningTask {
    task: WatchTask,
    job: ChildJob,
}

impl WatchState {
    /// With no exercise given, the list will tell which is the first that does not pass.
    pub fn at(exercise: Option<ExerciseId>) -> Self {
        let mut watch = Self {
            exercise_name: exercise.map(|id| id.name),
            ..Self::default()
        };
        watch.check_again();
        watch
    }

    pub fn check_again(&mut self) {
        self.running = None;
        self.wanted.insert(WatchTask::List);
        if self.exercise_name.is_some() {
            self.wanted.insert(WatchTask::Check);
        }
        if self.view == WatchView::Lesson {
            self.wanted.insert(WatchTask::Lesson);
        }
    }

    pub fn note_save(&mut self, exercises: &[ExerciseId]) {
        let later = self.position().and_then(|here| {
            let is_later = |id: &&ExerciseId| self.listing.position_of(&id.name) > Some(here);
            exercises.iter().find(is_later)
        });
        self.notice = later.map(|id| format!("You saved {id}. To check that, press l."));
        // An editor that saves by itself must not take a hint away before it has come.
        if self.view == WatchView::Hint && !self.wanted.contains(&WatchTask::Hint) {
            self.view = WatchView::Report;
        }
        self.check_again();
    }

    /// Starts the most urgent task, unless that is running. Any other that is running is cancelled.
    pub fn start_most_urgent(&mut self, launcher: &Launcher, width: usize) -> Result<()> {
        let running = self.running.as_ref().map(|running| running.task);
        let Some(&task) = self.wanted.first().filter(|&&task| Some(task) != running) else {
            return Ok(());
        };
        self.running = None;
        self.has_news = false;
        let name = self.exercise_name.as_deref().unwrap_or_default();
        let words: &[&str] = match task {
            WatchTask::Lesson => &["lesson", name],
            WatchTask::Check if self.all_failures => &["check", name, "--for-screen", "--all"],
            WatchTask::Check => &["check", name, "--for-screen"],
            WatchTask::Hint => &["hint", name],
            WatchTask::List => &["list", "--format", "json"],
        };
        let job = if task == WatchTask::Check {
            launcher.start_check(words, width)?
        } else {
            launcher.start(words, width)?
        };
        self.running = Some(RunningTask { task, job });
        Ok(())
    }

    /// Takes in what the running command has to tell, and says whether there was anything.
    pub fn collect(&mut self) -> Result<bool> {
        let Some(running) = &mut self.running else {
            return Ok(false);
        };
        let task = running.task;
        if let Some(output) = running.job.finished()? {
            if task == WatchTask::Check {
                self.place = running.job.place();
            }
            self.running = None;
            self.finish(task, &output)?;
            return Ok(true);
        }
        // A check prints its verdict before it searches for the faulty line.
        if task == WatchTask::Check
            && let Some(text) = running.job.news()?
        {
            self.passed = false;
            self.place = running.job.place();
            self.has_news = text.contains(NEW_SCREEN);
            self.report.set(last_screen(&text));
            return Ok(true);
        }
        Ok(false)
    }

    fn finish(&mut self, task: WatchTask, output: &JobOutput) -> Result<()> {
        self.wanted.remove(&task);
        match task {
            WatchTask::Lesson => self.lesson.set(output.text()),
            WatchTask::Hint => self.hint.set(output.text() + "\n" + self.report.text()),
            WatchTask::Check => {
                self.passed = output.status.success();
                self.report.set(last_screen(&output.text()));
                // The list takes longer, as it checks all that builds on this exercise.
                if let Some(here) = self.position().filter(|_| self.passed) {
                    self.listing.exercises[here].status = ExerciseStatus::Passed;
                }
            }
            WatchTask::List if output.status.success() => {
                let listing = serde_json::from_str(&output.stdout);
                self.take_listing(listing.context("cannot read `grader list`")?);
            }
            WatchTask::List => {
                if self.exercise_name.is_none() {
                    self.report.set(output.text());
                }
                self.list_error = Some(output.text());
            }
        }
        Ok(())
    }

    /// If the list lacks the watched exercise, the first that does not pass is watched instead.
    fn take_listing(&mut self, listing: ExerciseList) {
        self.list_error = None;
        self.listing = listing;
        let exercises = &self.listing.exercises;
        self.cursor = self.cursor.min(exercises.len().saturating_sub(1));
        if self.position().is_none()
            && let Some(exercise) = self.listing.current().or(exercises.last())
        {
            self.go_to(exercise.name.clone());
        }
    }

    /// The position of the watched exercise in the list, once both are known.
    pub fn position(&self) -> Option<usize> {
        self.listing.position_of(self.exercise_name.as_ref()?)
    }

    pub fn go_to(&mut self, name: String) {
        self.running = None;
        self.wanted.retain(|&task| task == WatchTask::List);
        self.wanted.insert(WatchTask::Check);
        self.exercise_name = Some(name);
        self.passed = false;
        self.view = WatchView::Report;
        self.report = Pane::default();
        self.place = None;
        self.lesson = Pane::default();
    }

    /// Finds the next exercise that does not pass. After the last come those that were skipped.
    pub fn next_exercise(&self) -> Option<&ListedExercise> {
        let (earlier, rest) = self.listing.exercises.split_at(self.position()?);
        let mut others = rest[1..].iter().chain(earlier);
        others.find(|exercise| !exercise.passed())
    }
}

/// A check prints one screen after another, and each replaces those before it.
fn last_screen(text: &str) -> String {
    let last = text.rsplit(NEW_SCREEN).find(|screen| !screen.is_empty());
    last.unwrap_or_default().into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::commands::shared::screen::{KeyCode, Size};
    use crate::course::settings::AiLabel;
    use crate::report::rubrics::{ShownGroup, ShownRubric};
    use crate::report::samples::id;
    use crate::report::terminal::plain;
    use ExerciseStatus::{Failed, NotStarted, Passed};

    /// The list is read back from its JSON, as watch mode gets it from `grader list`.
    fn listing(statuses: [ExerciseStatus; 3]) -> ExerciseList {
        let listed = |(folder, status)| ListedExercise {
            id: id(folder).digits().into(),
            name: id(folder).name,
            title: String::new(),
            status,
            score: 0,
            max_score: 1,
            ai: AiLabel::None,
            ai_by_function: Default::default(),
            rubric: ShownRubric {
                staff_groups: vec![ShownGroup {
                    name: "style".into(),
                    max_score: 3,
                }],
                ..ShownRubric::default()
            },
        };
        let exercises = ["01_a", "02_b", "03_c"].into_iter().zip(statuses);
        let list = ExerciseList {
            exercises: exercises.map(listed).collect(),
        };
        serde_json::from_str(&list.json().unwrap()).unwrap()
    }

    fn watching(folder: &str, statuses: [ExerciseStatus; 3]) -> WatchState {
        let mut watch = WatchState::at(Some(id(folder)));
        watch.take_listing(listing(statuses));
        watch
    }

    #[test]
    fn without_a_known_exercise_the_first_that_does_not_pass_is_watched() {
        for mut watch in [WatchState::at(None), WatchState::at(Some(id("09_gone")))] {
            watch.take_listing(listing([Passed, Failed, NotStarted]));
            assert_eq!(watch.exercise_name.as_deref(), Some("b"));
            assert!(watch.wanted.contains(&WatchTask::Check));
        }
    }

    #[test]
    fn after_the_last_exercise_come_those_that_were_skipped() {
        let mut watch = watching("02_b", [NotStarted, Passed, Passed]);
        watch.press(KeyCode::Char('n'), 20);
        assert_eq!(watch.exercise_name.as_deref(), Some("a"));
        watch.press(KeyCode::Char('n'), 20);
        assert_eq!(watch.notice.unwrap(), "Every other exercise passes.");
    }

    #[test]
    fn only_a_save_in_a_later_exercise_is_pointed_out() {
        let mut watch = watching("02_b", [Failed; 3]);
        watch.note_save(&[id("01_a"), id("02_b")]);
        assert_eq!(watch.notice, None);
        watch.note_save(&[id("03_c")]);
        assert!(watch.notice.unwrap().starts_with("You saved 03 c."));
    }

    #[test]
    fn a_save_closes_a_hint_only_once_that_has_come() {
        let mut watch = watching("01_a", [Failed; 3]);
        watch.press(KeyCode::Char('h'), 20);
        watch.note_save(&[]);
        assert!(watch.view == WatchView::Hint);
        watch.wanted.remove(&WatchTask::Hint);
        watch.note_save(&[]);
        assert!(watch.view == WatchView::Report);
    }

    #[test]
    fn the_list_has_the_staffs_points_and_its_cursor_stays_on_an_exercise() {
        let mut watch = watching("01_a", [Failed; 3]);
        watch.press(KeyCode::Char('l'), 20);
        watch.press(KeyCode::End, 20);
        let frame = plain(&watch.frame(Size {
            width: 80,
            height: 24,
        }));
        assert!(
            frame.contains("> ✗ 03 c") && frame.contains("+3 by staff"),
            "{frame}"
        );
    }
}
