//! Runs an exercise's cases on one build of someone's code, and the course's rules on the answers.

use super::outcome::{End, Outcome, Stop};
use super::rules::{self, Question, Reply};
use super::{Call, Signals, Tell, run, run_telling};
use crate::build::{Builder, Built, Flavor, Package, Program, ProgramBuild, Recipe};
use crate::confine::Sandbox;
use crate::course::rust::support_crate::SupportCrate;
use crate::course::{Case, Course, Example, Exercise, FunctionKind, Limits};
use crate::support::{
    digest::Digest,
    files,
    parallel::{self, Memo},
};
use anyhow::{Context, Result};
use std::sync::{Arc, OnceLock};

/// Less printing than this cannot be what used up a call's time.
pub(crate) const HEAVY_PRINTING_BYTES: u64 = 16 * 1024;

pub fn call_of<'a>(exercise: &Exercise, case: &'a Case, example: &'a Example) -> Call<'a> {
    Call {
        files: &case.files,
        wanted_files: case.files_after.keys().map(String::as_str).collect(),
        group: exercise.find_group(case).unwrap_or(exercise.groups.len()),
        ..Call::new(&case.function, &example.args, exercise.limits_of(case))
    }
}

/// A case, and the outcome of each of its examples. There are none if it could not be called.
pub struct Trial<'a> {
    pub case: &'a Case,
    pub outcomes: Vec<Outcome>,
}

/// A call that a case is making, or has made. It is no verdict: the call may be made again.
pub(crate) struct Progress<'a> {
    pub exercise: &'a Exercise,
    pub parts: &'a [ProgramBuild],
    pub case: &'a Case,
    pub example: usize,
    pub outcome: Option<&'a Outcome>,
}

type Observer = Box<dyn Fn(Progress) + Send + Sync>;

pub struct Runner<'c> {
    pub(crate) course: &'c Course,
    pub builder: Builder<'c>,
    /// Made of the course's rules or generators, when they are first needed.
    support_programs: Memo<Digest, Program>,
    /// Lists of questions to which no rule has objected.
    accepted: Memo<Digest, ()>,
    pub(crate) observer: Option<Observer>,
    /// The sandbox of [`Runner::guarded`], once it has been tried.
    pub(super) guard: OnceLock<Option<Arc<Sandbox>>>,
}

impl<'c> Runner<'c> {
    pub(crate) fn new(course: &'c Course) -> Result<Self> {
        Ok(Self::with(course, Builder::new(course)?))
    }

    pub(super) fn with(course: &'c Course, builder: Builder<'c>) -> Self {
        Self {
            course,
            builder,
            support_programs: Memo::default(),
            accepted: Memo::default(),
            observer: None,
            guard: OnceLock::new(),
        }
    }

