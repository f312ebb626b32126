//! The functions, macros and constants of someone's crate, and the names that it defines and imports.

use crate::course::rust::built_files::{BuiltFiles, Roots};
use crate::course::rust::modules::module_of;
use crate::course::rust::sources::Sources;
use crate::course::rust::tokens::Token::{self, Close, Open, Punct, Word};
use crate::course::rust::tokens::Tokens;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Of modules and of `use` lists. It keeps the work on any file in proportion to its length.
const MAX_NESTING: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Function,
    Macro,
    /// A `const` or a `static`.
    Value,
    /// A name that is handed to a macro outside any function, which may define it.
    Made,
    /// A file that `include!` may bring in.
    File,
}

pub struct Item {
    pub kind: Kind,
    pub name: String,
    pub scope: Scope,
    pub file: usize,
    /// Its tokens before the body.
    pub head: Range<usize>,
    pub body: Range<usize>,
}

/// What stands around an item.
#[derive(Clone, Default)]
pub struct Scope {
    /// Such as `board::`.
    pub module: String,
    /// The type of the `impl`.
    pub owner: Option<String>,
    pub of_trait: Option<String>,
    /// The tokens of the function, outside which it cannot be named.
    pub function: Option<Range<usize>>,
    is_in_macro: bool,
}

#[derive(Default)]
pub struct Items {
    pub(super) files: Vec<(String, Tokens)>,
    /// What a program calls the library beside it.
    pub(super) library: Option<String>,
    pub(super) all: Vec<Item>,
    pub(super) types: BTreeSet<String>,
    pub(super) traits: BTreeSet<String>,
    pub(super) modules: BTreeSet<String>,
    /// By the name that a `use` brings in: the module that it stands in, and the path.
    pub(super) imports: BTreeMap<String, Vec<(String, Vec<String>)>>,
    /// By the name of a struct's field: the file, and where its type starts.
    pub(super) fields: BTreeMap<String, Vec<(usize, usize)>>,
    /// By its file and first token: where an item or a `use` ends.
    pub(super) ends: BTreeMap<(usize, usize), usize>,
    by_name: BTreeMap<String, Vec<usize>>,
}

impl Item {
    pub fn is_member(&self) -> bool {
        self.scope.owner.is_some() || self.scope.of_trait.is_some()
    }

    /// Such as `Stack::pop`.
    pub fn title(&self) -> String {
        match (self.kind, &self.scope.owner) {
            (Kind::Macro, _) => format!("{}!", self.name),
            (_, Some(owner)) => format!("{owner}::{}", self.name),
            _ => self.name.clone(),
        }
    }
}

impl Items {
    pub fn of(sources: &Sources, crate_name: &str, roots: Roots) -> Self {
        let mut items = Self {
            library: roots.has_program().then(|| crate_name.into()),
            ..Self::default()
        };
        for (name, content) in BuiltFiles::among(sources, roots).sources.0 {
            let tokens = Tokens::of(without_shebang(&content));
            let scope = Scope {
                module: module_of(&name),
                ..Scope::default()
            };
            let file_name = name.rsplit('/').next().unwrap_or_default();
            items.add(Kind::File, file_name, &scope, 0..0, 0..tokens.list.len());
            items.read(&tokens, scope);
            items.files.push((name, tokens));
        }
        items
    }

    pub(super) fn tokens(&self, item: &Item) -> &Tokens {
        &self.files[item.file].1
    }

