//! `grader import` turns crates into exercises.

use crate::authoring::import::places::Elsewhere;
use crate::authoring::import::{Imported, Importer, Original};
use crate::checking::checker::without_panic;
use crate::commands::{Context, Ending, say};
use crate::support::words::{count, join};
use anyhow::{Result, ensure};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader import ../stack\n  \
    grader import ../exercism/exercises/practice\n  \
    grader import ../solved/exercises --stub ../start/exercises --lesson ../start/book")]
pub struct Args {
    /// A crate, an Exercism exercise, a folder of such crates, or a rustlings course
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The starter code: a lib.rs, a crate, or a folder laid out like that of the solutions
    #[arg(long, value_name = "PATH")]
    stub: Option<PathBuf>,
    /// The lesson: a Markdown file, or a folder laid out like that of the solutions
    #[arg(long, value_name = "PATH")]
    lesson: Option<PathBuf>,
}

pub fn run(context: &Context, args: &Args) -> Result<Ending> {
    let mut originals = Vec::new();
    for path in &args.paths {
        originals.extend(Original::all_in(path)?);
    }
    let elsewhere = Elsewhere {
        stub: args.stub.clone(),
        lesson: args.lesson.clone(),
    };
    elsewhere.check(originals.len())?;
    let importer = Importer::open(&context.root()?, &originals)?;
    let mut added = Vec::new();
    let mut refused = Vec::new();
    for original in &originals {
        let shown = original.path().display().to_string();
        match without_panic(|| importer.import(original, &elsewhere)) {
            Ok(Imported {
                id,
                case_count,
                notes,
            }) => {
                let tests = count(case_count, "test");
                say(format!("Added {id} from {shown}, with {tests}."))?;
                for note in notes {
                    say(indented(&note.to_string()))?;
                }
                added.push(id);
            }
            Err(_) if importer.is_helper(original) => say(format!(
                "Skipped {shown}: it has no tests, and comes along with the crates that use it."
            ))?,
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
        originals.len(),
        join(refused, ", ")
    );
    Ok(Ending::Success)
}

fn indented(text: &str) -> String {
    textwrap::indent(text.trim_end(), "  ")
}
