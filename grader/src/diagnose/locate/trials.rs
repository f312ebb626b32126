//! Makes visible calls on rewritten code, and says how each ends.

use super::likeness;
use super::rewriting::CopyNumber;
use crate::build::ProgramBuild;
use crate::build::store::Store;
use crate::course::{Case, Example, Exercise, Function, FunctionKind};
use crate::diagnose::reference::Symptom;
use crate::judge::differences::{differences, is_right};
use crate::run::outcome::{End, Outcome, StepCount, Stop};
use crate::run::rules::{RuleQuestion, RuleReply};
use crate::run::{self, Call, Runner, Signals, call_of};
use crate::support::parallel;
use anyhow::Result;
use grader_kit::harness::steps::{self, OUT_OF_STEPS, UNCOUNTED};
use std::time::Duration;

/// The time limit that goes with the fewest steps. Only code that is slow between two steps meets it.
const BACKSTOP: Duration = Duration::from_millis(150);
/// The answers of one run must stay within its limit of size.
const CALLS_IN_A_RUN: usize = 1_000;
/// The kit runs the original function for a number that no copy has.
const NO_COPY: usize = 0;

/// One example of a visible case.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub case: &'a Case,
    pub example: &'a Example,
    pub allowance: Allowance,
}

/// How far a call may run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Allowance {
    /// The kit allows 50,000 steps at level 0, and four times as many at each further level.
    Steps { level: usize },
    /// Only the case's own time limit ends the call.
    TimeLimit,
}

/// One call to make.
#[derive(Clone, Copy)]
pub struct Experiment<'a> {
    /// The copy that gets the call. Without one, the code runs as it is.
    pub copy: Option<CopyNumber>,
    pub sample: Sample<'a>,
}

pub struct Observation {
    pub ending: SampleEnding,
    pub symptom: Option<Symptom>,
    /// Only code with probes sends a count.
    pub count: StepCount,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SampleEnding {
    Passed,
    Failed(Miss),
    /// The call used up its allowance. It may be slow, or endless.
    Unfinished,
}

/// How far a failing call got.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Miss {
    /// It panicked or crashed.
    NoAnswer,
    /// It is a test, and failed on this line of its own.
    InTest { line: u32 },
    /// This share of its answer is right.
    WrongAnswer { likeness: f32 },
}

pub struct Tester<'a> {
    pub runner: &'a Runner<'a>,
    pub exercise: &'a Exercise,
    pub store: &'a Store,
}

/// The functions that a build needs for these samples.
pub fn functions_called_by<'a>(samples: impl Iterator<Item = Sample<'a>>) -> Vec<&'a Function> {
    let mut functions: Vec<&Function> = samples.map(|sample| &*sample.case.function).collect();
    functions.dedup_by_key(|function| &function.path);
    functions
}

