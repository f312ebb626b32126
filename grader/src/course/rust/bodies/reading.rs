//! Finds the bodies and declarations in one file.

use super::{Address, Bodies, Body, Context, Declaration, Kind, Meaning, Spot};
use crate::course::rust::modules::module_of;
use crate::course::rust::tokens::Token::{self, Close, Open, Punct, Word};
use crate::course::rust::tokens::Tokens;
use std::collections::BTreeMap;
use std::ops::Range;

/// After these, `!(` negates and calls no macro.
const BEFORE_NOT: [&str; 5] = ["if", "while", "match", "return", "break"];

#[derive(Clone, Default)]
struct Scope {
    /// Of a function in it, but for the name.
    address: Address,
    self_type: Range<usize>,
    context: Context,
}

/// Scopes that have been found, by their first token, each with its end.
type Ahead = BTreeMap<usize, (usize, Scope)>;

impl Bodies {
    /// Gives each token's context.
    pub(super) fn read(&mut self, name: &str, tokens: &Tokens) -> Vec<Context> {
        let mut outermost = Scope::default();
        outermost.address.module = module_of(name);
        let (mut open, mut ahead) = (Vec::<(usize, Scope)>::new(), Ahead::new());
        let mut contexts = Vec::new();
        for at in 0..tokens.list.len() {
            while open.pop_if(|(end, _)| *end <= at).is_some() {}
            open.extend(ahead.remove(&at));
            let scope = open.last().map_or(&outermost, |(_, scope)| scope);
            if let Some(function) = self.read_at(tokens, at, scope, &mut ahead) {
                // The compiler has a function start at its `pub`.
                contexts[tokens.start_of_head(at)..].fill(function.1.context);
                open.push(function);
            }
            contexts.push(open.last().map_or(&outermost, |(_, scope)| scope).context);
            self.declare(tokens, at);
        }
        contexts
    }

    /// Notes what opens after this token. Only a function's scope starts at the token itself.
    fn read_at(
        &mut self,
        tokens: &Tokens,
        at: usize,
        scope: &Scope,
        ahead: &mut Ahead,
    ) -> Option<(usize, Scope)> {
        let (word, rest) = (tokens.list[at].word(), &tokens.list[at + 1..]);
        let mut inner = scope.clone();
        let block = match (word, rest) {
            (Some("fn"), [name @ (Word(_) | Punct('$')), ..]) => {
                let block = tokens.body(at + 2)?;
                let kind = match scope.context.body.map(|around| self.all[around].kind) {
                    None | Some(Kind::MacroArm) => Kind::Function,
                    Some(_) if scope.address.is_member() => Kind::Function,
                    Some(_) => Kind::InnerFunction,
                };
                let body = self.add(tokens, at, block, kind, name.word(), &mut inner);
                body.result = result_type(tokens, at + 2..block);
                return Some((tokens.after(block), inner));
            }
            (Some("macro_rules"), [Punct('!'), Word(name), Open(_), ..]) => {
                let groups = tokens
                    .siblings(at + 4)
                    .filter(|(_, token)| matches!(token, Open(_)));
                for arm in Vec::from_iter(groups.map(|(at, _)| at)).chunks_exact(2) {
                    let words = tokens.tree(arm[0]).iter().filter_map(Token::word);
                    self.matched_words.extend(words.map(String::from));
                    let mut inner = Scope::default();
                    inner.address.module = scope.address.module.clone();
                    self.add(
                        tokens,
                        arm[1],
                        arm[1],
                        Kind::MacroArm,
                        Some(name),
                        &mut inner,
                    );
                    ahead.insert(arm[1], (tokens.after(arm[1]), inner));
                }
                inner.context.is_up_to_a_macro = true;
                at + 3
            }
            (Some("mod"), [Word(name), Open('{'), ..]) => {
                inner.address.module += &format!("{name}::");
                at + 2
            }
            (Some("trait"), [Word(name), ..]) => {
                inner.address.of_trait = Some(name.clone());
                tokens.body(at + 2)?
            }
            (Some("impl"), _) if starts_item(tokens.list[..at].last()) => {
                let block = tokens.body(at + 1)?;
                inner.self_type = at + 1..block;
                for (word_at, token) in outside_angles(tokens, at + 1..block) {
                    match token.word() {
                        Some("where") => {
                            inner.self_type.end = word_at;
                            break;
                        }
                        Some("for") => {
                            inner.address.of_trait = inner.address.owner.take();
                            inner.self_type.start = word_at + 1;
                        }
                        Some(name) => inner.address.owner = Some(name.into()),
                        None => {}
                    }
                }
                let mut head = scope.clone();
                head.context.is_impl_head = true;
                ahead.insert(at + 1, (block, head));
                block
            }
            // The arguments of a macro, or what an arm repeats.
            (Some(word), [Punct('!'), Open(_), ..]) if !BEFORE_NOT.contains(&word) => {
                inner.context.is_up_to_a_macro = true;
                at + 2
            }
            (None, [Open('('), ..]) if tokens.list[at] == Punct('$') => {
                inner.context.is_up_to_a_macro = true;
                at + 1
            }
            _ => return None,
        };
        ahead.insert(block, (tokens.after(block), inner));
        None
    }

