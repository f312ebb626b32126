//! `grader merge`.

use super::publish::Destination;
use crate::class::output::merge::Shards;
use crate::commands::{Context, Ending, say};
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
    let shards = Shards::open(&args.shards)?;
    let locked = args.destination.claim(None)?;
    let output = shards.merge(
        &locked,
        exports.options.clone(),
        exports.worksheet.clone(),
        say,
    )?;
    args.destination.publish(&locked, output, &exports)
}
