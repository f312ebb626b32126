//! Gives each case its result, and each group its points.

use super::failure::FailureFinder;
use super::verdict::{
    CaseResult, CaseStatus, CaseVerdict, ExerciseVerdict, Failure, Fault, GroupVerdict,
};
use crate::build::{ProgramBuild, Recipe};
use crate::course::{Exercise, Function, Sources};
use crate::run::Trial;
use crate::run::rules::RuleReply;

/// One build of some code, run and judged.
pub struct Attempt<'e> {
    pub recipe: Recipe,
    /// The programs that the recipe was built into. There is at least one.
    pub parts: Vec<ProgramBuild>,
    /// The trials are in the order of the verdict's cases.
    pub trials: Vec<Trial<'e>>,
    /// For each outcome of each trial, what its case's rules have replied.
    pub replies: Vec<Vec<RuleReply>>,
    pub verdict: ExerciseVerdict,
    /// Whether it was built on earlier exercises that fail, so that the fault may be theirs.
    pub stands_on_failures: bool,
}

/// Gives the verdict that these outcomes earn, with the rules' `replies` about them. `stub` reads
/// the code that the student started from, and is called only if a `todo!()` is reached.
pub fn decide(
    stub: &dyn Fn() -> Option<Sources>,
    exercise: &Exercise,
    parts: &[ProgramBuild],
    trials: &[Trial],
    replies: &[Vec<RuleReply>],
) -> ExerciseVerdict {
    let finder = FailureFinder::new(exercise, parts, stub);
    let cases: Vec<CaseVerdict> = trials
        .iter()
        .zip(replies)
        .map(|(trial, replies)| case_verdict(trial, finder.first(trial, replies)))
        .collect();
    ExerciseVerdict {
        exercise: exercise.id().clone(),
        folder: parts[0].recipe.package.folder.clone(),
        blocks: exercise.settings.blocks,
        groups: whole_groups(exercise, &cases),
        cases,
        compile_failure: parts.iter().find_map(|part| part.built.failure().cloned()),
        withheld_points: 0,
        notes: Vec::new(),
        inherits_faults: false,
    }
}

/// Whether the way the code is written can fail this case. Nothing is expected of a call that is
/// made only to be looked at.
pub fn is_open_to_objection(trial: &Trial, case: &CaseVerdict) -> bool {
    trial.case.expects_something()
        && !matches!(case.status(), CaseStatus::NotStarted | CaseStatus::NotBuilt)
}

/// Fails the cases of these functions. An objection goes before a wrong answer, as the code must be
/// written anew anyway.
pub fn overrule(
    verdict: &mut ExerciseVerdict,
    exercise: &Exercise,
    trials: &[Trial],
    objections: &[(&Function, Failure)],
) {
    for (trial, case) in trials.iter().zip(&mut verdict.cases) {
        let objection = objections
            .iter()
            .find(|(function, _)| std::ptr::eq(*function, &*trial.case.function));
        if let Some((_, failure)) = objection
            && is_open_to_objection(trial, case)
        {
            case.result = CaseResult::Failed(Box::new(failure.clone()));
            case.hint = None;
        }
    }
    verdict.groups = whole_groups(exercise, &verdict.cases);
}

/// Gives the cases at these positions results that no call has decided. One without a failure passes.
pub fn settle(
    verdict: &mut ExerciseVerdict,
    exercise: &Exercise,
    results: Vec<(usize, Option<Failure>)>,
) {
    for (position, failure) in results {
        let failed = |failure| CaseResult::Failed(Box::new(failure));
        verdict.cases[position].result = failure.map_or(CaseResult::Passed, failed);
    }
    verdict.groups = whole_groups(exercise, &verdict.cases);
}

fn case_verdict(trial: &Trial, failure: Option<Failure>) -> CaseVerdict {
    let case = trial.case;
    let hint = match &failure {
        Some(failure) if deserves_hint(&failure.fault) => case.hint.clone(),
        _ => None,
    };
    let result = match failure {
        Some(failure) => CaseResult::Failed(Box::new(failure)),
        None if trial.is_complete() => CaseResult::Passed,
        None => CaseResult::NotRun,
    };
    let cpu_times = trial.outcomes.iter().map(|outcome| outcome.cpu_time);
    CaseVerdict {
        name: case.name.clone(),
        function: case.function.name.clone(),
        kind: case.function.kind,
        group: case.group.clone(),
        visibility: case.visibility,
        result,
        hint,
        mistake: None,
        behaviour: None,
        cpu_time: cpu_times.max().unwrap_or_default(),
    }
}

/// A case's hint is about its input, so it helps only where finished code got that input wrong.
fn deserves_hint(fault: &Fault) -> bool {
    fault.is_misbehaviour() && !matches!(fault, Fault::Stopped { .. } | Fault::Unfinished)
}

/// A group counts only when all its cases were checked.
fn whole_groups(exercise: &Exercise, cases: &[CaseVerdict]) -> Vec<GroupVerdict> {
    let mut sizes = vec![0; exercise.groups.len()];
    for case in &exercise.cases {
        sizes[exercise.group_of(case)] += 1;
    }
    let mut verdicts = Vec::new();
    for (group, size) in exercise.groups.iter().zip(sizes) {
        let is_member = |case: &&CaseVerdict| case.is_in(&group.name, group.hidden);
        let checked: Vec<&CaseVerdict> = cases.iter().filter(is_member).collect();
        if checked.len() == size {
            verdicts.push(GroupVerdict {
                name: group.name.clone(),
                hidden: group.hidden,
                points: group.points,
                passed: checked.iter().all(|case| case.passed()),
            });
        }
    }
    verdicts
}
