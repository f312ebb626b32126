//! Writes Cargo's manifests. They are for Cargo and for editors: what an exercise may use comes
//! from its `exercise.toml`.

use crate::course::exercise::ExerciseCrate;
use crate::course::paths::CASES_TEST;
use crate::course::root::Course;
use crate::course::rust::edition::RustEdition;
use crate::course::rust::sources::{LIB, Sources};
use crate::support::tree::{self, Tree};

const STUB_LINTS: &str = r#"
# A stub uses none of its names yet.
[lints.rust]
dead_code = "allow"
unused_imports = "allow"
unused_variables = "allow"

[lints.clippy]
ptr_arg = "allow"
"#;
const CASES_TEST_HEAD: &str =
    "\n# `cargo test` runs `grader check` too.\n[[test]]\nname = \"grader\"\n";
const LIBRARY: &str = "[lib]\npath = \"src/lib.rs\"\n\n";

/// The manifest of a library that uses the kit alone.
pub fn plain(name: &str, edition: RustEdition) -> String {
    let year = edition.year();
    format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"{year}\"\npublish = false\n\n\
         {LIBRARY}[dependencies]\ngrader-kit.workspace = true\n"
    )
}

/// The manifest of an exercise or of its solution. They are the same, as their folders lie alike.
pub fn of_unit(unit: &ExerciseCrate) -> String {
    let mut manifest = plain(&unit.id.name, unit.edition);
    for id in &unit.uses_exercises {
        let (name, folder) = (&id.name, id.folder_name());
        manifest += &format!("{name} = {{ path = \"../{folder}\" }}\n");
    }
    for name in &unit.uses_crates {
        manifest += &format!("{name}.workspace = true\n");
    }
    manifest
}

pub fn of_stub(unit: &ExerciseCrate) -> String {
    of_unit(unit) + STUB_LINTS
}

/// The lines that end an exercise's manifest, and name the test of the cases.
pub(crate) fn cases_test() -> String {
    format!("{CASES_TEST_HEAD}path = \"../../{CASES_TEST}\"\nharness = false\n")
}

/// An exercise's manifest without the entry that names the test of the cases, in whatever form.
pub(crate) fn without_cases_test(manifest: &str) -> String {
    let Some((before, entry)) = manifest.split_once(CASES_TEST_HEAD) else {
        return manifest.into();
    };
    let next_table = entry.find("\n[").unwrap_or(entry.len());
    before.to_owned() + &entry[next_table..]
}

/// Drops the library from the manifest of code that has none. Cargo finds a `main.rs` by itself,
/// but refuses a manifest that names a library in vain.
pub(crate) fn fitted_to(code: &Sources, manifest: String) -> String {
    match code.0.contains_key(LIB) {
        true => manifest,
        false => manifest.replacen(LIBRARY, "", 1),
    }
}

/// Whether every stub has this warning, so that its manifest silences it.
pub fn stub_allows(lint: &str) -> bool {
    STUB_LINTS
        .lines()
        .any(|line| line.strip_suffix(" = \"allow\"") == Some(lint))
}

/// A workspace that has the kit at `kit`. `extra` holds more lines for its `[workspace]` table.
pub fn workspace(members: &[&str], kit: &str, extra: &str) -> String {
    let members: String = members
        .iter()
        .map(|member| format!("    \"{member}\",\n"))
        .collect();
    format!(
        "[workspace]\nresolver = \"3\"\nmembers = [\n{members}]\n{extra}\n\
         [workspace.dependencies]\ngrader-kit = {{ path = \"{kit}\" }}\n"
    )
}

/// The lines that give the course's crates to a [`workspace`], at whose end they belong.
pub fn course_crates(course: &Course) -> String {
    let crates = course.crates_for_manifest("").into_iter();
    crates
        .map(|(name, source)| format!("{name} = {source}\n"))
        .collect()
}

/// The kit as a package at `grader/kit`, for Cargo and for editors.
pub fn kit_package() -> Tree {
    let manifest = format!(
        "[package]\nname = \"grader-kit\"\nversion = \"{}\"\nedition = \"2024\"\n",
        env!("CARGO_PKG_VERSION")
    );
    let sources = grader_kit::SOURCES.iter();
    let texts = sources.map(|&(name, text)| (name, text.to_owned()));
    let package = tree::of_texts(texts.chain([("Cargo.toml", manifest)]));
    tree::in_folder("grader/kit", package)
}
