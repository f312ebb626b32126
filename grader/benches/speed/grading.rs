//! `grader grade` on made-up students, with every mark checked.

use crate::cohort::{BROKEN, Cohort, Student};
use crate::confine::Confinement;
use crate::course::Course;
use crate::process::{self, Finished};
use crate::reports::{Run, StudentResult};
use crate::support::files;
use crate::testbed::{CourseCopy, Testbed};
use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use std::path::Path;
use tempfile::TempDir;

/// One class's submissions and results, beside a course of their own.
pub struct Grading<'a> {
    pub course: CourseCopy,
    selection: &'a str,
    students: Vec<Student>,
    folder: TempDir,
}

impl<'a> Grading<'a> {
    /// The cache has seen one right student, as the baseline's target folders have.
    pub fn new(
        testbed: &Testbed,
        selection: &'a str,
        cohort: &Cohort,
        students: Vec<Student>,
    ) -> Result<Self> {
        let warm_up = Self::on(testbed.copy()?, selection, vec![cohort.model.clone()])?;
        warm_up.grade()?;
        Self::on(warm_up.course, selection, students)
    }

    fn on(course: CourseCopy, selection: &'a str, students: Vec<Student>) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        for student in &students {
            student.hand_in(&folder.path().join("submissions"))?;
        }
        Ok(Self {
            course,
            selection,
            students,
            folder,
        })
    }

    pub fn grade(&self) -> Result<Finished> {
        let mut command = self.course.grader();
        command
            .arg("grade")
            .arg(self.folder.path().join("submissions"));
        command.arg("--out").arg(self.folder.path().join("out"));
        let run = process::run_watched(command.args(["--only", self.selection]))?.exited(0)?;
        let confined = self.confinement()? != Confinement::default();
        run.require(confined, "confine the code")?;
        for student in &self.students {
            require_marks(student, &self.result(student)?)?;
        }
        Ok(run)
    }

    pub fn confinement(&self) -> Result<Confinement> {
        Ok(self.stored::<Run>("run")?.marked_with.confinement)
    }

    pub fn results(&self) -> impl Iterator<Item = Result<StudentResult>> {
        self.students.iter().map(|student| self.result(student))
    }

    fn result(&self, student: &Student) -> Result<StudentResult> {
        self.stored(&format!("results/{}", student.name))
    }

    fn stored<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let path = self.folder.path().join(format!("out/staff/{name}.json"));
        Ok(serde_json::from_slice(&files::read(&path)?)?)
    }

    /// The room that the cache takes on disk.
    pub fn cache_bytes(&self) -> Result<u64> {
        let cache = Course::find(self.course.root())?.cache();
        let run = process::run(process::command("du", Path::new(".")).arg("-sk").arg(cache))?;
        let size = run.exited(0)?.stdout;
        let kib: u64 = size.split('\t').next().unwrap_or_default().parse()?;
        Ok(kib * 1024)
    }
}

/// Full marks for right code, and less for a mistake.
fn require_marks(student: &Student, result: &StudentResult) -> Result<()> {
    let name = &student.name;
    for (step, answer) in &student.answers {
        let marked = result.exercises.iter().find(|marked| marked.id == step.id);
        let report = marked.and_then(|marked| marked.report.as_ref());
        let report = report.with_context(|| format!("{step} of {name} was not marked"))?;
        let (score, most, errors) = (report.score, report.max_score, &report.compile_errors);
        ensure!(
            errors.is_empty() != (answer.mistake.as_deref() == Some(BROKEN)),
            "{step} of {name} has the compile errors {errors:?}, and its mistake is {:?}",
            answer.mistake
        );
        ensure!(
            (score < most) == answer.mistake.is_some(),
            "{step} of {name} got {score} of {most} points, and its mistake is {:?}",
            answer.mistake
        );
    }
    Ok(())
}
