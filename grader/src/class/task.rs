//! An exercise that is set for marks. `grade` and Gradescope both mark a submission through here,
//! so they cannot disagree.

use super::disks::Disks;
use super::intake::Contents;
use crate::course::built_files::BuiltFiles;
use crate::course::exercise::Exercise;
use crate::course::sources::Sources;
use crate::course::step::Step;
use crate::judge::verdict::ExerciseVerdict;
use crate::marking::{Filter, Marker, Work};
use anyhow::{Result, anyhow};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub struct Task {
    pub exercise: Exercise,
    stub: Sources,
}

/// Why a submission has nothing to run for an exercise.
#[derive(Clone, Copy)]
pub enum Lack {
    NoFiles,
    /// Still the stub, which earns nothing whatever it passes.
    Untouched,
    /// Two candidates, refused files, or work in a file that is not built.
    Undecided,
}

impl Task {
    pub fn load_all(marker: &Marker, steps: &[Step]) -> Result<Vec<Self>> {
        let mut tasks = Vec::new();
        for exercise in Filter::default().narrow(marker.load(steps)?)? {
            let stub = BuiltFiles::among(&marker.course.stub(exercise.step())?).sources;
            tasks.push(Self { exercise, stub });
        }
        Ok(tasks)
    }

    pub fn step(&self) -> &Step {
        self.exercise.step()
    }

    pub fn max_score(&self) -> u32 {
        self.exercise.groups.iter().map(|group| group.points).sum()
    }

    /// There is none if `contents` has work to mark.
    pub fn lack(&self, contents: &Contents) -> Option<Lack> {
        if contents.undecided.contains(self.step()) {
            return Some(Lack::Undecided);
        }
        let code = contents.code.get(self.step());
        match code.filter(|code| !code.0.is_empty()) {
            None => Some(Lack::NoFiles),
            Some(code) if BuiltFiles::among(code).sources.same_code(&self.stub) => {
                Some(Lack::Untouched)
            }
            Some(_) => None,
        }
    }

    /// A verdict counts only if the disks had room before and after it.
    pub fn mark(
        &self,
        marker: &Marker,
        contents: &Contents,
        disks: &Disks,
    ) -> Result<ExerciseVerdict> {
        disks.check_room()?;
        let work = Work::Submission(&contents.code);
        let verdict = without_panic(|| marker.mark(&self.exercise, work, &Filter::default()));
        disks.check_room()?;
        verdict
    }
}

/// A bug that one piece of work meets must not cost the others their marks.
pub fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("the grader panicked")))
}
