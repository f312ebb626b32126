//! What a slow check shows before its verdict: a failure that is known, and what is still running.

use super::check::NEW_SCREEN;
use crate::build::ProgramBuild;
use crate::checking::{Checker, Work, attempt};
use crate::commands::print;
use crate::course::{Case, ExerciseId};
use crate::judge::differences::differences;
use crate::judge::failure::is_placeholder;
use crate::judge::verdict::ExerciseStatus;
use crate::report::terminal::page::{FAINT, Page, paint};
use crate::report::terminal::{self, Layout, failure};
use crate::report::wording;
use crate::run::outcome::{End, Outcome, Stop};
use crate::run::prints_heavily;
use crate::run::{Progress, Trial};
use anyhow::Result;
use std::collections::HashMap;
use std::io::Write;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

/// Most checks are over before the first look, and so show only their report.
const BETWEEN_LOOKS: Duration = Duration::from_millis(300);
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Terminal,
    WatchMode,
}

pub struct Interim {
    audience: Audience,
    seen: Arc<Mutex<Seen>>,
}

#[derive(Default)]
struct Seen {
    /// For each thread that waits for a call: what to call that, and its limit.
    running: HashMap<ThreadId, (String, Duration)>,
    failure: Option<EarlyFailure>,
}

#[derive(Clone)]
struct EarlyFailure {
    id: ExerciseId,
    parts: Vec<ProgramBuild>,
    case: Case,
    example: usize,
    outcome: Outcome,
}

impl Interim {
    /// Only a failure of the student's code for `id` is shown early.
    pub fn observe(checker: &mut Checker, id: Option<ExerciseId>, audience: Audience) -> Self {
        let seen = Arc::new(Mutex::new(Seen::default()));
        let shared = seen.clone();
        checker.runner.observer = Some(Box::new(move |progress| {
            let mut seen = shared.lock().unwrap_or_else(PoisonError::into_inner);
            seen.note(&progress, id.as_ref());
        }));
        Self { audience, seen }
    }

    /// What it has shown is gone afterwards, unless some of it has scrolled away.
    pub fn during<T>(&self, checker: &Checker, check: impl FnOnce() -> T) -> T {
        let ((done, waiting), started) = (channel::<()>(), Instant::now());
        thread::scope(|scope| {
            scope.spawn(move || {
                let (mut failure, mut shown) = (None, String::new());
                while waiting.recv_timeout(BETWEEN_LOOKS) == Err(RecvTimeoutError::Timeout) {
                    let seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
                    let early = seen.failure.as_ref().filter(|_| failure.is_none()).cloned();
                    let status = seen.status(started.elapsed());
                    drop(seen);
                    // Whatever goes wrong here is met again by the check.
                    failure = failure.or(early.map(|it| it.drawn(checker).unwrap_or_default()));
                    let text = page(failure.as_deref().unwrap_or_default(), status);
                    if text != shown {
                        self.replace(&std::mem::replace(&mut shown, text), &shown);
                    }
                }
                if self.audience == Audience::Terminal && !shown.is_empty() {
                    self.replace(&shown, "");
                }
            });
            let result = check();
            drop(done);
            result
        })
    }

    /// A reader that has gone is found out when the report is printed.
    fn replace(&self, old: &str, new: &str) {
        if self.audience == Audience::WatchMode {
            return drop(print(&format!("{new}{NEW_SCREEN}")));
        }
        let height = terminal_size::terminal_size().map_or(0, |(_, height)| height.0.into());
        let same = old
            .lines()
            .zip(new.lines())
            .take_while(|(a, b)| a == b)
            .count();
        let outdated = old.lines().count() - same;
        // What has scrolled away stays, and only the last line goes.
        let erased = if outdated < height { outdated } else { 1 };
        if erased > 0 {
            let _ = write!(std::io::stdout(), "\x1b[{erased}A\x1b[J");
        }
        let _ = print(&String::from_iter(new.split_inclusive('\n').skip(same)));
        let _ = std::io::stdout().flush();
    }
}

fn page(failure: &str, status: Option<String>) -> String {
    let status =
        status.or((!failure.is_empty()).then(|| "The other cases are still running…".into()));
    let mut page = Page::new(terminal::width());
    page.append(failure);
    page.gap();
    status.map_or(String::new(), |status| {
        page.heading(&paint(FAINT, status));
        page.finish()
    })
}

impl Seen {
    fn note(&mut self, progress: &Progress, wanted: Option<&ExerciseId>) {
        let Progress {
            exercise,
            parts,
            case,
            example,
            ..
        } = *progress;
        let Some(outcome) = progress.outcome else {
            let what = match !case.is_visible() {
                true => "a hidden case".into(),
                false => format!("{}: {}", case.function.name, case.name),
            };
            return drop(self.running.insert(
                thread::current().id(),
                (what, exercise.limits_of(case).time),
            ));
        };
        self.running.remove(&thread::current().id());
        let is_wanted = wanted == Some(exercise.id()) && parts[0].recipe.package.being_edited;
        if self.failure.is_none()
            && is_wanted
            && case.is_visible()
            && surely_fails(case, example, outcome)
        {
            self.failure = Some(EarlyFailure {
                id: exercise.id().clone(),
                parts: parts.into(),
                case: case.clone(),
                example,
                outcome: outcome.clone(),
            });
        }
    }

    fn status(&self, waited: Duration) -> Option<String> {
        (waited > PATIENCE).then(|| {
            match self
                .running
                .values()
                .max_by_key(|(what, limit)| (limit, what))
            {
                Some((what, limit)) => format!(
                    "Still running {what}. It may take up to {}.",
                    wording::duration(*limit)
                ),
                None => "Still checking…".into(),
            }
        })
    }
}

/// Not if the call will be made again, or rules must be asked first.
fn surely_fails(case: &Case, example: usize, outcome: &Outcome) -> bool {
    let has_files = !case.files.is_empty() || !case.files_after.is_empty();
    let example = &case.examples[example];
    !has_files
        && match &outcome.end {
            End::Returned(answer) => !differences(case, example, answer, false).is_empty(),
            End::Panicked(panic) => {
                !is_placeholder(&panic.message) && example.expected_panic().is_none()
            }
            End::Stopped(Stop::StackOverflow) => true,
            End::Stopped(Stop::OutOfTime { .. }) => !prints_heavily(outcome),
            End::Stopped(_) | End::NotRun => false,
        }
}

impl EarlyFailure {
    /// It is empty if an earlier exercise fails, as the case may then pass on that one's solution.
    fn drawn(self, checker: &Checker) -> Result<String> {
        let exercise = checker.loaded(&self.id)?;
        for unit in &exercise.prerequisites {
            if checker.summary(&unit.id, Work::Student)?.status != ExerciseStatus::Passed {
                return Ok(String::new());
            }
        }
        let mut outcomes = vec![Outcome::default(); self.example];
        outcomes.push(self.outcome);
        let trial = Trial {
            case: &self.case,
            outcomes,
        };
        let (verdict, _) = attempt::judge(&checker.runner, &exercise, &self.parts, &[trial])?;
        let layout = Layout {
            width: terminal::width(),
            blocks: verdict.blocks,
        };
        Ok(failure::render(&verdict.cases[0], layout))
    }
}
