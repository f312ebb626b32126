//! Runs an exercise's cases on one build of someone's code, and the course's rules on the answers.
//!
//! Hidden cases have a process and a folder of their own. In one process, a `static` or a file
//! could carry a hidden input into a visible case's output.

use super::batch::{CallBatch, CallObserver, Signals};
use super::call::{Call, Trial, call_of};
use super::muting;
use super::outcome::Outcome;
use super::rules::{self, RuleQuestion, RuleReply};
use crate::build::{Builder, Built, Package, Program, ProgramBuild, Recipe};
use crate::confine::Sandbox;
use crate::course::rust::support_crate::SupportCrate;
use crate::course::{Case, Course, Exercise, FunctionKind, Limits};
use crate::support::digest::Digest;
use crate::support::files;
use crate::support::parallel::{self, Memo};
use anyhow::{Context, Result};
use std::sync::{Arc, OnceLock};

/// A call that a case is making, or has made. It is no verdict: the call may be made again.
pub(crate) struct CallProgress<'a> {
    pub exercise: &'a Exercise,
    pub parts: &'a [ProgramBuild],
    pub case: &'a Case,
    /// The position of the call among the case's examples.
    pub example: usize,
    /// There is none while the call runs.
    pub outcome: Option<&'a Outcome>,
}

type ProgressObserver = Box<dyn Fn(CallProgress) + Send + Sync>;

pub struct Runner<'c> {
    pub(crate) course: &'c Course,
    pub builder: Builder<'c>,
    /// Is told of each call of a case as it starts and ends.
    pub(crate) observer: Option<ProgressObserver>,
    /// Programs made of the course's rules or generators, built when they are first needed.
    support_programs: Memo<Digest, Program>,
    /// The sandbox of [`Runner::guarded`], once it has been tried.
    pub(super) guard: OnceLock<Option<Arc<Sandbox>>>,
}

/// Cases that may share a process: one program calls them, and all are visible or none is.
struct CasesTogether<'a> {
    part: &'a ProgramBuild,
    program: &'a Program,
    /// The positions of their trials.
    trials: Vec<usize>,
}

impl<'c> Runner<'c> {
    pub(crate) fn new(course: &'c Course) -> Result<Self> {
        Ok(Self::around(course, Builder::new(course)?))
    }

    pub(super) fn around(course: &'c Course, builder: Builder<'c>) -> Self {
        Self {
            course,
            builder,
            observer: None,
            support_programs: Memo::default(),
            guard: OnceLock::new(),
        }
    }

