//! A crate's files as they were at one moment. Builds use these and never the disk, so a save
//! during a check cannot put one version's verdict under another's key.

use super::built_files::{BuiltFiles, Roots};
use super::tokens::Tokens;
use crate::course::paths::MISTAKES_FILE;
use crate::support::files;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub const MAX_FILES: usize = 200;
const MAX_MIB: u64 = 2;
pub const MAX_BYTES: u64 = MAX_MIB * 1024 * 1024;
pub const LIB: &str = "src/lib.rs";
pub(crate) const MAIN: &str = "src/main.rs";
/// Code may include it as its documentation, but it is no part of a stub, and nobody's work.
pub(crate) const LESSON: &str = "README.md";

/// Content by path within the crate's folder.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Sources(pub BTreeMap<String, Vec<u8>>);

impl Sources {
    /// The files that the code is seen to need, and as many others as the limits have room for:
    /// a macro can name any. A folder that is not there has no files.
    pub fn read(folder: &Path) -> Result<Self> {
        let read = |name: &str, so_far: &Self| so_far.read_needed(folder, name);
        // Whether `main.rs` is built is not known here, so it must not pass a limit for the rest.
        let built = BuiltFiles::read(Roots::Both, read)
            .or_else(|_| BuiltFiles::read(Roots::Library, read))?;
        let mut sources = built.sources;
        let paths = files::walk_readable(folder).into_iter();
        let mut others: Vec<_> = paths
            .map(|path| (files::relative(&path, folder), path))
            .collect();
        others.retain(|(name, _)| !is_never_built(name) && !sources.0.contains_key(name));
        // The Rust files first, so that `grade`, which takes only those, has room for the same.
        others.sort_by_cached_key(|(name, _)| (!is_rust_source(name), name.clone()));
        for (name, path) in others.into_iter().take(MAX_FILES - sources.0.len()) {
            let content = files::read_if_within(&path, MAX_BYTES - sources.size());
            sources.0.extend(content.map(|content| (name, content)));
        }
        Ok(sources)
    }

    /// One more file that the code names, if it is there.
    fn read_needed(&self, folder: &Path, name: &str) -> Result<Option<Vec<u8>>> {
        let path = folder.join(name);
        if !path.is_file() {
            return Ok(None);
        }
        let (room, mut content) = (MAX_BYTES - self.size(), Vec::new());
        File::open(&path)
            .and_then(|file| file.take(room + 1).read_to_end(&mut content))
            .with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(
            self.0.len() < MAX_FILES && content.len() as u64 <= room,
            "with {}, the code and what it includes pass the limit of {MAX_FILES} files and \
             {MAX_MIB} MiB; shorten that file, or do without it",
            path.display()
        );
        Ok(Some(content))
    }

    /// In bytes.
    pub(crate) fn size(&self) -> u64 {
        self.0.values().map(|content| content.len() as u64).sum()
    }

