//! Joins the shards of a class, if they are all there and were marked alike.

use super::desk::{ADJUSTMENTS_FILE, Desk, ROSTER_FILE};
use super::output::{Output, Run, run_path};
use super::result::StudentResult;
use super::shard::Shard;
use super::sheet::Sheet;
use crate::confine::Confinement;
use crate::support::words;
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Every shard of one class. There is at least one.
pub struct Shards(Vec<Part>);

struct Part {
    output: Output,
    shard: Shard,
    roster: Option<Sheet>,
    adjustments: Option<Sheet>,
}

impl Part {
    fn open(folder: &Path) -> Result<Self> {
        let shown = folder.display();
        ensure!(
            run_path(folder).is_file(),
            "{shown} holds no results; name the folders that `grader grade --shard` wrote"
        );
        let output = Output::open(folder)?;
        let shard = output.run.shard;
        let shard = shard.with_context(|| format!("{shown} holds a whole class, not a shard"))?;
        ensure!(
            output.run.finished,
            "shard {shard} in {shown} is not finished; run its command again"
        );
        let kept = |name: &str| {
            let path = folder.join(name);
            path.exists().then(|| Sheet::read(&path)).transpose()
        };
        Ok(Self {
            roster: kept(ROSTER_FILE)?,
            adjustments: kept(ADJUSTMENTS_FILE)?,
            output,
            shard,
        })
    }

    /// What it has otherwise than `other`.
    fn difference(&self, other: &Self) -> Option<&'static str> {
        let (a, b) = (&self.output.run, &other.output.run);
        let (x, y) = (&a.marked_with, &b.marked_with);
        let text = |sheet: &Option<Sheet>| sheet.as_ref().map(|sheet| sheet.text.clone());
        // Machines may differ in their kind of sandbox, which each result records.
        let [x_is_open, y_is_open] = [x, y].map(|c| c.confinement == Confinement::default());
        let tests = [
            (
                self.shard.count != other.shard.count,
                "another number of shards",
            ),
            (
                x.course_version != y.course_version,
                "another version of the course",
            ),
            (a.exercises != b.exercises, "other exercises"),
            (
                x.generator_seed != y.generator_seed,
                "another generator seed",
            ),
            (x.toolchain != y.toolchain, "another toolchain"),
            (x.grader != y.grader, "another version of the grader"),
            (x_is_open != y_is_open, "another choice of --no-sandbox"),
            (a.reveal != b.reveal, "another choice of --reveal"),
            (text(&self.roster) != text(&other.roster), "another roster"),
            (
                text(&self.adjustments) != text(&other.adjustments),
                "other adjustments",
            ),
            (a.class != b.class, "another list of submissions"),
        ];
        tests
            .into_iter()
            .find_map(|(differs, what)| differs.then_some(what))
    }

    fn result(&self, student: &str) -> Result<StudentResult> {
        let cure = || format!("run the command of shard {} again", self.shard);
        let result = self.output.result(student);
        let result = result.map_err(|error| anyhow::anyhow!("{error:#}; {}", cure()))?;
        ensure!(
            result.student == student && result.marked_with == self.output.run.marked_with,
            "{} comes from another run; {}",
            self.output.result_path(student).display(),
            cure()
        );
        Ok(result)
    }
}

impl Shards {
    /// Checks everything first, so that a refusal writes nothing.
    pub fn open(folders: &[PathBuf]) -> Result<Self> {
        let parts: Vec<Part> = folders
            .iter()
            .map(|f| Part::open(f))
            .collect::<Result<_>>()?;
        let first = parts.first().context("name the shards' folders")?;
        let mut places = BTreeMap::new();
        for part in &parts {
            let here = part.output.root.display();
            if let Some(what) = part.difference(first) {
                let there = first.output.root.display();
                bail!("{here} was marked with {what} than {there}; mark them all in the same way");
            }
            if let Some(twin) = places.insert(part.shard.index, &part.output.root) {
                let (twin, shard) = (twin.display(), part.shard);
                bail!("{twin} and {here} both hold shard {shard}; name only one of them");
            }
        }
        let count = first.shard.count;
        let absent = (0..count).filter(|index| !places.contains_key(index));
        let absent = words::join(absent.map(|index| Shard { index, count }), ", ");
        ensure!(
            absent.is_empty(),
            "missing shards: {}; run them, and name their folders too",
            words::shorten(&absent, 400)
        );
        for part in &parts {
            for student in &part.output.run.students {
                part.result(student)?;
            }
        }
        Ok(Self(parts))
    }

    pub fn merge(&self, desk: &Desk) -> Result<Output> {
        let first = &self.0[0];
        let students = self.0.iter().flat_map(|part| &part.output.run.students);
        let mut students: Vec<String> = students.cloned().collect();
        students.sort();
        let output = desk.begin(Run {
            shard: None,
            students,
            ..first.output.run.clone()
        })?;
        desk.keep_sheet(ROSTER_FILE, first.roster.as_ref())?;
        desk.keep_sheet(ADJUSTMENTS_FILE, first.adjustments.as_ref())?;
        for part in &self.0 {
            for student in &part.output.run.students {
                let old = output.result(student).ok();
                desk.store(&output, old.as_ref(), &part.result(student)?)?;
            }
        }
        Ok(output)
    }
}
