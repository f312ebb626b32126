//! What a slow check shows before its verdict: a failure that is known, and what is still running.
//!
//! The runner tells of each call as it starts and ends. A failure is shown early only if nothing
//! can overturn it: no rule, no second run, and no failing earlier exercise.

use crate::build::ProgramBuild;
use crate::checking::{Checker, Work, attempt};
use crate::commands::print;
use crate::course::{Case, ExerciseId};
use crate::judge::differences::is_right;
use crate::judge::verdict::ExerciseStatus;
use crate::report::terminal::page::{FAINT, Page, paint};
use crate::report::terminal::{self, Layout, failure};
use crate::report::wording;
use crate::run::outcome::is_placeholder;
use crate::run::outcome::{End, Outcome, Stop};
use crate::run::prints_heavily;
use crate::run::{CallProgress, Trial};
use std::collections::HashMap;
use std::io::Write;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

/// A check for watch mode prints this form feed after each screen that a later one replaces.
/// Students' text never holds one, as their control characters are shown escaped.
pub const NEW_SCREEN: &str = "\x0c";

/// Most checks are over before the first look, and so show only their report.
const BETWEEN_LOOKS: Duration = Duration::from_millis(300);
/// After this time, the check says what it is waiting for.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Terminal,
    WatchMode,
}

pub struct Interim {
    audience: Audience,
    calls: Arc<Mutex<ObservedCalls>>,
}

#[derive(Default)]
struct ObservedCalls {
    /// The call that each thread waits for.
    running: HashMap<ThreadId, RunningCall>,
    /// The exercise whose first sure failure is wanted. There is none once that has been seen.
    awaited: Option<ExerciseId>,
    /// That failure, until it has been drawn.
    failure: Option<EarlyFailure>,
}

/// The call with the longest limit is the greatest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RunningCall {
    limit: Duration,
    name: String,
}

struct EarlyFailure {
    id: ExerciseId,
    parts: Vec<ProgramBuild>,
    case: Case,
    example: usize,
    outcome: Outcome,
}

impl Interim {
    /// Starts to watch the checker's calls. A failure is shown early only if `ids` is one exercise.
    pub fn observe(checker: &mut Checker, ids: &[ExerciseId], audience: Audience) -> Self {
        let calls = Arc::new(Mutex::new(ObservedCalls {
            awaited: (ids.len() == 1).then(|| ids[0].clone()),
            ..ObservedCalls::default()
        }));
        let shared = Arc::clone(&calls);
        checker.runner.observer = Some(Box::new(move |progress| lock(&shared).note(&progress)));
        Self { audience, calls }
    }

    /// Shows the news while `check` runs. They are gone afterwards, unless some have scrolled away.
    pub fn during<T>(&self, checker: &Checker, check: impl FnOnce() -> T) -> T {
        let (running, ended) = channel();
        thread::scope(|scope| {
            scope.spawn(move || self.show_until(&ended, checker));
            let result = check();
            drop(running);
            result
        })
    }

    fn show_until(&self, ended: &Receiver<()>, checker: &Checker) {
        let started = Instant::now();
        let mut drawn_failure = None;
        let mut shown = String::new();
        while ended.recv_timeout(BETWEEN_LOOKS) == Err(RecvTimeoutError::Timeout) {
            // The lock is not held while the failure is judged, as that makes calls of its own.
            let new_failure = lock(&self.calls).failure.take();
            let status = (started.elapsed() > PATIENCE).then(|| lock(&self.calls).status());
            if let Some(failure) = new_failure {
                drawn_failure = failure.draw(checker);
            }
            if let Some(text) = render(drawn_failure.as_deref(), status)
                && text != shown
            {
                self.replace(&shown, &text);
                shown = text;
            }
        }
        if self.audience == Audience::Terminal && !shown.is_empty() {
            self.replace(&shown, "");
        }
    }

    /// Errors are passed over. A reader that has gone is found out when the report is printed.
    fn replace(&self, old: &str, new: &str) {
        let _ = match self.audience {
            Audience::WatchMode => print(&format!("{new}{NEW_SCREEN}")),
            Audience::Terminal => rewrite_last_lines(old, new),
        };
    }
}

