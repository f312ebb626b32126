//! The files that follow from a solution and its `exercise.toml`: the stub, and Cargo's manifests.
//! The grader itself reads no manifest of an exercise; they are for Cargo and for editors.

use super::saved;
use super::tree::{Tree, in_folder};
use crate::course::Course;
use crate::course::exercise::Unit;
use crate::course::step::Step;
use crate::support::files;
use anyhow::{Context, Result};
use std::path::PathBuf;
use toml_edit::DocumentMut;

const STUB_LINTS: &str = r#"
# A stub uses none of its names yet.
[lints.rust]
dead_code = "allow"
unused_imports = "allow"
unused_variables = "allow"

[lints.clippy]
ptr_arg = "allow"
"#;

/// The warnings that every stub has, and its manifest silences.
pub fn is_silenced(code: &str) -> bool {
    STUB_LINTS
        .lines()
        .any(|line| line.strip_suffix(" = \"allow\"") == Some(code))
}

pub fn plain_manifest(name: &str) -> String {
    format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\npublish = false\n\n\
         [lib]\npath = \"src/lib.rs\"\n\n[dependencies]\ngrader-kit.workspace = true\n"
    )
}

/// The same for an exercise and its solution, as their folders lie alike.
pub fn manifest(unit: &Unit) -> String {
    let steps = unit.uses_steps.iter().map(|step| {
        format!(
            "{} = {{ path = \"../{}\" }}\n",
            step.name,
            step.folder_name()
        )
    });
    let crates = unit
        .uses_crates
        .iter()
        .map(|name| format!("{name}.workspace = true\n"));
    plain_manifest(&unit.step.name) + &steps.chain(crates).collect::<String>()
}

/// An exercise's stub and manifest.
pub fn exercise_files(course: &Course, step: &Step) -> Result<Tree> {
    let mut files = course.stub(step)?.0;
    files.insert(
        "Cargo.toml".into(),
        (manifest(&course.unit(step)?) + STUB_LINTS).into(),
    );
    Ok(in_folder(&step.exercise_folder(), files))
}

/// A workspace's manifest with these members, and the course's crates, added where they lack.
pub fn workspace(
    course: &Course,
    manifest: &str,
    members: impl IntoIterator<Item = String>,
) -> Result<String> {
    let mut document: DocumentMut = manifest.parse()?;
    let workspace = document
        .get_mut("workspace")
        .context("it has no [workspace]")?;
    let listed = workspace
        .get_mut("members")
        .and_then(|members| members.as_array_mut());
    let listed = listed.context("its [workspace] has no list of members")?;
    for member in members {
        if !listed.iter().any(|known| known.as_str() == Some(&member)) {
            listed.push_formatted(toml_edit::Value::from(member).decorated("\n    ", ""));
            listed.set_trailing("\n");
            listed.set_trailing_comma(true);
        }
    }
    for (name, source) in &course.settings.crates {
        let source = toml_edit::value(source.to_string().parse::<toml_edit::Value>()?);
        let known = &mut workspace["dependencies"][name];
        if known.to_string().trim() != source.to_string().trim() {
            *known = source;
        }
    }
    Ok(document.to_string())
}

/// The derived files of these exercises that are not as they should be, with what they should be.
pub fn outdated(course: &Course, steps: &[Step]) -> Result<Tree> {
    let mut wanted = Tree::new();
    for step in steps {
        course.solution(step)?;
        wanted.extend(exercise_files(course, step)?);
        wanted.insert(
            format!("{}/Cargo.toml", step.solution_folder()),
            manifest(&course.unit(step)?).into(),
        );
    }
    let in_root: Vec<String> = steps.iter().map(Step::exercise_folder).collect();
    let in_solutions = steps.iter().map(Step::folder_name).collect();
    let workspaces = [
        ("Cargo.toml", in_root),
        ("solutions/Cargo.toml", in_solutions),
    ];
    for (name, members) in workspaces {
        let path = course.root.join(name);
        if path.exists() {
            let updated = workspace(course, &files::read_text(&path)?, members);
            wanted.insert(
                name.into(),
                updated
                    .with_context(|| format!("cannot update {name}"))?
                    .into(),
            );
        }
    }
    wanted.retain(|name, content| {
        !files::read_text(&course.root.join(name)).is_ok_and(|now| now.as_bytes() == content)
    });
    Ok(wanted)
}

/// Writes files into the course. Those that it replaces are copied first, into the folder returned.
pub fn replace(course: &Course, tree: &Tree) -> Result<Option<PathBuf>> {
    let replaced: Vec<PathBuf> = tree
        .keys()
        .map(|name| course.root.join(name))
        .filter(|path| path.exists())
        .collect();
    let copies = (!replaced.is_empty())
        .then(|| saved::new_folder(course))
        .transpose()?;
    for (path, folder) in replaced.iter().zip(copies.iter().cycle()) {
        saved::keep_in(course, folder, path)?;
    }
    super::tree::write(&course.root, tree)?;
    Ok(copies)
}