    /// Gives one trial for each case, in the same order.
    pub(crate) fn run_cases<'a>(
        &self,
        exercise: &Exercise,
        parts: &[ProgramBuild],
        cases: &[&'a Case],
    ) -> Result<Vec<Trial<'a>>> {
        let untried = |&case| Trial {
            case,
            outcomes: Vec::new(),
        };
        let mut trials: Vec<Trial> = cases.iter().map(untried).collect();
        let all: Vec<usize> = (0..cases.len()).collect();
        if !cases.iter().any(|case| case.is_private()) {
            self.run_trials(exercise, parts, &mut trials, &all)?;
            return Ok(trials);
        }
        let (visible, mut hidden): (Vec<usize>, Vec<usize>) =
            all.iter().partition(|&&index| cases[index].is_visible());
        self.run_trials(exercise, parts, &mut trials, &visible)?;
        // A group that has used up a limit is lost, and its private inputs would use it up again.
        let stopped = trials.iter().filter(|trial| trial.was_stopped());
        let lost: Vec<&String> = stopped.map(|trial| &trial.case.group).collect();
        hidden.retain(|&index| !cases[index].is_private() || !lost.contains(&&cases[index].group));
        // Private inputs go first, so that their group's result can say nothing of a hidden case.
        hidden.sort_by_key(|&index| !cases[index].is_private());
        self.run_trials(exercise, parts, &mut trials, &hidden)?;
        Ok(trials)
    }

    /// Gives the trials at the `chosen` positions their outcomes.
    fn run_trials(
        &self,
        exercise: &Exercise,
        parts: &[ProgramBuild],
        trials: &mut [Trial],
        chosen: &[usize],
    ) -> Result<()> {
        let runs = CasesTogether::all(parts, trials, chosen);
        let shares = Vec::from_iter(runs.iter().flat_map(|run| run.shares(exercise)));
        let results = parallel::map(&shares, |run| {
            self.run_together(exercise, parts, trials, run)
        });
        for (run, outcomes) in shares.iter().zip(results) {
            let mut outcomes = outcomes?.into_iter();
            for &index in &run.trials {
                let trial = &mut trials[index];
                trial.outcomes = outcomes.by_ref().take(trial.case.examples.len()).collect();
            }
        }
        for run in runs.iter().filter(|run| run.are_spread(exercise)) {
            run.forget_after_a_limit(trials);
        }
        Ok(())
    }

    /// Gives the outcomes of all examples of these cases, in their order.
    fn run_together(
        &self,
        exercise: &Exercise,
        parts: &[ProgramBuild],
        trials: &[Trial],
        together: &CasesTogether,
    ) -> Result<Vec<Outcome>> {
        let mut calls = Vec::new();
        let mut origins = Vec::new();
        for case in together.trials.iter().map(|&index| trials[index].case) {
            for (position, example) in case.examples.iter().enumerate() {
                calls.push(call_of(exercise, case, example));
                origins.push((case, position));
            }
        }
        let tell_observer = |call: usize, outcome: Option<&Outcome>| {
            if let Some(observer) = &self.observer {
                let (case, example) = origins[call];
                observer(CallProgress {
                    exercise,
                    parts,
                    case,
                    example,
                    outcome,
                });
            }
        };
        self.run_observed(
            &together.part.recipe,
            together.program,
            calls,
            &tell_observer,
        )
    }

    /// Makes calls that belong to no case in the same way as those that do.
    pub(crate) fn run_calls(
        &self,
        recipe: &Recipe,
        program: &Program,
        calls: &[Call],
    ) -> Result<Vec<Outcome>> {
        self.run_observed(recipe, program, calls.to_vec(), &|_, _| {})
    }

    fn run_observed(
        &self,
        recipe: &Recipe,
        program: &Program,
        mut calls: Vec<Call>,
        observer: CallObserver,
    ) -> Result<Vec<Outcome>> {
        let signals = if recipe.packages().any(Package::can_send_signals) {
            Signals::MaySend
        } else {
            Signals::CannotSend
        };
        // A test's runtime may start a thread for each core.
        let may_start_threads = recipe.packages().any(Package::may_start_threads)
            || (recipe.kind() == FunctionKind::Test && recipe.uses_other_crates());
        for call in &mut calls {
            call.may_start_threads = may_start_threads;
        }
        let mut outcomes =
            CallBatch::new(program, &self.builder.store, signals).run(&calls, observer)?;
        muting::repeat_quietly(
            &self.builder,
            recipe,
            program,
            &calls,
            signals,
            &mut outcomes,
        )?;
        Ok(outcomes)
    }

    /// Gives one reply for each question. The rules run in a process of their own.
    pub(crate) fn ask(
        &self,
        exercise: &Exercise,
        questions: &[RuleQuestion],
    ) -> Result<Vec<RuleReply>> {
        if questions.is_empty() {
            return Ok(Vec::new());
        }
        let names = questions.iter().map(|question| &*question.rule.rule.name);
        let program = self.support_program(&self.course.rules, names, exercise)?;
        let replies = rules::ask(&program, &self.builder.store, questions)?;
        if replies
            .iter()
            .any(|reply| matches!(reply, RuleReply::Failed(_)))
        {
            self.check_running(Limits::DEFAULT)?;
        }
        Ok(replies)
    }

    /// Builds a program that can call the rules or generators with these names. It is optimised
    /// only for an exercise that is, as that takes seconds and a student's first failure waits.
    pub(crate) fn support_program<'a>(
        &self,
        support: &SupportCrate,
        names: impl IntoIterator<Item = &'a str>,
        exercise: &Exercise,
    ) -> Result<Arc<Program>> {
        let functions = support.with_neighbours(names)?;
        let optimize = exercise.settings.optimize;
        let paths: Vec<_> = functions.iter().map(|function| &function.path).collect();
        let key = Digest::of((paths, optimize));
        let known = self.support_programs.get(&key);
        if known.is_some_and(|program| !self.builder.is_intact(&program)) {
            self.support_programs.entries().remove(&key);
        }
        self.support_programs.get_or_make(key, || {
            let package = Package {
                name: support.name.into(),
                folder: support.folder.into(),
                sources: support.sources()?.clone(),
                uses: self.dependencies(support)?,
                edition: Default::default(),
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

    /// Reads the names of the crates that the manifest of the rules or the generators lists.
    fn dependencies(&self, support: &SupportCrate) -> Result<Vec<String>> {
        let name = format!("{}/Cargo.toml", support.folder);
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

impl<'a> CasesTogether<'a> {
    /// Each test takes a process, so those that someone waits for get all cores. A class keeps the
    /// cores busy anyway, and tests with sockets may need the same port.
    fn are_spread(&self, exercise: &Exercise) -> bool {
        let recipe = &self.part.recipe;
        recipe.kind() == FunctionKind::Test
            && recipe.package.being_edited
            && exercise.settings.allow.is_empty()
    }

    /// Divides the cases into runs that may go side by side.
    fn shares(&self, exercise: &Exercise) -> Vec<Self> {
        let count = if self.are_spread(exercise) {
            parallel::cores()
        } else {
            1
        };
        let share = |trials: &[usize]| Self {
            trials: trials.into(),
            ..*self
        };
        self.trials
            .chunks(self.trials.len().div_ceil(count))
            .map(share)
            .collect()
    }

    /// Leaves the outcomes that one run would have given, which ends a group at its first limit.
    fn forget_after_a_limit(&self, trials: &mut [Trial]) {
        let mut ended = Vec::new();
        for &index in &self.trials {
            let Trial { case, outcomes } = &mut trials[index];
            if ended.contains(&&case.group) {
                outcomes.fill(Outcome::default());
            } else if outcomes.iter().any(Outcome::has_used_up_a_limit) {
                ended.push(&case.group);
            }
        }
    }

    /// Sorts the trials at the `chosen` positions, and leaves out those that cannot be called.
    fn all(parts: &'a [ProgramBuild], trials: &[Trial], chosen: &[usize]) -> Vec<Self> {
        let mut all = Vec::new();
        for part in parts {
            let Built::Compiled(program) = &part.built else {
                continue;
            };
            let is_called_by_part = |&&index: &&usize| {
                let function = &trials[index].case.function;
                std::ptr::eq(ProgramBuild::of(parts, function), part)
                    && part.calling(function).is_some()
            };
            let called = chosen.iter().filter(is_called_by_part);
            let (visible, hidden): (Vec<usize>, Vec<usize>) =
                called.partition(|&&index| trials[index].case.is_visible());
            for trials in [visible, hidden] {
                if !trials.is_empty() {
                    all.push(Self {
                        part,
                        program,
                        trials,
                    });
                }
            }
        }
        all
    }
}
