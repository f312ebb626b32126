//! What `grade` and `merge` share: the output folder, and the end of a run.

use super::exports::{self, Exports};
use super::{Ending, say};
use crate::class::desk::{Desk, Tally};
use crate::class::history::CHANGES_FILE;
use crate::class::output::{GRADES_FILE, Output, STUDENTS_FOLDER};
use crate::class::pages;
use crate::class::shard::Shard;
use crate::support::words::count;
use anyhow::{Result, bail};
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Destination {
    /// The folder for marks and feedback
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    #[command(flatten)]
    pub exports: exports::Flags,
}

impl Destination {
    pub fn claim(&self, shard: Option<Shard>) -> Result<Desk> {
        Desk::claim(&self.out, shard, || {
            // A notice that cannot be shown is no reason to stop.
            let _ = writeln!(
                std::io::stderr(),
                "Waiting for another run in this folder to end."
            );
        })
    }

    pub fn publish(&self, desk: &Desk, mut output: Output, exports: &Exports) -> Result<Ending> {
        let tally = desk.finish(&mut output)?;
        summarize(&output, &tally)?;
        // A fault in the marks matters more than one in what follows from them, so it is told first.
        let pages = pages::write(&output);
        let exported = exports.write(&output);
        if let Some((student, why)) = tally.first_fault {
            bail!(
                "a fault of the machine or the course left {} with empty marks; \
                 mend it, and run `grader grade` again\n{student}: {why}",
                count(tally.faulty, "student")
            );
        }
        say(format!("The class at a glance: {}", pages?.display()))?;
        exported?;
        Ok(Ending::Success)
    }
}

fn summarize(output: &Output, tally: &Tally) -> Result<()> {
    let within = |name: &str| output.root.join(name).display().to_string();
    let students = count(output.run.students.len(), "student");
    say(format!("Marks of {students}: {}", within(GRADES_FILE)))?;
    say(format!("Feedback to send: {}", within(STUDENTS_FOLDER)))?;
    if tally.missing > 0 {
        say(format!(
            "Nothing came from {}.",
            count(tally.missing, "student")
        ))?;
    }
    if tally.undecided > 0 {
        let whose = count(tally.undecided, "submission");
        say(format!(
            "Look at {whose} with empty marks; the column `note` says why."
        ))?;
    }
    let changes = &tally.changes;
    if let Some(folder) = changes.folder.as_ref().filter(|_| changes.count > 0) {
        let list = folder.join(CHANGES_FILE);
        say(format!(
            "\n{} changed: {}",
            count(changes.count, "mark"),
            list.display()
        ))?;
        for change in &changes.first {
            say(format!("  {}", change.replace('\n', " ")))?;
        }
        if changes.count > changes.first.len() {
            say(format!(
                "  and {} more",
                changes.count - changes.first.len()
            ))?;
        }
    }
    Ok(())
}
