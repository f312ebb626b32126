//! The rows about bugs that people put into functions: HumanEvalPack's, as imported exercises.

use crate::baseline::FAILED;
use crate::course::LIB;
use crate::files;
use crate::imports::{Imported, Imports, cargo_test};
use crate::process;
use crate::suspects::{self, Tally};
use crate::table::{Figure, Row, count};
use crate::testbed::Testbed;
use anyhow::Result;
use serde::Deserialize;
use std::time::Duration;

const NAME: &str = "bugs";

#[derive(Deserialize)]
struct Bug {
    name: String,
    right: String,
    wrong: String,
    tests: String,
    /// The faulty lines of `wrong`.
    lines: Vec<usize>,
}

pub fn measure(testbed: &Testbed) -> Result<Vec<Row>> {
    let path = &testbed.settings.bugs;
    if !path.is_file() {
        return Ok(Row::lacking(NAME, path, "SPEED_BUGS"));
    }
    let text = files::read_text(path)?;
    let bugs = text.lines().map(serde_json::from_str);
    let bugs: Vec<Bug> = bugs.collect::<Result<_, _>>()?;
    let imports = Imports::new(testbed)?;
    let exercises = bugs.iter().map(|bug| import(&imports, bug));
    let exercises = exercises.collect::<Result<Vec<_>>>()?;
    (imports.run("course", &["handout", "../handout"])?).exited(0)?;

    let handout = imports.path("handout");
    let grader = &testbed.settings.grader;
    let mut tally = Tally::default();
    let mut ratios = Vec::new();
    for (bug, exercise) in bugs.iter().zip(&exercises) {
        files::write(&exercise.lib_in(&handout), &bug.wrong)?;
        let searched = suspects::search(grader, &handout, &exercise.folder_name, &bug.name)?;
        tally.add(&bug.name, &searched, |suspect| {
            bug.lines.contains(&suspect.line)
        });
        if !searched.is_stopped {
            ratios.push(searched.time.div_duration_f64(test_time(bug, exercise)?));
        }
    }
    ratios.sort_by(f64::total_cmp);
    let timed = count(ratios.len(), "bug");
    let row = |which: &str, ratio: &f64, target| Row {
        name: "search",
        work: format!("the search against `cargo test`, the {which} of {timed}"),
        figure: Figure::Factor(*ratio),
        target,
    };
    let mut rows = tally.rows(NAME);
    rows.extend((ratios.get(ratios.len() / 2)).map(|ratio| row("median", ratio, Some(5.0))));
    rows.extend(ratios.last().map(|ratio| row("worst", ratio, Some(15.0))));
    Ok(rows)
}

fn import(imports: &Imports, bug: &Bug) -> Result<Imported> {
    let name = &bug.name;
    let folder = imports.path(name);
    let manifest = format!("[package]\nname = \"{name}\"\nedition = \"2021\"\n");
    files::write(&folder.join("Cargo.toml"), manifest)?;
    files::write(&folder.join(LIB), &bug.right)?;
    files::write(&folder.join("tests/cases.rs"), &bug.tests)?;
    imports.import(&folder)
}

/// Times `cargo test` after the edit from right to wrong, in the original crate.
fn test_time(bug: &Bug, exercise: &Imported) -> Result<Duration> {
    let test = || process::run(&mut cargo_test(&exercise.original));
    test()?.exited(0)?;
    files::write(&exercise.original.join(LIB), &bug.wrong)?;
    Ok(test()?.exited(FAILED)?.time)
}
