//! The rows about exercises that other people wrote: Exercism's, as `grader import` takes them.

use crate::baseline::FAILED;
use crate::course::LIB;
use crate::edit::{self, Reach};
use crate::files;
use crate::imports::{Imported, Imports, cargo_test};
use crate::process::{self, Finished, Times, interleave_warm};
use crate::stepping;
use crate::table::{Row, count};
use crate::testbed::Testbed;
use anyhow::Result;
use std::path::PathBuf;

const EXAMPLE: &str = ".meta/example.rs";
const EXAMPLE_MANIFEST: &str = ".meta/Cargo-example.toml";

impl Imports<'_> {
    /// Saves the code, and requires this exit status of `check`.
    fn check(&self, place: &str, exercise: &Imported, code: &str, exit: i32) -> Result<Finished> {
        files::write(&exercise.lib_in(&self.path(place)), code)?;
        let run = self.run(place, &["check", &exercise.folder_name])?;
        run.exited(exit)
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

pub fn step_through(testbed: &Testbed) -> Result<Vec<Row>> {
    let originals = match originals(testbed, "step-imports") {
        Ok(originals) => originals,
        Err(skipped) => return Ok(skipped),
    };
    let imports = Imports::new(testbed)?;
    let mut tally = stepping::Tally::default();
    for original in &originals {
        let exercise = imports.import(original)?;
        let course = imports.path("course");
        imports.check("course", &exercise, &exercise.read(EXAMPLE)?, 0)?;
        let name = &exercise.folder_name;
        tally.add(&testbed.settings.grader, &course, name, name)?;
    }
    Ok(tally.rows("step-imports", "Exercism's examples"))
}

/// Times an edit to its verdict, on exercises that are spread evenly over the alphabet.
pub fn passing_edit(testbed: &Testbed) -> Result<Vec<Row>> {
    let originals = match originals(testbed, "import-edit") {
        Ok(originals) => originals,
        Err(skipped) => return Ok(skipped),
    };
    let imports = Imports::new(testbed)?;
    let settings = &testbed.settings;
    let size = settings.exercism_sample.min(originals.len());
    let mut all = Times::default();
    for number in 0..size {
        let original = &originals[(2 * number + 1) * originals.len() / (2 * size)];
        let times = edit_times(&imports, &imports.import(original)?, settings.rounds)?;
        let ratio = crate::table::ratio(&times);
        eprintln!("{}: {ratio:.2}", files::name_of(original));
        all.ours.extend(times.ours);
        all.baseline.extend(times.baseline);
    }
    let work = format!("edit the example of {}", count(size, "imported exercise"));
    Ok(vec![Row::ratio("import-edit", work, all, Some(1.0))])
}

fn edit_times(imports: &Imports, exercise: &Imported, rounds: usize) -> Result<Times> {
    let copy = imports.path(&exercise.folder_name);
    files::copy_folder(&exercise.original, &copy)?;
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
