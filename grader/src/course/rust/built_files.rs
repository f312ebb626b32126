//! The files that the compiler reads: the crates' roots, and what `mod` lines and `include!` lead to.
//!
//! Work is never silently lost. `check`, `handin` and `grade` all learn here which files count, and
//! `misplaced` searches the others. The files are followed by their tokens, so code that does not
//! compile still has its modules.

use super::source_file::SourceFile;
use super::sources::{
    LESSON, LIB, MAIN, MAX_BYTES, MAX_FILES, MAX_MIB, Sources, is_never_built, is_rust_source,
};
use super::tokens::Token::{self, Open, Punct, Text, Word};
use super::tokens::Tokens;
use crate::support::files;
use anyhow::{Context, Result, ensure};
use memchr::memmem;
use std::collections::BTreeSet;
use std::convert::Infallible;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// How deep `mod name { }` blocks are followed.
const MAX_INLINE_DEPTH: usize = 40;

/// Which of `src/lib.rs` and `src/main.rs` an exercise is handed out with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Roots {
    Library,
    Program,
    Both,
}

impl Roots {
    pub fn has_program(self) -> bool {
        self != Self::Library
    }

    pub fn handed_out(self) -> &'static [&'static str] {
        match self {
            Self::Library => &[LIB],
            Self::Program => &[MAIN],
            Self::Both => &[LIB, MAIN],
        }
    }

    /// The first file of the crate that unit tests belong to.
    pub fn of_unit_tests(self) -> &'static str {
        self.handed_out()[0]
    }

    /// The roots that are built if they are there. A student may give a program a library, as
    /// under Cargo.
    pub fn built(self) -> &'static [&'static str] {
        match self {
            Self::Library => &[LIB],
            Self::Program | Self::Both => &[LIB, MAIN],
        }
    }
}

pub(crate) struct BuiltFiles {
    pub sources: Sources,
    /// This is false if a macro or a syntax error may hide a file.
    pub is_complete: bool,
}

/// Whether the compiler is given `--cfg test`, and so follows the `mod` lines of tests.
#[derive(Clone, Copy)]
enum BuiltAs {
    Code,
    Tests,
}

impl BuiltFiles {
    /// `read` is given a name and the files so far, and gives `None` for a file that is not there.
    pub fn read<Content: Into<SourceFile>, E>(
        roots: Roots,
        read: impl FnMut(&str, &Sources) -> Result<Option<Content>, E>,
    ) -> Result<Self, E> {
        Self::follow(roots.built(), BuiltAs::Code, read)
    }

    pub fn among(all: &Sources, roots: Roots) -> Self {
        Self::follow_among(all, roots.built(), BuiltAs::Code)
    }

    /// What these files of tests are built from.
    pub fn of_tests(all: &Sources, tests: &[&str]) -> Self {
        Self::follow_among(all, tests, BuiltAs::Tests)
    }

    /// This is false only for a file that is surely not built.
    pub fn may_include(&self, name: &str) -> bool {
        let may_be_module = || {
            let is_in_path = |c: char| c.is_alphanumeric() || "_/".contains(c);
            is_rust_source(name) && name.trim_end_matches(".rs").chars().all(is_in_path)
        };
        self.sources.0.contains_key(name) || (!self.is_complete && may_be_module())
    }

    fn follow_among(all: &Sources, roots: &[&str], built_as: BuiltAs) -> Self {
        let Ok(built) = Self::follow(roots, built_as, |name, _| {
            Ok::<_, Infallible>(all.0.get(name).cloned())
        });
        built
    }

    fn follow<Content: Into<SourceFile>, E>(
        roots: &[&str],
        built_as: BuiltAs,
        mut read: impl FnMut(&str, &Sources) -> Result<Option<Content>, E>,
    ) -> Result<Self, E> {
        let mut sources = Sources::default();
        let mut is_complete = true;
        let mut waiting: Vec<NamedFile> = roots
            .iter()
            .filter_map(|root| NamedFile::root("", root))
            .collect();
        let mut seen = BTreeSet::new();
        while let Some(named) = waiting.pop() {
            if is_never_built(&named.name) || !seen.insert(named.clone()) {
                continue;
            }
            if !sources.0.contains_key(&named.name)
                && let Some(content) = read(&named.name, &sources)?
            {
                sources.0.insert(named.name.clone(), content.into());
            }
            if let Some(file) = sources.0.get(&named.name)
                && let FileRole::Code { module_folder } = &named.role
                && may_name_files(file)
            {
                let tokens = match built_as {
                    BuiltAs::Code => file.tokens(),
                    BuiltAs::Tests => &file.tokens_with_tests(),
                };
                let found = NamedFiles::of(tokens, parent(&named.name), module_folder);
                waiting.extend(found.files);
                is_complete &= found.is_complete;
            }
        }
        Ok(Self {
            sources,
            is_complete,
        })
    }
}

