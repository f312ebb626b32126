//! The baseline for a class: `cargo test` on each student, with a warm workspace for each core.

use crate::baseline::{self, Baseline};
use crate::cohort::Student;
use crate::course::Exercise;
use crate::process::{self, Finished};
use crate::testbed::Testbed;
use anyhow::{Context, Result};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Stops a test program at 2 GB or after 5 seconds, as any loop over students' code must.
const RUNNER: &str =
    r#"target."cfg(unix)".runner = ["sh", "-c", 'ulimit -v 2000000; exec timeout 5 "$0" "$@"']"#;

pub struct TestLoop<'a> {
    exercises: &'a [Exercise],
    workspaces: Vec<Mutex<Baseline>>,
}

pub struct Tested {
    run: Finished,
    /// Whether every test ran to its end.
    pub complete: bool,
}

impl Tested {
    pub fn failed(&self, exercise: &Exercise) -> bool {
        // With one exercise, Cargo does not name it.
        let advice = [&format!("`-p {} --lib`", exercise.name), "pass `--lib`"];
        advice.iter().any(|words| self.run.stderr.contains(words))
    }
}

impl<'a> TestLoop<'a> {
    pub fn new(testbed: &Testbed, exercises: &'a [Exercise]) -> Result<Self> {
        let workspaces =
            (0..process::cores()).map(|_| Baseline::new(testbed, exercises).map(Mutex::new));
        Ok(Self {
            exercises,
            workspaces: workspaces.collect::<Result<_>>()?,
        })
    }

    pub fn warm_up(&self, model: &Student) -> Result<()> {
        let warm = |workspace: &Mutex<Baseline>| {
            let workspace = workspace.lock().ok().context("a worker panicked")?;
            self.require_marks(model, &test(&workspace, model)?)
        };
        process::on_all_cores(&self.workspaces, warm)
            .into_iter()
            .collect()
    }

    pub fn test_all(&self, students: &[Student]) -> Result<Vec<Tested>> {
        let test_one = |student: &Student| {
            // There are as many as workers, but another worker may take the one that was free.
            let mut workspaces = self.workspaces.iter().cycle();
            let free = workspaces.find_map(|workspace| workspace.try_lock().ok());
            test(&*free.context("there is no workspace")?, student)
        };
        process::on_all_cores(students, test_one)
            .into_iter()
            .collect()
    }

    pub fn time(&self, students: &[Student]) -> Result<Duration> {
        let start = Instant::now();
        let tested = self.test_all(students)?;
        let time = start.elapsed();
        for (student, tested) in students.iter().zip(&tested) {
            self.require_marks(student, tested)?;
        }
        Ok(time)
    }

    /// Right code on a wrong earlier exercise may go either way.
    fn require_marks(&self, student: &Student, tested: &Tested) -> Result<()> {
        let run = &tested.run;
        for exercise in self.exercises {
            let builds_on_a_mistake = self.exercises.iter().any(|earlier| {
                exercise.prerequisites.contains(&earlier.name) && student.has_mistake_in(earlier)
            });
            run.require(
                baseline::compiled(run, exercise),
                &format!("compile {exercise}"),
            )?;
            if student.has_mistake_in(exercise) {
                run.require(tested.failed(exercise), &format!("fail {exercise}"))?;
            } else if !builds_on_a_mistake {
                run.require(!tested.failed(exercise), &format!("pass {exercise}"))?;
            }
        }
        let is_right = student
            .answers
            .keys()
            .all(|exercise| !student.has_mistake_in(exercise));
        run.require(tested.complete || !is_right, "run every test")
    }
}

fn test(workspace: &Baseline, student: &Student) -> Result<Tested> {
    for (exercise, answer) in &student.answers {
        workspace.save(exercise, &answer.code)?;
    }
    let flags = ["--no-fail-fast", "--jobs", "1", "--config", RUNNER];
    let run = process::run(workspace.cargo_test().args(flags))?;
    run.require(run.stderr.contains("Finished"), "build")?;
    let complete = workspace.ran_every_test(&run);
    Ok(Tested { run, complete })
}