    pub fn from_texts<'a>(texts: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let files = texts
            .into_iter()
            .map(|(name, text)| (name.into(), text.into()));
        Self(files.collect())
    }

    pub fn text(&self, name: &str) -> Option<String> {
        files::decode(self.0.get(name)?).ok()
    }

    /// Only the Rust files under `src`.
    pub fn rust_only(mut self) -> Self {
        self.0.retain(|name, _| is_rust_source(name));
        self
    }

    /// What grading takes: the Rust files under `src`, and any other file that is built.
    pub(crate) fn for_grading(self, roots: Roots) -> Self {
        let mut taken = BuiltFiles::among(&self, roots).sources;
        taken.0.extend(self.rust_only().0);
        taken
    }

    /// Whether both hold the same files, whatever their line ends.
    pub fn same_code(&self, other: &Self) -> bool {
        let mut names = self.0.keys().chain(other.0.keys());
        names.all(|name| self.same_file(other, name))
    }

    /// Whether the compiler reads the same from this as from `stub`, be it code or data.
    pub(crate) fn is_untouched(&self, stub: &Self, roots: Roots) -> bool {
        let built = BuiltFiles::among(self, roots);
        let given = BuiltFiles::among(stub, roots).sources;
        // A macro can name any file that the stub comes with.
        let given = if built.is_complete { &given } else { stub };
        let own = self.0.keys().filter(|name| built.may_include(name));
        (own.chain(given.0.keys())).all(|name| name == LESSON || self.same_file(stub, name))
    }

    /// What is not text must agree byte for byte.
    pub(super) fn same_file(&self, other: &Self, name: &str) -> bool {
        self.0.get(name) == other.0.get(name)
            || (self.text(name)).is_some_and(|text| Some(text) == other.text(name))
    }

    /// Whether the code has one of these words, outside comments and strings. In doubt it has.
    /// Code can include a file of any name, so only a lesson that is not Rust is passed over.
    pub(crate) fn mentions(&self, words: &[&str]) -> bool {
        self.0.iter().any(|(name, bytes)| {
            // Lexing is slow, and `remaining` is no `main`.
            let holds = |word: &&str| {
                memchr::memmem::find_iter(bytes, word.as_bytes()).any(|at| {
                    let is_letter = |at| bytes.get(at).is_some_and(u8::is_ascii_alphabetic);
                    !is_letter(at.wrapping_sub(1)) && !is_letter(at + word.len())
                })
            };
            if !words.iter().any(holds) {
                return false;
            }
            let code = self.text(name).unwrap_or_default();
            match Tokens::exact(&code) {
                Some(tokens) => tokens.list.iter().any(|token| token.is_one_of(words)),
                None => !name.ends_with(".md") || code.starts_with("#!"),
            }
        })
    }

    pub fn write_to(&self, folder: &Path) -> Result<()> {
        for (name, content) in &self.0 {
            files::write_unsynced_if_changed(&folder.join(name), content)?;
        }
        Ok(())
    }
}

pub(crate) fn is_rust_source(name: &str) -> bool {
    name.starts_with("src/") && name.ends_with(".rs")
}

/// Cargo's files, the course's, and hidden files and backups. No code can include them.
pub(crate) fn is_never_built(name: &str) -> bool {
    ["Cargo.toml", "Cargo.lock", MISTAKES_FILE].contains(&name)
        || name.ends_with('~')
        || name.split('/').any(|part| part.starts_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_to_any_built_file_is_work() {
        let lib = r#"#![doc = include_str!("../README.md")]
            #[path = "../extra/a.rs"] mod a;
            const B: &[u8] = include_bytes!("b.bin");
            const C: &str = include_str!("../c.txt");
            const D: &str = include_str!("to_write.txt");"#;
        let texts = [(LIB, lib), (MAIN, ""), ("extra/a.rs", ""), ("c.txt", "c\n")];
        let mut stub = Sources::from_texts(texts);
        stub.0.insert("src/b.bin".into(), vec![0xff]);
        for (name, content, is_work) in [
            ("extra/a.rs", &b"fn a() {}"[..], true),
            ("src/b.bin", &[0xfe], true),
            ("c.txt", b"c \n", true),
            ("src/to_write.txt", b"", true),
            (MAIN, b"fn main() {}", true),
            ("c.txt", b"c\r\n", false),
            ("src/scratch.rs", b"fn a() {}", false),
            (LESSON, b"# Lesson", false),
        ] {
            let mut code = stub.clone();
            code.0.insert(name.into(), content.into());
            assert_eq!(!code.is_untouched(&stub, Roots::Both), is_work, "{name}");
        }
    }

    #[test]
    fn a_change_to_a_file_that_a_macro_names_is_work() {
        let lib = "macro_rules! text { ($name:literal) => { include_str!($name) } }";
        let with = |text| Sources::from_texts([(LIB, lib), ("src/a.txt", text)]);
        assert!(with("").is_untouched(&with(""), Roots::Library));
        assert!(!with("a").is_untouched(&with(""), Roots::Library));
    }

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
