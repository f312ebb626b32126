//! Proves a course: that its solutions are right, and that its cases are strong enough.

mod constants;
mod extra_credit;
mod lookalikes;
mod solution;
mod tables;
mod wrong_code;

use crate::build::Built;
use crate::checking::Checker;
use crate::course::fixtures::mistake::Mistake;
use crate::course::writing::stubs;
use crate::course::{Course, Exercise, ExerciseId, FunctionKind, Problem, Problems};
use crate::judge::Attempt;
use crate::support::parallel;
use anyhow::{Result, ensure};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Proof {
    pub gaps: Problems,
    pub cases: usize,
    pub mistakes: usize,
}

enum Task<'a> {
    Solution,
    Stub,
    Mistake(&'a Mistake),
}

/// `progress` is told how many tasks are done, out of how many, and in which exercise the last was.
/// The warnings cost no student a point, so they are no gaps.
pub(crate) fn verify(
    checker: &mut Checker,
    ids: &[ExerciseId],
    is_confined: bool,
    progress: impl Fn(usize, usize, &ExerciseId) + Sync,
) -> Result<(Proof, Vec<Problem>)> {
    let course = checker.course;
    let exercises = checker.load(ids)?;
    ensure!(
        checker.course.has_solutions(ids),
        "this is a handout; verify the instructor's course"
    );
    let mut problems = Problems::default();
    let mistakes: Vec<Vec<Mistake>> = exercises
        .iter()
        .map(|each| problems.keep(course.mistakes(each)).unwrap_or_default())
        .collect();
    problems.or(())?;
    // As under `grade`, the inputs are made first.
    let unconfined = is_confined.then(|| checker.runner.confine(&[]).err());
    let checker = &*checker;

    let mut gaps = Problems::default();
    for name in super::derived_files::faulty(course, ids)? {
        gaps.add(Problem::new(
            format!("{name} is not what the solution and exercise.toml give"),
            "run `grader stub`",
        ));
    }
    let mut tasks = Vec::new();
    for (exercise, mistakes) in exercises.iter().zip(&mistakes) {
        gaps.0.extend(omissions(course, exercise));
        if !exercise.cases.is_empty() {
            tasks.extend([(exercise, Task::Solution), (exercise, Task::Stub)]);
            tasks.extend(mistakes.iter().map(|one| (exercise, Task::Mistake(one))));
        }
    }
    let done = AtomicUsize::new(0);
    let found = parallel::map(&tasks, |(exercise, task)| {
        let mut answers = None;
        let gaps = match task {
            Task::Solution => solution::gaps(checker, exercise),
            Task::Stub => wrong_code::stub_gaps(checker, exercise),
            Task::Mistake(mistake) => {
                let tried = wrong_code::try_mistake(checker, exercise, mistake);
                tried.map(|it| Vec::from_iter(it.map(|given| answers = Some(given)).err()))
            }
        };
        progress(done.fetch_add(1, Relaxed) + 1, tasks.len(), exercise.id());
        (gaps, answers)
    });
    let (found, answers): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    for result in found {
        gaps.0.extend(match result {
            Ok(found) => found,
            // A rule that cannot judge some answer is a gap like any other.
            Err(error) => error.downcast::<Problems>()?.0,
        });
    }
    let proof = Proof {
        // In order, and each once.
        gaps: gaps.or(()).err().unwrap_or_default(),
        cases: (exercises.iter().flat_map(|exercise| &exercise.cases))
            .filter(|case| !case.is_private())
            .count(),
        mistakes: mistakes.iter().map(Vec::len).sum(),
    };
    let mut warnings = lookalikes::find(&Vec::from_iter(answers.into_iter().flatten()));
    warnings.extend(extra_credit::not_optional(course, &exercises));
    warnings.extend(exercises.iter().filter_map(tables::open_groups));
    warnings.extend(unconfined.flatten().map(|why| {
        Problem::new(
            "the solutions ran without a sandbox, and may fail in that of `grade`",
            format!("run `grader verify` on the machine that grades; {why:#}"),
        )
    }));
    Ok((proof, warnings))
}

fn compile_gap(attempt: &Attempt, what: &str) -> Option<Problem> {
    let help = attempt.parts.iter().find_map(|part| match &part.built {
        Built::Failed(failure) => {
            let first = failure.errors.first();
            Some(first.map_or("", |error| error.rendered.trim_end()).into())
        }
        Built::Compiled(program) => {
            let name = program.misfits.keys().next()?;
            Some(match program.signature_error_cause(name) {
                Some(error) if part.recipe.kind() != FunctionKind::Own => {
                    error.rendered.trim_end().into()
                }
                _ => format!("`{name}` cannot be called with the solution's signature"),
            })
        }
    })?;
    Some(Problem::new(format!("{what} does not compile"), help))
}

/// What an exercise lacks, as far as reading can tell.
fn omissions(course: &Course, exercise: &Exercise) -> Vec<Problem> {
    let (id, mut gaps) = (exercise.id(), Vec::new());
    let digits = id.digits();
    let lesson = format!("{}/README.md", id.exercise_folder());
    if !course.root.join(&lesson).is_file() {
        let help = format!("write {lesson}");
        gaps.push(Problem::new(format!("{id} has no lesson"), help));
    }
    if exercise.cases.is_empty() {
        let help = format!("run `grader add {digits} FUNCTION NAME=VALUE …`");
        gaps.push(Problem::new(format!("{id} has no cases"), help));
    }
    for function in &exercise.api.declared {
        let name = &function.name;
        let mut visible = exercise.cases.iter().filter(|case| case.is_visible());
        let is_own = function.place.file.path.starts_with(&id.solution_folder());
        // Tests, drivers and a program may reach it in any way.
        let callers = [
            FunctionKind::Test,
            FunctionKind::Driver,
            FunctionKind::Program,
        ];
        let is_program = function.callable.as_ref().is_ok_and(|it| it.is_program());
        let may_be_reached =
            is_own && !is_program && callers.into_iter().any(|it| exercise.calls(it));
        if !function.provided && !may_be_reached && !visible.any(|case| case.function.name == *name)
        {
            let message = format!("no visible case calls `{name}`");
            let help = format!(
                "run `grader add {digits} {name} NAME=VALUE …`; or make it private, or mark it \
                 `// grader: provided`"
            );
            gaps.push(function.place.problem(message, help));
        }
    }
    gaps
}
