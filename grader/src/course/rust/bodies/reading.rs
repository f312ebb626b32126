//! Finds the bodies and declarations in one file, and the context of each token.

use super::{Address, Bodies, Body, BodyKind, Declaration, Meaning, Spot, TokenContext};
use crate::course::rust::definitions::{FunctionDefinition, macro_rules};
use crate::course::rust::modules::module_of;
use crate::course::rust::source_file::SourceFile;
use crate::course::rust::tokens::Token::{self, Open, Punct, Word};
use crate::course::rust::tokens::Tokens;
use std::collections::BTreeMap;

/// After these words, `!(` negates and calls no macro.
const BEFORE_NOT: [&str; 5] = ["if", "while", "match", "return", "break"];

/// A stretch of tokens that have one context, unless a scope within it says otherwise.
#[derive(Clone, Copy)]
struct ContextScope {
    end: usize,
    context: TokenContext,
}

impl Bodies {
    /// Adds the bodies and declarations of the next file, and gives the context of each token.
    pub(super) fn read(&mut self, name: &str, file: &SourceFile) -> Vec<TokenContext> {
        let tokens = file.tokens();
        let module = module_of(name);
        let mut functions = file.definitions().functions.iter().peekable();
        let mut impl_heads = file.definitions().impl_heads.iter().peekable();
        let mut open: Vec<ContextScope> = Vec::new();
        // The scopes that have been found but not reached, by their first token.
        let mut ahead: BTreeMap<usize, ContextScope> = BTreeMap::new();
        let mut contexts = Vec::new();
        for at in 0..tokens.list.len() {
            while open.pop_if(|scope| scope.end <= at).is_some() {}
            open.extend(ahead.remove(&at));
            let mut context = open.last().map(|scope| scope.context).unwrap_or_default();
            if let Some(head) = impl_heads.next_if(|head| head.start == at) {
                context.is_impl_head = true;
                let end = head.end;
                open.push(ContextScope { end, context });
            }
            if let Some(function) = functions.next_if(|function| function.keyword == at) {
                context.body = Some(self.add_function(function, &module, context));
                // The compiler has a function start at its `pub`.
                contexts[function.start..].fill(context);
                let end = function.block.end;
                open.push(ContextScope { end, context });
            }
            contexts.push(context);
            if let Some(bracket) = macro_input(tokens, at) {
                context.is_up_to_a_macro = true;
                let end = tokens.after(bracket);
                ahead.insert(bracket, ContextScope { end, context });
            }
            ahead.extend(self.add_macro_arms(tokens, at, &module));
            self.declarations.extend(declarations_at(tokens, at));
        }
        contexts
    }

    /// Gives the position of the new body.
    fn add_function(
        &mut self,
        function: &FunctionDefinition,
        module: &str,
        around: TokenContext,
    ) -> usize {
        let mut address = Address {
            module: format!("{module}{}", function.module),
            name: function.name.clone(),
            ..Address::default()
        };
        if !function.is_inner {
            address.owner = function.parent.owner.clone();
            address.of_trait = function.parent.of_trait.clone();
        }
        let kind = match around.body.map(|body| self.all[body].kind) {
            None | Some(BodyKind::MacroArm) => BodyKind::Function,
            Some(_) if address.is_member() => BodyKind::Function,
            Some(_) => BodyKind::InnerFunction,
        };
        self.all.push(Body {
            address,
            kind,
            start: self.spot_in_next_file(function.keyword),
            block: function.block.clone(),
            result: function.result.clone(),
            self_type: function.parent.self_type.clone(),
        });
        self.all.len() - 1
    }

    /// Adds the arms of a `macro_rules!` that starts at `at`, and gives their scopes by their first
    /// tokens.
    fn add_macro_arms(
        &mut self,
        tokens: &Tokens,
        at: usize,
        module: &str,
    ) -> Vec<(usize, ContextScope)> {
        let mut scopes = Vec::new();
        let name = match &tokens.list[at..] {
            [keyword, Punct('!'), Word(name), Open(_), ..] if keyword.is("macro_rules") => name,
            _ => return scopes,
        };
        for rule in macro_rules(tokens, at + 3) {
            let matched = tokens.tree(rule.pattern).iter().filter_map(Token::word);
            self.matched_words.extend(matched.map(String::from));
            let context = TokenContext {
                body: Some(self.all.len()),
                ..TokenContext::default()
            };
            let end = tokens.after(rule.body);
            scopes.push((rule.body, ContextScope { end, context }));
            self.all.push(Body {
                address: Address {
                    module: module.into(),
                    name: Some(name.clone()),
                    ..Address::default()
                },
                kind: BodyKind::MacroArm,
                start: self.spot_in_next_file(rule.body),
                block: rule.body..end,
                result: rule.body..rule.body,
                self_type: rule.body..rule.body,
            });
        }
        scopes
    }

    fn spot_in_next_file(&self, token: usize) -> Spot {
        let file = self.files.len();
        Spot { file, token }
    }
}

/// The bracket, announced by the token at `at`, around a macro's rules, a macro's arguments, or
/// what an arm repeats.
fn macro_input(tokens: &Tokens, at: usize) -> Option<usize> {
    match &tokens.list[at..] {
        [keyword, Punct('!'), Word(_), Open(_), ..] if keyword.is("macro_rules") => Some(at + 3),
        [name @ Word(_), Punct('!'), Open(_), ..] if !name.is_one_of(&BEFORE_NOT) => Some(at + 2),
        [Punct('$'), Open('('), ..] => Some(at + 1),
        _ => None,
    }
}

/// What the item whose keyword is at `at` declares.
fn declarations_at(tokens: &Tokens, at: usize) -> Vec<Declaration> {
    let next = tokens.list.get(at + 1);
    let name = next.and_then(Token::word);
    let declared = |meaning| Declaration {
        name: name.map(String::from),
        meaning,
    };
    match tokens.list[at].word() {
        Some("struct" | "enum" | "trait") => vec![declared(Meaning::NewType)],
        Some("union") if name.is_some() => vec![declared(Meaning::NewType)],
        Some("type") => aliased(tokens, at)
            .map(|aliased| declared(Meaning::Alias(aliased.into())))
            .into_iter()
            .collect(),
        // `use<'a>` is a part of a type.
        Some("use") if next != Some(&Punct('<')) => {
            let end = tokens.semicolon(at).unwrap_or(at);
            tokens.list[at..end]
                .windows(3)
                .filter_map(renaming)
                .collect()
        }
        _ => Vec::new(),
    }
}

/// What follows the `=` of the `type` at `at`.
fn aliased(tokens: &Tokens, at: usize) -> Option<&[Token]> {
    let end = tokens.semicolon(at)?;
    let mut head = tokens.outside_angles(at..end);
    let (sign, _) = head.find(|(_, token)| **token == Punct('='))?;
    Some(&tokens.list[sign + 1..end])
}

fn renaming(tokens: &[Token]) -> Option<Declaration> {
    match tokens {
        [Word(former), keyword, name] if keyword.is("as") => Some(Declaration {
            name: name.word().map(String::from),
            meaning: Meaning::Renamed(former.clone()),
        }),
        _ => None,
    }
}
