//! The rows about attempts that are wrong in several places, in a handout.

use crate::reports::{Place, Replay};
use crate::suspects::{self, Searched, Tally};
use crate::table::{Figure, Row};
use crate::testbed::Testbed;
use crate::{files, process};
use anyhow::Result;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::path::Path;
use tempfile::TempDir;

const FILE: &str = "src/lib.rs";
/// The feedback names at most this many lines of origin.
const ORIGIN_LINES: usize = 3;

#[derive(Deserialize)]
struct Attempt {
    /// The number of the exercise.
    on: String,
    code: String,
    /// For each fault, the lines at which a tutor could point.
    faults: Vec<Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
enum KnownMistakes {
    Kept,
    Removed,
}

/// Counts the attempts that get lines of origin in place of a suspect.
#[derive(Default)]
struct OriginTally {
    all: usize,
    with_a_fault: usize,
    /// How many would be expected to hold a fault, were three lines picked from those that ran.
    by_chance: f64,
}

pub fn with_mistakes(testbed: &Testbed) -> Result<Vec<Row>> {
    measure(testbed, "several", KnownMistakes::Kept)
}

pub fn without_mistakes(testbed: &Testbed) -> Result<Vec<Row>> {
    measure(testbed, "several-bare", KnownMistakes::Removed)
}

fn measure(testbed: &Testbed, row: &'static str, mistakes: KnownMistakes) -> Result<Vec<Row>> {
    let settings = &testbed.settings;
    let course = &testbed.course;
    if !settings.several.is_file() {
        return Ok(Row::lacking(row, &settings.several, "SPEED_SEVERAL"));
    }
    let folder = match mistakes {
        KnownMistakes::Kept => testbed.handout()?,
        KnownMistakes::Removed => handout_without_mistakes(testbed)?,
    };
    let handout = folder.path();
    course.solve_all(handout)?;

    let mut tally = Tally::default();
    let mut origins = OriginTally::default();
    for (number, line) in (1..).zip(files::read_text(&settings.several)?.lines()) {
        let attempt: Attempt = serde_json::from_str(line)?;
        let exercise = course.exercise(&attempt.on)?;
        files::write(&exercise.folder(handout).join(FILE), &attempt.code)?;
        let name = format!("{row}-{number:03}");
        let searched = suspects::search(&settings.grader, handout, &attempt.on, &name)?;
        tally.add(&name, &searched, |suspect| attempt.is_faulty(suspect));
        if searched.first_suspect.is_none() {
            origins.add(&attempt, &searched, &settings.grader, handout)?;
        }
        course.solve(&exercise, handout)?;
    }
    let mut rows = tally.rows(row);
    rows.push(Row {
        name: row,
        work: format!(
            "without a suspect, a finding's line is faulty; by chance {:.1}",
            origins.by_chance
        ),
        figure: Figure::Share(origins.with_a_fault, origins.all),
        target: None,
    });
    Ok(rows)
}

fn handout_without_mistakes(testbed: &Testbed) -> Result<TempDir> {
    let copy = testbed.copy()?;
    for solution in files::list(&copy.root().join("solutions"))? {
        let file = solution.join("mistakes.toml");
        if file.is_file() {
            std::fs::remove_file(file)?;
        }
    }
    let folder = tempfile::tempdir()?;
    process::run(copy.grader().arg("handout").arg(folder.path()))?.exited(0)?;
    Ok(folder)
}

impl Attempt {
    fn is_own(&self, place: &Place) -> bool {
        place.file.starts_with(&format!("exercises/{}_", self.on)) && place.file.ends_with(FILE)
    }

    fn is_faulty(&self, place: &Place) -> bool {
        self.is_own(place) && self.faults.iter().any(|lines| lines.contains(&place.line))
    }
}

impl OriginTally {
    fn add(
        &mut self,
        attempt: &Attempt,
        searched: &Searched,
        grader: &Path,
        handout: &Path,
    ) -> Result<()> {
        let mut named = Vec::from_iter(&searched.lines_of_findings);
        named.retain(|place| attempt.is_own(place));
        if named.is_empty() {
            return Ok(());
        }
        self.all += 1;
        self.with_a_fault += usize::from(named.iter().any(|place| attempt.is_faulty(place)));

        let mut command = process::command(grader, handout);
        let replay = process::run(command.args(["replay", &attempt.on, "--format", "json"]))?;
        let Replay { steps } = serde_json::from_str(&replay.stdout)?;
        let ran = BTreeSet::from_iter(steps.iter().filter(|place| attempt.is_own(place)));
        let right = ran.iter().filter(|place| !attempt.is_faulty(place)).count();
        let all_picks_right: f64 = (0..ORIGIN_LINES.min(ran.len()))
            .map(|picked| right.saturating_sub(picked) as f64 / (ran.len() - picked) as f64)
            .product();
        self.by_chance += 1.0 - all_picks_right;
        Ok(())
    }
}
