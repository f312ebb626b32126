//! An exercise that is set for points. `grade` and Gradescope both check a submission through
//! here, so they cannot disagree.

use super::disks::Disks;
use crate::checking::checker::without_panic;
use crate::checking::{Checker, Filter, Work};
use crate::class::intake::SubmissionContents;
use crate::class::results::ExerciseState;
use crate::course::rubric::Rubric;
use crate::course::rust::built_files::Roots;
use crate::course::{Exercise, ExerciseId, Sources};
use crate::judge::verdict::ExerciseVerdict;
use anyhow::{Result, ensure};
use std::sync::{Mutex, PoisonError};

pub struct GradedExercise {
    pub exercise: Exercise,
    pub roots: Roots,
    pub rubric: Rubric,
    stub: Sources,
    /// Whether the solution passes in this run's sandbox, once a failure has raised the question.
    solution_passes: Mutex<Option<bool>>,
}

impl GradedExercise {
    pub fn load_all(checker: &Checker, ids: &[ExerciseId]) -> Result<Vec<Self>> {
        let mut tasks = Vec::new();
        for exercise in Filter::default().narrow(checker.load(ids)?)? {
            let roots = checker.course.roots(exercise.id());
            let stub = checker.course.stub(exercise.id())?;
            tasks.push(Self {
                rubric: checker.course.rubric(exercise.id()),
                exercise,
                roots,
                stub,
                solution_passes: Mutex::default(),
            });
        }
        Ok(tasks)
    }

    pub fn id(&self) -> &ExerciseId {
        self.exercise.id()
    }

    /// With the groups that people mark.
    pub fn full_score(&self) -> u32 {
        self.max_score() + self.rubric.staff_points()
    }

    pub fn max_score(&self) -> u32 {
        self.exercise.groups.iter().map(|group| group.points).sum()
    }

    /// Why nothing is run, unless `contents` has work to check. The stub earns nothing, whatever
    /// it passes.
    pub fn reason_to_skip(&self, contents: &SubmissionContents) -> Option<ExerciseState> {
        if contents.undecided.contains(self.id()) {
            return Some(ExerciseState::Undecided);
        }
        let code = contents.code.get(self.id());
        match code.filter(|code| !code.0.is_empty()) {
            None => Some(ExerciseState::NoFiles),
            Some(code) if code.is_untouched(&self.stub, self.roots) => {
                Some(ExerciseState::Untouched)
            }
            Some(_) => None,
        }
    }

    /// A verdict counts only if the disks had room before and after it, and a failure only if the
    /// solution passes here.
    pub fn check(
        &self,
        checker: &Checker,
        contents: &SubmissionContents,
        disks: &Disks,
    ) -> Result<ExerciseVerdict> {
        disks.check_room()?;
        let work = Work::Submission(&contents.code);
        let verdict = without_panic(|| checker.check(&self.exercise, work, &Filter::default()));
        disks.check_room()?;
        let verdict = verdict?;
        if !verdict.passed()
            && checker
                .course
                .has_solutions(std::slice::from_ref(self.id()))
        {
            without_panic(|| self.prove_solution(checker))?;
        }
        Ok(verdict)
    }

    /// A fault of the machine is not remembered, as it may pass.
    pub fn prove_solution(&self, checker: &Checker) -> Result<()> {
        let mut known = (self.solution_passes.lock()).unwrap_or_else(PoisonError::into_inner);
        if known.is_none() {
            let attempt = checker.best_attempt(&self.exercise, Work::Solution, &Filter::default());
            *known = Some(attempt?.verdict.passed());
        }
        ensure!(
            *known == Some(true),
            "the solution of {} does not pass here, so the course is at fault; see `grader verify {}`",
            self.id(),
            self.id().digits()
        );
        Ok(())
    }
}
