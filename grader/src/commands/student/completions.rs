//! `grader completions`.

use crate::commands::{Ending, cli::Cli, print};
use anyhow::Result;
use clap::CommandFactory;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader completions bash >> ~/.bash_completion
  grader completions fish > ~/.config/fish/completions/grader.fish")]
pub struct Args {
    /// The shell that you use
    shell: clap_complete::Shell,
}

pub fn run(args: &Args) -> Result<Ending> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "grader", &mut script);
    print(&String::from_utf8(script)?)?;
    Ok(Ending::Success)
}
