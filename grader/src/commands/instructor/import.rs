//! `grader import` turns crates that have tests into exercises.

use crate::authoring::import::{Imported, Importer};
use crate::checking::checker::without_panic;
use crate::commands::{Context, Ending, say};
use crate::support::words::{count, join};
use anyhow::{Result, ensure};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader import ../stack\n  \
    grader import ../exercism/exercises/practice/*/")]
pub struct Args {
    /// A folder with a Cargo.toml: an Exercism exercise, or a library with its tests
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let importer = Importer::open(&context.root()?)?;
    let mut added = Vec::new();
    let mut refused = Vec::new();
    for path in &args.paths {
        let shown = path.display();
        match without_panic(|| importer.import(path)) {
            Ok(Imported {
                id,
                test_count,
                notes,
            }) => {
                let tests = count(test_count, "test");
                say(format!("Added {id} from {shown}, with {tests}."))?;
                for note in notes {
                    say(indented(&note.to_string()))?;
                }
                added.push(id);
            }
            Err(error) => {
                let why = indented(&format!("{error:#}"));
                say(format!("Refused {shown}:\n{why}"))?;
                refused.push(shown);
            }
        }
    }
    if let (Some(first), Some(last)) = (added.first(), added.last()) {
        let range = if first == last {
            first.digits().into()
        } else {
            format!("{}-{}", first.digits(), last.digits())
        };
        say(format!(
            "Read each lesson and stub in exercises/, then run `grader verify {range}`."
        ))?;
    }
    ensure!(
        refused.is_empty(),
        "{} of {} not imported: {}",
        refused.len(),
        args.paths.len(),
        join(refused, ", ")
    );
    Ok(Ending::Success)
}

fn indented(text: &str) -> String {
    textwrap::indent(text.trim_end(), "  ")
}
