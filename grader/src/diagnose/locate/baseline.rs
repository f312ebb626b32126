//! What the code does before any edit: which calls fail, what they run, and how long they take.
//!
//! Only a statement that every failing call runs can hold a single repair, whether it is in the
//! failing function or in a helper. An edited function gets 8 times the steps that a call takes now,
//! from 50,000 to 800,000, so the machine's speed decides nothing.

use super::code::FileNumber;
use super::rewriting::{Rewriter, StatementPlace};
use super::trials::{
    Allowance, Experiment, Observation, Sample, SampleEnding, Tester, functions_called_by,
};
use crate::build::{Built, DisposableBuilder, Speed};
use crate::course::{Case, FunctionKind};
use crate::diagnose::reference::Symptom;
use crate::judge::note::SearchLimit;
use crate::judge::verdict::CaseStatus;
use anyhow::Result;
use grader_kit::harness::steps;

/// A mended function may take this many times the steps that it takes now.
const HEADROOM: i64 = 8;
/// The highest level of [`Allowance::Steps`] that a call gets.
const MAX_LEVEL: usize = 2;

/// A visible case that an edit must pass, with how it does now.
pub struct RequiredCase<'a> {
    pub case: &'a Case,
    pub status: CaseStatus,
}

pub enum BaselineResult<'a> {
    Failing(Baseline<'a>),
    /// No call fails in this run, so there is nothing for an edit to mend.
    NothingFails,
    Limited(SearchLimit),
}

pub struct Baseline<'a> {
    /// The calls that an edit must mend, the simplest first. There is at least one.
    failing: Vec<KnownCall<'a>>,
    /// The calls that an edit must not break, and those that take too many steps to tell.
    others: Vec<KnownCall<'a>>,
    statements: Vec<StatementPlace>,
    /// For each statement, the share of the failing calls that run it.
    shares: Vec<f32>,
}

/// A sample, with how the code does on it before any edit.
pub struct KnownCall<'a> {
    pub sample: Sample<'a>,
    pub ending: SampleEnding,
    pub symptom: Option<Symptom>,
    /// Whether an edit must mend it. A call that is only too slow to tell does not fail.
    pub fails: bool,
    /// The numbers of the statements that it runs.
    reached: Vec<usize>,
}

/// Runs every example of these cases on the code with probes.
pub fn run<'a>(
    cases: &[RequiredCase<'a>],
    rewriter: &Rewriter,
    builder: &DisposableBuilder,
    tester: &Tester,
) -> Result<BaselineResult<'a>> {
    let mut experiments = Vec::new();
    let mut statuses = Vec::new();
    for &RequiredCase { case, status } in cases {
        for example in &case.examples {
            let allowance = Allowance::Steps { level: 0 };
            let sample = Sample {
                case,
                example,
                allowance,
            };
            experiments.push(Experiment { copy: None, sample });
            statuses.push(status);
        }
    }
    let probed = rewriter.with_probes();
    let functions = functions_called_by(experiments.iter().map(|experiment| experiment.sample));
    let built = builder.build(probed.sources, &functions, Speed::QuickToBuild)?;
    let Built::Compiled(programs) = built else {
        return Ok(BaselineResult::Limited(SearchLimit::Unusual));
    };
    let observations = tester.run(&programs, &experiments)?;

    let mut failing = Vec::new();
    let mut others = Vec::new();
    for ((experiment, status), seen) in experiments.into_iter().zip(statuses).zip(observations) {
        let known = KnownCall::new(experiment.sample, seen, status);
        match known.fails {
            // The code answers otherwise from one run to the next, so the call tells nothing.
            true if status == CaseStatus::Passed => {}
            true => failing.push(known),
            false => others.push(known),
        }
    }
    if failing.is_empty() {
        return Ok(if others.iter().all(KnownCall::finishes) {
            BaselineResult::NothingFails
        } else {
            BaselineResult::Limited(SearchLimit::Slow)
        });
    }
    failing.sort_by_key(|known| (!known.finishes(), known.sample.allowance));
    Ok(BaselineResult::Failing(Baseline {
        shares: shares_of_statements(&failing, probed.statements.len()),
        failing,
        others,
        statements: probed.statements,
    }))
}

impl<'a> KnownCall<'a> {
    /// Gives the sample the allowance that edited code will get.
    fn new(sample: Sample<'a>, seen: Observation, status: CaseStatus) -> Self {
        let Observation {
            ending,
            symptom,
            count,
        } = seen;
        let case_finishes = matches!(
            status,
            CaseStatus::Passed | CaseStatus::Wrong | CaseStatus::Panicked
        );
        // A test ends at its first failure, so a mended one runs further.
        let mut level = match (sample.case.function.kind, ending) {
            (FunctionKind::Test, SampleEnding::Failed(_)) => MAX_LEVEL,
            (FunctionKind::Test, SampleEnding::Unfinished) => 1,
            _ => 0,
        };
        while ending != SampleEnding::Unfinished
            && level < MAX_LEVEL
            && steps::allowed(level) < count.steps * HEADROOM
        {
            level += 1;
        }
        let allowance = Allowance::Steps { level };
        Self {
            sample: Sample {
                allowance,
                ..sample
            },
            ending,
            symptom,
            fails: ending.is_failure() || (ending == SampleEnding::Unfinished && !case_finishes),
            reached: count.reached.into_iter().collect(),
        }
    }

    pub fn finishes(&self) -> bool {
        self.ending != SampleEnding::Unfinished
    }
}

impl<'a> Baseline<'a> {
    /// The share of the failing calls that run the innermost statement at a byte. An edit there can
    /// mend only those calls.
    pub fn share_of_failures_at(&self, file: FileNumber, byte: usize) -> f32 {
        let started = self
            .statements
            .partition_point(|statement| (statement.file, statement.bytes.start) <= (file, byte));
        let innermost = self.statements[..started]
            .iter()
            .rposition(|statement| statement.file == file && statement.bytes.contains(&byte));
        innermost.map_or(0.0, |statement| self.shares[statement])
    }

    /// The failing calls, and then those that edits of these statements could break.
    pub fn calls_for(&self, is_edited: impl Fn(&StatementPlace) -> bool) -> Vec<&KnownCall<'a>> {
        let function = &self.failing[0].sample.case.function.name;
        let matters = |known: &&KnownCall| {
            let mut statements = known
                .reached
                .iter()
                .filter_map(|&at| self.statements.get(at));
            known.sample.case.function.name == *function || statements.any(&is_edited)
        };
        let others = self.others.iter().filter(matters);
        self.failing.iter().chain(others).collect()
    }
}

/// An unfinished call may not have got to the fault, so it counts only if no failing call finishes.
fn shares_of_statements(failing: &[KnownCall], statements: usize) -> Vec<f32> {
    // A whole program cannot tell what it has run, so any statement may hold its repair.
    if failing[0].sample.case.function.is_program() {
        return vec![1.0; statements];
    }
    let none_finishes = !failing.iter().any(KnownCall::finishes);
    let telling: Vec<&KnownCall> = failing
        .iter()
        .filter(|known| (known.finishes() || none_finishes) && !known.reached.is_empty())
        .collect();
    let mut calls_reaching = vec![0_usize; statements];
    for &statement in telling.iter().flat_map(|known| &known.reached) {
        // The student's code sends these numbers, so one may be out of range.
        if let Some(calls) = calls_reaching.get_mut(statement) {
            *calls += 1;
        }
    }
    let share = |calls| calls as f32 / telling.len().max(1) as f32;
    calls_reaching.into_iter().map(share).collect()
}