impl Tester<'_> {
    /// Gives one observation for each experiment.
    pub fn run(
        &self,
        programs: &[ProgramBuild],
        experiments: &[Experiment],
    ) -> Result<Vec<Observation>> {
        let outcomes = self.outcomes(programs, experiments)?;
        let mut observations = Vec::new();
        let mut questions = Vec::new();
        // The position of each question's experiment.
        let mut asked_about = Vec::new();
        for (Experiment { sample, .. }, outcome) in experiments.iter().zip(&outcomes) {
            let ending = SampleEnding::before_rules(sample, &outcome.end);
            if let (SampleEnding::Passed, Some(answer)) = (ending, outcome.answer()) {
                questions.extend(sample.case.rules().map(|rule| RuleQuestion {
                    rule,
                    function: &sample.case.function,
                    args: &sample.example.args,
                    answer,
                }));
                asked_about.resize(questions.len(), observations.len());
            }
            observations.push(Observation {
                ending,
                symptom: match ending {
                    SampleEnding::Unfinished => Some(Symptom::Stopped),
                    _ => Symptom::of(sample.case, sample.example, outcome),
                },
                count: outcome.step_count(),
            });
        }
        let replies = self.runner.ask(self.exercise, &questions)?;
        for (reply, position) in replies.iter().zip(asked_about) {
            let seen = &mut observations[position];
            if *reply != RuleReply::Nothing && seen.ending == SampleEnding::Passed {
                seen.ending = SampleEnding::Failed(Miss::WrongAnswer { likeness: 0.0 });
                seen.symptom = Symptom::of_objection(reply);
            }
        }
        Ok(observations)
    }

    /// Sends each call to the program that has its function.
    fn outcomes(
        &self,
        programs: &[ProgramBuild],
        experiments: &[Experiment],
    ) -> Result<Vec<Outcome>> {
        let mut outcomes = vec![Outcome::default(); experiments.len()];
        for build in programs {
            let Some(program) = build.built.compiled() else {
                continue;
            };
            let own: Vec<usize> = (0..experiments.len())
                .filter(|&at| {
                    build
                        .calling(&experiments[at].sample.case.function)
                        .is_some()
                })
                .collect();
            let runs = Vec::from_iter(own.chunks(self.calls_in_a_run(build, own.len())));
            let ran = parallel::map(&runs, |positions| {
                let calls = Vec::from_iter(positions.iter().map(|&at| self.call(experiments[at])));
                run::run(program, &calls, self.store, Signals::MaySend)
            });
            for (positions, ran) in runs.iter().zip(ran) {
                for (&at, outcome) in positions.iter().zip(ran?) {
                    outcomes[at] = outcome;
                }
            }
        }
        Ok(outcomes)
    }

    /// Each test takes a process, and a core would idle while one starts and ends. So tests go side
    /// by side, unless they may need the same port.
    fn calls_in_a_run(&self, build: &ProgramBuild, all: usize) -> usize {
        if build.recipe.kind() == FunctionKind::Test && self.exercise.settings.allow.is_empty() {
            all.div_ceil(parallel::cores()).max(1)
        } else {
            CALLS_IN_A_RUN
        }
    }

    fn call<'c>(&self, Experiment { copy, sample }: Experiment<'c>) -> Call<'c> {
        let mut call = call_of(self.exercise, sample.case, sample.example);
        call.tells_group = true;
        let copy = copy.unwrap_or(NO_COPY);
        match sample.allowance {
            Allowance::Steps { level } => {
                call.group = steps::group(copy, level);
                call.limits.time = BACKSTOP * 4_u32.pow(level as u32);
            }
            Allowance::TimeLimit => {
                call.group = steps::group(copy, UNCOUNTED);
                // Counting takes time too.
                call.limits.time *= 2;
            }
        }
        call
    }
}

impl SampleEnding {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed(_))
    }

    /// How near the call came to passing, from 0 to 1. A wrong answer gets 0.1 to 0.9, and so does a
    /// failed test, the more the later its line is.
    pub fn closeness(self) -> f32 {
        match self {
            Self::Unfinished | Self::Failed(Miss::NoAnswer) => 0.0,
            Self::Failed(Miss::InTest { line }) => 0.9 - 80.0 / (100.0 + line as f32),
            Self::Failed(Miss::WrongAnswer { likeness }) => 0.1 + 0.8 * likeness,
            Self::Passed => 1.0,
        }
    }

    fn before_rules(sample: &Sample, end: &End) -> Self {
        let is_test = sample.case.function.kind == FunctionKind::Test;
        Self::Failed(match end {
            End::Panicked(panic) if panic.message == OUT_OF_STEPS => return Self::Unfinished,
            End::Stopped(Stop::OutOfTime { .. }) | End::NotRun => return Self::Unfinished,
            _ if is_right(sample.case, sample.example, end) => return Self::Passed,
            End::Panicked(panic) if is_test && panic.site.file.starts_with("fixtures") => {
                Miss::InTest {
                    line: panic.site.line,
                }
            }
            End::Returned(answer) => Miss::WrongAnswer {
                likeness: likeness::of_answer(&differences(sample.case, sample.example, answer)),
            },
            End::Panicked(_) | End::FailedTest(_) | End::Stopped(_) => Miss::NoAnswer,
        })
    }
}
