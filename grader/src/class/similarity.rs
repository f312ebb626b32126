//! Lays out the class's code for a similarity tool, with the stubs as base code.

use super::output::OutputFolder;
use super::results::ExerciseState;
use crate::course::Course;
use crate::support::{files, words};
use anyhow::{Context, Result};

pub const FOLDER: &str = "staff/similarity";

/// Writes one file for each student and exercise, so that no one is compared with themselves. Work that
/// is still the stub is left out. Says how many files it wrote.
pub fn lay_out(output: &OutputFolder, course: &Course) -> Result<usize> {
    let root = output.root.join(FOLDER);
    if root.exists() {
        std::fs::remove_dir_all(&root)
            .with_context(|| format!("cannot clear {}", root.display()))?;
    }
    let folder = |id: &str, name: &str| root.join(format!("{id}_{name}"));
    for column in &output.run.exercises {
        let stub = course
            .stub(&course.select_one(&column.name)?)?
            .rust_in_src();
        let text = words::join(stub.0.keys().filter_map(|name| stub.text(name)), "\n");
        let folder = folder(&column.id, &column.name);
        files::write_unsynced(&folder.join("base/stub.rs"), text)?;
        files::create_folder(&folder.join("students"))?;
    }
    let mut written = 0;
    for result in output.read_results() {
        let result = result?;
        let file = format!("students/{}.rs", output.file_stem(&result.student));
        for exercise in &result.exercises {
            if !exercise.sources.is_empty() && exercise.state != ExerciseState::Untouched {
                let path = folder(&exercise.id, &exercise.name).join(&file);
                files::write_unsynced(&path, words::join(exercise.sources.values(), "\n"))?;
                written += 1;
            }
        }
    }
    Ok(written)
}
