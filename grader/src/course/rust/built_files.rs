//! The files that the compiler reads: the crates' roots, and what `mod` lines and `include!` lead to.

use super::sources::{LIB, MAIN, Sources, is_never_built, is_rust_source};
use super::tokens::{Token, Tokens};
use memchr::memmem;
use std::collections::BTreeSet;
use std::convert::Infallible;

const MAX_INLINE_DEPTH: usize = 40;

/// Which of `src/lib.rs` and `src/main.rs` an exercise is handed out with.
#[derive(Clone, Copy, PartialEq)]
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

    /// A student may give a program a library, as under Cargo.
    pub fn built(self) -> &'static [&'static str] {
        match self {
            Self::Library => &[LIB],
            Self::Program | Self::Both => &[LIB, MAIN],
        }
    }
}

pub(crate) struct BuiltFiles {
    pub sources: Sources,
    /// False if a macro or a syntax error may hide a file.
    pub is_complete: bool,
}

/// A path that some code names. The file need not exist.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct NamedFile {
    name: String,
    /// Where the files of its modules lie. Data has none.
    modules: Option<String>,
}

impl BuiltFiles {
    /// `read` is given a name and the files so far, and gives `None` for a file that is not there.
    pub fn read<E>(
        roots: Roots,
        read: impl FnMut(&str, &Sources) -> Result<Option<Vec<u8>>, E>,
    ) -> Result<Self, E> {
        Self::follow(roots.built(), Tokens::of, read)
    }

    /// What these files of tests are built from.
    pub fn of_tests(all: &Sources, tests: &[&str]) -> Self {
        let Ok(built) = Self::follow(tests, Tokens::with_tests, |name, _| {
            Ok::<_, Infallible>(all.0.get(name).cloned())
        });
        built
    }

    fn follow<E>(
        roots: &[&str],
        lex: fn(&[u8]) -> Tokens,
        mut read: impl FnMut(&str, &Sources) -> Result<Option<Vec<u8>>, E>,
    ) -> Result<Self, E> {
        let (mut sources, mut is_complete) = (Sources::default(), true);
        let roots = roots.iter();
        let mut waiting = Vec::from_iter(roots.filter_map(|root| NamedFile::root("", root)));
        let mut seen = BTreeSet::new();
        while let Some(file) = waiting.pop() {
            if is_never_built(&file.name) || !seen.insert(file.clone()) {
                continue;
            }
            if !sources.0.contains_key(&file.name) {
                let content = read(&file.name, &sources)?;
                (sources.0).extend(content.map(|content| (file.name.clone(), content)));
            }
            if let (Some(content), Some(modules)) = (sources.0.get(&file.name), &file.modules)
                && may_name_files(content)
            {
                let tokens = lex(content);
                is_complete &= named_files(&tokens, parent(&file.name), modules, &mut waiting);
            }
        }
        Ok(Self {
            sources,
            is_complete,
        })
    }

    pub fn among(all: &Sources, roots: Roots) -> Self {
        let Ok(built) = Self::read(roots, |name, _| {
            Ok::<_, Infallible>(all.0.get(name).cloned())
        });
        built
    }

    /// False only for a file that is surely not built.
    pub fn may_include(&self, name: &str) -> bool {
        let may_be_module = || {
            let is_in_path = |c: char| c.is_alphanumeric() || "_/".contains(c);
            is_rust_source(name) && name.trim_end_matches(".rs").chars().all(is_in_path)
        };
        self.sources.0.contains_key(name) || (!self.is_complete && may_be_module())
    }
}

impl NamedFile {
    /// A file whose modules lie beside it, as those of `lib.rs` do.
    fn root(folder: &str, path: &str) -> Option<Self> {
        let name = joined(folder, path)?;
        let modules = Some(parent(&name).into());
        Some(Self { name, modules })
    }

    fn module(folder: &str, module: &str) -> Option<Self> {
        let own = joined(folder, module)?;
        Some(Self {
            name: format!("{own}.rs"),
            modules: Some(own),
        })
    }

    fn data(folder: &str, path: &str) -> Option<Self> {
        let name = joined(folder, path)?;
        Some(Self {
            name,
            modules: None,
        })
    }
}

/// Saves lexing most files.
fn may_name_files(content: &[u8]) -> bool {
    let has = |word: &str| {
        let mut ends = memmem::find_iter(content, word).map(|at| content.get(at + word.len()));
        ends.any(|next| !next.is_some_and(u8::is_ascii_alphanumeric))
    };
    has("mod") || has("include")
}

/// Adds those of a file in `folder` to `found`, and says whether that is all of them.
fn named_files(tokens: &Tokens, folder: &str, modules: &str, found: &mut Vec<NamedFile>) -> bool {
    use Token::{Open, Punct, Text, Word};
    let mut is_complete = tokens.is_exact;
    // The end and the folder of each `mod name { }` around the token.
    let mut inline: Vec<(usize, String)> = Vec::new();
    // From the attributes of the next item. `cfg_attr` can give several.
    let mut paths: Vec<&str> = Vec::new();
    let mut at = 0;
    while at < tokens.list.len() {
        inline.retain(|&(end, _)| at < end);
        let around = inline.last().map(|(_, folder)| &**folder);
        let (for_paths, modules) = (around.unwrap_or(folder), around.unwrap_or(modules));
        match &tokens.list[at..] {
            [key, Punct('='), Text(path), ..] if key.is("path") => paths.push(path),
            [keyword, Word(name), Punct(';'), ..] if keyword.is("mod") => {
                let named = |path: &&str| NamedFile::root(for_paths, path);
                found.extend(paths.iter().filter_map(named));
                found.extend(NamedFile::module(modules, name));
                found.extend(NamedFile::root(modules, &format!("{name}/mod.rs")));
            }
            [keyword, Word(name), Open('{'), ..] if keyword.is("mod") => {
                let own = match paths.last() {
                    Some(path) => joined(for_paths, path),
                    None => joined(modules, name),
                };
                match own.filter(|_| inline.len() < MAX_INLINE_DEPTH) {
                    Some(own) => inline.push((tokens.after(at + 2), own)),
                    None => is_complete = false,
                }
            }
            [keyword, Punct('$'), ..] if keyword.is("mod") => is_complete = false,
            [Word(name), Punct('!'), Open(_), ..]
                if ["include", "include_bytes", "include_str"].contains(&&**name) =>
            {
                let argument = tokens.tree(at + 2);
                is_complete &= !argument.contains(&Punct('$'));
                found.extend(included(name == "include", argument, folder));
                at += argument.len();
            }
            [Punct(';') | Open('{'), ..] => paths.clear(),
            _ => {}
        }
        at += 1;
    }
    is_complete
}

/// The argument is a literal, or a `concat!` of some that may start from the crate's folder.
fn included(is_code: bool, argument: &[Token], folder: &str) -> Option<NamedFile> {
    let texts = argument.iter().filter_map(|token| match token {
        Token::Text(text) => Some(&**text),
        _ => None,
    });
    let path: String = texts.collect();
    let (folder, path) = match path.strip_prefix("CARGO_MANIFEST_DIR/") {
        Some(within) => ("", within),
        None => (folder, &*path),
    };
    match is_code {
        true => NamedFile::root(folder, path),
        false => NamedFile::data(folder, path),
    }
}

fn parent(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// `None` for a path that leaves the crate's folder.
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
}
