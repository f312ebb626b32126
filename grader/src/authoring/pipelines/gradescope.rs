//! Writes the zip to upload to Gradescope. It holds the hidden cases and the solutions.

use super::scripts::is_handout;
use super::scripts::{filled, rust_version};
use crate::authoring::grader_package::{self, Recipient};
use crate::authoring::own_files;
use crate::checking::{Checker, Filter};
use crate::course::ExerciseId;
use crate::course::writing::manifests;
use crate::report::ci::gradescope::TestVisibility;
use crate::support::files;
use crate::support::tree::{self, Tree, in_folder};
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use std::path::Path;

const MAX_COURSE_FILES: usize = 20_000;
/// This much of Gradescope's time limit is left for starting the container and reading the log.
const SPARE_SECONDS: u32 = 40;

#[derive(clap::Args)]
pub struct ZipOptions {
    /// The assignment's time limit on Gradescope; grading stops a little before it
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=40))]
    minutes: u32,
    /// When students see whether hidden cases passed
    #[arg(long, value_enum, default_value_t, value_name = "WHEN")]
    hidden_results: TestVisibility,
}

/// Gives the content of the autograder's zip.
pub fn gradescope(
    checker: &Checker,
    ids: &[ExerciseId],
    options: &ZipOptions,
    ready_graders: Tree,
) -> Result<Vec<u8>> {
    // A broken exercise is refused here, and not when Gradescope builds its image.
    Filter::default().narrow(checker.load(ids)?)?;
    ensure!(
        checker.course.has_solutions(ids),
        "this is a handout, which has no hidden cases; run this in the instructor's course"
    );
    let mut tree = in_folder("course", course_files(&checker.course.root)?);
    tree.extend(in_folder("tool", grader_files()?));
    tree.extend(in_folder("tool", ready_graders));

    let seconds = (options.minutes * 60 - SPARE_SECONDS).to_string();
    let hidden_results = options.hidden_results.to_possible_value();
    let hidden_results = hidden_results.context("--hidden-results has no such value")?;
    let values = [
        ("rust", rust_version(checker)),
        ("seconds", &*seconds),
        ("hidden_results", hidden_results.get_name()),
    ];
    for script in ["setup.sh", "run_autograder"] {
        tree.insert(script.into(), filled(script, checker.course, ids, &values)?);
    }
    tree::zipped(&tree)
}

/// Refuses a place where students would get the zip, or where it would replace another kind of file.
pub fn check_zip_place(path: &Path) -> Result<()> {
    let shown = path.display();
    ensure!(
        path.extension().is_some_and(|ending| ending == "zip"),
        "{shown} is no name for a zip; name a file that ends in .zip"
    );
    ensure!(
        !files::resolved(path)?.ancestors().any(is_handout),
        "{shown} is inside a handout, and the zip holds the solutions; name another place"
    );
    Ok(())
}

fn course_files(root: &Path) -> Result<Tree> {
    let mut paths = files::walk(&root.join("fixtures"), MAX_COURSE_FILES)?;
    paths.extend(files::walk(&root.join("solutions"), MAX_COURSE_FILES)?);
    paths.extend(Some(root.join("Cargo.lock")).filter(|lock| lock.is_file()));
    let mut tree = Tree::new();
    for path in paths {
        tree.insert(files::relative(&path, root), files::read(&path)?);
    }
    Ok(tree)
}

/// The grader's source, as a workspace for `setup.sh` to build. It has none of a handout's
/// profiles, so the build is optimised.
fn grader_files() -> Result<Tree> {
    let mut tree = grader_package::for_recipient(Recipient::GradingService)?;
    let manifest = manifests::workspace(&["grader", "grader/kit"], "grader/kit", "");
    tree.insert("Cargo.toml".into(), manifest.into());
    tree.insert("Cargo.lock".into(), own_files::text("Cargo.lock")?.into());
    Ok(tree)
}
