//! Marks one student, and takes over from their last result whatever no change has touched.

use super::adjustments::Adjustments;
use super::intake::Contents;
use super::output::Column;
use super::result::{Basis, Conditions, ExerciseResult, FORMAT, State, StudentResult};
use super::roster::Member;
use super::version::{self, CourseVersion};
use crate::build::together::JointBuilds;
use crate::confine;
use crate::course::exercise::Exercise;
use crate::course::sources::Sources;
use crate::judge::verdict::ExerciseVerdict;
use crate::marking::{Filter, Marker, Work};
use crate::report::json::Report;
use crate::support::files;
use anyhow::{Result, anyhow, ensure};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

const MIB: u64 = 1024 * 1024;

pub struct Examiner<'a> {
    pub marker: &'a Marker<'a>,
    /// Each with its stub.
    pub exercises: &'a [(Exercise, Sources)],
    pub version: &'a CourseVersion,
    pub conditions: &'a Conditions,
    pub adjustments: &'a Adjustments,
    /// Folders that marking writes in.
    pub disks: Vec<PathBuf>,
    pub min_free_mb: u64,
}

impl Examiner<'_> {
    /// Also says how many exercises had to be run.
    pub fn examine(&self, member: &Member, old: Option<&StudentResult>) -> (StudentResult, usize) {
        let entry = member.entry.as_ref();
        let read = entry.map(|entry| without_panic(|| entry.read(self.marker.course)));
        let contents = match read.transpose() {
            Ok(contents) => contents.unwrap_or_default(),
            Err(error) => return (self.faulty(member, &error), 0),
        };
        let (mut result, mut runs) = (self.unmarked(member, &contents), 0);
        let mut joint_builds = None;
        for ((exercise, stub), new) in self.exercises.iter().zip(&mut result.exercises) {
            let code = contents.code.get(exercise.step());
            new.state = match code.filter(|code| !code.0.is_empty()) {
                _ if contents.undecided.contains(exercise.step()) => State::Undecided,
                None => State::NoFiles,
                Some(code) if code.same_code(stub) => State::Untouched,
                Some(_) => State::Marked,
            };
            if new.state != State::Marked {
                continue;
            }
            if let Some(old) = old.and_then(|old| self.still_good(old, exercise, new)) {
                new.report.clone_from(&old.report);
                new.report_without_hidden
                    .clone_from(&old.report_without_hidden);
                continue;
            }
            runs += 1;
            // If this fails, each exercise is built alone, and meets the fault itself.
            joint_builds.get_or_insert_with(|| self.build_together(&contents));
            let report = |verdict| Report::of(&[verdict]).exercises.pop();
            match self.mark(exercise, &contents) {
                Ok(verdict) => {
                    new.report_without_hidden = report(verdict.clone().without_hidden());
                    new.report = report(verdict);
                }
                Err(error) => new.state = State::Fault(format!("{error:#}")),
            }
        }
        (result, runs)
    }

    /// All exercises that were worked on, not only those to mark now: then the build is found
    /// again when one fixture changes.
    fn build_together(&self, contents: &Contents) -> Result<JointBuilds<'_>> {
        let started = self.exercises.iter().filter(|(exercise, stub)| {
            contents
                .code
                .get(exercise.step())
                .is_some_and(|code| !code.same_code(stub))
        });
        let work = Work::Submission(&contents.code);
        let recipes = started.map(|(exercise, _)| work.recipe(self.marker.course, exercise));
        self.marker
            .builder
            .build_together(&recipes.collect::<Result<Vec<_>>>()?)
    }

    /// A small result with no marks but those set by hand.
    pub fn faulty(&self, member: &Member, error: &anyhow::Error) -> StudentResult {
        let mut result = self.unmarked(member, &Contents::default());
        for exercise in &mut result.exercises {
            exercise.state = State::Fault(format!("{error:#}"));
        }
        result
    }

    fn unmarked(&self, member: &Member, contents: &Contents) -> StudentResult {
        let exercise = |(exercise, _): &(Exercise, Sources)| {
            let step = exercise.step();
            let sources = contents.code.get(step).into_iter().flat_map(|code| &code.0);
            let text = |(name, bytes): (&String, &Vec<u8>)| {
                let text = files::decode(bytes);
                let text = text.unwrap_or_else(|_| String::from_utf8_lossy(bytes).into());
                (name.clone(), text)
            };
            ExerciseResult {
                id: step.id.clone(),
                name: step.name.clone(),
                max_score: Column::of(exercise).max_score,
                state: State::NoFiles,
                adjustment: self.adjustments.get(&member.student, &step.id),
                basis: Basis {
                    code: version::of_code(&contents.code, version::steps_of(exercise)),
                    course: self.version.of_exercise(exercise),
                },
                sources: sources.map(text).collect(),
                report: None,
                report_without_hidden: None,
            }
        };
        let unlisted = member.unlisted.then(|| "not on the roster".into());
        StudentResult {
            format: FORMAT,
            student: member.student.clone(),
            platform_id: member.platform_id.clone(),
            late: member.entry.as_ref().is_some_and(|entry| entry.late),
            missing: member.entry.is_none(),
            notes: unlisted.into_iter().chain(contents.notes.clone()).collect(),
            sources_hash: version::of_code(&contents.code, contents.code.keys()),
            marked_with: self.conditions.clone(),
            exercises: self.exercises.iter().map(exercise).collect(),
        }
    }

    fn still_good<'r>(
        &self,
        old: &'r StudentResult,
        exercise: &Exercise,
        new: &ExerciseResult,
    ) -> Option<&'r ExerciseResult> {
        let (then, now) = (&old.marked_with, self.conditions);
        // How the earlier exercises do decides whether it is tried on their solutions.
        let depends_on_generator = !exercise.prerequisites.is_empty()
            || exercise.cases.iter().any(|case| case.generate.is_some());
        let same_way = (&then.toolchain, &then.grader, then.confinement)
            == (&now.toolchain, &now.grader, now.confinement)
            && (then.generator_seed == now.generator_seed || !depends_on_generator);
        old.exercises.iter().find(|old| {
            same_way && old.id == new.id && old.state == State::Marked && old.basis == new.basis
        })
    }

    /// On a full disk right code can fail, so a verdict counts only with room before and after.
    fn mark(&self, exercise: &Exercise, contents: &Contents) -> Result<ExerciseVerdict> {
        self.check_room()?;
        let work = Work::Submission(&contents.code);
        let verdict = without_panic(|| self.marker.mark(exercise, work, &Filter::default()));
        self.check_room()?;
        verdict
    }

    fn check_room(&self) -> Result<()> {
        for folder in &self.disks {
            let free_mb = confine::free_bytes(folder).map_or(u64::MAX, |bytes| bytes / MIB);
            ensure!(
                free_mb >= self.min_free_mb,
                "the disk that holds {} has less than {} MiB free",
                folder.display(),
                self.min_free_mb
            );
        }
        Ok(())
    }
}

/// A bug that one submission meets must not cost the class its marks.
fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("the grader panicked")))
}