    pub(super) fn named(
        &self,
        name: &str,
    ) -> impl Iterator<Item = (usize, &Item)> + Clone + use<'_> {
        let numbers = self.by_name.get(name).into_iter().flatten();
        numbers.map(|&number| (number, &self.all[number]))
    }

    fn add(
        &mut self,
        kind: Kind,
        name: &str,
        scope: &Scope,
        head: Range<usize>,
        body: Range<usize>,
    ) {
        let file = self.files.len();
        if !matches!(kind, Kind::Made | Kind::File) && !scope.is_in_macro {
            self.ends.insert((file, head.start), body.end);
        }
        self.by_name
            .entry(name.into())
            .or_default()
            .push(self.all.len());
        self.all.push(Item {
            kind,
            name: name.into(),
            scope: scope.clone(),
            file,
            head,
            body,
        });
    }

    fn read(&mut self, tokens: &Tokens, outermost: Scope) {
        // Each with its end.
        let mut scopes: Vec<(usize, Scope)> = Vec::new();
        for at in 0..tokens.list.len() {
            while scopes.pop_if(|(end, _)| *end <= at).is_some() {}
            let scope = scopes.last().map_or(&outermost, |(_, scope)| scope);
            if let Some(inner) = self.read_at(tokens, at, scope) {
                scopes.push(inner);
            }
        }
    }

    /// Notes what starts at this token. If that holds other items, gives its end and their scope.
    fn read_at(&mut self, tokens: &Tokens, at: usize, scope: &Scope) -> Option<(usize, Scope)> {
        let before = tokens.list[..at].last();
        let (word, rest) = (tokens.list[at].word()?, &tokens.list[at + 1..]);
        let statement_end = || {
            let mut rest = tokens.siblings(at);
            Some(rest.find(|(_, token)| **token == Punct(';'))?.0)
        };
        let mut inner = Scope {
            owner: None,
            of_trait: None,
            ..scope.clone()
        };
        let body = match (word, rest) {
            ("fn", [Word(name), ..]) => {
                let body = tokens.body(at + 2)?;
                self.add(
                    Kind::Function,
                    name,
                    scope,
                    at..body,
                    body..tokens.after(body),
                );
                inner.function = Some(body..tokens.after(body));
                body
            }
            ("macro_rules", [Punct('!'), Word(name), Open(_), ..]) => {
                self.add(
                    Kind::Macro,
                    name,
                    scope,
                    at..at + 3,
                    at + 3..tokens.after(at + 3),
                );
                inner.is_in_macro = true;
                at + 3
            }
            (
                "const" | "static",
                [Word(name), Punct(':'), ..] | [Word(_), Word(name), Punct(':'), ..],
            ) if !matches!(before, Some(Punct('<' | ',' | '\'' | '*'))) => {
                self.add(
                    Kind::Value,
                    name,
                    scope,
                    at..at + 2,
                    at + 2..statement_end()?,
                );
                return None;
            }
            ("mod", [Word(name), next, ..]) => {
                self.modules.insert(name.clone());
                if inner.module.matches("::").count() < MAX_NESTING {
                    inner.module += &format!("{name}::");
                }
                (*next == Open('{')).then_some(at + 2)?
            }
            ("trait", [Word(name), ..]) => {
                self.traits.insert(name.clone());
                inner.of_trait = Some(name.clone());
                tokens.body(at + 2)?
            }
            ("struct" | "enum" | "union", [Word(name), ..]) if name != "in" => {
                self.types.insert(name.clone());
                for (field, token) in tokens.siblings(tokens.body(at + 2)? + 1) {
                    if let (Word(name), Some(Punct(':'))) = (token, tokens.list.get(field + 1)) {
                        let types = self.fields.entry(name.clone()).or_default();
                        types.push((self.files.len(), field + 2));
                    }
                }
                return None;
            }
            ("impl", _) if !matches!(before, Some(Open('(' | '['))) && starts_item(before) => {
                let body = tokens.body(at + 1)?;
                (inner.of_trait, inner.owner) = trait_and_type(tokens, at + 1..body);
                body
            }
            ("use", [Word(_) | Punct(':') | Open('{'), ..]) => {
                let end = statement_end()?;
                self.ends.insert((self.files.len(), at), end);
                self.read_use(&tokens.list[at + 1..=end], &scope.module);
                return None;
            }
            (_, [Punct('!'), Open(_), ..]) if scope.function.is_none() && !scope.is_in_macro => {
                let end = tokens.after(at + 2);
                for name in tokens
                    .siblings(at + 3)
                    .filter_map(|(_, token)| token.word())
                {
                    self.add(Kind::Made, name, scope, at..at, at..end);
                }
                return None;
            }
            _ => return None,
        };
        Some((tokens.after(body), inner))
    }

    fn read_use(&mut self, tree: &[Token], module: &str) {
        let (mut path, mut lists) = (Vec::<String>::new(), Vec::new());
        let (mut name, mut is_renamed) = (None, false);
        for token in tree {
            match token {
                Word(word) if word == "as" => is_renamed = true,
                Word(word) if is_renamed => name = Some(word.clone()),
                Word(word) => {
                    path.extend((word != "self" && path.len() < MAX_NESTING).then(|| word.clone()));
                    name = path.last().cloned();
                }
                Punct(':') => name = None,
                Punct('*') => name = Some("*".into()),
                Open(_) => lists.push(path.len()),
                _ => {
                    if let Some(name) = name.take() {
                        let paths = self.imports.entry(name).or_default();
                        paths.push((module.into(), path.clone()));
                    }
                    lists.pop_if(|_| *token == Close);
                    path.truncate(lists.last().copied().unwrap_or(0));
                    is_renamed = false;
                }
            }
        }
    }
}

/// The compiler skips it, and the lexer does not.
fn without_shebang(content: &[u8]) -> &[u8] {
    match content.strip_prefix(b"#!") {
        Some(rest) if !rest.trim_ascii_start().starts_with(b"[") => {
            &rest[memchr::memchr(b'\n', rest).unwrap_or(rest.len())..]
        }
        _ => content,
    }
}

fn starts_item(before: Option<&Token>) -> bool {
    before.is_none_or(|it| matches!(it, Close | Open(_) | Punct(';')) || it.is("unsafe"))
}

/// The `Display` and `Board` of `<T> fmt::Display for Board<T> where T: Copy`.
fn trait_and_type(tokens: &Tokens, head: Range<usize>) -> (Option<String>, Option<String>) {
    let (mut depth, mut of_trait, mut last) = (0_usize, None, None);
    let head = tokens
        .siblings(head.start)
        .take_while(|(at, it)| *at < head.end && !it.is("where"));
    for (at, token) in head {
        match token {
            Punct('<') => depth += 1,
            Punct('>') if tokens.list[at - 1] != Punct('-') => depth = depth.saturating_sub(1),
            Word(word) if depth == 0 && word == "for" => of_trait = last.take(),
            Word(word) if depth == 0 => last = Some(word.clone()),
            _ => {}
        }
    }
    (of_trait, last)
}
