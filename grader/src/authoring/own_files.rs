//! The grader's own source, templates and schemas, as they were when it was built.

use super::tree::{Tree, in_folder};
use anyhow::{Context, Result};

const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/own_files.rs"));

/// The files under `folder`, by their paths within it.
pub fn folder(folder: &str) -> Tree {
    let within = |&(name, content): &(&str, &[u8])| {
        Some((
            name.strip_prefix(folder)?.strip_prefix('/')?.to_owned(),
            content.to_vec(),
        ))
    };
    FILES.iter().filter_map(within).collect()
}

pub fn text(name: &str) -> Result<String> {
    let found = FILES.iter().find(|(known, _)| *known == name);
    let (_, content) = found.context(
        "this grader was built from a students' handout; for this, use the instructor's",
    )?;
    crate::support::files::decode(content)
}

/// A template with each `{key}` replaced.
pub fn template(name: &str, values: &[(&str, &str)]) -> Result<String> {
    let fill =
        |text: String, (key, value): &(&str, &str)| text.replace(&format!("{{{key}}}"), value);
    Ok(values
        .iter()
        .fold(text(&format!("templates/{name}"))?, fill))
}

/// The kit as a package at `grader/kit`, for Cargo and for editors.
pub fn kit() -> Tree {
    let manifest = format!(
        "[package]\nname = \"grader-kit\"\nversion = \"{}\"\nedition = \"2024\"\n",
        env!("CARGO_PKG_VERSION")
    );
    let files = grader_kit::SOURCES
        .iter()
        .copied()
        .chain([("Cargo.toml", &*manifest)]);
    in_folder(
        "grader/kit",
        files
            .map(|(name, text)| (name.into(), text.into()))
            .collect(),
    )
}

/// The grader as a package whose only test runs the cases on the student's code. Templates are
/// left out: the example course's solution is among them.
pub fn for_students() -> Result<Tree> {
    let mut manifest: toml::Table = text("Cargo.toml")?.parse()?;
    manifest.retain(|key, _| !["dev-dependencies", "test", "bench", "example"].contains(&key));
    manifest.extend(toml::toml! {
        [lib]
        test = false
        doctest = false
        [[bin]]
        name = "grader"
        test = false
        [[test]]
        name = "exercises"
        harness = false
    });
    let test = "fn main() -> std::process::ExitCode {\n    grader::cargo_test::exercises(env!(\"CARGO_MANIFEST_DIR\"))\n}\n";
    let mut files = in_folder("src", folder("src"));
    files.insert("build.rs".into(), text("build.rs")?.into());
    files.insert("Cargo.toml".into(), manifest.to_string().into());
    files.insert("tests/exercises.rs".into(), test.into());
    Ok(in_folder("grader", files)
        .into_iter()
        .chain(kit())
        .collect())
}
