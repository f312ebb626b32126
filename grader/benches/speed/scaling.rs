//! The rows about ten times the work.

use crate::cohort::Cohort;
use crate::course::exercise::Exercise;
use crate::edit::{self, Reach};
use crate::grading::Grading;
use crate::process::{interleave, interleave_warm};
use crate::support::files;
use crate::table::Row;
use crate::test_loop::TestLoop;
use crate::testbed::{CourseCopy, EXERCISE, FUNCTION, Testbed};
use anyhow::{Context, Result, ensure};
use toml_edit::{DocumentMut, value};

const FACTOR: usize = 10;
const TARGET: Option<f64> = Some(11.0);

pub fn submissions(testbed: &Testbed) -> Result<Vec<Row>> {
    let (settings, selection) = (testbed.settings, &testbed.settings.scale_exercises);
    let (few, many) = (settings.scale_students, settings.scale_students * FACTOR);
    let exercises = testbed.load(selection)?;
    let cohort = Cohort::new(testbed, &exercises, &TestLoop::new(&exercises)?)?;
    let class =
        |count, round| Grading::new(testbed, selection, &cohort, cohort.students(count, round)?);

    let (mut memory, mut cache) = (0, 0);
    let times = interleave(
        settings.scale_rounds,
        |round| {
            let grading = class(many, round)?;
            let run = grading.grade()?;
            memory = memory.max(run.peak_bytes.context("/proc tells no peak memory here")?);
            cache = cache.max(grading.cache_bytes()?);
            Ok(run.time)
        },
        |round| Ok(class(few, round)?.grade()?.time),
    )?;
    let large = format!("{many} submissions of {selection}");
    Ok(vec![
        Row::ratio(
            "submissions",
            format!("grade {large}, against {few}"),
            times,
            TARGET,
        ),
        Row::size(
            "memory",
            format!("the grader's own peak, for {large}"),
            memory,
            100.0,
        ),
        Row::size("cache", format!("the cache after {large}"), cache, 2000.0),
    ])
}

pub fn cases(testbed: &Testbed) -> Result<Vec<Row>> {
    let exercise = testbed.exercise()?;
    let (step, copies) = (exercise.id(), testbed.settings.case_copies);
    let solution = testbed.solution(step)?;
    let few = with_copies(testbed, &exercise, copies)?;
    let many = with_copies(testbed, &exercise, copies * FACTOR)?;
    let check = |course: &CourseCopy| {
        course.save(step, &edit::fresh(&solution, Reach::Function(FUNCTION))?)?;
        Ok(course.check(step)?.exited(0)?.time)
    };
    let times = interleave_warm(testbed.settings.rounds, |_| check(&many), |_| check(&few))?;
    let count = exercise.cases.len() * copies;
    let work = format!(
        "edit a body in {EXERCISE}: {} cases, against {count}",
        count * FACTOR
    );
    Ok(vec![Row::ratio("cases", work, times, TARGET)])
}

/// A course that has each of the exercise's cases this many times.
fn with_copies(testbed: &Testbed, exercise: &Exercise, copies: usize) -> Result<CourseCopy> {
    let (course, step) = (testbed.copy()?, exercise.id());
    let folder = course.root().join(step.fixture_folder());
    for path in files::list(&folder)? {
        let original: DocumentMut = files::read_text(&path)?.parse()?;
        for copy in (1..copies).filter(|_| original.contains_key("case")) {
            let name = format!("copy{copy}_{}", files::name_of(&path));
            files::write(&folder.join(name), renamed(original.clone(), copy)?)?;
        }
    }
    course.save(step, &testbed.solution(step)?)?;
    let checked = course.report(step)?.exercises[0].cases.len();
    let wanted = exercise.cases.len() * copies;
    ensure!(
        checked == wanted,
        "the grader checked {checked} of {wanted} cases"
    );
    Ok(course)
}

/// A generated case also gets other inputs.
fn renamed(mut file: DocumentMut, copy: usize) -> Result<String> {
    let cases = file["case"].as_array_of_tables_mut();
    for case in cases
        .context("cases are not written as [[case]]")?
        .iter_mut()
    {
        let name = case["name"].as_str().unwrap_or_default();
        case["name"] = value(format!("{name}, copy {copy}"));
        if let Some(generate) = case.get_mut("generate") {
            let seed = generate.get("seed").and_then(|seed| seed.as_integer());
            generate["seed"] = value(seed.unwrap_or(0) + 1000 * i64::try_from(copy)?);
        }
    }
    Ok(file.to_string())
}
