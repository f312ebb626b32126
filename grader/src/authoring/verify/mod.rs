//! Proves a course: that its solutions are right, and that its cases are strong enough.

mod constants;

use super::{manifests, stubs};
use crate::course::exercise::Exercise;
use crate::course::mistake::Mistake;
use crate::course::problem::{Problem, Problems};
use crate::course::step::Step;
use crate::judge::verdict::{CaseVerdict, ExerciseVerdict};
use crate::marking::{Attempt, Filter, Marker, Work};
use crate::report::terminal::{self, Layout};
use crate::report::wording::{self, duration};
use crate::support::parallel;
use anyhow::{Result, ensure};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How many times its own need a solution must be allowed, so that a slower machine passes too.
const TIME_MARGIN: u32 = 10;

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
pub fn verify(
    marker: &Marker,
    steps: &[Step],
    progress: impl Fn(usize, usize, &Step) + Sync,
) -> Result<Proof> {
    let course = marker.course;
    let exercises = marker.load(steps)?;
    ensure!(
        exercises.iter().all(|exercise| !exercise.is_handout),
        "this is a handout; verify the instructor's course"
    );
    let mut problems = Problems::default();
    let mistakes: Vec<Vec<Mistake>> = exercises
        .iter()
        .map(|each| problems.keep(course.mistakes(each)).unwrap_or_default())
        .collect();
    problems.or(())?;

    let mut gaps = Problems::default();
    for name in stubs::outdated(course, steps)?.keys() {
        gaps.add(Problem::new(
            format!("{name} is not what the solution and exercise.toml give"),
            "run `grader stub`",
        ));
    }
    let mut tasks = Vec::new();
    for (exercise, mistakes) in exercises.iter().zip(&mistakes) {
        gaps.0.extend(omissions(marker, exercise));
        let own = [Task::Solution, Task::Stub]
            .into_iter()
            .chain(mistakes.iter().map(Task::Mistake));
        tasks.extend(
            own.filter(|_| !exercise.cases.is_empty())
                .map(|task| (exercise, task)),
        );
    }
    let done = AtomicUsize::new(0);
    let found = parallel::map(&tasks, |(exercise, task)| {
        let gaps = match task {
            Task::Solution => solution_gaps(marker, exercise),
            Task::Stub => stub_gaps(marker, exercise),
            Task::Mistake(mistake) => mistake_gap(marker, exercise, mistake).map(Vec::from_iter),
        };
        progress(done.fetch_add(1, Relaxed) + 1, tasks.len(), exercise.step());
        gaps
    });
    for result in found {
        // A rule that cannot judge some answer is a gap like any other.
        gaps.0.extend(
            result.or_else(|error| error.downcast::<Problems>().map(|problems| problems.0))?,
        );
    }
    Ok(Proof {
        gaps: gaps.or(()).err().unwrap_or_default(),
        cases: exercises.iter().map(|exercise| exercise.cases.len()).sum(),
        mistakes: mistakes.iter().map(Vec::len).sum(),
    })
}

/// What is lacking, as far as reading can tell.
fn omissions(marker: &Marker, exercise: &Exercise) -> Vec<Problem> {
    let (step, mut gaps) = (exercise.step(), Vec::new());
    let lesson = format!("{}/README.md", step.exercise_folder());
    if !marker.course.root.join(&lesson).is_file() {
        gaps.push(Problem::new(
            format!("{step} has no lesson"),
            format!("write {lesson}"),
        ));
    }
    if exercise.cases.is_empty() {
        gaps.push(Problem::new(
            format!("{step} has no cases"),
            format!("run `grader add {} FUNCTION NAME=VALUE …`", step.id),
        ));
    }
    for function in exercise
        .api
        .declared
        .iter()
        .filter(|function| !function.provided)
    {
        let name = &function.name;
        if !exercise
            .cases
            .iter()
            .any(|case| case.function.name == *name && !case.hidden)
        {
            let help = format!(
                "run `grader add {} {name} NAME=VALUE …`; or make it private, or mark it `// grader: provided`",
                step.id
            );
            gaps.push(
                function
                    .place
                    .problem(format!("no visible case calls `{name}`"), help),
            );
        }
    }
    gaps
}

fn compile_gap(attempt: &Attempt, what: &str) -> Option<Problem> {
    let help = match &attempt.built {
        Err(failure) => failure
            .errors
            .first()
            .map(|error| error.rendered.trim_end().to_owned())
            .unwrap_or_default(),
        Ok(program) => format!(
            "`{}` cannot be called with the solution's signature",
            program.misfits.keys().next()?
        ),
    };
    Some(Problem::new(format!("{what} does not compile"), help))
}