    /// Makes `scope` that of the new body.
    fn add(
        &mut self,
        tokens: &Tokens,
        start: usize,
        block: usize,
        kind: Kind,
        name: Option<&str>,
        scope: &mut Scope,
    ) -> &mut Body {
        let address = Address {
            name: name.map(String::from),
            ..scope.address.clone()
        };
        (scope.address.owner, scope.address.of_trait) = (None, None);
        scope.context.body = Some(self.all.len());
        self.all.push_mut(Body {
            address,
            kind,
            start: Spot {
                file: self.files.len(),
                token: start,
            },
            block: block..tokens.after(block),
            result: block..block,
            self_type: scope.self_type.clone(),
        })
    }

    fn declare(&mut self, tokens: &Tokens, at: usize) {
        let statement_end = || {
            let mut rest = tokens.siblings(at);
            rest.find(|(_, token)| **token == Punct(';'))
                .map_or(at, |(end, _)| end)
        };
        let name = tokens.list.get(at + 1).and_then(Token::word);
        let meaning = match tokens.list[at].word() {
            Some("struct" | "enum" | "trait") => Meaning::NewType,
            Some("union") if name.is_some() => Meaning::NewType,
            Some("type") => {
                let end = statement_end();
                let mut head = outside_angles(tokens, at..end);
                let Some((sign, _)) = head.find(|(_, token)| **token == Punct('=')) else {
                    return;
                };
                Meaning::Alias(tokens.list[sign + 1..end].into())
            }
            Some("use") if tokens.list.get(at + 1) != Some(&Punct('<')) => {
                for part in tokens.list[at..statement_end()].windows(3) {
                    if let [Word(former), keyword, name] = part
                        && keyword.is("as")
                    {
                        self.declarations.push(Declaration {
                            name: name.word().map(String::from),
                            meaning: Meaning::Renamed(former.clone()),
                        });
                    }
                }
                return;
            }
            _ => return,
        };
        let name = name.map(String::from);
        self.declarations.push(Declaration { name, meaning });
    }
}

fn starts_item(before: Option<&Token>) -> bool {
    before.is_none_or(|token| matches!(token, Close | Open('{') | Punct(';')) || token.is("unsafe"))
}

/// The tokens of this range that stand in no brackets, nor between `<` and `>`.
fn outside_angles(tokens: &Tokens, range: Range<usize>) -> impl Iterator<Item = (usize, &Token)> {
    let mut depth = 0_usize;
    let within = tokens
        .siblings(range.start)
        .take_while(move |(at, _)| *at < range.end);
    within.filter(move |&(at, token)| {
        match token {
            Punct('<') => depth += 1,
            Punct('>') if tokens.list[at - 1] != Punct('-') => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    })
}

/// `head` goes from a function's name to its block.
fn result_type(tokens: &Tokens, head: Range<usize>) -> Range<usize> {
    let find = |is_it: fn(&Token) -> bool| {
        let found = outside_angles(tokens, head.clone()).find(|(_, token)| is_it(token));
        found.map(|(at, _)| at)
    };
    let end = find(|token| token.is("where")).unwrap_or(head.end);
    let arrow = find(|token| *token == Punct('-')).filter(|&arrow| arrow + 2 < end);
    arrow.map_or(end, |arrow| arrow + 2)..end
}
