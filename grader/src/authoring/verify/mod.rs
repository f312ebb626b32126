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

use crate::checking::Checker;
use crate::course::fixtures::mistake::Mistake;
use crate::course::{Course, Exercise, ExerciseId, Problem, Problems};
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
    Mistake(&'a Mistake),
}

enum TaskResult<'a> {
    Gaps(Vec<Problem>),
    Caught(CaughtMistake<'a>),
}

/// Verifies these exercises. `progress` is told how many tasks are done, out of how many, and in
/// which exercise the last one was.
pub fn verify(
    checker: &mut Checker,
    ids: &[ExerciseId],
    conditions: Conditions,
    progress: impl Fn(usize, usize, &ExerciseId) + Sync,
) -> Result<Proof> {
    let course = checker.course;
    let exercises = checker.load(ids)?;
    ensure!(
        course.has_solutions(ids),
        "this is a handout; verify the instructor's course"
    );
    let mistakes = known_mistakes(course, &exercises)?;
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
            let fixed = [TriedCode::Solution, TriedCode::Stub].into_iter();
            let all = fixed.chain(mistakes.iter().map(TriedCode::Mistake));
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
            Ok(TaskResult::Gaps(found)) => gaps.0.extend(found),
            Ok(TaskResult::Caught(mistake)) => caught.push(mistake),
            // A rule that cannot judge some answer is a gap like any other.
            Err(error) => gaps.0.extend(error.downcast::<Problems>()?.0),
        }
    }

    let mut warnings = lookalikes::find(&caught);
    warnings.extend(reading::required_extra_credit(course, &exercises));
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
        Ok(match self.code {
            TriedCode::Solution => TaskResult::Gaps(solution::gaps(checker, exercise)?),
            TriedCode::Stub => TaskResult::Gaps(wrong_code::stub_gaps(checker, exercise)?),
            TriedCode::Mistake(mistake) => {
                match wrong_code::try_mistake(checker, exercise, mistake)? {
                    TriedMistake::Caught(caught) => TaskResult::Caught(caught),
                    TriedMistake::Gap(gap) => TaskResult::Gaps(vec![gap]),
                }
            }
        })
    }
}
