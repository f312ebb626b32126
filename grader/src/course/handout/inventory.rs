//! What a handout came with: each file's digest, so that later changes can be told.
//!
//! The file has a digest and a path on each line. That form must stay, since a student's older
//! grader reads it in order to update to a newer handout.

use crate::course::paths::COURSE_FILE;
use crate::support::digest::Digest;
use crate::support::files;
use crate::support::tree::Tree;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::path::{Component, Path};

pub const FILE: &str = ".handout";

const DIGEST_DIGITS: usize = 32;
/// Names are in order, so one of these two ends a whole inventory, depending on whether solutions
/// are released.
pub(super) const LAST_OF_GRADER: &str = "grader/tests/exercises.rs";
const LAST_OF_SOLUTIONS: &str = "solutions/Cargo.toml";

/// The digest of each file, by its path from the handout's root.
pub struct Inventory(pub BTreeMap<String, String>);

impl Inventory {
    /// Reads as much of the inventory as is there. A folder that is no handout lists no files.
    pub fn read(folder: &Path) -> Self {
        let text = files::read_text(&folder.join(FILE)).unwrap_or_default();
        Self(text.lines().filter_map(entry).collect())
    }

    /// Reads an inventory that must be there and undamaged.
    pub(crate) fn read_whole(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        ensure!(path.exists(), "the hidden file {FILE} is missing");
        let damaged = |how: String| format!("{FILE} is damaged: {how}");
        let text = files::decode(&files::read(&path)?).ok();
        let text = text.with_context(|| damaged("it is not text".into()))?;
        let is_digest = |word: &str| {
            word.len() == DIGEST_DIGITS && word.bytes().all(|digit| digit.is_ascii_hexdigit())
        };
        let mut listed = Self(BTreeMap::new());
        for (number, line) in (1..).zip(text.trim_end().lines()) {
            let entry = entry(line).filter(|(_, digest)| is_digest(digest));
            let (name, digest) = entry
                .with_context(|| damaged(format!("line {number} is not a digest and a path")))?;
            listed.0.insert(name, digest);
        }
        let has_solutions = listed.names().any(|name| name.starts_with("solutions"));
        let has_end =
            listed.lists(LAST_OF_GRADER) && (!has_solutions || listed.lists(LAST_OF_SOLUTIONS));
        ensure!(
            listed.lists(COURSE_FILE) && has_end,
            damaged("a part of it is missing".into())
        );
        Ok(listed)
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
        let fits = |bytes: &[u8]| self.has_digest(name, Digest::of_bytes(bytes));
        fits(content) || spellings(name, content).any(|text| fits(text.as_bytes()))
    }

    /// Whether a text starts with all that it came with. Editors add and drop the last line end.
    pub(crate) fn came_with_start_of(&self, name: &str, content: &[u8]) -> bool {
        // Zeros are what a power cut leaves, and nothing that a person adds.
        !content.contains(&0)
            && spellings(name, &[content, b"\n"].concat()).any(|text| {
                let ends = text.match_indices(['\r', '\n']);
                let lengths = ends.flat_map(|(at, _)| [at, at + 1]);
                Digest::of_prefixes(text.as_bytes(), lengths)
                    .any(|digest| self.has_digest(name, digest))
            })
    }

    pub fn agrees_with(&self, other: &Self, name: &str) -> bool {
        self.0.get(name) == other.0.get(name)
    }

    fn has_digest(&self, name: &str, digest: Digest) -> bool {
        self.0.get(name) == Some(&digest.to_string())
    }
}

/// Whether every byte of this file counts, even if it happens to read as text.
pub(super) fn is_binary(name: &str) -> bool {
    name.ends_with(".bin")
}

/// The forms that a text may have been listed in, before Git or an editor saved it.
fn spellings(name: &str, content: &[u8]) -> impl Iterator<Item = String> + use<> {
    let text = files::decode(content).ok().filter(|_| !is_binary(name));
    text.into_iter().flat_map(|text| {
        let forms = [
            ("", "\n"),
            ("", "\r\n"),
            ("\u{feff}", "\n"),
            ("\u{feff}", "\r\n"),
        ];
        (forms.into_iter()).map(move |(mark, end)| mark.to_owned() + &text.replace('\n', end))
    })
}

/// Reads the name and the digest on a line. A name that leads out of the folder is refused.
pub(crate) fn entry(line: &str) -> Option<(String, String)> {
    let (digest, name) = line.split_once(' ')?;
    let mut parts = Path::new(name).components();
    let stays_inside = parts.all(|part| matches!(part, Component::Normal(_)));
    stays_inside.then(|| (name.into(), digest.into()))
}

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
