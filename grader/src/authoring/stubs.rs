//! The files that follow from a solution and its `exercise.toml`.

use crate::course::Course;
use crate::course::exercise::Unit;
use crate::course::step::Step;
use anyhow::Result;
use std::collections::BTreeMap;

/// Content by path from the course's root.
pub type Tree = BTreeMap<String, Vec<u8>>;

const STUB_LINTS: &str = "
# A stub uses none of its names yet.
[lints.rust]
dead_code = \"allow\"
unused_imports = \"allow\"
unused_variables = \"allow\"
";

/// The same for an exercise and its solution, as their folders lie alike.
pub fn manifest(unit: &Unit) -> String {
    let mut text = format!(
        "[package]\nname = \"{}\"\nversion = \"0.1.0\"\nedition = \"2024\"\npublish = false\n\n\
         [lib]\npath = \"src/lib.rs\"\n\n[dependencies]\ngrader-kit.workspace = true\n",
        unit.step.name
    );
    for step in &unit.uses_steps {
        text += &format!(
            "{} = {{ path = \"../{}\" }}\n",
            step.name,
            step.folder_name()
        );
    }
    text.extend(
        unit.uses_crates
            .iter()
            .map(|name| format!("{name}.workspace = true\n")),
    );
    text
}

/// An exercise's stub and manifest.
pub fn exercise_files(course: &Course, step: &Step) -> Result<Tree> {
    let mut files = course.stub(step)?.0;
    files.insert(
        "Cargo.toml".into(),
        (manifest(&course.unit(step)?) + STUB_LINTS).into_bytes(),
    );
    Ok(in_folder(&step.exercise_folder(), files))
}

/// Those, and the solution's manifest.
pub fn derived_files(course: &Course, step: &Step) -> Result<Tree> {
    let mut files = exercise_files(course, step)?;
    files.insert(
        format!("{}/Cargo.toml", step.solution_folder()),
        manifest(&course.unit(step)?).into_bytes(),
    );
    Ok(files)
}

pub fn in_folder(folder: &str, files: Tree) -> Tree {
    files
        .into_iter()
        .map(|(name, content)| (format!("{folder}/{name}"), content))
        .collect()
}