impl Sources {
    /// Reads the files that the code is seen to need, and as many others as the limits have room
    /// for, since a macro can name any. A folder that is not there has no files.
    pub fn read(folder: &Path) -> Result<Self> {
        let read = |name: &str, so_far: &Self| so_far.read_needed(folder, name);
        // Whether `main.rs` is built is not known here, so it must not pass a limit for the rest.
        let built = BuiltFiles::read(Roots::Both, read)
            .or_else(|_| BuiltFiles::read(Roots::Library, read))?;
        let mut sources = built.sources;
        let mut others: Vec<_> = files::walk_readable(folder)
            .into_iter()
            .map(|path| (files::relative(&path, folder), path))
            .filter(|(name, _)| !is_never_built(name) && !sources.0.contains_key(name))
            .collect();
        // The Rust files come first, so that `grade`, which takes only those, has room for the same.
        others.sort_by_cached_key(|(name, _)| (!is_rust_source(name), name.clone()));
        for (name, path) in others.into_iter().take(MAX_FILES - sources.0.len()) {
            if let Some(content) = files::read_if_within(&path, MAX_BYTES - sources.size()) {
                sources.0.insert(name, content.into());
            }
        }
        Ok(sources)
    }

    /// Reads one more file that the code names, if it is there.
    fn read_needed(&self, folder: &Path, name: &str) -> Result<Option<Vec<u8>>> {
        let path = folder.join(name);
        if !path.is_file() {
            return Ok(None);
        }
        let room = MAX_BYTES - self.size();
        let mut content = Vec::new();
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

    /// What grading takes: the Rust files under `src`, and any other file that is built.
    pub(crate) fn for_grading(self, roots: Roots) -> Self {
        let mut taken = BuiltFiles::among(&self, roots).sources;
        taken.0.extend(self.rust_in_src().0);
        taken
    }

    /// Whether the compiler reads the same from this as from `stub`, be it code or data.
    pub(crate) fn is_untouched(&self, stub: &Self, roots: Roots) -> bool {
        let built = BuiltFiles::among(self, roots);
        let given = BuiltFiles::among(stub, roots).sources;
        // A macro can name any file that the stub comes with.
        let given = if built.is_complete { &given } else { stub };
        self.0
            .keys()
            .filter(|name| built.may_include(name))
            .chain(given.0.keys())
            .all(|name| name == LESSON || self.same_file(stub, name))
    }
}

/// A path that some code names. The file need not exist.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct NamedFile {
    name: String,
    role: FileRole,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum FileRole {
    /// The files of the code's own modules lie in `module_folder`.
    Code {
        module_folder: String,
    },
    Data,
}

impl NamedFile {
    /// A file whose modules lie beside it, as those of `lib.rs` do.
    fn root(folder: &str, path: &str) -> Option<Self> {
        let name = joined(folder, path)?;
        let module_folder = parent(&name).into();
        Some(Self {
            name,
            role: FileRole::Code { module_folder },
        })
    }

    /// A file such as `board.rs`, whose modules lie in `board/`.
    fn module(folder: &str, module: &str) -> Option<Self> {
        let module_folder = joined(folder, module)?;
        Some(Self {
            name: format!("{module_folder}.rs"),
            role: FileRole::Code { module_folder },
        })
    }

