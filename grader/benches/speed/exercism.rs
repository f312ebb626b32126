//! The rows about exercises that other people wrote: Exercism's, as `grader import` takes them.

use crate::baseline::FAILED;
use crate::edit::{self, Reach};
use crate::imports::{Imported, Imports, LIB, cargo_test};
use crate::process::{self, Finished, Times, interleave_warm};
use crate::stepping;
use crate::support::{files, parallel, words};
use crate::table::{Figure, Row};
use crate::testbed::Testbed;
use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;
use std::path::{Path, PathBuf};

const EXAMPLE: &str = ".meta/example.rs";
const EXAMPLE_MANIFEST: &str = ".meta/Cargo-example.toml";
const MAX_FILES: usize = 1_000;

impl Imports<'_> {
    /// Saves the code, and requires this exit status of `check`.
    fn check(&self, place: &str, exercise: &Imported, code: &str, exit: i32) -> Result<Finished> {
        files::write(&exercise.lib_in(&self.path(place)), code)?;
        let run = self.run(place, &["check", &exercise.folder_name])?;
        run.exited(exit)
    }

    fn check_both(&self, place: &str, exercise: &Imported) -> Result<()> {
        let given = files::read_text(&exercise.lib_in(&self.path(place)))?;
        ensure!(given == exercise.read(LIB)?, "the stub has changed");
        self.check(place, exercise, &given, 1)?;
        self.check(place, exercise, &exercise.read(EXAMPLE)?, 0)?;
        Ok(())
    }

    /// Whether this student has all of the exercise's points, and whether none.
    fn grade_of(&self, student: &str, exercise: &Imported) -> Result<(bool, bool)> {
        let result = files::read_text(&self.path(&format!("graded/students/{student}.json")))?;
        let result: Json = serde_json::from_str(&result)?;
        let mut all = result["exercises"].as_array().into_iter().flatten();
        let digits = exercise.folder_name.split('_').next();
        let report = all.find(|it| it["id"].as_str() == digits && it["report"].is_object());
        let report = report.with_context(|| format!("`grade` gave the {student} no result"))?;
        Ok((report["score"] == report["max_score"], report["score"] == 0))
    }
}

/// The crates to import, or the row that says that they are not here.
fn originals(testbed: &Testbed, name: &'static str) -> Result<Vec<PathBuf>, Vec<Row>> {
    let folder = &testbed.settings.exercism;
    let mut crates = files::list(folder).unwrap_or_default();
    crates.retain(|path| path.join(EXAMPLE).is_file());
    if !crates.is_empty() {
        return Ok(crates);
    }
    Err(Row::lacking(name, folder, "SPEED_EXERCISM"))
}

/// How many import untouched, with the example passing and the stub failing in all three ways.
pub fn coverage(testbed: &Testbed) -> Result<Vec<Row>> {
    let originals = match originals(testbed, "import") {
        Ok(originals) => originals,
        Err(skipped) => return Ok(skipped),
    };
    let (imports, mut lost) = (Imports::new(testbed)?, Vec::new());
    let mut lose = |original: &Path, stage: &str, error: anyhow::Error| {
        let name = files::name_of(original);
        eprintln!("{name} fails at {stage}: {error:#}");
        lost.push(format!("{name} ({stage})"));
    };
    let mut exercises = Vec::new();
    for original in &originals {
        match imports.import(original) {
            Ok(exercise) => exercises.push(exercise),
            Err(error) => lose(original, "import", error),
        }
    }
    imports
        .run("course", &["handout", "../handout"])?
        .exited(0)?;
    // A changed token keeps `grade` from giving the stub its 0 unseen.
    for (student, code, more) in [
        ("example", EXAMPLE, ""),
        ("stub", LIB, "\nconst _: () = ();\n"),
    ] {
        for exercise in &exercises {
            let path = exercise.lib_in(&imports.path(&format!("class/{student}")));
            files::write(&path, exercise.read(code)? + more)?;
        }
    }
    imports.run("course", &["grade", "../class", "--out", "../graded"])?;
    let try_all = |exercise: &Imported| {
        for place in ["course", "handout"] {
            (imports.check_both(place, exercise)).map_err(|error| (place, error))?;
        }
        let graded = || {
            ensure!(
                imports.grade_of("example", exercise)?.0,
                "the example loses points"
            );
            ensure!(
                imports.grade_of("stub", exercise)?.1,
                "the stub earns points"
            );
            Ok(())
        };
        graded().map_err(|error| ("grade", error))
    };
    for (exercise, outcome) in exercises.iter().zip(parallel::map(&exercises, try_all)) {
        if let Err((stage, error)) = outcome {
            lose(&exercise.original, stage, error);
        }
    }
    let mut work = "Exercism's exercises that work untouched".to_owned();
    if !lost.is_empty() {
        work += &format!("; not {}", lost.join(", "));
    }
    Ok(vec![Row {
        name: "import",
        work,
        figure: Figure::Share(originals.len() - lost.len(), originals.len()),
        target: None,
    }])
}

