//! Finds a crate's dependencies a place in the course, which has one version of each.

use super::helpers;
use super::manifest::{Dependency, add_features, features_of, long_form};
use super::notes::ImportNote;
use crate::course::{COURSE_FILE, Course, helper_crates};
use crate::support::files;
use crate::support::tree::{self, Tree};
use anyhow::{Context, Result, bail, ensure};
use std::path::PathBuf;
use toml::{Table, Value};
use toml_edit::DocumentMut;

const DEFAULT_FEATURES: &str = "default-features";

/// What a crate's dependencies come to in the course.
pub struct SettledCrates {
    /// The exercise's `uses`: registry crates and earlier exercises.
    pub uses: Vec<String>,
    /// The text of a `course.toml` that has all those registry crates.
    pub course_file: String,
    /// The files of the helper crates, by their paths in the course.
    pub helpers: Tree,
}

pub fn settle(
    course: &Course,
    dependencies: &[Dependency],
    solutions: &[PathBuf],
    notes: &mut Vec<ImportNote>,
) -> Result<SettledCrates> {
    let mut settings: DocumentMut = files::read_text(&course.root.join(COURSE_FILE))?.parse()?;
    let mut crates = course.settings.crates.clone();
    let mut uses = Vec::new();
    let mut helpers = Tree::new();
    for dependency in dependencies {
        let name = &dependency.name;
        let in_code = name.replace('-', "_");
        let is_exercise = course.exercise_ids.iter().any(|id| id.name == in_code);
        if is_exercise && dependency.folder.is_some() {
            uses.push(in_code);
            continue;
        }
        ensure!(
            !is_exercise,
            "it needs `{name}` from the registry, and an exercise has that name; rename one"
        );
        uses.push(name.clone());
        let known = crates.get(name).map(long_form);
        ensure!(
            (known.as_ref())
                .is_none_or(|known| known.contains_key("path") == dependency.folder.is_some()),
            "it needs a crate `{name}`, and {COURSE_FILE} has another of that name; rename one"
        );
        let source = match &known {
            _ if let Some(folder) = &dependency.folder => {
                helpers::copy(name, folder, solutions, &mut helpers)?;
                long_form(&helper_crates::entry_for(name))
            }
            None => dependency.source.clone(),
            Some(known) if is_same_series(known, &dependency.source) => {
                with_features_of(known.clone(), &dependency.source)
            }
            Some(known) => {
                notes.push(ImportNote::OtherVersion {
                    name: name.clone(),
                    asked: version(&dependency.source).into(),
                    given: version(known).into(),
                });
                continue;
            }
        };
        if known.as_ref() != Some(&source) {
            let source = match source.get("version") {
                Some(version) if source.len() == 1 => version.clone(),
                _ => source.into(),
            };
            let table = settings.entry("crates").or_insert(toml_edit::table());
            let table = (table.as_table_like_mut()).context("`crates` is not a table")?;
            *table.entry(name).or_insert(toml_edit::Item::None) =
                toml_edit::value(source.to_string().parse::<toml_edit::Value>()?);
            crates.insert(name.clone(), source.clone());
            let name = name.clone();
            notes.push(match known {
                Some(_) => ImportNote::CrateChanged { name, source },
                None if dependency.folder.is_some() => ImportNote::HelperCopied { name },
                None => ImportNote::CrateAdded { name, source },
            });
        }
    }
    let mut changed = tree::differing(&course.root, helpers.clone()).into_keys();
    if let Some(file) = changed.find(|file| course.root.join(file).exists()) {
        bail!(
            "it needs another {file} than the course has; make the two alike, or rename one crate"
        );
    }
    uses.sort();
    uses.dedup();
    Ok(SettledCrates {
        uses,
        course_file: settings.to_string(),
        helpers,
    })
}

fn version(source: &Table) -> &str {
    let written = source.get("version").and_then(Value::as_str);
    written.unwrap_or("*")
}

/// Whether Cargo takes two versions for compatible: they agree up to the first number that is not 0.
fn is_same_series(first: &Table, second: &Table) -> bool {
    let numbers = |source| {
        let parts = version(source).trim_start_matches(['^', '~', '=', '>', ' ']);
        parts.split('.').map_while(|part| part.parse::<u32>().ok())
    };
    let mut pairs = numbers(first).zip(numbers(second));
    (pairs.find(|&pair| pair != (0, 0))).is_none_or(|(first, second)| first == second)
}

fn with_features_of(mut known: Table, wanted: &Table) -> Table {
    add_features(&mut known, features_of(wanted));
    if wanted.get(DEFAULT_FEATURES) != Some(&false.into()) {
        known.remove(DEFAULT_FEATURES);
    }
    known
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crate_of_the_same_series_gains_features_and_loses_none() {
        let source = |text: &str| text.parse::<Table>().unwrap();
        let known = source("version = '0.10'\ndefault-features = false\nfeatures = ['alloc']");
        for (version, is_same) in [("^0.10.2", true), ("*", true), ("0.9", false), ("1", false)] {
            let wanted = source(&format!("version = '{version}'"));
            assert_eq!(is_same_series(&known, &wanted), is_same, "{version}");
        }
        assert_eq!(
            with_features_of(known, &source("features = ['std', 'alloc']")),
            source("version = '0.10'\nfeatures = ['alloc', 'std']")
        );
    }
}