    /// The file of an `include!` or its like. The argument is a literal, or a `concat!` of some
    /// that may start from the crate's folder.
    fn included(macro_name: &str, argument: &[Token], folder: &str) -> Option<Self> {
        let texts = argument.iter().filter_map(|token| match token {
            Text(text) => Some(text.as_str()),
            _ => None,
        });
        let path: String = texts.collect();
        let (folder, path) = match path.strip_prefix("CARGO_MANIFEST_DIR/") {
            Some(within) => ("", within),
            None => (folder, path.as_str()),
        };
        if macro_name == "include" {
            return Self::root(folder, path);
        }
        Some(Self {
            name: joined(folder, path)?,
            role: FileRole::Data,
        })
    }
}

/// The files that one file of code names.
struct NamedFiles {
    files: Vec<NamedFile>,
    /// This is false if the code may name others too.
    is_complete: bool,
}

impl NamedFiles {
    /// The code lies in `folder`, and the files of its modules lie in `module_folder`.
    fn of(tokens: &Tokens, folder: &str, module_folder: &str) -> Self {
        let mut files = Vec::new();
        let mut is_complete = tokens.is_exact;
        // The end and the folder of each `mod name { }` around the token.
        let mut inline: Vec<(usize, String)> = Vec::new();
        // The `#[path]`s of the next item. `cfg_attr` can give it several.
        let mut paths: Vec<&str> = Vec::new();
        let mut at = 0;
        while at < tokens.list.len() {
            while inline.pop_if(|(end, _)| *end <= at).is_some() {}
            let inline_folder = inline.last().map(|(_, folder)| folder.as_str());
            let path_folder = inline_folder.unwrap_or(folder);
            let module_folder = inline_folder.unwrap_or(module_folder);
            match &tokens.list[at..] {
                [key, Punct('='), Text(path), ..] if key.is("path") => paths.push(path),
                [keyword, Word(name), Punct(';'), ..] if keyword.is("mod") => {
                    let named = |path: &&str| NamedFile::root(path_folder, path);
                    files.extend(paths.iter().filter_map(named));
                    files.extend(NamedFile::module(module_folder, name));
                    files.extend(NamedFile::root(module_folder, &format!("{name}/mod.rs")));
                }
                [keyword, Word(name), Open('{'), ..] if keyword.is("mod") => {
                    let own_folder = match paths.last() {
                        Some(path) => joined(path_folder, path),
                        None => joined(module_folder, name),
                    };
                    match own_folder.filter(|_| inline.len() < MAX_INLINE_DEPTH) {
                        Some(own_folder) => inline.push((tokens.after(at + 2), own_folder)),
                        None => is_complete = false,
                    }
                }
                [keyword, Punct('$'), ..] if keyword.is("mod") => is_complete = false,
                [Word(name), Punct('!'), Open(_), ..]
                    if ["include", "include_bytes", "include_str"].contains(&name.as_str()) =>
                {
                    let argument = tokens.tree(at + 2);
                    is_complete &= !argument.contains(&Punct('$'));
                    files.extend(NamedFile::included(name, argument, folder));
                    at += argument.len();
                }
                [Punct(';') | Open('{'), ..] => paths.clear(),
                _ => {}
            }
            at += 1;
        }
        Self { files, is_complete }
    }
}

/// This search saves lexing most files.
fn may_name_files(content: &[u8]) -> bool {
    ["mod", "include"].into_iter().any(|word| {
        memmem::find_iter(content, word).any(|start| {
            let next = content.get(start + word.len());
            !next.is_some_and(u8::is_ascii_alphanumeric)
        })
    })
}

fn parent(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// `path` as seen from `folder`. A path that leaves the crate's folder gives none.
fn joined(folder: &str, path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) || path.contains(':') {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_followed_as_the_compiler_follows_them() {
        let built = [
            (
                LIB,
                "mod a; #[path = \"x\"] mod y { mod z; } fn f() { let path = \"no.rs\"; } mod r#type;",
            ),
            (
                "src/a.rs",
                "mod b; #[path = \"c.rs\"] mod c; mod d { #[path = \"e.rs\"] mod e; }",
            ),
            (
                "src/a/b/mod.rs",
                "const B: &[u8] = include_bytes!(\"../../../b.bin\");",
            ),
            ("b.bin", "mod no;"),
            ("src/c.rs", "mod f; // mod no;\n#[cfg(test)] mod no;"),
            (
                "src/f.rs",
                "include!(\"/src/no.rs\"); include!(\"../../src/no.rs\");",
            ),
            ("src/a/d/e.rs", "include_str!(\"../../.env\");"),
            ("src/type.rs", ""),
            ("src/x/z.rs", "#[path = \"z.rs\"] mod again;"),
        ];
        let others = ["no.rs", "src/no.rs", "src/b.rs", "src/.env"].map(|name| (name, ""));
        let found = BuiltFiles::among(
            &Sources::from_texts(built.into_iter().chain(others)),
            Roots::Library,
        );
        assert_eq!(found.sources, Sources::from_texts(built));
        assert!(!found.may_include("src/no.rs"));
    }

    #[test]
    fn a_change_to_any_built_file_is_work() {
        let lib = r#"#![doc = include_str!("../README.md")]
            #[path = "../extra/a.rs"] mod a;
            const B: &[u8] = include_bytes!("b.bin");
            const C: &str = include_str!("../c.txt");
            const D: &str = include_str!("to_write.txt");"#;
        let texts = [(LIB, lib), (MAIN, ""), ("extra/a.rs", ""), ("c.txt", "c\n")];
        let mut stub = Sources::from_texts(texts);
        stub.0.insert("src/b.bin".into(), vec![0xff].into());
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
}
