//! Finds the functions that a file defines, by its tokens.
//!
//! It resolves no name and needs no valid code, and its time is linear in the length of the file.
//! So it is safe for whatever a student hands in.

use super::tokens::Token::{Close, Open, Punct, Text, Word};
use super::tokens::{Token, Tokens};
use std::ops::Range;

/// Inline modules that lie deeper are left out of a function's path, so that paths stay short.
const MAX_MODULE_DEPTH: usize = 40;

#[derive(Default)]
pub(crate) struct Definitions {
    /// The functions that have a body, in the order of the source.
    pub functions: Vec<FunctionDefinition>,
    /// The tokens between each `impl` and its block.
    pub impl_heads: Vec<Range<usize>>,
}

/// Where a function stands among the tokens of its file.
pub(crate) struct FunctionDefinition {
    /// A function such as `fn $name()`, whose name a macro is handed, has none.
    pub name: Option<String>,
    /// The position of its first word, such as `pub`.
    pub start: usize,
    /// The position of its `fn`.
    pub keyword: usize,
    /// The tokens of its result type.
    pub result: Range<usize>,
    /// Its body, with the braces. A body that is never closed takes the rest of the file.
    pub block: Range<usize>,
    /// How many brackets it stands in.
    pub depth: usize,
    /// The inline modules around it, such as `board::`.
    pub module: String,
    /// The innermost `impl` or `trait` around it.
    pub parent: Parent,
    /// Whether it stands directly in another function, so that only that one can name it.
    pub is_inner: bool,
}

/// What the head of an `impl` or a `trait` says of the functions in it.
#[derive(Clone, Default)]
pub(crate) struct Parent {
    /// The `Board` of `impl<T> fmt::Display for Board<T>`.
    pub owner: Option<String>,
    /// The `Display` of the same, or the name of the trait that is being defined.
    pub of_trait: Option<String>,
    /// The tokens of the type that `Self` is.
    pub self_type: Range<usize>,
}

/// The positions at which the two halves of a macro's rule open.
#[derive(Clone, Copy)]
pub(crate) struct MacroRule {
    pub pattern: usize,
    pub body: usize,
}

/// What a block says of the functions that stand in it.
#[derive(Clone, Default)]
struct Surroundings {
    module: String,
    module_depth: usize,
    parent: Parent,
    is_function: bool,
}

impl Definitions {
    pub fn of(tokens: &Tokens) -> Self {
        let mut definitions = Self::default();
        let outermost = Surroundings::default();
        // The blocks of items around the token, each with its end.
        let mut blocks: Vec<(usize, Surroundings)> = Vec::new();
        let mut depth = 0_usize;
        // The end of the last function's head.
        let mut head_end = 0;
        for (at, token) in tokens.list.iter().enumerate() {
            match token {
                Open(_) => depth += 1,
                Close => depth = depth.saturating_sub(1),
                // The `impl` of `-> impl Copy {` is part of a type.
                _ if at < head_end && !starts_an_item(&tokens.list[..at]) && token.is("impl") => {}
                _ => {
                    while blocks.pop_if(|(end, _)| *end <= at).is_some() {}
                    let around = blocks.last().map_or(&outermost, |(_, around)| around);
                    if let Some((brace, inside)) = definitions.read_head(tokens, at, around, depth)
                    {
                        blocks.push((tokens.after(brace), inside));
                        if token.is("fn") {
                            head_end = head_end.max(brace);
                        }
                    }
                }
            }
        }
        definitions
    }

    /// The function of this name that stands in the fewest brackets, and so a free function before
    /// a method.
    pub fn outermost(&self, name: &str) -> Option<&FunctionDefinition> {
        self.functions
            .iter()
            .filter(|function| function.name.as_deref() == Some(name))
            .min_by_key(|function| function.depth)
    }

