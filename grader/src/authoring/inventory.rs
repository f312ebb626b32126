//! What a handout came with: each file's digest, so that later changes can be told.

use super::tree::Tree;
use crate::support::{digest::Digest, files};
use std::collections::BTreeMap;
use std::path::{Component, Path};

pub const FILE: &str = ".handout";

/// Digests by path.
pub struct Inventory(pub BTreeMap<String, String>);

impl Inventory {
    /// It is empty if the folder is no handout.
    pub fn read(folder: &Path) -> Self {
        let text = files::read_text(&folder.join(FILE)).unwrap_or_default();
        let entries = text
            .lines()
            .filter_map(|line| line.split_once(' '))
            .filter(|(_, name)| stays_inside(name))
            .map(|(digest, name)| (name.into(), digest.into()));
        Self(entries.collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    pub fn lists(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Whether a file came with this content. Line ends and a byte order mark make no difference.
    pub fn came_with(&self, name: &str, content: &[u8]) -> bool {
        let fits = |bytes: &[u8]| self.0.get(name) == Some(&Digest::of_bytes(bytes).to_string());
        fits(content) || files::decode(content).is_ok_and(|text| fits(text.as_bytes()))
    }

    pub fn agrees_with(&self, other: &Self, name: &str) -> bool {
        self.0.get(name) == other.0.get(name)
    }
}

/// The content of [`FILE`] for a handout of these files.
pub fn spell(tree: &Tree) -> String {
    tree.iter()
        .map(|(name, content)| format!("{} {name}\n", Digest::of_bytes(content)))
        .collect()
}

/// Cargo rewrites lock files by itself, so a change to one is nobody's work.
pub fn changes_by_itself(name: &str) -> bool {
    name.ends_with("Cargo.lock")
}

fn stays_inside(name: &str) -> bool {
    let mut parts = Path::new(name).components();
    parts.all(|part| matches!(part, Component::Normal(_)))
}
