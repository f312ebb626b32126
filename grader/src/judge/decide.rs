//! Gives each case its status, and each group its points.

use super::failure::FailureFinder;
use super::verdict::{CaseStatus, CaseVerdict, ExerciseVerdict, Failure, Fault, GroupVerdict};
use crate::build::{Built, Part, Recipe};
use crate::course::{Exercise, Function, Sources};
use crate::run::Trial;
use crate::run::outcome::End;
use crate::run::rules::Reply;

/// One build of some code, run and judged.
pub struct Attempt<'e> {
    pub recipe: Recipe,
    /// The first part's.
    pub built: Built,
    /// In the order of the verdict's cases.
    pub trials: Vec<Trial<'e>>,
    pub verdict: ExerciseVerdict,
    pub(crate) parts: Vec<Part>,
    /// For each outcome of each trial, what its case's rules have replied.
    pub(crate) replies: Vec<Vec<Reply>>,
    /// Whether it was built on earlier exercises that fail, so that the fault may be theirs.
    pub(crate) stands_on_failures: bool,
}

/// The verdict that these outcomes earn, with the rules' `replies` about them. The code was
/// started from `stub`.
pub(crate) fn decide(
    stub: &dyn Fn() -> Option<Sources>,
    exercise: &Exercise,
    parts: &[Part],
    trials: &[Trial],
    replies: &[Vec<Reply>],
) -> ExerciseVerdict {
    let finder = FailureFinder::new(exercise, parts, stub);
    let cases: Vec<CaseVerdict> = (trials.iter().zip(replies))
        .map(|(trial, replies)| trial.verdict(finder.first(trial, replies)))
        .collect();
    ExerciseVerdict {
        step: exercise.id().clone(),
        folder: parts[0].recipe.package.folder.clone(),
        blocks: exercise.settings.blocks,
        groups: whole_groups(exercise, &cases),
        cases,
        compile_failure: parts
            .iter()
            .find_map(|part| part.built.as_ref().err().cloned()),
        withheld_points: 0,
        notes: Vec::new(),
        inherits_faults: false,
    }
}

/// Whether how the code is written can fail this case. Nothing is expected of a call that is made
/// to be looked at.
pub(crate) fn is_open_to_objection(trial: &Trial, case: &CaseVerdict) -> bool {
    trial.case.expects_something()
        && !matches!(case.status, CaseStatus::NotStarted | CaseStatus::NotBuilt)
}

/// Fails the cases of these functions. That goes before a wrong answer, as the code must be written
/// anew anyway.
pub(crate) fn overrule(
    verdict: &mut ExerciseVerdict,
    exercise: &Exercise,
    trials: &[Trial],
    objections: &[(&Function, Failure)],
) {
    if objections.is_empty() {
        return;
    }
    for (trial, case) in trials.iter().zip(&mut verdict.cases) {
        let mut all = objections.iter();
        if let Some((_, failure)) =
            all.find(|(function, _)| std::ptr::eq(*function, &*trial.case.function))
            && is_open_to_objection(trial, case)
        {
            case.status = failure.fault.status();
            case.failure = Some(Box::new(failure.clone()));
            case.hints.clear();
        }
    }
    verdict.groups = whole_groups(exercise, &verdict.cases);
}

impl Trial<'_> {
    fn verdict(&self, failure: Option<Failure>) -> CaseVerdict {
        let Self { case, outcomes } = self;
        let fault = failure.as_ref().map(|failure| &failure.fault);
        let status = match fault {
            Some(fault) => fault.status(),
            None if self.ran_whole() => CaseStatus::Passed,
            None => CaseStatus::NotRun,
        };
        let hint_applies = matches!(fault, Some(Fault::Wrong(_) | Fault::Panicked { .. }))
            && !fault.is_some_and(Fault::is_unfinished);
        let cpu_times = outcomes.iter().map(|outcome| outcome.cpu_time);
        CaseVerdict {
            name: case.name.clone(),
            function: case.function.name.clone(),
            group: case.group.clone(),
            hidden: !case.is_visible(),
            is_private: case.is_private(),
            status,
            hints: Vec::from_iter(case.hint.clone().filter(|_| hint_applies)),
            mistake: None,
            behaviour: None,
            failure: failure.map(Box::new),
            cpu_time: cpu_times.max().unwrap_or_default(),
        }
    }

    /// Finding no failure is a pass only if there was something to find it in.
    fn ran_whole(&self) -> bool {
        let Self { case, outcomes } = self;
        !outcomes.is_empty()
            && outcomes.len() == case.examples.len()
            && outcomes.iter().all(|outcome| outcome.end != End::NotRun)
    }
}

/// A group counts only when all its cases were checked.
fn whole_groups(exercise: &Exercise, cases: &[CaseVerdict]) -> Vec<GroupVerdict> {
    let (mut verdicts, mut sizes) = (Vec::new(), vec![0; exercise.groups.len()]);
    for case in &exercise.cases {
        sizes[exercise.group_of(case)] += 1;
    }
    for (group, size) in exercise.groups.iter().zip(sizes) {
        let is_in_it = |case: &&CaseVerdict| case.is_in(&group.name, group.hidden);
        let checked: Vec<&CaseVerdict> = cases.iter().filter(is_in_it).collect();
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
