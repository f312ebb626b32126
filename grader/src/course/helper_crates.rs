//! The course's own libraries, which exercises use as they use crates from the registry.
//!
//! Each lies in `fixtures/crates/NAME`, and `course.toml` names it by that path. Cargo builds it.
//! Students get those that their exercises use, so a helper is no place for a solution.

use super::handout::inventory::changes_by_itself;
use super::paths::CRATES_FOLDER;
use super::root::Course;
use super::rust::sources::MAX_FILES;
use crate::support::files;
use crate::support::tree::{self, Tree};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeSet;
use toml::{Table, Value};

/// The entry that `course.toml` has for the helper of this name.
pub(crate) fn entry_for(name: &str) -> Value {
    Table::from_iter([("path".into(), format!("crates/{name}").into())]).into()
}

impl Course {
    /// The course's crates, as a manifest names them that reaches the course's root by `to_root`.
    pub(crate) fn crates_for_manifest(&self, to_root: &str) -> Table {
        let mut crates = self.settings.crates.clone();
        for (_, source) in crates.iter_mut() {
            if let Some(Value::String(path)) = source.get_mut("path") {
                *path = format!("{to_root}fixtures/{path}");
            }
        }
        crates
    }

    /// The files of the helpers among these crates, and of the helpers that those use, by their
    /// paths in the course.
    pub(crate) fn helper_files<'n>(
        &self,
        names: impl IntoIterator<Item = &'n String>,
    ) -> Result<Tree> {
        let mut waiting = Vec::new();
        for name in names {
            if let Some(path) = self.settings.crates.get(name).and_then(path_of) {
                ensure!(
                    Some(path) == path_of(&entry_for(name)),
                    "course.toml: `{name}` must lie in {CRATES_FOLDER}/{name}, so that every copy \
                     of the course builds the same code; move it there, and write {name} = {}",
                    entry_for(name)
                );
                waiting.push(name.clone());
            }
        }
        let mut seen = BTreeSet::new();
        let mut helpers = Tree::new();
        while let Some(name) = waiting.pop() {
            if seen.insert(name.clone()) {
                let folder = format!("{CRATES_FOLDER}/{name}");
                waiting.extend(self.helpers_used_in(&folder)?);
                for file in tree::names_in(&self.root, &folder, MAX_FILES)? {
                    if !changes_by_itself(&file) {
                        let content = files::read(&self.root.join(&file))?;
                        helpers.insert(file, content);
                    }
                }
            }
        }
        Ok(helpers)
    }

    fn helpers_used_in(&self, folder: &str) -> Result<Vec<String>> {
        let file = format!("{folder}/Cargo.toml");
        let manifest: Table = files::read_text(&self.root.join(&file))?
            .parse()
            .with_context(|| format!("cannot read {file}"))?;
        let tables = ["dependencies", "build-dependencies", "dev-dependencies"].into_iter();
        let mut used = Vec::new();
        for (name, source) in tables
            .filter_map(|key| manifest.get(key)?.as_table())
            .flatten()
        {
            if let Some(path) = path_of(source) {
                ensure!(
                    path == format!("../{name}"),
                    "{file}: `{name}` must lie beside this crate; move it to \
                     {CRATES_FOLDER}/{name}, and write path = \"../{name}\""
                );
                used.push(name.clone());
            }
        }
        Ok(used)
    }
}

fn path_of(source: &Value) -> Option<&str> {
    source.get("path")?.as_str()
}
