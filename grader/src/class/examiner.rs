//! Marks one student, and takes over from their last result whatever no change has touched.

use super::adjustments::Adjustments;
use super::disks::Disks;
use super::intake::Contents;
use super::result::{Basis, Conditions, ExerciseResult, FORMAT, State, StudentResult};
use super::roster::Member;
use super::task::{Lack, Task, without_panic};
use super::version::{self, CourseVersion};
use crate::build::diagnostic::may_be_the_machines;
use crate::build::together::JointBuilds;
use crate::course::exercise::Exercise;
use crate::course::sources::Sources;
use crate::marking::{Marker, UNDIAGNOSED, Work};
use crate::report::json::ExerciseReport;
use crate::support::files;
use anyhow::Result;
use std::collections::BTreeMap;

pub struct Examiner<'a> {
    pub marker: &'a Marker<'a>,
    pub tasks: &'a [Task],
    pub version: &'a CourseVersion,
    pub conditions: &'a Conditions,
    pub adjustments: &'a Adjustments,
    pub disks: Disks,
}

pub struct Examined {
    pub result: StudentResult,
    /// How many exercises could not be taken over.
    pub exercises_run: usize,
}

impl Examiner<'_> {
    pub fn examine(&self, member: &Member, old: Option<&StudentResult>) -> Examined {
        let entry = member.entry.as_ref();
        let read = entry.map(|entry| without_panic(|| entry.read(self.marker.course)));
        match read.transpose() {
            Ok(contents) => self.mark(member, &contents.unwrap_or_default(), old),
            Err(error) => Examined {
                result: self.faulty(member, &error),
                exercises_run: 0,
            },
        }
    }

    fn mark(&self, member: &Member, contents: &Contents, old: Option<&StudentResult>) -> Examined {
        let mut result = self.unmarked(member, contents);
        let mut exercises_run = 0;
        let mut joint_builds = None;
        for (task, new) in self.tasks.iter().zip(&mut result.exercises) {
            new.state = match task.lack(contents) {
                Some(Lack::NoFiles) => State::NoFiles,
                Some(Lack::Untouched) => State::Untouched,
                Some(Lack::Undecided) => State::Undecided,
                None => State::Marked,
            };
            if new.state != State::Marked {
                continue;
            }
            if let Some(old) = old.and_then(|old| self.still_good(old, &task.exercise, new)) {
                new.report = old.report.clone();
                new.report_without_hidden = old.report_without_hidden.clone();
                continue;
            }
            exercises_run += 1;
            // If this fails, each exercise is built alone, and meets the fault itself.
            joint_builds.get_or_insert_with(|| self.build_together(contents));
            match task.mark(self.marker, contents, &self.disks) {
                Ok(verdict) => {
                    new.report = Some(ExerciseReport::of(&verdict));
                    new.report_without_hidden = Some(ExerciseReport::of(&verdict.without_hidden()));
                }
                Err(error) => new.state = State::Fault(format!("{error:#}")),
            }
        }
        Examined {
            result,
            exercises_run,
        }
    }

    /// All exercises that were worked on, not only those to mark now: then the build is found
    /// again when one fixture changes.
    fn build_together(&self, contents: &Contents) -> Result<JointBuilds<'_>> {
        let tasks = self.tasks.iter();
        let started = tasks.filter(|task| task.lack(contents).is_none());
        let work = Work::Submission(&contents.code);
        let recipes = started.map(|task| work.recipe(self.marker.course, &task.exercise));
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
        let exercise = |task: &Task| {
            let step = task.step();
            ExerciseResult {
                id: step.id.clone(),
                name: step.name.clone(),
                max_score: task.max_score(),
                state: State::NoFiles,
                adjustment: self.adjustments.get(&member.student, step),
                basis: Basis {
                    code: version::of_code(&contents.code, version::steps_of(&task.exercise)),
                    course: self.version.of_exercise(&task.exercise),
                },
                sources: contents.code.get(step).map(texts).unwrap_or_default(),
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
            exercises: self.tasks.iter().map(exercise).collect(),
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
            let is_same = same_way && old.id == new.id && old.basis == new.basis;
            is_same && old.state == State::Marked && !old.report.as_ref().is_some_and(is_doubtful)
        })
    }
}

/// Whether the machine may have had a part in the compiler's refusal, or in a lack of hints.
fn is_doubtful(report: &ExerciseReport) -> bool {
    let (mut errors, mut notes) = (report.compile_errors.iter(), report.notes.iter());
    errors.any(|error| may_be_the_machines(error)) || notes.any(|it| it.starts_with(UNDIAGNOSED))
}

/// For people to read, so a file that is not UTF-8 is there too, as far as it can be.
fn texts(sources: &Sources) -> BTreeMap<String, String> {
    let text =
        |bytes| files::decode(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).into());
    let files = sources.0.iter();
    files
        .map(|(name, bytes)| (name.clone(), text(bytes)))
        .collect()
}
