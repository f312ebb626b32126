//! Runs the packed code as grading will, to find what passes only at home.

use super::PackedCode;
use super::cautions::{self, Caution};
use super::scores::{ExpectedScore, visible_verdict};
use crate::checking::{Checker, Work};
use crate::course::ExerciseId;
use crate::judge::verdict::CaseVerdict;
use crate::support::parallel;
use anyhow::Result;
use std::collections::BTreeMap;

#[derive(Default)]
pub(crate) struct SandboxRisks {
    pub losses: Vec<SandboxLoss>,
    /// The code is read for these only if no sandbox as strict as a grading machine's could be tried.
    pub cautions: BTreeMap<ExerciseId, Vec<Caution>>,
}

/// An exercise that earns less in the sandbox.
pub(crate) struct SandboxLoss {
    pub exercise: ExerciseId,
    pub score_at_home: u32,
    pub score_in_sandbox: u32,
    /// A case that passes at home, as it fails in the sandbox.
    pub case: CaseVerdict,
    /// Whether the exercise's grids are drawn with block lines.
    pub blocks: bool,
    /// The earlier exercises that this one builds on.
    prerequisites: Vec<ExerciseId>,
}

/// What the code has shown in a sandbox.
#[derive(Default)]
struct SandboxTrial {
    losses: Vec<SandboxLoss>,
    /// Whether that sandbox refuses all that a grading machine's does.
    is_strict: bool,
}

pub(crate) fn run(home: &Checker, code: &PackedCode, scores: &[ExpectedScore]) -> SandboxRisks {
    let earning: Vec<&ExpectedScore> = scores
        .iter()
        .filter(|score| score.packed.score > 0 && score.risk.is_none())
        .collect();
    if earning.is_empty() {
        return SandboxRisks::default();
    }
    // A sandbox that does not work is no news about the code, and counts as none.
    let trial = try_in_sandbox(home, code, &earning).unwrap_or_default();
    let mut cautions = BTreeMap::new();
    for id in earning.iter().map(|score| &score.exercise) {
        if !trial.is_strict && trial.losses.iter().all(|loss| loss.exercise != *id) {
            cautions.insert(id.clone(), cautions::find(&code[id], home.course.roots(id)));
        }
    }
    SandboxRisks {
        losses: trial.losses,
        cautions,
    }
}

impl SandboxRisks {
    /// Finds an earlier exercise that the loss builds on and that loses too. The fault may be there.
    pub fn earlier_cause<'l>(&self, loss: &'l SandboxLoss) -> Option<&'l ExerciseId> {
        let loses = |id: &&ExerciseId| self.losses.iter().any(|other| other.exercise == **id);
        loss.prerequisites.iter().find(loses)
    }
}

fn try_in_sandbox(
    home: &Checker,
    code: &PackedCode,
    earning: &[&ExpectedScore],
) -> Result<SandboxTrial> {
    let mut confined = Checker::new(home.course, None)?;
    let confinement = confined.runner.confine(&[])?;
    let mut losses = Vec::new();
    for loss in parallel::map(earning, |score| find_loss(home, &confined, code, score)) {
        losses.extend(loss?);
    }
    Ok(SandboxTrial {
        losses,
        is_strict: confinement.landlock && confinement.seccomp,
    })
}

fn find_loss(
    home: &Checker,
    confined: &Checker,
    code: &PackedCode,
    expected: &ExpectedScore,
) -> Result<Option<SandboxLoss>> {
    let exercise = home.load_one(&expected.exercise)?;
    let check = |checker| visible_verdict(checker, &exercise, Work::Submission(code));
    if check(confined)?.score() >= expected.packed.score {
        return Ok(None);
    }
    // Both run once more, so that the sandbox is not blamed for code that fails now and then.
    let here = check(home)?;
    let there = check(confined)?;
    if there.score() >= here.score() {
        return Ok(None);
    }
    let mut pairs = here.cases.iter().zip(&there.cases);
    let lost = pairs.find(|(here, there)| here.passed() && there.failure().is_some());
    let prerequisites = exercise.prerequisites.iter();
    Ok(lost.map(|(_, case)| SandboxLoss {
        exercise: exercise.id().clone(),
        score_at_home: here.score(),
        score_in_sandbox: there.score(),
        case: case.clone(),
        blocks: there.blocks,
        prerequisites: prerequisites.map(|earlier| earlier.id.clone()).collect(),
    }))
}