    /// One trial for each case, in the same order.
    pub(crate) fn run_cases<'a>(
        &self,
        exercise: &Exercise,
        parts: &[ProgramBuild],
        cases: &[&'a Case],
    ) -> Result<Vec<Trial<'a>>> {
        let trial = |&case| Trial {
            case,
            outcomes: Vec::new(),
        };
        let mut trials: Vec<Trial> = cases.iter().map(trial).collect();
        if !cases.iter().any(|case| case.is_private()) {
            self.run_trials(exercise, parts, trials.iter_mut().collect())?;
            return Ok(trials);
        }
        let (mut hidden, visible): (Vec<_>, Vec<_>) = trials
            .iter_mut()
            .partition(|trial| !trial.case.is_visible());
        let visible = self.run_trials(exercise, parts, visible)?;
        // A group that has used up a limit is lost, and its private inputs would use it up again.
        let is_stopped = |outcome: &Outcome| matches!(outcome.end, End::Stopped(_));
        let stopped = visible
            .iter()
            .filter(|trial| trial.outcomes.iter().any(is_stopped));
        let lost = Vec::from_iter(stopped.map(|trial| &trial.case.group));
        hidden.retain(|trial| !trial.case.is_private() || !lost.contains(&&trial.case.group));
        // They go first, so that their group's result can say nothing of a hidden case.
        hidden.sort_by_key(|trial| !trial.case.is_private());
        self.run_trials(exercise, parts, hidden)?;
        Ok(trials)
    }

    /// Gives each trial its outcomes, and gives the trials back.
    fn run_trials<'t, 'a>(
        &self,
        exercise: &Exercise,
        parts: &[ProgramBuild],
        mut trials: Vec<&'t mut Trial<'a>>,
    ) -> Result<Vec<&'t mut Trial<'a>>> {
        let cases = Vec::from_iter(trials.iter().map(|trial| trial.case));
        // In one process, a `static` could carry a hidden input into a visible case's output.
        let mut runs = Vec::from_iter(parts.iter().flat_map(|part| [(part, false), (part, true)]));
        let is_in = |case: &Case, &(part, hidden): &(&ProgramBuild, bool)| {
            case.is_visible() != hidden
                && std::ptr::eq(ProgramBuild::of(parts, &case.function), part)
                && part.calling(&case.function).is_some()
        };
        runs.retain(|run| cases.iter().any(|case| is_in(case, run)));
        let run = |run: &(&ProgramBuild, bool)| {
            let chosen = cases.iter().filter(|case| is_in(case, run));
            let examples =
                chosen.flat_map(|&case| (0..case.examples.len()).map(move |at| (case, at)));
            let examples = Vec::from_iter(examples);
            let calls =
                (examples.iter()).map(|&(case, at)| call_of(exercise, case, &case.examples[at]));
            let tell = |number: usize, outcome: Option<&Outcome>| {
                let (case, example) = examples[number];
                if let Some(observer) = &self.observer {
                    observer(Progress {
                        exercise,
                        parts,
                        case,
                        example,
                        outcome,
                    });
                }
            };
            match &run.0.built {
                Built::Compiled(program) => {
                    self.run_calls_telling(&run.0.recipe, program, &Vec::from_iter(calls), &tell)
                }
                Built::Failed(_) => Ok(Vec::new()),
            }
        };
        for (run, outcomes) in runs.iter().zip(parallel::map(&runs, run)) {
            let mut outcomes = outcomes?.into_iter();
            for trial in trials.iter_mut().filter(|trial| is_in(trial.case, run)) {
                trial.outcomes = outcomes.by_ref().take(trial.case.examples.len()).collect();
            }
        }
        Ok(trials)
    }

    /// Printing must not change a verdict, so a call that prints a lot and does not finish gets
    /// another chance with printing turned off.
    pub(crate) fn run_calls(
        &self,
        recipe: &Recipe,
        program: &Program,
        calls: &[Call],
    ) -> Result<Vec<Outcome>> {
        self.run_calls_telling(recipe, program, calls, &|_, _| {})
    }

    fn run_calls_telling(
        &self,
        recipe: &Recipe,
        program: &Program,
        calls: &[Call],
        tell: Tell,
    ) -> Result<Vec<Outcome>> {
        let signals = match recipe.packages().any(Package::can_send_signals) {
            true => Signals::MaySend,
            false => Signals::CannotSend,
        };
        let may_start_threads = recipe.packages().any(Package::may_start_threads);
        let calls = &Vec::from_iter(calls.iter().map(|call| Call {
            may_start_threads,
            ..call.clone()
        }));
        let store = &self.builder.store;
        let mut outcomes = run_telling(program, calls, store, signals, tell)?;
        let drowned = |outcome: &Outcome| {
            matches!(
                outcome.end,
                End::Stopped(Stop::Flooded | Stop::OutOfTime { .. } | Stop::Waited)
            ) && outcome.printed.total_bytes > HEAVY_PRINTING_BYTES
        };
        let groups: Vec<usize> = (0..calls.len())
            .filter(|&i| drowned(&outcomes[i]))
            .map(|i| calls[i].group)
            .collect();
        // A program's output is its answer, so only what it prints beside that can be turned off.
        let prints_aside =
            |package: &Package| package.sources.mentions(&["eprint", "eprintln", "dbg"]);
        let can_be_muted =
            || recipe.kind() != FunctionKind::Program || recipe.packages().any(prints_aside);
        if groups.is_empty() || !can_be_muted() {
            return Ok(outcomes);
        }
        let unfinished = |&i: &usize| {
            groups.contains(&calls[i].group)
                && (drowned(&outcomes[i]) || outcomes[i].end == End::NotRun)
        };
        let again: Vec<usize> = (0..calls.len()).filter(unfinished).collect();
        let repeated: Vec<Call> = again.iter().map(|&i| calls[i].clone()).collect();
        // Code that imports a printing macro of its own cannot be muted; it is only not stopped.
        let muted = match self.builder.build(recipe, Flavor::Muted)? {
            Built::Compiled(muted) if muted.misfits.len() == program.misfits.len() => muted,
            _ => Program {
                flavor: Flavor::Muted,
                ..program.clone()
            },
        };
        for (i, quiet) in again
            .into_iter()
            .zip(run(&muted, &repeated, store, signals)?)
        {
            let first = &mut outcomes[i];
            let still_stuck = matches!(quiet.end, End::Stopped(Stop::OutOfTime { .. }));
            match first.end {
                End::NotRun => *first = quiet,
                _ if still_stuck => first.end = End::Stopped(Stop::Flooded),
                _ => {
                    *first = Outcome {
                        printed: std::mem::take(&mut first.printed),
                        ..quiet
                    }
                }
            }
        }
        Ok(outcomes)
    }

    /// One reply for each question. The rules run in a process of their own.
    pub(crate) fn ask(&self, exercise: &Exercise, questions: &[Question]) -> Result<Vec<Reply>> {
        if questions.is_empty() {
            return Ok(Vec::new());
        }
        // Most of a class gives the same right answers, and a confined process is slow to start.
        let is_confined = self.builder.store.sandbox.is_some();
        let key = is_confined.then(|| rules::digest(questions));
        if key.is_some_and(|key| self.accepted.get(&key).is_some()) {
            return Ok(questions.iter().map(|_| Reply::Nothing).collect());
        }
        let names = questions.iter().map(|question| &*question.rule.rule.name);
        let program = self.support_program(&self.course.rules, names, exercise)?;
        let replies = rules::ask(&program, &self.builder.store, questions)?;
        if replies.iter().any(|it| matches!(it, Reply::Failed(_))) {
            self.check_running(Limits::DEFAULT)?;
        }
        if replies.iter().all(|it| matches!(it, Reply::Nothing)) {
            self.accepted
                .entries()
                .extend(key.map(|key| (key, ().into())));
        }
        Ok(replies)
    }

    /// A program that can call these functions. It is optimised only for an exercise that is,
    /// as that takes seconds and the first failure of a student waits for it.
    pub(crate) fn support_program<'a>(
        &self,
        of: &SupportCrate,
        names: impl IntoIterator<Item = &'a str>,
        exercise: &Exercise,
    ) -> Result<Arc<Program>> {
        let (functions, optimize) = (of.with_neighbours(names)?, exercise.settings.optimize);
        let key = Digest::of((
            functions
                .iter()
                .map(|function| &function.path)
                .collect::<Vec<_>>(),
            optimize,
        ));
        let known = self.support_programs.get(&key);
        if known.is_some_and(|program| !self.builder.is_intact(&program)) {
            self.support_programs.entries().remove(&key);
        }
        self.support_programs.get_or_make(key, || {
            let package = Package {
                name: of.name.into(),
                folder: of.folder.into(),
                sources: of.sources()?.clone(),
                uses: self.dependencies(of)?,
                being_edited: false,
            };
            self.builder.build_trusted(&Recipe {
                package,
                prerequisites: Vec::new(),
                functions,
                optimize,
            })
        })
    }

    fn dependencies(&self, of: &SupportCrate) -> Result<Vec<String>> {
        let name = format!("{}/Cargo.toml", of.folder);
        let path = self.course.root.join(&name);
        if !path.exists() {
            return Ok(Vec::new());
        }
        let manifest: toml::Table = files::read_text(&path)?
            .parse()
            .with_context(|| format!("cannot read {name}"))?;
        let listed = manifest.get("dependencies").and_then(toml::Value::as_table);
        Ok(listed
            .into_iter()
            .flat_map(toml::Table::keys)
            .cloned()
            .collect())
    }
}
