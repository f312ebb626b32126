//! A crate's files as they were at one moment. Builds use these and never the disk, so a save
//! during a check cannot put one version's verdict under another's key.

use super::source_file::SourceFile;
use crate::course::paths::MISTAKES_FILE;
use crate::support::files;
use crate::support::tree::Tree;
use anyhow::Result;
use memchr::memmem;
use std::collections::BTreeMap;
use std::path::Path;

pub const MAX_FILES: usize = 200;
pub(super) const MAX_MIB: u64 = 2;
pub const MAX_BYTES: u64 = MAX_MIB * 1024 * 1024;
pub const LIB: &str = "src/lib.rs";
pub(crate) const MAIN: &str = "src/main.rs";
/// Code may include the lesson as its documentation, but it is no part of a stub, and nobody's work.
pub(crate) const LESSON: &str = "README.md";

/// The files, by their paths within the crate's folder.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Sources(pub BTreeMap<String, SourceFile>);

impl Sources {
    pub fn from_texts<'a>(texts: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        texts.into_iter().collect()
    }

    pub(crate) fn insert(&mut self, name: impl Into<String>, content: impl Into<SourceFile>) {
        self.0.insert(name.into(), content.into());
    }

    /// Adds text to the end of a file, which is made if it is not there.
    pub(crate) fn append(&mut self, name: &str, text: &str) {
        let content = self.0.remove(name).unwrap_or_default();
        self.insert(name, [&content, text.as_bytes()].concat());
    }

    /// The size of all files together, in bytes.
    pub(crate) fn size(&self) -> u64 {
        self.0.values().map(|file| file.len() as u64).sum()
    }

    /// The text of a file, if it is there and is UTF-8.
    pub fn text(&self, name: &str) -> Option<String> {
        files::decode(self.0.get(name)?).ok()
    }

    /// The files whose names end in `.rs`, wherever they lie.
    pub(crate) fn rust_files(&self) -> impl Iterator<Item = (&String, &SourceFile)> {
        self.0.iter().filter(|(name, _)| name.ends_with(".rs"))
    }

    /// The name of the file that holds the module at this path from `root`. If there is no such
    /// file, it is the name that one would usually have.
    pub(crate) fn file_of_module(&self, root: &str, module: &[String]) -> String {
        if module.is_empty() {
            return root.into();
        }
        let stem = format!("src/{}", module.join("/"));
        let [usual, in_folder] = [format!("{stem}.rs"), format!("{stem}/mod.rs")];
        let is_in_folder = !self.0.contains_key(&usual) && self.0.contains_key(&in_folder);
        if is_in_folder { in_folder } else { usual }
    }

    /// Keeps only the Rust files under `src`.
    pub fn rust_in_src(mut self) -> Self {
        self.0.retain(|name, _| is_rust_source(name));
        self
    }

    /// Whether both hold the same files, whatever their line ends.
    pub fn same_code(&self, other: &Self) -> bool {
        let mut names = self.0.keys().chain(other.0.keys());
        names.all(|name| self.same_file(other, name))
    }

    /// Line ends do not count in text, but any other file must agree byte for byte.
    pub(super) fn same_file(&self, other: &Self, name: &str) -> bool {
        let is_same_text = |text| Some(text) == other.text(name);
        self.0.get(name) == other.0.get(name) || self.text(name).is_some_and(is_same_text)
    }

    /// Whether the code has one of these words, outside comments and strings. In doubt it has.
    /// Code can include a file of any name, so only a lesson that is not Rust is passed over.
    pub(crate) fn mentions(&self, words: &[&str]) -> bool {
        self.0.iter().any(|(name, file)| {
            if !words.iter().any(|word| seems_to_hold(file, word)) {
                return false;
            }
            match file.exact_tokens() {
                Some(tokens) => tokens.has_one_of(words),
                // The compiler takes no code from a file that is not UTF-8.
                None => self
                    .text(name)
                    .is_some_and(|text| !name.ends_with(".md") || text.starts_with("#!")),
            }
        })
    }

    /// The files as plain bytes, to be written or packed with others.
    pub(crate) fn to_tree(&self) -> Tree {
        let files = self.0.iter();
        files
            .map(|(name, file)| (name.clone(), file.to_vec()))
            .collect()
    }

    pub fn write_to(&self, folder: &Path) -> Result<()> {
        for (name, file) in &self.0 {
            files::write_unsynced_if_changed(&folder.join(name), file)?;
        }
        Ok(())
    }
}

impl<Name: Into<String>, Content: Into<SourceFile>> FromIterator<(Name, Content)> for Sources {
    fn from_iter<Files: IntoIterator<Item = (Name, Content)>>(files: Files) -> Self {
        let mut sources = Self::default();
        sources.extend(files);
        sources
    }
}

impl<Name: Into<String>, Content: Into<SourceFile>> Extend<(Name, Content)> for Sources {
    fn extend<Files: IntoIterator<Item = (Name, Content)>>(&mut self, files: Files) {
        for (name, content) in files {
            self.insert(name, content);
        }
    }
}

/// Whether `word` stands in the file with no letter beside it, as the `main` of `remaining` has.
/// This search saves lexing most files.
fn seems_to_hold(file: &[u8], word: &str) -> bool {
    memmem::find_iter(file, word).any(|start| {
        let beside = [file[..start].last(), file.get(start + word.len())];
        !beside.into_iter().flatten().any(u8::is_ascii_alphabetic)
    })
}

pub(crate) fn is_rust_source(name: &str) -> bool {
    name.starts_with("src/") && name.ends_with(".rs")
}

/// Whether it is one of Cargo's files or the course's, a hidden file or a backup. No code can
/// include those.
pub(crate) fn is_never_built(name: &str) -> bool {
    ["Cargo.toml", "Cargo.lock", MISTAKES_FILE].contains(&name)
        || name.ends_with('~')
        || name.split('/').any(|part| part.starts_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_mentions_a_word() {
        for (name, text, is_mentioned) in [
            ("src/lib.rs", "fn f() { { unsafe {} } }", true),
            ("src/lib.rs", "fn r#unsafe() {}", true),
            (
                "src/lib.rs",
                "// unsafe\nconst A: &str = \"unsafe\";",
                false,
            ),
            ("src/lib.rs", "fn not_unsafe() {}", false),
            ("src/lib.rs", "fn f( // unsafe", true),
            ("README.md", "Do not write `unsafe`.", false),
            ("README.md", "unsafe fn f() {}", true),
            ("README.md", "#!`\nunsafe fn f() {}", true),
        ] {
            let sources = Sources::from_texts([(name, text)]);
            assert_eq!(sources.mentions(&["unsafe"]), is_mentioned, "{text}");
        }
    }
}
