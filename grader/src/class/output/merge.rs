//! Joins the shards of a class, if they are all there and were graded alike.
//!
//! The shards' submissions and files are offered to the folder as `grade` would offer them, so the
//! folder may hold earlier work and marks of its own.

use super::facts::{self, StoredRoster};
use super::lock::LockedOutput;
use super::{OutputFolder, RunRecord, work};
use crate::class::assignment::class::{CheckedWork, Class};
use crate::class::assignment::shard::Shard;
use crate::class::assignment::{Assignment, RememberedOptions};
use crate::class::results::{Conditions, StudentResult, WorkId};
use crate::class::sheets::Sheet;
use crate::confine::Confinement;
use crate::support::words;
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

const MAX_LIST_CHARS: usize = 400;

/// Every shard of one class, in order. There is at least one.
pub struct Shards(Vec<GradedShard>);

/// The finished output folder of one shard.
pub struct GradedShard {
    /// The folder as the command line names it.
    name: PathBuf,
    output: OutputFolder,
    shard: Shard,
    /// The student whose result has checked each submission.
    checked: HashMap<WorkId, String>,
}

impl GradedShard {
    /// Reads the files in `folder`, which messages call `name`.
    pub fn open(folder: &Path, name: &Path) -> Result<Self> {
        let shown = name.display();
        let output = OutputFolder::open(folder)?.with_context(|| {
            format!("{shown} holds no results; name the folders that `grader grade --shard` wrote")
        })?;
        let Some(shard) = output.run.shard else {
            bail!("{shown} holds a whole class, not a shard");
        };
        ensure!(
            output.run.finished,
            "shard {shard} in {shown} is not finished; run its command again"
        );
        let mut graded = Self {
            name: name.to_owned(),
            output,
            shard,
            checked: HashMap::new(),
        };
        for student in graded.output.run.students.clone() {
            if let Some(work) = graded.result(&student)?.work {
                graded.checked.insert(work, student);
            }
        }
        Ok(graded)
    }

    /// Names the first way in which it was not graded as `other` was.
    fn difference(&self, other: &Self) -> Option<&'static str> {
        let (run, other_run) = (&self.output.run, &other.output.run);
        let (here, there) = (&run.marked_with, &other_run.marked_with);
        // Machines may differ in their kind of sandbox, which each result records.
        let is_unconfined =
            |conditions: &Conditions| conditions.confinement == Confinement::default();
        Some(if self.shard.count != other.shard.count {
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
        } else if self.roster_text() != other.roster_text() {
            "another roster"
        } else if run.class != other_run.class {
            "another list of submissions"
        } else {
            return None;
        })
    }

    fn roster_text(&self) -> Option<&str> {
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

    fn copy_submissions_to(&self, root: &Path) -> Result<()> {
        let submissions = self.output.assignment.submissions.all.iter();
        submissions
            .filter_map(|submission| submission.work.as_ref())
            .try_for_each(|summary| work::copy(&summary.id, &self.output.root, root))
    }
}

impl Shards {
    /// Checks everything first, so that a refusal writes nothing.
    pub fn of(mut shards: Vec<GradedShard>) -> Result<Self> {
        let first = shards.first().context("name the shards' folders")?;
        let mut names_by_index = BTreeMap::new();
        for graded in &shards {
            let here = graded.name.display();
            if let Some(what) = graded.difference(first) {
                let there = first.name.display();
                bail!("{here} was graded with {what} than {there}; grade them all in the same way");
            }
            if let Some(twin) = names_by_index.insert(graded.shard.index, &graded.name) {
                bail!(
                    "{} and {here} both hold shard {}; name only one of them",
                    twin.display(),
                    graded.shard
                );
            }
        }
        let count = first.shard.count;
        let absent = (0..count).filter(|index| !names_by_index.contains_key(index));
        let absent = Vec::from_iter(absent.map(|index| Shard { index, count }));
        ensure!(
            absent.is_empty(),
            "missing shards: {}; run them, and name their folders too",
            words::shorten(&words::join(absent, ", "), MAX_LIST_CHARS)
        );
        shards.sort_by_key(|graded| graded.shard.index);
        Ok(Self(shards))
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
        let root = &locked.root;
        let first = &self.0[0].output;
        let mut assignment = facts::read(root, StoredRoster::Needed)?
            .unwrap_or_else(|| Assignment::new(first.assignment.id.clone(), None));
        let shards = Vec::from_iter(self.0.iter().map(|graded| &graded.output.assignment));
        let mut notices = assignment.merge(&shards)?;
        if let Some(own_seed) = assignment.options.generator_seed {
            ensure!(
                own_seed == first.run.marked_with.generator_seed,
                "{} is graded with other inputs than the shards were; run each shard's command \
                 again with --generator-seed {own_seed}",
                root.display()
            );
        }
        assignment.options.update(options);
        assignment.worksheet = worksheet.or(assignment.worksheet.take());
        assignment.check_exports()?;
        let run = RunRecord {
            shard: None,
            students: Class::of(&assignment)?.member_names(),
            ..first.run.clone()
        };
        notices.extend(facts::keep_old_roster(root, &assignment)?);
        notices.into_iter().try_for_each(notify)?;
        for graded in &self.0 {
            graded.copy_submissions_to(root)?;
        }
        let output = locked.begin(run, assignment)?;
        self.store_results(locked, &output)?;
        Ok(output)
    }

    /// Whoever is in no shard keeps the result that the folder has.
    fn store_results(&self, locked: &LockedOutput, output: &OutputFolder) -> Result<()> {
        let class = Class::of(&output.assignment)?;
        let mut checked_by = HashMap::new();
        for graded in &self.0 {
            checked_by.extend(graded.checked.keys().map(|work| (work, graded)));
        }
        for member in class.members() {
            let old = output.read_result(&member.name).ok();
            let checked = match member.work() {
                Some(work) if let Some(graded) = checked_by.get(&work.id) => {
                    Some(graded.result(&graded.checked[&work.id])?)
                }
                _ => old.clone(),
            };
            let checked = checked.and_then(CheckedWork::of);
            let new = class.result(member, checked, &output.run.marked_with);
            locked.store(output, old.as_ref(), &new)?;
        }
        Ok(())
    }
}

/// A merge cannot take in edits of the folder's list of lines, as that needs the course.
pub fn refuse_edited_lines(locked: &LockedOutput) -> Result<()> {
    let root = &locked.root;
    if let Some(assignment) = facts::read(root, StoredRoster::Needed)? {
        ensure!(
            facts::edited_lines(root, &assignment)?.is_none(),
            "staff/adjustments.csv in {} has been edited; run `grader grade --out` on that folder \
             to take the changes in, and merge again",
            root.display()
        );
    }
    Ok(())
}
