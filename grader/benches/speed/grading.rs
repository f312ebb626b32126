//! `grader grade` on made-up students, with every mark checked.

use crate::cohort::{Cohort, Quality, Student};
use crate::course::CourseCopy;
use crate::files;
use crate::process::{self, Finished};
use crate::reports::StudentResult;
use crate::testbed::Testbed;
use anyhow::{Context, Result, ensure};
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

    /// Without `--no-sandbox`, the grader confines the code or refuses to run.
    pub fn grade(&self) -> Result<Finished> {
        let mut command = self.course.grader();
        command
            .arg("grade")
            .arg(self.folder.path().join("submissions"));
        command.arg("--out").arg(self.folder.path().join("out"));
        let run = process::run_watched(command.args(["--only", self.selection]))?.exited(0)?;
        for student in &self.students {
            require_marks(student, &self.result(student)?)?;
        }
        Ok(run)
    }

    /// What confines the code, in the words of `grader doctor`.
    pub fn confinement(&self) -> Result<String> {
        let run = process::run(self.course.grader().arg("doctor"))?.exited(0)?;
        let line = run
            .stdout
            .lines()
            .find_map(|line| line.strip_prefix("sandbox"));
        Ok(line.context("`doctor` names no sandbox")?.trim().into())
    }

    pub fn results(&self) -> impl Iterator<Item = Result<StudentResult>> {
        self.students.iter().map(|student| self.result(student))
    }

    fn result(&self, student: &Student) -> Result<StudentResult> {
        let name = format!("out/students/{}.json", student.name);
        Ok(serde_json::from_str(&files::read_text(
            &self.folder.path().join(name),
        )?)?)
    }

    /// The room that the cache takes on disk.
    pub fn cache_bytes(&self) -> Result<u64> {
        let cache = self.course.root().join("target/grader");
        let run = process::run(process::command("du", Path::new(".")).arg("-sk").arg(cache))?;
        let size = run.exited(0)?.stdout;
        let kib: u64 = size.split('\t').next().unwrap_or_default().parse()?;
        Ok(kib * 1024)
    }
}

/// Requires full marks for right code, and less for a mistake.
fn require_marks(student: &Student, result: &StudentResult) -> Result<()> {
    let name = &student.name;
    for (exercise, answer) in &student.answers {
        let quality = &answer.quality;
        let report = result
            .report(&exercise.id)
            .with_context(|| format!("{exercise} of {name} was not graded"))?;
        ensure!(
            report.compile_errors.is_empty() != (*quality == Quality::DoesNotCompile),
            "{exercise} of {name} is {quality:?}, and has the compile errors {:?}",
            report.compile_errors
        );
        ensure!(
            (report.score == report.max_score) == (*quality == Quality::Right),
            "{exercise} of {name} is {quality:?}, and got {} of {} points",
            report.score,
            report.max_score
        );
    }
    Ok(())
}
