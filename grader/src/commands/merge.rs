//! `grader merge`.

use super::publish::Destination;
use super::{Context, Ending};
use crate::class::merge::Shards;
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader merge shards/* --out marks")]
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
    let desk = args.destination.claim(None)?;
    args.destination
        .publish(&desk, shards.merge(&desk)?, &exports)
}