    /// The functions that do not lie in the body of another.
    pub fn unnested(&self) -> impl Iterator<Item = &FunctionDefinition> {
        let mut previous_end = 0;
        self.functions.iter().filter(move |function| {
            let is_outside = function.keyword >= previous_end;
            if is_outside {
                previous_end = function.block.end;
            }
            is_outside
        })
    }

    /// Reads the head of a function, an `impl`, a trait or a module whose keyword is at `at`. It
    /// gives the position of the block that follows, and the surroundings within that block.
    fn read_head(
        &mut self,
        tokens: &Tokens,
        at: usize,
        around: &Surroundings,
        depth: usize,
    ) -> Option<(usize, Surroundings)> {
        let with_parent = |parent| Surroundings {
            parent,
            is_function: false,
            ..around.clone()
        };
        match (tokens.list[at].word()?, &tokens.list[at + 1..]) {
            ("fn", [name @ (Word(_) | Punct('$')), ..]) => {
                let brace = item_body(tokens, at + 2)?;
                self.functions.push(FunctionDefinition {
                    name: name.word().map(String::from),
                    start: start_of_head(&tokens.list[..at]),
                    keyword: at,
                    result: result_type(tokens, at + 2..brace),
                    block: brace..tokens.after(brace),
                    depth,
                    module: around.module.clone(),
                    parent: around.parent.clone(),
                    is_inner: around.is_function,
                });
                let mut inside = around.clone();
                inside.is_function = true;
                Some((brace, inside))
            }
            ("impl", _) => {
                let brace = item_body(tokens, at + 1)?;
                self.impl_heads.push(at + 1..brace);
                Some((brace, with_parent(Parent::of_impl(tokens, at + 1..brace))))
            }
            ("trait", [Word(name), ..]) => {
                let parent = Parent {
                    of_trait: Some(name.clone()),
                    ..Parent::default()
                };
                Some((item_body(tokens, at + 2)?, with_parent(parent)))
            }
            ("mod", [Word(name), Open('{'), ..]) if around.module_depth < MAX_MODULE_DEPTH => {
                let mut inside = around.clone();
                inside.module += &format!("{name}::");
                inside.module_depth += 1;
                Some((at + 2, inside))
            }
            _ => None,
        }
    }
}

impl Parent {
    /// `head` is what stands between `impl` and its block.
    fn of_impl(tokens: &Tokens, head: Range<usize>) -> Self {
        let mut parent = Self {
            self_type: head.clone(),
            ..Self::default()
        };
        for (at, token) in tokens.outside_angles(head) {
            match token.word() {
                Some("where") => {
                    parent.self_type.end = at;
                    break;
                }
                Some("for") => {
                    parent.of_trait = parent.owner.take();
                    parent.self_type.start = at + 1;
                }
                Some(name) => parent.owner = Some(name.into()),
                None => {}
            }
        }
        parent
    }
}

/// The rules of the `macro_rules!` whose list of rules opens at `list`.
pub(crate) fn macro_rules(tokens: &Tokens, list: usize) -> Vec<MacroRule> {
    let brackets: Vec<usize> = tokens
        .siblings(list + 1)
        .filter(|(_, token)| matches!(token, Open(_)))
        .map(|(at, _)| at)
        .collect();
    let (pairs, _) = brackets.as_chunks();
    pairs
        .iter()
        .map(|&[pattern, body]| MacroRule { pattern, body })
        .collect()
}

fn starts_an_item(before: &[Token]) -> bool {
    before
        .last()
        .is_none_or(|token| matches!(token, Close | Open('{') | Punct(';')) || token.is("unsafe"))
}

/// Where the block opens, for an item whose head goes on at `start`. In prose or broken code, the
/// next block may belong to a later function, and then the item has none.
fn item_body(tokens: &Tokens, start: usize) -> Option<usize> {
    let brace = tokens.body(start)?;
    let defines_function =
        |at: usize| matches!(&tokens.list[at..], [keyword, Word(_), ..] if keyword.is("fn"));
    let mut head = tokens.siblings(start).take_while(|(at, _)| *at < brace);
    (!head.any(|(at, _)| defines_function(at))).then_some(brace)
}