fn solution_gaps(marker: &Marker, exercise: &Exercise) -> Result<Vec<Problem>> {
    let (step, everything) = (exercise.step(), Filter::default());
    let run = || {
        marker.attempt(
            exercise,
            Work::Solution.recipe(marker.course, exercise)?,
            &everything,
        )
    };
    let (first, second) = (run()?, run()?);
    if let Some(gap) = compile_gap(&first, &format!("the solution of {step}")) {
        return Ok(vec![gap]);
    }
    let mut gaps = Vec::new();
    for (case, (once, again)) in exercise
        .cases
        .iter()
        .zip(first.verdict.cases.iter().zip(&second.verdict.cases))
    {
        let limit = exercise.groups[exercise.group_of(case)].limits.time;
        let time = once.cpu_time.min(again.cpu_time);
        gaps.push(if once.status != again.status {
            let help = "take all chance from `&mut Rng`, and no order from a HashMap; or let `rules` judge";
            case.place.problem("two runs of the solution get different verdicts here", help)
        } else if once.failure.is_some() {
            case.place.problem(format!("the solution {}", wording::headline(once)), failure_help(&first.verdict, once))
        } else if time * TIME_MARGIN > limit {
            let message = format!("the solution takes {} here, over a tenth of the limit of {}", duration(time), duration(limit));
            case.place.problem(message, "raise `time_ms`, set `optimize = true`, or use a smaller input")
        } else {
            continue;
        });
    }
    if first.verdict.passed() {
        gaps.extend(constants::gaps(marker, exercise, &first)?);
        for case in marker.unrepeatable_cases(exercise)? {
            let help = "take all chance in the generator from its seed; if many answers are right, let `rules` judge";
            gaps.push(case.place.problem(
                "generating this case again gives other inputs or answers",
                help,
            ));
        }
    }
    Ok(gaps)
}

fn failure_help(verdict: &ExerciseVerdict, case: &CaseVerdict) -> String {
    let drawn = terminal::plain(&terminal::failure::render(
        case,
        Layout {
            width: 70,
            blocks: verdict.blocks,
        },
    ));
    format!(
        "mend the solution; or, if it is right, run `grader bless {} --overwrite`\n\n{}",
        verdict.step.id,
        drawn.trim_end()
    )
}

fn stub_gaps(marker: &Marker, exercise: &Exercise) -> Result<Vec<Problem>> {
    let (course, step) = (marker.course, exercise.step());
    let recipe = Work::Variant(&course.stub(step)?).recipe(course, exercise)?;
    let attempt = marker.attempt(exercise, recipe, &Filter::default())?;
    let mut gaps = Vec::from_iter(compile_gap(&attempt, &format!("the stub of {step}")));
    for gap in &mut gaps {
        gap.help += "\n\nmark what it needs with `// grader: provided`";
    }
    for warning in attempt
        .built
        .iter()
        .flat_map(|program| &program.warnings)
        .filter(|said| !manifests::stub_allows(&said.code))
    {
        gaps.push(Problem::new(
            format!("the stub of {step} has a warning"),
            warning.rendered.trim_end(),
        ));
    }
    for group in attempt
        .verdict
        .groups
        .iter()
        .filter(|group| group.passed && group.points > 0)
    {
        let message = format!(
            "the untouched stub of {step} earns the points of `{}`",
            group.name
        );
        gaps.push(Problem::new(
            message,
            "add a case that needs the student's code, or give the group `points = 0`",
        ));
    }
    Ok(gaps)
}

fn mistake_gap(marker: &Marker, exercise: &Exercise, mistake: &Mistake) -> Result<Option<Problem>> {
    let (name, function) = (&mistake.name, &mistake.function);
    let attempt = marker.attempt_mistake(exercise, mistake)?;
    if let Some(gap) = compile_gap(&attempt, &format!("the mistake `{name}`")) {
        return Ok(Some(mistake.place.problem(gap.message, gap.help)));
    }
    let help = format!(
        "add one on which it differs from the solution: `grader add {} {function} NAME=VALUE …`",
        exercise.step().id
    );
    let uncaught = attempt.verdict.cases.iter().all(CaseVerdict::passed);
    Ok(uncaught.then(|| {
        mistake.place.problem(
            format!("no visible case of `{function}` catches the mistake `{name}`"),
            help,
        )
    }))
}
