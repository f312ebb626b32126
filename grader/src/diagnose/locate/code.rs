//! A student's crate as the search sees it: files, and the functions in them.

use super::edits::Declarations;
use crate::build::Package;
use crate::course::rust::edits::{Edit as Change, apply};
use crate::course::rust::modules::{self, Module, range};
use crate::course::rust::tokens::{Token, Tokens};
use std::ops::Range;
use syn::{ImplItem, Item, TraitItem};

const MAX_BYTES: usize = 128 * 1024;
/// The parser goes deeper at most once for each of the tokens that this counts.
const MAX_NESTING: usize = 2_000;

pub struct Editable<'m> {
    /// Its module's number.
    pub file: usize,
    pub signature: &'m syn::Signature,
    pub body: &'m syn::Block,
    /// From its signature to its end.
    pub bytes: Range<usize>,
    pub home: Home<'m>,
}

impl Editable<'_> {
    /// Each copy of one that returns `impl Trait` would return another type.
    pub fn can_be_copied(&self, text: &str) -> bool {
        let returned = Tokens::exact(&text[range(&self.signature.output)]);
        returned.is_some_and(|tokens| !tokens.list.iter().any(|token| token.is("impl")))
    }

    /// From its signature on, with changes that are placed in its file.
    pub fn edited(&self, text: &str, changes: impl IntoIterator<Item = Change>) -> String {
        let start = self.bytes.start;
        let moved = |(place, new): Change| (place.start - start..place.end - start, new);
        apply(
            &text[self.bytes.clone()],
            changes.into_iter().map(moved).collect(),
        )
    }
}

#[derive(Clone, Copy)]
pub enum Home<'m> {
    Module,
    /// A trait, or an `impl` without one.
    Type,
    /// It has no room for more functions.
    TraitImpl(&'m syn::ItemImpl),
}

pub struct Code<'m> {
    pub modules: &'m [Module],
    pub functions: Vec<Editable<'m>>,
    pub declarations: Declarations,
}

/// There are none for code that is too large or too deeply nested to parse safely.
pub fn parse(package: &Package) -> Option<Vec<Module>> {
    let names = package
        .sources
        .0
        .keys()
        .filter(|name| name.ends_with(".rs"));
    let texts = Vec::from_iter(names.filter_map(|name| package.sources.text(name)));
    let is_shallow =
        |text: &String| Tokens::exact(text).is_some_and(|it| nesting(&it.list) <= MAX_NESTING);
    let fits =
        texts.iter().map(String::len).sum::<usize>() <= MAX_BYTES && texts.iter().all(is_shallow);
    fits.then(|| modules::parse_crate(&package.sources, &package.folder).ok())?
}

/// The most tokens that stand in unfinished statements around any one place.
fn nesting(tokens: &[Token]) -> usize {
    // For each open bracket: the tokens so far, and whether a comma may lie in `<..>` or `|..|`.
    let (mut open, mut total, mut most) = (vec![(0, false)], 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        if *token == Token::Close {
            total -= open.pop().map_or(0, |(count, _)| count);
        }
        let Some((count, is_in_a_list)) = open.last_mut() else {
            return usize::MAX;
        };
        *is_in_a_list |= matches!(token, Token::Punct('<' | '|'));
        let ends = match (token, tokens.get(at + 1)) {
            (Token::Punct(';'), _) => true,
            (Token::Punct(','), _) => !*is_in_a_list,
            (Token::Close, Some(next)) => {
                *next == Token::Punct('#') || next.is_one_of(&["fn", "pub", "impl", "let"])
            }
            _ => false,
        };
        if ends {
            (total, *count, *is_in_a_list) = (total - *count, 0, false);
        } else {
            (total, *count) = (total + 1, *count + 1);
        }
        if matches!(token, Token::Open(_)) {
            open.push((0, false));
        }
        most = most.max(total);
    }
    most
}

impl<'m> Code<'m> {
    pub fn of(modules: &'m [Module]) -> Self {
        let mut code = Self {
            modules,
            functions: Vec::new(),
            declarations: Declarations::default(),
        };
        for (file, module) in modules.iter().enumerate() {
            code.add_all(file, &module.items);
        }
        code
    }

    pub fn text(&self, function: &Editable) -> &'m str {
        &self.modules[function.file].file.text
    }

    fn add_all(&mut self, file: usize, items: &'m [Item]) {
        for item in items {
            match item {
                Item::Mod(it) if is_always_built(&it.attrs) => {
                    it.content
                        .iter()
                        .for_each(|(_, items)| self.add_all(file, items));
                    continue;
                }
                Item::Fn(it) if is_always_built(&it.attrs) => {
                    self.add(file, &it.sig, &it.block, Home::Module)
                }
                Item::Impl(block) if is_always_built(&block.attrs) => {
                    let home = block
                        .trait_
                        .as_ref()
                        .map_or(Home::Type, |_| Home::TraitImpl(block));
                    for item in &block.items {
                        if let ImplItem::Fn(it) = item {
                            self.add(file, &it.sig, &it.block, home);
                        }
                    }
                }
                Item::Trait(block) => {
                    for item in &block.items {
                        if let TraitItem::Fn(syn::TraitItemFn {
                            sig,
                            default: Some(body),
                            ..
                        }) = item
                        {
                            self.add(file, sig, body, Home::Type);
                        }
                    }
                }
                Item::Struct(_) | Item::Enum(_) | Item::Const(_) => {}
                _ => continue,
            }
            self.declarations.add(item);
        }
    }

    fn add(
        &mut self,
        file: usize,
        signature: &'m syn::Signature,
        body: &'m syn::Block,
        home: Home<'m>,
    ) {
        // These cannot count their steps.
        if signature.constness.is_none() && signature.asyncness.is_none() {
            self.functions.push(Editable {
                file,
                signature,
                body,
                bytes: range(signature).start..range(body).end,
                home,
            });
        }
    }
}

fn is_always_built(attributes: &[syn::Attribute]) -> bool {
    !(attributes.iter()).any(|it| it.path().is_ident("cfg") || it.path().is_ident("test"))
}

#[test]
fn nesting_counts_what_the_parser_would_follow() {
    let of = |text: String| nesting(&Tokens::exact(&text).unwrap().list);
    for deep in ["!", "1 + ", "|a, b| ", "if a {} else ", "A<B, ", "return "] {
        assert!(
            of(format!("fn f() {{ {} }}", deep.repeat(2_001))) > MAX_NESTING,
            "{deep}"
        );
    }
    assert!(of("(".repeat(2_001) + &")".repeat(2_001)) > MAX_NESTING);
    for long in ["fn f() { 1 } ", "let a = 1; ", "(1, 2), "] {
        assert!(of(long.repeat(2_001)) < 20, "{long}");
    }
}