/// Where words such as `pub` and `const` start, given the tokens before a `fn`.
fn start_of_head(mut before: &[Token]) -> usize {
    const QUALIFIERS: [&str; 5] = ["pub", "const", "async", "unsafe", "extern"];
    loop {
        before = match before {
            [rest @ .., word] if word.is_one_of(&QUALIFIERS) => rest,
            [rest @ .., word, Text(_)] if word.is("extern") => rest,
            [rest @ .., word, Open('('), _, Close] if word.is("pub") => rest,
            [rest @ .., Punct('$'), Word(_)] => rest,
            _ => return before.len(),
        };
    }
}

/// `head` goes from after a function's name to its block.
fn result_type(tokens: &Tokens, head: Range<usize>) -> Range<usize> {
    let find = |is_wanted: fn(&Token) -> bool| {
        tokens
            .outside_angles(head.clone())
            .find(|(_, token)| is_wanted(token))
            .map(|(at, _)| at)
    };
    let end = find(|token| token.is("where")).unwrap_or(head.end);
    let after_arrow = find(|token| *token == Punct('-')).map(|arrow| arrow + 2);
    after_arrow.filter(|&start| start < end).unwrap_or(end)..end
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each function as its path, with `?` for what it lacks and a `^` if it is an inner one.
    fn paths(code: &str) -> Vec<String> {
        let path = |function: &FunctionDefinition| {
            let parts = [
                &function.parent.of_trait,
                &function.parent.owner,
                &function.name,
            ];
            let parts = parts.map(|part| part.as_deref().unwrap_or("?")).join(" ");
            let mark = if function.is_inner { "^" } else { "" };
            format!("{}{parts}{mark}", function.module)
        };
        let definitions = Definitions::of(&Tokens::of(code));
        definitions.functions.iter().map(path).collect()
    }

    #[test]
    fn a_function_knows_what_it_stands_in() {
        let code = "
            fn free(f: impl Fn()) -> impl Copy { fn inner() {} impl Own { fn new() {} } }
            mod board {
                impl<F: Fn() -> u8> fmt::Display for Board<F> where F: Copy { fn fmt() {} }
                trait Shape { fn area(); fn name() {} }
            }
            macro_rules! make { ($name:ident) => { fn $name() {} } }";
        let wanted = [
            "? ? free",
            "? ? inner^",
            "? Own new",
            "board::Display Board fmt",
            "board::Shape ? name",
            "? ? ?",
        ];
        assert_eq!(paths(code), wanted);
    }

    #[test]
    fn a_function_cannot_hide_in_the_head_of_another() {
        let code = "fn f(a: [u8; { impl Own { fn hidden() {} } 1 }]) {}";
        assert_eq!(paths(code), ["? ? f", "? Own hidden"]);
    }

    #[test]
    fn prose_neither_defines_a_function_nor_hides_one() {
        let text = "Write fn first(a) with no trait at all\nfn second() { 1 }";
        assert_eq!(paths(text), ["? ? second"]);
    }

    #[test]
    fn the_head_is_divided_into_its_parts() {
        let code =
            "const A: u8 = 1; pub(crate) const fn f<F: Fn() -> u8>() -> Vec<u8> where F: Copy {}";
        let tokens = Tokens::of(code);
        let function = &Definitions::of(&tokens).functions[0];
        let qualifiers = tokens.written(function.start..function.keyword);
        assert_eq!(qualifiers, "pub(crate) const");
        assert_eq!(tokens.written(function.result.clone()), "Vec<u8>");
        assert_eq!(tokens.written(function.block.clone()), "{}");
    }

    #[test]
    fn a_free_function_goes_before_a_method() {
        let tokens = Tokens::of("impl A { fn f() {} }\nfn f() {}");
        let keyword = Definitions::of(&tokens).outermost("f").unwrap().keyword;
        assert_eq!(tokens.line(keyword), 2);
    }
}
