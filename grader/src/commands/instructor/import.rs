//! `grader import` turns crates that have tests into exercises.

use crate::authoring::import::places::{Elsewhere, crates_in};
use crate::authoring::import::{Imported, Importer};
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
    /// A library with its tests, an Exercism exercise, or a folder of such crates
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
    let paths = Vec::from_iter(args.paths.iter().flat_map(|path| crates_in(path)));
    let elsewhere = Elsewhere {
        stub: args.stub.clone(),
        lesson: args.lesson.clone(),
    };
    elsewhere.check(paths.len())?;
    let importer = Importer::open(&context.root()?, &paths)?;
    let mut added = Vec::new();
    let mut refused = Vec::new();
    for path in &paths {
        let shown = path.display();
        match without_panic(|| importer.import(&elsewhere.places_of(path)?)) {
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
        paths.len(),
        join(refused, ", ")
    );
    Ok(Ending::Success)
}

fn indented(text: &str) -> String {
    textwrap::indent(text.trim_end(), "  ")
}
