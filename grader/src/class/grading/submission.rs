//! Grades one student, and takes over from their last result whatever no change has touched.

use super::disks::Disks;
use super::task::Task;
use crate::build::batch::JointBuilds;
use crate::checking::checker::without_panic;
use crate::checking::staleness::{self, Basis};
use crate::checking::version::{self, CourseVersion};
use crate::checking::{Checker, Work};
use crate::class::intake::Contents;
use crate::class::output::result::{Conditions, ExerciseResult, FORMAT, State, StudentResult};
use crate::class::sheets::adjustments::{Adjustments, TOTAL};
use crate::class::sheets::roster::{Doubt, Member};
use crate::course::settings::Locate;
use crate::course::{Api, Callee, Exercise, Sources};
use crate::judge::verdict::ExerciseVerdict;
use crate::report::ci::json::ExerciseReport;
use crate::support::files;
use anyhow::Result;
use std::collections::BTreeMap;
use std::time::Duration;

pub struct SubmissionGrader<'a> {
    pub checker: &'a Checker<'a>,
    pub tasks: &'a [Task],
    pub version: &'a CourseVersion,
    pub conditions: &'a Conditions,
    pub adjustments: &'a Adjustments,
    /// Whether faulty lines are searched for.
    pub locate: bool,
    pub disks: Disks,
}

pub struct GradedSubmission {
    pub result: StudentResult,
    /// How many exercises could not be taken over.
    pub exercises_run: usize,
}

