//! Writes a handout's inventory.

use crate::course::handout::inventory::is_binary;
use crate::support::digest::Digest;
use crate::support::files;
use crate::support::tree::Tree;

pub use crate::course::handout::inventory::{FILE, Inventory};

/// The content of [`FILE`] for a handout of these files.
pub fn spell(tree: &Tree) -> String {
    let line = |(name, content): (&String, &Vec<u8>)| {
        // Git may change a text's line ends, and mixed ones could not be put back.
        let text = files::decode(content).ok().filter(|_| !is_binary(name));
        let digest = Digest::of_bytes(text.as_ref().map_or(&content[..], String::as_bytes));
        format!("{digest} {name}\n")
    };
    tree.iter().map(line).collect()
}

/// Cargo rewrites lock files by itself, so a change to one is nobody's work.
pub fn changes_by_itself(name: &str) -> bool {
    name.ends_with("Cargo.lock")
}
