//! Joins the shards of a class, if they are all there and were graded alike.

use super::lock::LockedOutput;
use super::memory::FolderFacts;
use super::work::StoredWork;
use super::{OutputFolder, RunRecord, read_json, run_path};
use crate::class::assignment::class::{CheckedWork, Class};
use crate::class::assignment::shard::Shard;
use crate::class::assignment::{Assignment, RememberedOptions};
use crate::class::results::{Conditions, FORMAT, StudentResult, WorkId};
use crate::class::sheets::Sheet;
use crate::confine::Confinement;
use crate::support::words;
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

const MAX_LIST_CHARS: usize = 400;

/// Every shard of one class, in order. There is at least one.
pub struct Shards(Vec<GradedShard>);

struct GradedShard {
    output: OutputFolder,
    shard: Shard,
    /// The submissions of a shard that an earlier release wrote.
    recovered: BTreeMap<WorkId, StoredWork>,
    /// The student whose result has checked each submission.
    checked: HashMap<WorkId, String>,
}

impl GradedShard {
    fn open(folder: &Path) -> Result<Self> {
        let shown = folder.display();
        let no_results = || {
            format!("{shown} holds no results; name the folders that `grader grade --shard` wrote")
        };
        ensure!(run_path(folder).is_file(), no_results());
        let memory = FolderFacts::read(folder, false)?.with_context(no_results)?;
        let run: RunRecord = read_json(&run_path(folder))?;
        let shard =
            (run.shard).with_context(|| format!("{shown} holds a whole class, not a shard"))?;
        ensure!(
            run.finished,
            "shard {shard} in {shown} is not finished; run its command again"
        );
        let mut part = Self {
            output: OutputFolder::new(folder, run, memory.assignment),
            shard,
            recovered: memory.recovered,
            checked: HashMap::new(),
        };
        for student in part.output.run.students.clone() {
            let work = part.result(&student)?.work;
            part.checked.extend(work.map(|work| (work, student)));
        }
        Ok(part)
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
        } else if !here.have_the_same_inputs(there) {
            "another generator seed"
        } else if here.toolchain != there.toolchain {
            "another toolchain"
        } else if here.grader != there.grader {
            "another version of the grader"
        } else if is_unconfined(here) != is_unconfined(there) {
            "another choice of --no-sandbox"
        } else if run.reveal != other_run.reveal {
            "another choice of --reveal"
        } else if self.roster() != other.roster() {
            "another roster"
        } else if run.class != other_run.class {
            "another list of submissions"
        } else {
            return None;
        };
        Some(what)
    }

    fn roster(&self) -> Option<&str> {
        Some(&self.output.assignment.roster.as_ref()?.sheet.text)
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

    fn copy_submissions(&self, root: &Path) -> Result<()> {
        let submissions = self.output.assignment.submissions.all.iter();
        for work in submissions.filter_map(|submission| submission.work.as_ref()) {
            match self.recovered.get(&work.id) {
                Some(recovered) => recovered.store(root)?,
                None => StoredWork::read(&self.output.root, &work.id)?.store(root)?,
            };
        }
        Ok(())
    }
}

impl Shards {
    /// Checks everything first, so that a refusal writes nothing.
    pub fn open(folders: &[PathBuf]) -> Result<Self> {
        let parts = folders.iter().map(|folder| GradedShard::open(folder));
        let mut parts: Vec<GradedShard> = parts.collect::<Result<_>>()?;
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
        parts.sort_by_key(|part| part.shard.index);
        Ok(Self(parts))
    }

    /// Adds the shards to the folder's assignment. Before any grade changes, `notify` is told what
    /// the staff should know.
    pub fn merge(
        &self,
        locked: &LockedOutput,
        options: RememberedOptions,
        worksheet: Option<Sheet>,
        notify: impl Fn(String) -> Result<()>,
    ) -> Result<OutputFolder> {
        let (root, first) = (&locked.root, &self.0[0].output);
        let new = || FolderFacts::of(Assignment::new(first.assignment.id.clone(), None));
        let mut memory = FolderFacts::read(root, false)?.unwrap_or_else(new);
        let was_migrated = !memory.recovered.is_empty();
        ensure!(
            was_migrated || memory.edited_lines(root)?.is_none(),
            "staff/adjustments.csv in {} has been edited; run `grader grade --out` on that folder \
             to take the changes in, and merge again",
            root.display()
        );
        let assignment = &mut memory.assignment;
        let shards = Vec::from_iter(self.0.iter().map(|part| &part.output.assignment));
        let mut notices = assignment.merge(&shards)?;
        let seed = first.run.marked_with.generator_seed;
        if let Some(own) = assignment.options.generator_seed.filter(|&own| own != seed) {
            bail!(
                "{} is graded with other inputs than the shards were; run each shard's command \
                 again with --generator-seed {own}",
                root.display()
            );
        }
        assignment.options.update(options);
        assignment.worksheet = worksheet.or(assignment.worksheet.take());
        assignment.check_exports()?;
        let class = Class::of(assignment)?;
        let run = RunRecord {
            format: FORMAT,
            shard: None,
            students: class
                .members()
                .iter()
                .map(|member| member.name.clone())
                .collect(),
            ..first.run.clone()
        };
        notices.append(&mut memory.notices);
        notices.extend(memory.keep_old_roster(root)?);
        notices.into_iter().try_for_each(notify)?;
        (self.0.iter()).try_for_each(|part| part.copy_submissions(root))?;
        let output = locked.begin(run, memory)?;
        self.store_results(locked, &output)?;
        Ok(output)
    }

    /// Whoever is in no shard keeps the result that the folder has.
    fn store_results(&self, locked: &LockedOutput, output: &OutputFolder) -> Result<()> {
        let class = Class::of(&output.assignment)?;
        let checked = self.0.iter().flat_map(|part| {
            (part.checked.iter()).map(move |(work, student)| (work, (part, student)))
        });
        let checked: HashMap<_, _> = checked.collect();
        for member in class.members() {
            let old = output.read_result(&member.name).ok();
            let work = member
                .submission()
                .and_then(|submission| submission.work.as_ref());
            let result = match work.and_then(|work| checked.get(&work.id)) {
                Some((part, student)) => Some(part.result(student)?),
                None => old.clone(),
            };
            let new = class.result(
                member,
                result.and_then(CheckedWork::of),
                &output.run.marked_with,
            );
            locked.store(output, old.as_ref(), &new)?;
        }
        Ok(())
    }
}
