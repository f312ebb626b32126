//! Runs the packed code as grading will, to find what passes only at home.

use super::cautions::{self, Caution};
use super::handin::{Code, ExpectedScore, visible_verdict};
use crate::checking::{Checker, Work};
use crate::course::{Course, Exercise, ExerciseId};
use crate::judge::verdict::CaseVerdict;
use crate::support::parallel;
use anyhow::Result;

#[derive(Default)]
pub(crate) struct SandboxRisks {
    pub losses: Vec<Loss>,
    /// Only where no sandbox as strict as a grading machine's could be tried.
    pub cautions: Vec<(ExerciseId, Caution)>,
}

/// An exercise that earns less in the sandbox.
pub(crate) struct Loss {
    pub id: ExerciseId,
    pub at_home: u32,
    pub confined: u32,
    /// It passes at home.
    pub case: CaseVerdict,
    /// Whether its grids are drawn with block lines.
    pub blocks: bool,
    /// An earlier exercise that it uses and that loses too, so that the fault may be there.
    pub builds_on: Option<ExerciseId>,
}

/// A sandbox that does not work is no news about the code, and counts as none.
pub(crate) fn run(home: &Checker, code: &Code, expected_scores: &[ExpectedScore]) -> SandboxRisks {
    let earning = (expected_scores.iter()).filter(|one| one.packed.score > 0 && one.risk.is_none());
    let earning: Vec<&ExpectedScore> = earning.collect();
    if earning.is_empty() {
        return SandboxRisks::default();
    }
    let (mut trial, mut is_strict) = (SandboxRisks::default(), false);
    if let Ok(confined) = confined(home.course)
        && let Ok(losses) = losses(home, &confined, code, &earning)
    {
        trial.losses = losses;
        is_strict = confined.runner.confinement().landlock && confined.runner.confinement().seccomp;
    }
    for ExpectedScore { step: id, .. } in earning {
        if !is_strict && trial.losses.iter().all(|loss| loss.id != *id) {
            let found = cautions::find(&code[id], home.course.roots(id)).into_iter();
            (trial.cautions).extend(found.map(|caution| (id.clone(), caution)));
        }
    }
    trial
}

fn confined(course: &Course) -> Result<Checker<'_>> {
    let mut checker = Checker::new(course, None)?;
    checker.runner.confine(&[])?;
    Ok(checker)
}

fn losses(
    home: &Checker,
    confined: &Checker,
    code: &Code,
    earning: &[&ExpectedScore],
) -> Result<Vec<Loss>> {
    let found = parallel::map(earning, |standing| {
        let exercise = home.load_one(&standing.step)?;
        let loss = loss(home, confined, code, &exercise, standing.packed.score)?;
        Ok(loss.map(|loss| (loss, exercise.prerequisites)))
    });
    let mut losses: Vec<Loss> = Vec::new();
    for (mut loss, prerequisites) in found
        .into_iter()
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
    {
        let mut earlier = prerequisites.into_iter().map(|unit| unit.id);
        loss.builds_on = earlier.find(|id| losses.iter().any(|known| known.id == *id));
        losses.push(loss);
    }
    Ok(losses)
}

fn loss(
    home: &Checker,
    confined: &Checker,
    code: &Code,
    exercise: &Exercise,
    score: u32,
) -> Result<Option<Loss>> {
    let check = |checker| visible_verdict(checker, exercise, Work::Submission(code));
    if check(confined)?.score() >= score {
        return Ok(None);
    }
    // Both once more, as code that fails now and then is not failed by the sandbox.
    let (here, there) = (check(home)?, check(confined)?);
    let mut pairs = here.cases.iter().zip(&there.cases);
    let lost = pairs.find(|(here, there)| here.passed() && there.failure().is_some());
    let lost = lost.filter(|_| there.score() < here.score());
    Ok(lost.map(|(_, case)| Loss {
        id: exercise.id().clone(),
        at_home: here.score(),
        confined: there.score(),
        case: case.clone(),
        blocks: there.blocks,
        builds_on: None,
    }))
}
