//! Methods that have another name or other parameters now.

use crate::build::store::Store;
use crate::checking::Checker;
use crate::class::grading::gradescope::{Job, TaskStatus};
use crate::confine::Scratch;
use crate::course::{Exercise, ExerciseId, Function};
use crate::diagnose::fingerprint::Fingerprint;
use crate::judge::verdict::CaseVerdict;
use crate::run::Trial;
use crate::run::rules::Reply;
use anyhow::Result;

#[doc(hidden)]
#[deprecated]
impl Exercise {
    pub fn step(&self) -> &ExerciseId {
        self.id()
    }
}

#[doc(hidden)]
#[deprecated]
impl Store {
    pub fn cell(&self) -> Result<Scratch> {
        self.scratch()
    }
}

#[doc(hidden)]
#[deprecated]
impl Fingerprint {
    pub fn of(function: &Function, trials: &[Trial], verdicts: &[CaseVerdict]) -> Self {
        // A failure's first finding is what its rule replied.
        let replies = trials.iter().zip(verdicts).map(|(trial, verdict)| {
            let finding = verdict.failure.as_ref().and_then(|it| it.findings.first());
            let reply = |_| finding.cloned().map_or(Reply::Nothing, Reply::Found);
            trial.outcomes.iter().map(reply).collect()
        });
        Self::of_trials(function, trials, &Vec::from_iter(replies), verdicts)
    }
}

#[doc(hidden)]
#[deprecated]
impl Job {
    pub fn mark(
        &self,
        checker: &mut Checker,
        ids: &[ExerciseId],
        log: impl Fn(&ExerciseId, &TaskStatus) -> Result<()>,
    ) -> Result<()> {
        self.grade(checker, ids, log)
    }
}