fn lock(calls: &Mutex<ObservedCalls>) -> MutexGuard<'_, ObservedCalls> {
    calls.lock().unwrap_or_else(PoisonError::into_inner)
}

fn rewrite_last_lines(old: &str, new: &str) -> anyhow::Result<()> {
    let height = terminal_size::terminal_size().map_or(0, |(_, height)| height.0.into());
    let pairs = old.lines().zip(new.lines());
    let unchanged = pairs.take_while(|(old, new)| old == new).count();
    let outdated = old.lines().count() - unchanged;
    // What has scrolled away cannot be erased, so then only the last line goes.
    let erased = if outdated < height { outdated } else { 1 };
    if erased > 0 {
        write!(std::io::stdout(), "\x1b[{erased}A\x1b[J")?;
    }
    print(&String::from_iter(
        new.split_inclusive('\n').skip(unchanged),
    ))?;
    Ok(std::io::stdout().flush()?)
}

/// Returns `None` while there is nothing to say.
fn render(failure: Option<&str>, status: Option<String>) -> Option<String> {
    let status = status.or_else(|| failure.map(|_| "The other cases are still running…".into()))?;
    let mut page = Page::new(terminal::width());
    if let Some(failure) = failure {
        page.append(failure);
        page.gap();
    }
    page.heading(&paint(FAINT, status));
    Some(page.finish())
}

impl ObservedCalls {
    fn note(&mut self, progress: &CallProgress) {
        let CallProgress {
            exercise,
            parts,
            case,
            example,
            ..
        } = *progress;
        let thread = thread::current().id();
        let Some(outcome) = progress.outcome else {
            let name = if case.is_visible() {
                format!("{}: {}", case.function.name, case.name)
            } else {
                "a hidden case".into()
            };
            let limit = exercise.limits_of(case).time;
            self.running.insert(thread, RunningCall { limit, name });
            return;
        };
        self.running.remove(&thread);
        let is_students_code = parts[0].recipe.package.being_edited;
        let is_wanted = |id: &mut ExerciseId| {
            id == exercise.id()
                && is_students_code
                && case.is_visible()
                && surely_fails(case, example, outcome)
        };
        if let Some(id) = self.awaited.take_if(is_wanted) {
            self.failure = Some(EarlyFailure {
                id,
                parts: parts.into(),
                case: case.clone(),
                example,
                outcome: outcome.clone(),
            });
        }
    }

    fn status(&self) -> String {
        match self.running.values().max() {
            Some(RunningCall { limit, name }) => format!(
                "Still running {name}. It may take up to {}.",
                wording::duration(*limit)
            ),
            None => "Still checking…".into(),
        }
    }
}

/// A failure is not sure if the call will be made again, or if rules must be asked first.
fn surely_fails(case: &Case, example: usize, outcome: &Outcome) -> bool {
    if case.has_files() {
        return false;
    }
    let example = &case.examples[example];
    match &outcome.end {
        End::Returned(_) => !is_right(case, example, &outcome.end),
        End::Panicked(panic) => {
            !is_placeholder(&panic.message) && example.expected_panic().is_none()
        }
        End::Stopped(Stop::StackOverflow) => true,
        End::Stopped(Stop::OutOfTime { .. }) => !prints_heavily(outcome),
        End::FailedTest(_) | End::Stopped(_) | End::NotRun => false,
    }
}

impl EarlyFailure {
    /// Draws nothing if an earlier exercise fails, as the case may then pass on that one's
    /// solution. An error draws nothing either, as the check itself will meet it again.
    fn draw(self, checker: &Checker) -> Option<String> {
        let exercise = checker.loaded(&self.id).ok()?;
        for earlier in &exercise.prerequisites {
            if checker.summary(&earlier.id, Work::Student).ok()?.status != ExerciseStatus::Passed {
                return None;
            }
        }
        let mut outcomes = vec![Outcome::default(); self.example];
        outcomes.push(self.outcome);
        let trial = Trial {
            case: &self.case,
            outcomes,
        };
        let verdict = attempt::judge(&checker.runner, &exercise, &self.parts, &[trial]).ok()?;
        let layout = Layout::of_terminal(verdict.blocks);
        Some(failure::render(&verdict.cases[0], layout))
    }
}
