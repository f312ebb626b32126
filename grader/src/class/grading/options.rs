//! What `grade` is told on its command line.

use super::exercise::MIN_FREE_MB;
use crate::class::assignment::people::doubts::Teamwork;
use crate::class::assignment::shard::Shard;
use crate::class::assignment::update::Decisions;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct GradeOptions {
    /// A folder with a folder or zip for each student, a Moodle, Canvas or Gradescope download, or one submission [default: only those that --out has]
    pub submissions: Option<PathBuf>,
    /// The exercises to grade, such as 01-08 [default: those that --out has, or else all]
    #[arg(long, value_name = "EXERCISES")]
    pub only: Vec<String>,
    /// A CSV file with a column `student`; those who handed nothing in are listed as missing
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// A CSV file of marks and comments to add, or a folder of them. Repeat it for several
    #[arg(long = "adjustments", value_name = "FILE")]
    pub adjustment_files: Vec<PathBuf>,
    /// Show hidden failures in the students' feedback
    #[arg(long)]
    pub reveal: bool,
    /// Search for the faulty line of each failing exercise, which takes longer
    #[arg(long)]
    pub locate: bool,
    /// Give generated cases other inputs than the course's own seed does
    #[arg(long, value_name = "NUMBER")]
    pub generator_seed: Option<u64>,
    /// Run student code unconfined, with all of your own rights
    #[arg(long)]
    pub no_sandbox: bool,
    /// Grade only share I of N, counted from 0; `grader merge` joins them
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Give a new folder the id of an assignment, so that it takes the files saved for that
    #[arg(long, value_name = "ID")]
    pub assignment: Option<String>,
    /// With less room than this on a disk, grades are left empty
    #[arg(long, value_name = "MIB", default_value_t = MIN_FREE_MB)]
    pub min_free_mb: u64,
    #[command(flatten)]
    pub decisions: Decisions,
    /// The Canvas download is not of groups, so whoever is not in it gets 0
    #[arg(long)]
    no_groups: bool,
    /// The Canvas download is of groups, so whoever is not in it gets no grade
    #[arg(long, conflicts_with = "no_groups")]
    groups: bool,
}

impl GradeOptions {
    pub fn teamwork(&self) -> Option<Teamwork> {
        (self.groups.then_some(Teamwork::Groups))
            .or(self.no_groups.then_some(Teamwork::Individuals))
    }
}