impl SubmissionGrader<'_> {
    pub fn grade(&self, member: &Member, old: Option<&StudentResult>) -> GradedSubmission {
        let entry = member.entry.as_ref();
        let read = entry.map(|entry| without_panic(|| entry.read(self.checker.course)));
        match read
            .or(member.doubt.map(|doubt| Ok(self.in_doubt(doubt))))
            .transpose()
        {
            Ok(contents) => self.grade_contents(member, &contents.unwrap_or_default(), old),
            Err(error) => GradedSubmission {
                result: self.faulty(member, &error),
                exercises_run: 0,
            },
        }
    }

    fn in_doubt(&self, doubt: Doubt) -> Contents {
        Contents {
            undecided: self.tasks.iter().map(|task| task.id().clone()).collect(),
            notes: vec![doubt.note().into()],
            ..Contents::default()
        }
    }

    fn grade_contents(
        &self,
        member: &Member,
        contents: &Contents,
        old: Option<&StudentResult>,
    ) -> GradedSubmission {
        let mut result = self.ungraded(member, contents);
        let mut exercises_run = 0;
        let mut joint_builds = None;
        for (task, new) in self.tasks.iter().zip(&mut result.exercises) {
            date_entries(new, old);
            new.state = task.reason_to_skip(contents).unwrap_or(State::Marked);
            if new.state != State::Marked {
                continue;
            }
            if let Some(old) = old.and_then(|old| self.still_good(old, &task.exercise, new)) {
                new.report = old.report.clone();
                new.report_without_hidden = old.report_without_hidden.clone();
                new.verdict = old.verdict.clone();
                continue;
            }
            exercises_run += 1;
            // If this fails, each exercise is built alone, and meets the fault itself.
            joint_builds.get_or_insert_with(|| self.build_together(contents));
            match task.check(self.checker, contents, &self.disks) {
                Ok(mut verdict) => {
                    if new.is_located {
                        (self.checker).locate(&mut verdict, Work::Submission(&contents.code));
                    }
                    record(new, verdict, &task.exercise.api)
                }
                Err(error) => new.state = State::Fault(format!("{error:#}")),
            }
        }
        GradedSubmission {
            result,
            exercises_run,
        }
    }

    /// All exercises that were worked on, not only those to check now: then the build is found
    /// again when one fixture changes.
    fn build_together(&self, contents: &Contents) -> Result<JointBuilds<'_>> {
        let tasks = self.tasks.iter();
        let started = tasks.filter(|task| task.reason_to_skip(contents).is_none());
        let work = Work::Submission(&contents.code);
        let recipes = started
            .filter(|task| task.exercise.calls(Callee::Own))
            .map(|task| work.recipe(self.checker.course, &task.exercise));
        self.checker
            .runner
            .builder
            .build_together(&recipes.collect::<Result<Vec<_>>>()?)
    }

    /// A small result with no grades but those set by hand.
    pub fn faulty(&self, member: &Member, error: &anyhow::Error) -> StudentResult {
        let mut result = self.ungraded(member, &Contents::default());
        for exercise in &mut result.exercises {
            exercise.state = State::Fault(format!("{error:#}"));
        }
        result
    }

    fn ungraded(&self, member: &Member, contents: &Contents) -> StudentResult {
        let exercise = |task: &Task| {
            let id = task.id();
            let mut result = ExerciseResult {
                id: id.digits().to_owned(),
                name: id.name.clone(),
                max_score: task.full_score(),
                state: State::NoFiles,
                adjustment: None,
                staff: None,
                basis: Basis {
                    code: version::of_code(&contents.code, version::ids_of(&task.exercise)),
                    course: self.version.of_exercise(&task.exercise),
                },
                sources: contents.code.get(id).map(texts).unwrap_or_default(),
                report: None,
                report_without_hidden: None,
                verdict: None,
                is_located: self.locate && self.checker.course.locate(id) != Locate::Never,
            };
            result.set_marks(self.adjustments.of_exercise(&member.student, id));
            result
        };
        let unlisted = member.unlisted.then(|| "not on the roster".into());
        StudentResult {
            format: FORMAT,
            student: member.student.clone(),
            platform_id: member.platform_id.clone(),
            late: member.entry.as_ref().is_some_and(|entry| entry.late),
            missing: member.entry.is_none() && member.doubt.is_none(),
            notes: unlisted.into_iter().chain(contents.notes.clone()).collect(),
            sources_hash: version::of_code(&contents.code, contents.code.keys()),
            marked_with: self.conditions.clone(),
            exercises: self.tasks.iter().map(exercise).collect(),
            total_entries: self.adjustments.entries(&member.student, TOTAL),
        }
    }

    fn still_good<'r>(
        &self,
        old: &'r StudentResult,
        exercise: &Exercise,
        new: &ExerciseResult,
    ) -> Option<&'r ExerciseResult> {
        let was = old.exercises.iter().find(|was| was.id == new.id)?;
        let report = was.report.as_ref().filter(|_| was.state == State::Marked)?;
        let (then, now) = (was.inputs(&old.marked_with), new.inputs(self.conditions));
        let is_doubtful = staleness::is_doubtful(&report.compile_errors, &report.notes);
        let fits = was.is_located == new.is_located || was.verdict.is_none();
        (then.still_hold(&now, exercise) && fits && !is_doubtful).then_some(was)
    }
}

/// A line that names no version of the code was made on the one that it first met. An
/// adjustment without a place need not be about the code.
fn date_entries(new: &mut ExerciseResult, old: Option<&StudentResult>) {
    let Some(mut marks) = new.staff.take() else {
        return;
    };
    let earlier = old
        .iter()
        .flat_map(|old| &old.exercises)
        .flat_map(|it| &it.staff);
    for entry in &mut marks.entries {
        if entry.code.is_none() && (entry.group.is_some() || entry.place.is_some()) {
            let known = earlier
                .clone()
                .flat_map(|it| &it.entries)
                .find(|it| it.id == entry.id);
            entry.code = known
                .and_then(|it| it.code.clone())
                .or_else(|| Some(new.code_version()));
        }
    }
    new.staff = Some(marks);
}

fn record(result: &mut ExerciseResult, mut verdict: ExerciseVerdict, api: &Api) {
    let report = |verdict: &_| Some(ExerciseReport::of(verdict, Some(api)));
    result.report = report(&verdict);
    result.report_without_hidden = report(&verdict.clone().without_hidden());
    // Times would make every run's files differ.
    (verdict.cases.iter_mut()).for_each(|case| case.cpu_time = Duration::ZERO);
    result.verdict = Some(verdict).filter(|verdict| !verdict.passed());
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
