//! Joins the shards of a class, if they are all there and were graded alike.

use super::lock::LockedOutput;
use super::result::{Conditions, StudentResult};
use super::{Output, Run, run_path};
use crate::class::grading::shard::Shard;
use crate::class::sheets::Sheet;
use crate::class::sheets::roster::Member;
use crate::class::sheets::stored::StaffSheets;
use crate::confine::Confinement;
use crate::course::Course;
use crate::support::words;
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const MAX_LIST_CHARS: usize = 400;

/// Every shard of one class. There is at least one.
pub struct Shards(Vec<Part>);

struct Part {
    output: Output,
    shard: Shard,
    sheets: StaffSheets,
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
        Ok(Self {
            sheets: StaffSheets::read(folder)?,
            output,
            shard,
        })
    }

    /// The first way in which it was not marked as `other` was.
    fn difference(&self, other: &Self) -> Option<&'static str> {
        let (run, other_run) = (&self.output.run, &other.output.run);
        let (here, there) = (&run.marked_with, &other_run.marked_with);
        // Machines may differ in their kind of sandbox, which each result records.
        let is_unconfined =
            |conditions: &Conditions| conditions.confinement == Confinement::default();
        let what = if self.shard.count != other.shard.count {
            "another number of shards"
        } else if here.course_version != there.course_version {
            "another version of the course"
        } else if run.exercises != other_run.exercises {
            "other exercises"
        } else if here.generator_seed != there.generator_seed {
            "another generator seed"
        } else if here.toolchain != there.toolchain {
            "another toolchain"
        } else if here.grader != there.grader {
            "another version of the grader"
        } else if is_unconfined(here) != is_unconfined(there) {
            "another choice of --no-sandbox"
        } else if run.reveal != other_run.reveal {
            "another choice of --reveal"
        } else if text(&self.sheets.roster) != text(&other.sheets.roster) {
            "another roster"
        } else if text(&self.sheets.adjustments) != text(&other.sheets.adjustments) {
            "other adjustments"
        } else if run.class != other_run.class {
            "another list of submissions"
        } else {
            return None;
        };
        Some(what)
    }

    fn result(&self, student: &str) -> Result<StudentResult> {
        let cure = || format!("run the command of shard {} again", self.shard);
        let result = self.output.read_result(student);
        let result = result.map_err(|error| anyhow!("{error:#}; {}", cure()))?;
        ensure!(
            result.student == student && result.marked_with == self.output.run.marked_with,
            "{} comes from another run; {}",
            self.output.result_path(student).display(),
            cure()
        );
        Ok(result)
    }
}

fn text(sheet: &Option<Sheet>) -> Option<&str> {
    Some(&sheet.as_ref()?.text)
}

impl Shards {
    /// Checks everything first, so that a refusal writes nothing.
    pub fn open(folders: &[PathBuf]) -> Result<Self> {
        let parts: Vec<Part> = folders
            .iter()
            .map(|folder| Part::open(folder))
            .collect::<Result<_>>()?;
        let first = parts.first().context("name the shards' folders")?;
        let mut places = BTreeMap::new();
        for part in &parts {
            let here = part.output.root.display();
            if let Some(what) = part.difference(first) {
                let there = first.output.root.display();
                bail!("{here} was graded with {what} than {there}; grade them all in the same way");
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
            words::shorten(&absent, MAX_LIST_CHARS)
        );
        for part in &parts {
            for student in &part.output.run.students {
                part.result(student)?;
            }
        }
        Ok(Self(parts))
    }

    /// Before any grade changes, `notify` is told what the shards' files withdraw from the folder.
    pub(crate) fn merge(
        &self,
        locked: &LockedOutput,
        course: Option<&Course>,
        notify: impl Fn(String) -> Result<()>,
    ) -> Result<Output> {
        let first = &self.0[0];
        first.sheets.refuse_to_drop(&locked.root)?;
        let students = self.0.iter().flat_map(|part| &part.output.run.students);
        let mut students: Vec<String> = students.cloned().collect();
        students.sort();
        let members: Vec<Member> = students.iter().map(|name| Member::named(name)).collect();
        let notices = first
            .sheets
            .prepare_to_replace(&locked.root, course, &members)?;
        notices.into_iter().try_for_each(notify)?;
        let run = Run {
            shard: None,
            students,
            ..first.output.run.clone()
        };
        let output = locked.begin(run, &first.sheets)?;
        for part in &self.0 {
            for student in &part.output.run.students {
                let old = output.read_result(student).ok();
                locked.store(&output, old.as_ref(), &part.result(student)?)?;
            }
        }
        Ok(output)
    }
}
