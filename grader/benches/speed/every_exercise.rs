//! Edit to verdict, for each exercise of the course.

use crate::baseline::{self, FAILED, write_kit};
use crate::course::exercise::Exercise;
use crate::course::rust::sources::LIB;
use crate::edit::{self, Reach};
use crate::plain_tests::PlainTests;
use crate::process::{self, Times, interleave_warm};
use crate::support::files;
use crate::table::{self, Figure, Row};
use crate::testbed::{CourseCopy, Testbed};
use anyhow::Result;
use std::process::Command;

const NAME: &str = "each";
const MAX_FILES: usize = 100;

pub fn passing_edit(testbed: &Testbed) -> Result<Vec<Row>> {
    let (course, copy, workspace) = (testbed.checker.course, testbed.copy()?, testbed.copy()?);
    for step in &course.exercise_ids {
        (course.solution(step)?.rust_only()).write_to(&copy.root().join(step.exercise_folder()))?;
    }
    write_kit(&workspace.root().join("grader"))?;
    let (mut rows, mut ratios) = (Vec::new(), Vec::new());
    for exercise in testbed.load(&testbed.settings.each_exercises)? {
        let times = times(testbed, &exercise, &copy, &workspace)?;
        ratios.push(table::ratio(&times));
        eprintln!("{}: {:.2}", exercise.id(), table::ratio(&times));
        let how = if exercise.settings.optimize {
            ", optimised"
        } else {
            ""
        };
        rows.push(Row::ratio(
            NAME,
            format!("edit {}{how}", exercise.id()),
            times,
            Some(0.6),
        ));
    }
    ratios.sort_by(f64::total_cmp);
    rows.push(Row {
        name: NAME,
        work: "the median of those".into(),
        figure: Figure::Factor((ratios[(ratios.len() - 1) / 2] + ratios[ratios.len() / 2]) / 2.0),
        target: Some(0.4),
    });
    Ok(rows)
}

/// The baseline edits the solution in `workspace`.
fn times(
    testbed: &Testbed,
    exercise: &Exercise,
    copy: &CourseCopy,
    workspace: &CourseCopy,
) -> Result<Times> {
    let (step, rounds) = (exercise.id(), testbed.settings.each_rounds);
    let (mut cargo, tests) = (
        cargo_test(exercise, workspace)?,
        PlainTests::of_own_functions(exercise)?,
    );
    let mut test = |code: &str, exit| {
        let path = workspace.root().join(step.solution_folder()).join(LIB);
        files::write(&path, [code, &tests.module].concat())?;
        let run = process::run(&mut cargo)?.exited(exit)?;
        let did_it = baseline::compiled(&run, step) && run.stdout.contains("test result:");
        run.require(did_it, "compile the edit and run the tests")?;
        Ok(run.time)
    };
    let check = |code: &str, exit| {
        copy.save(step, code)?;
        Ok(copy.check(step)?.exited(exit)?.time)
    };
    let solution = testbed.solution(step)?;
    let canary = edit::canary(&solution, Reach::EveryFunction)?;
    test(&edit::canary(&canary, Reach::FirstPublic)?, FAILED)?;
    let edits = (0..process::WARM_UP + rounds).map(|_| edit::fresh(&solution, Reach::FirstPublic));
    let edits = edits.collect::<Result<Vec<_>>>()?;
    interleave_warm(
        rounds,
        |round| check(&edits[round], 0),
        |round| test(&edits[round], 0),
    )
}

/// Makes the exercise the workspace's only member, with its test files if it has any.
fn cargo_test(exercise: &Exercise, workspace: &CourseCopy) -> Result<Command> {
    let (step, solutions) = (exercise.id(), workspace.root().join("solutions"));
    let mut manifest: toml::Table = files::read_text(&solutions.join("Cargo.toml"))?.parse()?;
    manifest["workspace"]["members"] = vec![step.folder_name()].into();
    files::write(&solutions.join("Cargo.toml"), manifest.to_string())?;

    let mut cargo = process::command("cargo", &solutions);
    cargo.args(["test", "--lib", "--package", &step.name]);
    cargo.args(["--config", "profile.dev.debug=false"]);
    cargo.args(["--config", "profile.dev.package.grader-kit.opt-level=1"]);
    if exercise.settings.optimize {
        // As under `--release`, since an incremental build inlines less.
        cargo.args(["--config", "profile.dev.opt-level=2"]);
        cargo.args(["--config", "profile.dev.incremental=false"]);
    }
    let fixtures = workspace.root().join(step.fixture_folder());
    if fixtures.join("tests").is_dir() {
        for path in files::walk(&fixtures.join("tests"), MAX_FILES)? {
            let copy = solutions
                .join(step.folder_name())
                .join(path.strip_prefix(&fixtures)?);
            files::write(&copy, files::read(&path)?)?;
        }
        cargo.args(["--test", "*"]);
    }
    Ok(cargo)
}
