//! `grader merge`, which joins the output folders of a class's shards.

use super::publish::{ClaimedFolder, Destination};
use crate::class::output::merge::{self, GradedShard, Shards};
use crate::commands::{Context, Ending, say};
use crate::migration::output_folder;
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader merge shards/* --out graded")]
pub struct Args {
    /// The folders that `grader grade --shard` wrote
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let exports = args.destination.exports.read(context)?;
    // The shards of an earlier release are read from copies, which must last until the merge ends.
    let copies = args
        .shards
        .iter()
        .map(|folder| output_folder::upgraded_copy(folder));
    let copies = copies.collect::<Result<Vec<_>>>()?;
    let shards = args
        .shards
        .iter()
        .zip(&copies)
        .map(|(folder, copy)| match copy {
            Some(copy) => GradedShard::open(copy.folder.path(), folder),
            None => GradedShard::open(folder, folder),
        });
    let shards = Shards::of(shards.collect::<Result<_>>()?)?;
    let ClaimedFolder {
        locked,
        was_upgraded,
    } = args.destination.claim(None)?;
    // An earlier release wrote its list of lines in another way, which would pass for an edit.
    if !was_upgraded {
        merge::refuse_edited_lines(&locked)?;
    }
    let output = shards.merge(
        &locked,
        exports.options.clone(),
        exports.worksheet.clone(),
        say,
    )?;
    args.destination.publish(&locked, output, &exports)
}
