//! The copy of the grader's source that a handout or a grading service's bundle carries.
//!
//! Students build only their own commands. Their copy lacks the feature `staff`, the optional
//! crates, and every module that is declared under `#[cfg(feature = "staff")]`. The declarations go
//! too, because rustfmt looks for a module's file whatever its `cfg` says.
//!
//! No copy has the modules of unit tests, which go in the same way, nor the templates, as the example
//! course's solution is among them. Every copy keeps the id of
//! the whole source in `grader/source-id`, so a grader that is built from it and a ready grader of
//! the same release both belong to the handout.

use super::own_files;
use crate::course::handout::ready::SOURCE_ID;
use crate::course::writing::manifests;
use crate::support::files;
use crate::support::tree::{self, Tree, in_folder};
use anyhow::{Context, Result};
use toml::{Table, Value};

const STAFF_ONLY: &str = "#[cfg(feature = \"staff\")]\n";
const TESTS_ONLY: &str = "#[cfg(test)]\n";
/// `cargo test NAME` and `--all-targets` build the unit tests in spite of `test = false`.
const WITHOUT_UNIT_TESTS: &str =
    "// The unit tests need crates that a handout leaves out.\n#![cfg(not(test))]\n\n";

/// Who builds a copy of the grader.
#[derive(Clone, Copy, PartialEq)]
pub enum Recipient {
    Students,
    /// Gradescope or Classroom 50, whose scripts run `grader ci`.
    GradingService,
}

/// The grader and its kit, by their paths in a course. The grader's only test runs the cases on the
/// student's code.
pub fn for_recipient(recipient: Recipient) -> Result<Tree> {
    let mut source = in_folder("src", own_files::folder("src"));
    remove_modules(&mut source, TESTS_ONLY)?;
    if recipient == Recipient::Students {
        remove_modules(&mut source, STAFF_ONLY)?;
    }
    let lib = source
        .get_mut("src/lib.rs")
        .context("the grader has no lib.rs")?;
    lib.splice(..0, WITHOUT_UNIT_TESTS.bytes());

    let mut package = source;
    package.extend(tree::of_texts([
        ("Cargo.toml", manifest(recipient)?.to_string()),
        ("source-id", format!("{SOURCE_ID}\n")),
    ]));
    for name in ["LICENSE", "build.rs", "tests/exercises.rs"] {
        package.insert(name.into(), own_files::text(name)?.into());
    }

    let mut packages = in_folder("grader", package);
    packages.extend(manifests::kit_package());
    packages.extend(cases_test());
    Ok(packages)
}

/// The test that every exercise's manifest names, by its path in a course. It starts the grader.
/// It lies outside the exercises, so it is never built, searched or handed in as a student's work.
pub fn cases_test() -> Tree {
    in_folder("grader/cargo", own_files::folder("cargo"))
}

