//! Proves a course: that its solutions are right, and that its cases are strong enough.
//!
//! A *gap* is a fault that could cost a student points, or give some away. A *warning* costs no
//! student a point. [`reading`] finds what shows without running any code. The other modules run the
//! [`solution`], fixed answers ([`constants`]), and the stub and the known mistakes ([`wrong_code`]),
//! whose answers [`lookalikes`] compares.

mod constants;
mod lookalikes;
mod reading;
mod solution;
mod wrong_code;

use crate::checking::{Checker, mistakes};
use crate::course::fixtures::mistake::Mistake;
use crate::course::{Course, Exercise, ExerciseId, Problem, Problems};
use crate::judge::Attempt;
use crate::support::parallel;
use anyhow::{Result, ensure};
use lookalikes::CaughtMistake;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use wrong_code::TriedMistake;

/// What verifying some exercises has found.
pub struct Proof {
    pub gaps: Problems,
    pub warnings: Vec<Problem>,
    pub case_count: usize,
    pub mistake_count: usize,
}

/// Where the code runs. That should be where `grade` will run it.
#[derive(Clone, Copy)]
pub enum Conditions {
    InSandbox,
    WithoutSandbox,
}

/// One piece of code to try on an exercise's cases.
struct Task<'a> {
    exercise: &'a Exercise,
    code: TriedCode<'a>,
}

enum TriedCode<'a> {
    Solution,
    Stub,
    Mistakes(&'a [Mistake]),
}

#[derive(Default)]
struct TaskResult<'a> {
    gaps: Vec<Problem>,
    caught: Vec<CaughtMistake<'a>>,
}

/// Verifies these loaded exercises. `progress` is told how many tasks are done, out of how many, and in
/// which exercise the last one was.
pub fn verify(
    checker: &mut Checker,
    exercises: &[Exercise],
    conditions: Conditions,
    progress: impl Fn(usize, usize, &ExerciseId) + Sync,
) -> Result<Proof> {
    let course = checker.course;
    let ids = &Vec::from_iter(exercises.iter().map(|exercise| exercise.id().clone()));
    ensure!(
        course.has_solutions(ids),
        "this is a handout; verify the instructor's course"
    );
    let mistakes = known_mistakes(course, exercises)?;
    // As under `grade`, the inputs have been generated before the sandbox closes.
    let no_sandbox = match conditions {
        Conditions::InSandbox => checker.runner.confine(&[]).err(),
        Conditions::WithoutSandbox => None,
    };
    let checker = &*checker;

    let mut gaps = Problems(reading::outdated_files(course, ids)?);
    let mut tasks = Vec::new();
    for (exercise, mistakes) in exercises.iter().zip(&mistakes) {
        gaps.0.extend(reading::omissions(course, exercise));
        if !exercise.cases.is_empty() {
            let all = [
                TriedCode::Solution,
                TriedCode::Stub,
                TriedCode::Mistakes(mistakes),
            ];
            tasks.extend(all.map(|code| Task { exercise, code }));
        }
    }

    let done = AtomicUsize::new(0);
    let results = parallel::map(&tasks, |task| {
        let result = task.run(checker);
        progress(
            done.fetch_add(1, Relaxed) + 1,
            tasks.len(),
            task.exercise.id(),
        );
        result
    });
    let mut caught = Vec::new();
    for result in results {
        match result {
            Ok(found) => {
                gaps.0.extend(found.gaps);
                caught.extend(found.caught);
            }
            // A rule that cannot judge some answer is a gap like any other.
            Err(error) => gaps.0.extend(error.downcast::<Problems>()?.0),
        }
    }

    let mut warnings = lookalikes::find(&caught);
    warnings.extend(reading::required_extra_credit(course, exercises));
    warnings.extend(exercises.iter().filter_map(reading::groups_open_to_a_table));
    warnings.extend(no_sandbox.map(|why| {
        Problem::new(
            "the solutions ran without a sandbox, and may fail in that of `grade`",
            format!("run `grader verify` on the machine that grades; {why:#}"),
        )
    }));
    let cases = exercises.iter().flat_map(|exercise| &exercise.cases);
    Ok(Proof {
        // This sorts the gaps, and keeps each once.
        gaps: gaps.or(()).err().unwrap_or_default(),
        warnings,
        case_count: cases.filter(|case| !case.is_private()).count(),
        mistake_count: mistakes.iter().map(Vec::len).sum(),
    })
}

/// Reads each exercise's known mistakes, and reports the problems of all their files together.
fn known_mistakes(course: &Course, exercises: &[Exercise]) -> Result<Vec<Vec<Mistake>>, Problems> {
    let mut problems = Problems::default();
    let read = |exercise| problems.keep(course.mistakes(exercise)).unwrap_or_default();
    let mistakes = exercises.iter().map(read).collect();
    problems.or(mistakes)
}

impl<'a> Task<'a> {
    fn run(&self, checker: &Checker) -> Result<TaskResult<'a>> {
        let exercise = self.exercise;
        let gaps = match self.code {
            TriedCode::Solution => solution::gaps(checker, exercise)?,
            TriedCode::Stub => wrong_code::stub_gaps(checker, exercise)?,
            TriedCode::Mistakes(mistakes) => return try_mistakes(checker, exercise, mistakes),
        };
        let caught = Vec::new();
        Ok(TaskResult { gaps, caught })
    }
}

fn try_mistakes<'a>(
    checker: &Checker,
    exercise: &Exercise,
    mistakes: &'a [Mistake],
) -> Result<TaskResult<'a>> {
    let judge = |mistake, attempt: &Attempt| wrong_code::judge_mistake(exercise, mistake, attempt);
    let mut result = TaskResult::default();
    for tried in mistakes::try_each(&checker.runner, exercise, mistakes, judge)? {
        match tried {
            Ok(TriedMistake::Caught(caught)) => result.caught.push(caught),
            Ok(TriedMistake::Gap(gap)) => result.gaps.push(gap),
            Err(error) => result.gaps.extend(error.downcast::<Problems>()?.0),
        }
    }
    // Whatever keeps them from being stored is a gap of the solution's, or is met by `handout`.
    let _ = wrong_code::keep_runs(checker, exercise, mistakes, &result.caught);
    Ok(result)
}
