//! The variables of a function, and what little their declarations tell of their types.

use super::items::{Item, Items};
use crate::course::rust::tokens::Token::{self, Close, Open, Punct, Text, Word};
use crate::course::rust::tokens::Tokens;
use std::collections::BTreeMap;
use std::ops::Range;

/// Of a pattern, a type, or a value that is looked into.
const MAX_TOKENS: usize = 100;
const STANDARD_TYPES: &str = "Vec VecDeque String str HashMap HashSet BTreeMap BTreeSet BinaryHeap \
    Option Result bool char f32 f64 u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize";
/// Their methods are those of what they hold.
const WRAPPERS: [&str; 5] = ["mut", "Box", "Rc", "Arc", "ref"];

/// What a method is called on.
#[derive(Clone, PartialEq)]
pub enum Receiver<'a> {
    Own(&'a str),
    Standard,
    Unknown,
}

pub struct Variables<'a> {
    items: &'a Items,
    item: &'a Item,
    tokens: &'a Tokens,
    /// Where each is bound, in any order.
    places: BTreeMap<&'a str, Vec<usize>>,
}

impl<'a> Variables<'a> {
    /// `own` is the positions of the item's tokens, without those of the items inside it.
    pub fn of(items: &'a Items, item: &'a Item, own: &[usize]) -> Self {
        let tokens = items.tokens(item);
        let mut variables = Self {
            items,
            item,
            tokens,
            places: BTreeMap::new(),
        };
        let head = item.head.clone().skip(2);
        head.filter(|&at| is_colon(tokens, at + 1))
            .for_each(|at| variables.bind(at..at + 1));
        // In each bracket that is open, where the pattern of a match arm would start.
        let mut arms = vec![item.body.start];
        let mut is_brace = Vec::new();
        for &at in own {
            let until = |is_end: &dyn Fn(usize, &Token) -> bool| {
                let mut rest = tokens.siblings(at + 1).take(MAX_TOKENS);
                at + 1
                    ..rest
                        .find(|(at, it)| is_end(*at, it))
                        .map_or(at, |(end, _)| end)
            };
            match (&tokens.list[..at], &tokens.list[at..]) {
                (_, [word, ..]) if word.is("let") => {
                    variables.bind(until(&|at, it| {
                        matches!(it, Punct('=' | ';')) || is_colon(tokens, at)
                    }));
                }
                (_, [word, ..]) if word.is("for") => variables.bind(until(&|_, it| it.is("in"))),
                ([.., before], [Punct('|'), ..])
                    if matches!(before, Open(_) | Punct(',' | '=' | ';' | '&'))
                        || before.is_one_of(&["move", "return"]) =>
                {
                    variables.bind(until(&|_, it| *it == Punct('|')));
                }
                (_, [Punct('='), Punct('>'), ..]) => {
                    let start = arms
                        .last()
                        .copied()
                        .unwrap_or(at)
                        .max(at.saturating_sub(MAX_TOKENS));
                    variables.bind(
                        start
                            ..(start..at)
                                .find(|&it| tokens.list[it].is("if"))
                                .unwrap_or(at),
                    );
                }
                (_, [Open(bracket), ..]) => {
                    arms.push(at + 1);
                    is_brace.push(*bracket == '{');
                }
                (_, [token @ (Close | Punct(',')), rest @ ..]) => {
                    arms.pop_if(|_| *token == Close);
                    // A block ends an arm; the braces of a struct's pattern do not.
                    let ends_arm = *token != Close
                        || (is_brace.pop() == Some(true)
                            && !matches!(rest, [Punct('=' | '|'), ..])
                            && !rest.first().is_some_and(|it| it.is("if")));
                    if let Some(start) = arms.last_mut().filter(|_| ends_arm) {
                        *start = at + 1;
                    }
                }
                _ => {}
            }
        }
        variables
    }

    fn bind(&mut self, pattern: Range<usize>) {
        for at in pattern.take(MAX_TOKENS) {
            if let Word(name) = &self.tokens.list[at]
                && !name.starts_with(char::is_uppercase)
            {
                self.places.entry(name).or_default().push(at);
            }
        }
    }

