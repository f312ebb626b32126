//! Edit to verdict, for each exercise of the course.

use crate::baseline::{self, FAILED, write_kit};
use crate::course::{CourseCopy, Exercise, LIB};
use crate::edit::{self, Reach};
use crate::files;
use crate::plain_tests::PlainTests;
use crate::process::{self, Times, interleave_warm};
use crate::table::{self, Figure, Row};
use crate::testbed::Testbed;
use anyhow::Result;
use std::process::Command;

const NAME: &str = "each";

pub fn passing_edit(testbed: &Testbed) -> Result<Vec<Row>> {
    let copy = testbed.copy()?;
    testbed.course.solve_all(copy.root())?;
    let workspace = testbed.copy()?;
    write_kit(&workspace.root().join("grader"))?;
    let mut rows = Vec::new();
    let mut ratios = Vec::new();
    for exercise in testbed.course.select(&testbed.settings.each_exercises)? {
        let times = times(testbed, &exercise, &copy, &workspace)?;
        ratios.push(table::ratio(&times));
        eprintln!("{exercise}: {:.2}", table::ratio(&times));
        let how = if exercise.is_optimised {
            ", optimised"
        } else {
            ""
        };
        rows.push(Row::ratio(
            NAME,
            format!("edit {exercise}{how}"),
            times,
            Some(0.9),
        ));
    }
    ratios.sort_by(f64::total_cmp);
    rows.push(Row {
        name: NAME,
        work: "the median of those".into(),
        figure: Figure::Factor((ratios[(ratios.len() - 1) / 2] + ratios[ratios.len() / 2]) / 2.0),
        target: Some(0.55),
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
    let rounds = testbed.settings.each_rounds;
    let mut cargo = cargo_test(exercise, workspace)?;
    let tests = PlainTests::of_all_calls(&testbed.printed_cases(exercise)?);
    let mut test = |code: &str, exit| {
        let path = exercise.solution_folder(workspace.root()).join(LIB);
        files::write(&path, [code, &tests.module].concat())?;
        let run = process::run(&mut cargo)?.exited(exit)?;
        let did_it = baseline::compiled(&run, exercise) && run.stdout.contains("test result:");
        run.require(did_it, "compile the edit and run the tests")?;
        Ok(run.time)
    };
    let check = |code: &str, exit| {
        copy.save(exercise, code)?;
        Ok(copy.check(exercise)?.exited(exit)?.time)
    };
    let solution = testbed.course.solution(exercise)?;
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
    let solutions = workspace.root().join("solutions");
    let mut manifest: toml::Table = files::read_text(&solutions.join("Cargo.toml"))?.parse()?;
    manifest["workspace"]["members"] = vec![exercise.to_string()].into();
    files::write(&solutions.join("Cargo.toml"), manifest.to_string())?;

    let mut cargo = process::command("cargo", &solutions);
    cargo.args(["test", "--lib", "--package", &exercise.name]);
    cargo.args(["--config", "profile.dev.debug=false"]);
    cargo.args(["--config", "profile.dev.package.grader-kit.opt-level=1"]);
    if exercise.is_optimised {
        // As under `--release`, since an incremental build inlines less.
        cargo.args(["--config", "profile.dev.opt-level=2"]);
        cargo.args(["--config", "profile.dev.incremental=false"]);
    }
    let tests = exercise.fixture_folder(workspace.root()).join("tests");
    if tests.is_dir() {
        files::copy_folder(
            &tests,
            &exercise.solution_folder(workspace.root()).join("tests"),
        )?;
        cargo.args(["--test", "*"]);
    }
    Ok(cargo)
}
