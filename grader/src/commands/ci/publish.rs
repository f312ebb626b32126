//! What `grade` and `merge` share: the output folder, and the end of a run.

use super::exports::{ExportFlags, Exports};
use crate::class::assignment::shard::Shard;
use crate::class::output::history::GradeChanges;
use crate::class::output::lock::LockedOutput;
use crate::class::output::summary::{FirstFault, RunSummary};
use crate::class::output::{GRADES_FILE, INDEX_FILE, OutputFolder, STUDENTS_FOLDER};
use crate::class::pages;
use crate::commands::{Ending, say};
use crate::migration::output_folder;
use crate::support::words::{count, listing};
use anyhow::{Result, bail};
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Destination {
    /// The folder for grades and feedback
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    #[command(flatten)]
    pub exports: ExportFlags,
}

/// The output folder, ready for a run to write in.
pub struct ClaimedFolder {
    pub locked: LockedOutput,
    /// Whether an earlier release had written it.
    pub was_upgraded: bool,
}

impl Destination {
    /// Takes the folder's lock, and brings the folder to the present format.
    pub fn claim(&self, shard: Option<Shard>) -> Result<ClaimedFolder> {
        let locked = LockedOutput::claim(&self.out, shard, || {
            // A notice that cannot be shown is no reason to stop.
            let _ = writeln!(
                std::io::stderr(),
                "Waiting for another run in this folder to end."
            );
        })?;
        let upgrade = output_folder::upgrade_in_place(&locked.root)?;
        let was_upgraded = upgrade.is_some();
        upgrade
            .unwrap_or_default()
            .notices
            .into_iter()
            .try_for_each(say)?;
        Ok(ClaimedFolder {
            locked,
            was_upgraded,
        })
    }

    pub fn publish(
        &self,
        locked: &LockedOutput,
        mut output: OutputFolder,
        exports: &Exports,
    ) -> Result<Ending> {
        let summary = locked.complete(&mut output)?;
        summarize(&output, &summary)?;
        // A fault in the grades matters more than one in what follows from them, so it comes first.
        let pages = pages::write(&output);
        let exported = exports.write(&output);
        if let Some(FirstFault { student, why }) = summary.first_fault {
            bail!(
                "a fault of the machine or the course left {} with empty grades; \
                 mend it, and run `grader grade` again\n{student}: {why}",
                count(summary.faulty, "student")
            );
        }
        let index = pages?;
        say(match output.run.shard {
            Some(shard) => format!(
                "This is shard {shard} of the class. When every shard is done, join their folders \
                 with `grader merge DIR... --out DIR`."
            ),
            None => format!("The class at a glance: {}", index.display()),
        })?;
        exported?;
        Ok(Ending::Success)
    }
}

fn summarize(output: &OutputFolder, summary: &RunSummary) -> Result<()> {
    let within = |name: &str| output.root.join(name).display().to_string();
    let students = count(output.run.students.len(), "student");
    say(format!("Grades of {students}: {}", within(GRADES_FILE)))?;
    if output.run.shard.is_none() {
        say(format!("Feedback to send: {}", within(STUDENTS_FOLDER)))?;
    }
    if summary.missing > 0 {
        say(format!(
            "Nothing came from {}.",
            count(summary.missing, "student")
        ))?;
    }
    if summary.undecided > 0 {
        let whose = count(summary.undecided, "submission");
        say(format!(
            "Look at {whose} with empty grades; the column `note` says why."
        ))?;
    }
    if summary.unmarked > 0 {
        let students = count(summary.unmarked, "student");
        say(format!(
            "There is no total for {students} until you have marked their work in {INDEX_FILE}."
        ))?;
    }
    if summary.outdated > 0 {
        let students = count(summary.outdated, "student");
        say(format!(
            "The code of {students} has changed since it was marked. Those grades are empty until \
             you confirm the marks; the column `note` says how."
        ))?;
    }
    summary.download_doubts.iter().try_for_each(say)?;
    listing(
        "These grades are empty until you answer:",
        &summary.questions,
    )
    .map_or(Ok(()), say)?;
    summary.changes.as_ref().map_or(Ok(()), list_changes)
}

fn list_changes(changes: &GradeChanges) -> Result<()> {
    let grades = count(changes.count, "grade");
    say(format!("\n{grades} changed: {}", changes.file.display()))?;
    for change in &changes.first {
        say(format!("  {change}").replace('\n', " "))?;
    }
    match changes.count - changes.first.len() {
        0 => Ok(()),
        more => say(format!("  and {more} more")),
    }
}