fn manifest(recipient: Recipient) -> Result<Table> {
    let mut manifest: Table = own_files::text("Cargo.toml")?.parse()?;
    manifest.retain(|key, _| !["dev-dependencies", "test", "bench", "example"].contains(&key));
    if let Some(Value::Table(platforms)) = manifest.get_mut("target") {
        for (_, platform) in platforms.iter_mut() {
            if let Value::Table(platform) = platform {
                platform.remove("dev-dependencies");
            }
        }
    }
    if recipient == Recipient::Students {
        // Cargo would lock an optional crate even if no feature asked for it.
        manifest.remove("features");
        if let Some(Value::Table(dependencies)) = manifest.get_mut("dependencies") {
            dependencies.retain(|_, source| source.get("optional").is_none());
        }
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
    Ok(manifest)
}

/// Removes the modules that are declared under this attribute, with their files and their folders.
fn remove_modules(source: &mut Tree, attribute: &str) -> Result<()> {
    let mut modules = Vec::new();
    for (path, content) in source.iter_mut() {
        let Some(folder) = folder_of_submodules(path) else {
            continue;
        };
        let (text, names) = without_declarations(&files::decode(content)?, attribute);
        *content = text.into();
        modules.extend(names.iter().map(|name| format!("{folder}/{name}")));
    }
    source.retain(|path, _| {
        let mut endings = modules
            .iter()
            .filter_map(|module| path.strip_prefix(module));
        !endings.any(|ending| ending == ".rs" || ending.starts_with('/'))
    });
    Ok(())
}

/// The folder of the modules that a file declares, if the file is a folder's root.
fn folder_of_submodules(path: &str) -> Option<&str> {
    path.strip_suffix("/mod.rs")
        .or_else(|| path.strip_suffix("/lib.rs"))
}

/// Gives the text without the modules that it declares under this attribute, and those modules' names.
fn without_declarations(text: &str, attribute: &str) -> (String, Vec<String>) {
    let mut kept: Vec<&str> = Vec::new();
    let mut names = Vec::new();
    for line in text.split_inclusive('\n') {
        match declared_module(line) {
            Some(name) if kept.last() == Some(&attribute) => {
                kept.pop();
                while kept.pop_if(|above| above.starts_with("///")).is_some() {}
                names.push(name.to_owned());
            }
            // A paragraph that is gone leaves two empty lines, where rustfmt wants one.
            _ if line == "\n" && kept.last() == Some(&"\n") => {}
            _ => kept.push(line),
        }
    }
    (kept.concat().trim_end().to_owned() + "\n", names)
}

fn declared_module(line: &str) -> Option<&str> {
    let words: Vec<&str> = line.split_whitespace().collect();
    match words[..] {
        [.., "mod", name] => name.strip_suffix(';'),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text_of(package: &Tree, name: &str) -> String {
        files::decode(&package[name]).unwrap()
    }

    #[test]
    fn staff_modules_go_with_their_declarations() {
        let gated = |declaration: &str| format!("/// Gone.\n{STAFF_ONLY}{declaration}\n");
        let root = format!("mod a;\n\n{}\nmod c;\n", gated("pub(crate) mod b;"));
        let inner = format!("mod e;\n\n{}", gated("mod d;"));
        let mut source = tree::of_texts([("src/lib.rs", root), ("src/a/mod.rs", inner)]);
        for name in [
            "src/a/d.rs",
            "src/a/do.rs",
            "src/b/mod.rs",
            "src/b/page.html",
        ] {
            source.insert(name.into(), Vec::new());
        }

        remove_modules(&mut source, STAFF_ONLY).unwrap();
        let names: Vec<&String> = source.keys().collect();
        assert_eq!(names, ["src/a/do.rs", "src/a/mod.rs", "src/lib.rs"]);
        assert_eq!(text_of(&source, "src/lib.rs"), "mod a;\n\nmod c;\n");
        assert_eq!(text_of(&source, "src/a/mod.rs"), "mod e;\n");
    }

    #[test]
    fn only_a_service_gets_the_staff_s_source_and_crates() {
        for recipient in [Recipient::Students, Recipient::GradingService] {
            let package = for_recipient(recipient).unwrap();
            let has_staff = recipient == Recipient::GradingService;
            for folder in ["authoring", "class", "commands/ci", "commands/instructor"] {
                let root = format!("grader/src/{folder}/mod.rs");
                assert_eq!(package.contains_key(&root), has_staff, "{folder}");
            }
            let manifest = text_of(&package, "grader/Cargo.toml");
            for word in ["[features]", "serde_norway", "lzma", "toml_edit"] {
                assert_eq!(manifest.contains(word), has_staff, "{word}");
            }
            assert!(!package.keys().any(|name| name.ends_with("/tests.rs")));
            assert!(text_of(&package, "grader/LICENSE").starts_with("MIT License"));
            assert_eq!(text_of(&package, "grader/source-id").trim(), SOURCE_ID);
        }
    }
}