    /// The last place up to `at` that binds this name.
    fn binding(&self, name: &str, at: usize) -> Option<usize> {
        let places = self.places.get(name)?.iter().copied();
        places.filter(|&place| place <= at).max()
    }

    pub fn has(&self, name: &str, at: usize) -> bool {
        self.binding(name, at).is_some()
    }

    /// Whether calling this name calls a variable. After `let sum = sum(all)` it does not.
    pub fn has_callable(&self, name: &str, at: usize) -> bool {
        self.binding(name, at).is_some_and(|place| {
            self.item.head.contains(&place)
                || matches!(&self.tokens.list[place + 1..], [Punct('='), first, ..]
                    if *first == Punct('|') || first.is("move"))
        })
    }

    /// Of the method whose dot is at `dot`.
    pub fn receiver(&self, dot: usize) -> Receiver<'a> {
        match &self.tokens.list[..dot] {
            [.., word] if word.is("self") => self.named("Self"),
            [.., before, Punct('.'), Word(field)] if *before != Punct('.') => {
                let declared = self.items.fields.get(field).into_iter().flatten();
                let mut types =
                    declared.map(|&(file, at)| self.of_type(&self.items.files[file].1.list[at..]));
                let first = types.next().filter(|first| types.all(|it| it == *first));
                first.unwrap_or(Receiver::Unknown)
            }
            [.., Word(name)] if let Some(at) = self.binding(name, dot) => {
                match &self.tokens.list[at + 1..] {
                    [_, ty @ ..] if is_colon(self.tokens, at + 1) => self.of_type(ty),
                    [Punct('='), ..] => self.of_value(at + 2),
                    _ => Receiver::Unknown,
                }
            }
            _ => Receiver::Unknown,
        }
    }

    fn named(&self, name: &'a str) -> Receiver<'a> {
        match (name, &self.item.scope.owner) {
            ("Self", Some(owner)) if owner != "Self" => self.named(owner),
            _ if self.items.types.contains(name) => Receiver::Own(name),
            _ if STANDARD_TYPES.split(' ').any(|it| it == name) => Receiver::Standard,
            _ => Receiver::Unknown,
        }
    }

    fn of_type(&self, mut written: &'a [Token]) -> Receiver<'a> {
        for _ in 0..MAX_TOKENS {
            written = match written {
                [Open('['), ..] => return Receiver::Standard,
                [Punct('\''), _, rest @ ..]
                | [Punct('&' | '<'), rest @ ..]
                | [Word(_), Punct(':'), Punct(':'), rest @ ..] => rest,
                [word, rest @ ..] if word.is_one_of(&WRAPPERS) => rest,
                [Word(name), ..] => return self.named(name),
                _ => break,
            };
        }
        Receiver::Unknown
    }

    fn of_value(&self, start: usize) -> Receiver<'a> {
        let all = self
            .tokens
            .siblings(start)
            .take(MAX_TOKENS)
            .map(|(_, it)| it);
        match Vec::from_iter(all.take_while(|it| **it != Punct(';')))[..] {
            [Open('[') | Text(_)] => Receiver::Standard,
            [name, Punct('!'), Open(_)] if name.is_one_of(&["vec", "format"]) => Receiver::Standard,
            [.., Punct('.'), name, Open(_)] if name.is_one_of(&["to_vec", "to_string"]) => {
                Receiver::Standard
            }
            [Word(name), Open(_)] | [Word(name)] => self.named(name),
            [Word(name), Punct(':'), Punct(':'), maker, Open(_)]
                if maker.is_one_of(&["new", "default", "from", "with_capacity"]) =>
            {
                self.named(name)
            }
            _ => Receiver::Unknown,
        }
    }
}

/// One that is no part of a `::`.
pub fn is_colon(tokens: &Tokens, at: usize) -> bool {
    let is_one = |at: usize| tokens.list.get(at) == Some(&Punct(':'));
    is_one(at) && !is_one(at + 1) && !is_one(at - 1)
}