pub fn step_through(testbed: &Testbed) -> Result<Vec<Row>> {
    let originals = match originals(testbed, "step-imports") {
        Ok(originals) => originals,
        Err(skipped) => return Ok(skipped),
    };
    let (imports, mut tally) = (Imports::new(testbed)?, stepping::Tally::default());
    for original in &originals {
        let (exercise, course) = (imports.import(original)?, imports.path("course"));
        imports.check("course", &exercise, &exercise.read(EXAMPLE)?, 0)?;
        let name = &exercise.folder_name;
        tally.add(&testbed.settings.grader, &course, name, name)?;
    }
    Ok(tally.rows("step-imports", "Exercism's examples"))
}

/// Edit to verdict, on exercises that are spread evenly over the alphabet.
pub fn passing_edit(testbed: &Testbed) -> Result<Vec<Row>> {
    let originals = match originals(testbed, "import-edit") {
        Ok(originals) => originals,
        Err(skipped) => return Ok(skipped),
    };
    let (imports, settings) = (Imports::new(testbed)?, testbed.settings);
    let (size, mut all) = (
        settings.exercism_sample.min(originals.len()),
        Times::default(),
    );
    for number in 0..size {
        let original = &originals[(2 * number + 1) * originals.len() / (2 * size)];
        let times = edit_times(&imports, &imports.import(original)?, settings.rounds)?;
        let ratio = crate::table::ratio(&times);
        eprintln!("{}: {ratio:.2}", files::name_of(original));
        all.ours.extend(times.ours);
        all.baseline.extend(times.baseline);
    }
    let work = format!(
        "edit the example of {}",
        words::count(size, "imported exercise")
    );
    Ok(vec![Row::ratio("import-edit", work, all, Some(0.6))])
}

fn edit_times(imports: &Imports, exercise: &Imported, rounds: usize) -> Result<Times> {
    let copy = imports.path(&exercise.folder_name);
    for path in files::walk(&exercise.original, MAX_FILES)? {
        let name = path.strip_prefix(&exercise.original)?;
        files::write(&copy.join(name), files::read(&path)?)?;
    }
    if let Ok(manifest) = exercise.read(EXAMPLE_MANIFEST) {
        files::write(&copy.join("Cargo.toml"), manifest)?;
    }
    let test = |code: &str, exit| {
        files::write(&copy.join(LIB), code)?;
        let run = process::run(&mut cargo_test(&copy))?.exited(exit)?;
        let did_it = run.stderr.contains("Compiling") && run.stdout.contains("test result:");
        run.require(did_it, "compile the edit and run the tests")?;
        Ok(run.time)
    };
    let check = |code: &str, exit| Ok(imports.check("course", exercise, code, exit)?.time);
    let example = exercise.read(EXAMPLE)?;
    let canary = edit::canary(&example, Reach::FirstPublic)?;
    check(&canary, 1)?;
    test(&canary, FAILED)?;
    let edits = (0..process::WARM_UP + rounds).map(|_| edit::fresh(&example, Reach::FirstPublic));
    let edits = edits.collect::<Result<Vec<_>>>()?;
    interleave_warm(
        rounds,
        |round| check(&edits[round], 0),
        |round| test(&edits[round], 0),
    )
}
