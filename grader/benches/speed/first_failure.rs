//! How long a student with a wrong answer waits until watch mode shows a failure.

use crate::course::Exercise;
use crate::table::{Figure, Row};
use crate::testbed::Testbed;
use crate::{files, process};
use anyhow::{Context, Result};
use serde::Deserialize;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::{Duration, Instant};

const NAME: &str = "first-failure";
const TARGET_SECONDS: f64 = 5.0;
/// Its cases have the longest limits.
const SLOWEST_EXERCISE: &str = "15";
const ATTEMPTS: &str = include_str!("../attempts/several.jsonl");

#[derive(Deserialize)]
struct Attempt {
    on: String,
    code: String,
}

pub fn measure(testbed: &Testbed) -> Result<Vec<Row>> {
    let course = &testbed.course;
    let mut answers: Vec<(String, Exercise, String)> = Vec::new();
    for (number, line) in (1..).zip(ATTEMPTS.lines()) {
        let Attempt { on, code } = serde_json::from_str(line)?;
        answers.push((format!("attempt {number}"), course.exercise(&on)?, code));
    }
    let slowest = course.exercise(SLOWEST_EXERCISE)?;
    for mistake in course.mistakes(&slowest)? {
        let code = course.with_mistake(&slowest, &mistake)?;
        answers.push((mistake.name, slowest.clone(), code));
    }

    let folder = testbed.handout()?;
    let handout = folder.path();
    course.solve_all(handout)?;
    let grader = &testbed.settings.grader;
    // A student has passed the earlier exercises, so their builds are there.
    process::run(process::command(grader, handout).arg("list"))?.exited(0)?;
    let mut waits = Vec::new();
    for (name, exercise, code) in &answers {
        files::write(&exercise.lib_path(handout), code)?;
        let wait = until_a_failure_shows(grader, handout, exercise)?;
        eprintln!("{name} in {exercise}: {wait:.2?}");
        waits.extend(wait.map(|wait| (wait, name)));
        course.solve(exercise, handout)?;
    }
    waits.sort();
    let row = |which: String, wait, target| Row {
        name: NAME,
        work: format!(
            "to the first failure of {} wrong answers, {which}",
            waits.len()
        ),
        figure: Figure::Time(wait),
        target,
    };
    let (worst, name) = waits[waits.len() - 1];
    Ok(vec![
        row("the median".into(), waits[waits.len() / 2].0, None),
        row(format!("the worst ({name})"), worst, Some(TARGET_SECONDS)),
    ])
}

/// There is no time if the answer passes every visible case.
fn until_a_failure_shows(
    grader: &Path,
    handout: &Path,
    exercise: &Exercise,
) -> Result<Option<Duration>> {
    let start = Instant::now();
    let mut command = process::command(grader, handout);
    command.args([
        "check",
        &exercise.to_string(),
        "--for-screen",
        "--no-locate",
    ]);
    let mut check = command.spawn()?;
    let output = BufReader::new(check.stdout.take().context("the check has no output")?);
    let mut lines = output.lines().map_while(Result::ok);
    let has_failed = lines.any(|line| line.contains('✗'));
    let wait = start.elapsed();
    check.kill()?;
    check.wait()?;
    Ok(has_failed.then_some(wait))
}
