//! The rows about ten times the work.

use crate::cohort::Cohort;
use crate::course::{CourseCopy, Exercise};
use crate::edit::{self, Reach};
use crate::files;
use crate::grading::Grading;
use crate::process::{interleave, interleave_warm};
use crate::table::Row;
use crate::test_loop::TestLoop;
use crate::testbed::{EXERCISE, FUNCTION, Testbed};
use anyhow::{Context, Result, ensure};
use toml_edit::{DocumentMut, value};

const FACTOR: usize = 10;
const TARGET: Option<f64> = Some(11.0);

pub fn submissions(testbed: &Testbed) -> Result<Vec<Row>> {
    let settings = &testbed.settings;
    let selection = &settings.scale_exercises;
    let few = settings.scale_students;
    let many = few * FACTOR;
    let exercises = testbed.course.select(selection)?;
    let cohort = Cohort::new(testbed, &exercises, &TestLoop::new(testbed, &exercises)?)?;
    let class =
        |count, round| Grading::new(testbed, selection, &cohort, cohort.students(count, round)?);

    let mut memory = 0;
    let mut cache = 0;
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
    let exercise = &testbed.course.exercise(EXERCISE)?;
    let copies = testbed.settings.case_copies;
    let solution = testbed.course.solution(exercise)?;
    let few = with_copies(testbed, exercise, copies)?;
    let many = with_copies(testbed, exercise, copies * FACTOR)?;
    let check = |course: &CourseCopy| {
        course.save(
            exercise,
            &edit::fresh(&solution, Reach::Function(FUNCTION))?,
        )?;
        Ok(course.check(exercise)?.exited(0)?.time)
    };
    let times = interleave_warm(testbed.settings.rounds, |_| check(&many), |_| check(&few))?;
    let count = testbed.case_count(exercise)? * copies;
    let work = format!(
        "edit a body in {EXERCISE}: {} cases, against {count}",
        count * FACTOR
    );
    Ok(vec![Row::ratio("cases", work, times, TARGET)])
}

/// A course that has each of the exercise's cases this many times.
fn with_copies(testbed: &Testbed, exercise: &Exercise, copies: usize) -> Result<CourseCopy> {
    let course = testbed.copy()?;
    let folder = exercise.fixture_folder(course.root());
    for path in files::list(&folder)? {
        let original: DocumentMut = files::read_text(&path)?.parse()?;
        for copy in (1..copies).filter(|_| original.contains_key("case")) {
            let name = format!("copy{copy}_{}", files::name_of(&path));
            files::write(&folder.join(name), renamed(original.clone(), copy)?)?;
        }
    }
    course.save(exercise, &testbed.course.solution(exercise)?)?;
    let checked = course.report(exercise)?.cases.len();
    let wanted = testbed.case_count(exercise)? * copies;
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
