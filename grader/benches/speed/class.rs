//! The rows about marking a class, and marking it again.

use crate::cohort::Cohort;
use crate::files;
use crate::grading::Grading;
use crate::process::{Times, interleave};
use crate::table::{Row, megabytes};
use crate::test_loop::TestLoop;
use crate::testbed::{EXERCISE, FUNCTION, Testbed};
use anyhow::{Result, ensure};
use std::time::Duration;

const EXERCISES: &str = "01-08";
const NEW_CASE: &str = "a case added after marking";

pub fn grade_and_regrade(testbed: &Testbed) -> Result<Vec<Row>> {
    let count = testbed.settings.students;
    let rounds = testbed.settings.class_rounds;
    let sample = testbed.settings.sample.min(count);
    let exercises = testbed.course.select(EXERCISES)?;
    let test_loop = TestLoop::new(testbed, &exercises)?;
    let cohort = Cohort::new(testbed, &exercises, &test_loop)?;
    let classes = (0..rounds).map(|round| cohort.students(count, round));
    let classes = classes.collect::<Result<Vec<_>>>()?;

    let mut again = Vec::new();
    let mut cache = 0;
    let mut confinement = String::new();
    let first = interleave(
        rounds,
        |round| {
            let grading = Grading::new(testbed, EXERCISES, &cohort, classes[round].clone())?;
            let time = grading.grade()?.time;
            cache = cache.max(grading.cache_bytes()?);
            confinement = grading.confinement()?;
            again.push(regrade(testbed, &grading)?);
            Ok(time)
        },
        |round| {
            let time = test_loop.time(&classes[round][..sample])?;
            Ok(time.mul_f64(count as f64 / sample as f64))
        },
    )?;
    let again = Times {
        ours: again,
        baseline: first.ours.clone(),
    };
    let class = format!(
        "grade {count} submissions of {EXERCISES}, with {confinement}; the cache takes {}; \
         the baseline is scaled from {sample} of them",
        megabytes(cache)
    );
    let regrade = format!("mark them again after {EXERCISE} gains a case, against the first run");
    Ok(vec![
        Row::ratio("class", class, first, Some(0.35)),
        Row::ratio("regrade", regrade, again, Some(0.15)),
    ])
}

fn regrade(testbed: &Testbed, grading: &Grading) -> Result<Duration> {
    let fixtures = testbed
        .course
        .exercise(EXERCISE)?
        .fixture_folder(grading.course.root());
    let case = format!(
        "[[case]]\nname = {NEW_CASE:?}\ncall = {FUNCTION:?}\n\
         args.grid = \"{}\"\nreturns = false\n",
        "7".repeat(81)
    );
    files::write(&fixtures.join("added.toml"), case)?;
    let time = grading.grade()?.time;
    for result in grading.results() {
        let result = result?;
        let reports = result.exercises.iter().flat_map(|marked| &marked.report);
        let mut cases = reports.flat_map(|report| &report.cases);
        let has_it = cases.any(|case| case.name == NEW_CASE);
        ensure!(has_it, "{} was not marked on the new case", result.student);
    }
    Ok(time)
}
