//! The grader's own source, templates and schemas, as they were when it was built.

use super::files;
use super::tree::{self, Tree, in_folder};
use anyhow::{Context, Result};

const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/own_files.rs"));
/// `cargo test NAME` and `--all-targets` build the unit tests in spite of `test = false`.
const WITHOUT_UNIT_TESTS: &str =
    "// The unit tests need crates that a handout leaves out.\n#![cfg(not(test))]\n\n";

/// The files under `folder`, by their paths within it.
pub fn folder(folder: &str) -> Tree {
    let prefix = format!("{folder}/");
    FILES
        .iter()
        .filter_map(|&(name, content)| Some((name.strip_prefix(&prefix)?.into(), content.into())))
        .collect()
}

pub fn text(name: &str) -> Result<String> {
    let found = FILES.iter().find(|(known, _)| *known == name);
    let (_, content) = found.context(
        "this grader was built from a students' handout; for this, use the instructor's",
    )?;
    files::decode(content)
}

/// A template with each `{key}` replaced.
pub fn template(name: &str, values: &[(&str, &str)]) -> Result<String> {
    let mut filled = text(&format!("templates/{name}"))?;
    for (key, value) in values {
        filled = filled.replace(&format!("{{{key}}}"), value);
    }
    Ok(filled)
}

/// The kit as a package at `grader/kit`, for Cargo and for editors.
pub fn kit() -> Tree {
    let manifest = format!(
        "[package]\nname = \"grader-kit\"\nversion = \"{}\"\nedition = \"2024\"\n",
        env!("CARGO_PKG_VERSION")
    );
    let sources = (grader_kit::SOURCES.iter()).map(|&(name, text)| (name, text.to_owned()));
    let package = tree::of_texts(sources.chain([("Cargo.toml", manifest)]));
    in_folder("grader/kit", package)
}

/// The test that every exercise's manifest names, by its path in a course.
pub(crate) fn cases_test() -> Tree {
    in_folder("grader/cargo", folder("cargo"))
}

/// The grader as a package whose only test runs the cases on the student's code. Templates are
/// left out: the example course's solution is among them.
pub fn for_students() -> Result<Tree> {
    let mut manifest: toml::Table = text("Cargo.toml")?.parse()?;
    manifest.retain(|key, _| !["dev-dependencies", "test", "bench", "example"].contains(&key));
    let platforms = manifest
        .get_mut("target")
        .and_then(toml::Value::as_table_mut);
    for (_, tables) in platforms.into_iter().flatten() {
        if let Some(tables) = tables.as_table_mut() {
            tables.remove("dev-dependencies");
        }
    }
    if let Some(toml::Value::Table(features)) = manifest.get_mut("features") {
        features.remove("default");
    }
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
    let mut package = in_folder("src", folder("src"));
    package.extend(tree::of_texts([
        (
            "src/lib.rs",
            WITHOUT_UNIT_TESTS.to_owned() + &text("src/lib.rs")?,
        ),
        ("Cargo.toml", manifest.to_string()),
        ("source-id", concat!(env!("GRADER_SOURCE_ID"), "\n").into()),
        ("LICENSE", text("LICENSE")?),
        ("build.rs", text("build.rs")?),
        ("tests/exercises.rs", text("tests/exercises.rs")?),
    ]));
    let mut packages = in_folder("grader", package);
    packages.extend(kit());
    packages.extend(cases_test());
    Ok(packages)
}
