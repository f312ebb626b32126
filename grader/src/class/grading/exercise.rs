//! An exercise that is set for points. `grade` and Gradescope both check a submission through
//! here, so they cannot disagree.
//!
//! Right code can fail in a sandbox. So a failure counts only if the solution passes in the same
//! one, where the course has a solution. If the sandbox has refused the failing code something,
//! `grade` leaves the grade to a person; `docs/sandbox/refusals.md` says what a service does.

use crate::checking::checker::without_panic;
use crate::checking::{Checker, Filter, Work};
use crate::class::intake::SubmissionContents;
use crate::confine;
use std::path::{Path, PathBuf};

use crate::course::rubric::Rubric;
use crate::course::rust::built_files::Roots;
use crate::course::{Exercise, ExerciseId, Sources};
use crate::judge::verdict::ExerciseVerdict;
use anyhow::{Result, ensure};
use std::sync::{Mutex, PoisonError};

pub const MIN_FREE_MB: u64 = 128;
const MIB: u64 = 1024 * 1024;

/// Why there is nothing to check in an exercise.
#[derive(Clone, Copy)]
pub enum ReasonToSkip {
    /// A person has to say which code counts.
    Undecided,
    NoFiles,
    /// The stub earns nothing, whatever it passes.
    Untouched,
}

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
        let mut exercises = Vec::new();
        for exercise in Filter::default().narrow(checker.load(ids)?)? {
            let roots = checker.course.roots(exercise.id());
            let stub = checker.course.stub(exercise.id())?;
            exercises.push(Self {
                rubric: checker.course.rubric(exercise.id()),
                exercise,
                roots,
                stub,
                solution_passes: Mutex::default(),
            });
        }
        Ok(exercises)
    }

    pub fn id(&self) -> &ExerciseId {
        self.exercise.id()
    }

    /// Gives what it is worth with the groups that people mark.
    pub fn full_score(&self) -> u32 {
        self.max_score() + self.rubric.staff_points()
    }

    pub fn max_score(&self) -> u32 {
        self.exercise.groups.iter().map(|group| group.points).sum()
    }

    /// There is none if `contents` has work to check.
    pub fn reason_to_skip(&self, contents: &SubmissionContents) -> Option<ReasonToSkip> {
        if contents.undecided.contains(self.id()) {
            return Some(ReasonToSkip::Undecided);
        }
        let code = contents.code.get(self.id());
        match code.filter(|code| !code.0.is_empty()) {
            None => Some(ReasonToSkip::NoFiles),
            Some(code) if code.is_untouched(&self.stub, self.roots) => {
                Some(ReasonToSkip::Untouched)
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

/// The disks that grading writes on. On a full one, right code can fail.
pub struct Disks {
    folders: Vec<PathBuf>,
    min_free_mb: u64,
}

impl Disks {
    /// `checker` must be confined already, if it is going to be.
    pub fn new(checker: &Checker, results_folder: &Path, min_free_mb: u64) -> Self {
        let mut folders = vec![results_folder.to_owned(), checker.course.cache()];
        folders.extend(
            checker
                .runner
                .confinement()
                .other_user
                .then(std::env::temp_dir),
        );
        Self {
            folders,
            min_free_mb,
        }
    }

    pub fn check_room(&self) -> Result<()> {
        for folder in &self.folders {
            let free_bytes = confine::free_bytes(folder);
            ensure!(
                free_bytes.is_none_or(|bytes| bytes / MIB >= self.min_free_mb),
                "the disk that holds {} has less than {} MiB free",
                folder.display(),
                self.min_free_mb
            );
        }
        Ok(())
    }
}
