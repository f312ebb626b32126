//! What the words in an item's body stand for. There are no types to go by, so where a name could
//! be the crate's own or the library's, the reading that accuses no one is taken.

use super::items::{Item, Items, Kind};
use super::variables::{Receiver, Variables, is_colon};
use crate::course::rust::tokens::Token::{self, Open, Punct, Text, Word};
use crate::course::rust::tokens::Tokens;
use std::collections::BTreeSet;

const KEYWORDS: [&str; 6] = ["for", "while", "loop", "if", "match", "unsafe"];
const MAX_PATH_TOKENS: usize = 60;
/// A call of one of these on a value of unknown type is not taken for the crate's own method.
const STANDARD_METHODS: &str = "abs add all and_then any append as_mut as_ref as_slice as_str borrow \
    bytes chain chars chunks clear clone cloned cmp collect concat contains contains_key copied count \
    dedup default div drain entry enumerate eq expect extend fill filter filter_map find first flat_map \
    flatten flush fmt fold for_each from get get_mut hash index insert into into_iter is_empty iter \
    iter_mut join keys last len lines map max min mul neg new next nth parse partial_cmp peek pop \
    pop_back pop_front position pow product push push_back push_front read reduce remove repeat replace \
    retain rev reverse skip sort split sqrt sub sum swap take to_owned to_string to_vec trim truncate \
    unwrap values windows write zip";

pub enum Meaning<'a> {
    Keyword(&'a str),
    /// A function, method, macro or type from another crate.
    Foreign(&'a str),
    /// Items that it may be. It is a sure call if there is one.
    Own(Vec<usize>),
    OwnType(&'a str),
}

struct Body<'a> {
    items: &'a Items,
    item: &'a Item,
    tokens: &'a Tokens,
    variables: Variables<'a>,
    /// The words of the item, and of the heads of the items that it names.
    in_play: BTreeSet<&'a str>,
}

/// Each with the position of its word.
pub fn meanings<'a>(items: &'a Items, item: &'a Item) -> Vec<(usize, Meaning<'a>)> {
    let (tokens, mut own, mut at) = (items.tokens(item), Vec::new(), item.body.start);
    while at < item.body.end {
        let inner_end = items.ends.get(&(item.file, at));
        own.extend(inner_end.is_none().then_some(at));
        at = inner_end.map_or(at + 1, |&end| end.max(at + 1));
    }
    let words = item.head.clone().chain(own.iter().copied());
    let mut in_play = BTreeSet::from_iter(words.filter_map(|at| tokens.list[at].word()));
    for (_, named) in in_play
        .clone()
        .into_iter()
        .flat_map(|word| items.named(word))
    {
        let head = &items.tokens(named).list[named.head.clone()];
        in_play.extend(head.iter().filter_map(Token::word));
    }
    let body = Body {
        items,
        item,
        tokens,
        variables: Variables::of(items, item, &own),
        in_play,
    };
    let mut found = Vec::new();
    // Up to here, the tokens go to a macro that makes a method call of a name.
    let mut methods_end = 0;
    for at in own {
        let Word(word) = &tokens.list[at] else {
            continue;
        };
        let meaning = match body.meaning(at, word) {
            None if at < methods_end && !body.variables.has(word, at) => {
                Some(body.method(word, Receiver::Unknown))
            }
            meaning => meaning,
        };
        if let Some(Meaning::Own(named)) = &meaning
            && named.iter().any(|&it| items.calls_what_it_is_given(it))
            && tokens.list.get(at + 2).is_some()
        {
            methods_end = methods_end.max(tokens.after(at + 2));
        }
        found.extend(meaning.map(|meaning| (at, meaning)));
    }
    found
}

impl<'a> Body<'a> {
    fn meaning(&self, at: usize, word: &'a str) -> Option<Meaning<'a>> {
        let (before, after) = (&self.tokens.list[..at], &self.tokens.list[at + 1..]);
        let is_call = matches!(
            after,
            [Open('('), ..] | [Punct(':'), Punct(':'), Punct('<'), ..]
        );
        let is_range = matches!(before, [.., Punct('.'), Punct('.')]);
        match (before, after) {
            ([.., Punct('$' | '\'')], _) => None,
            ([.., keyword], _) if keyword.is("fn") => None,
            _ if KEYWORDS.contains(&word) && self.tokens.bytes(at).len() == word.len() => {
                // Not the `for` of `impl A for B`, or of `for<'a>`.
                let rest = self.tokens.siblings(at + 1).map(|(_, token)| token);
                let mut head = rest.take_while(|it| **it != Punct(';') && !it.is("for"));
                (word != "for" || head.any(|it| it.is("in"))).then_some(Meaning::Keyword(word))
            }
            (_, [Punct('!'), Open(_), rest @ ..]) => Some(self.invoked(word, rest.first())),
            ([.., Punct('.')], _) if !is_range => {
                let takes_self = |(_, it): (usize, &Item)| {
                    (self.items.tokens(it).list[it.head.clone()].iter()).any(|it| it.is("self"))
                };
                is_call.then(|| match self.items.named(word).any(takes_self) {
                    true => self.method(word, self.variables.receiver(at - 1)),
                    false => Meaning::Foreign(word),
                })
            }
            // A field, or a variable with its type.
            _ if is_colon(self.tokens, at + 1) => None,
            _ if word.starts_with(char::is_uppercase)
                && self
                    .items
                    .named(self.renamed(word))
                    .all(|(_, it)| it.kind == Kind::Made) =>
            {
                let name = self.renamed(word);
                Some(
                    match self.items.types.contains(name) || self.items.traits.contains(name) {
                        true => Meaning::OwnType(name),
                        false => Meaning::Foreign(name),
                    },
                )
            }
            (_, [Punct(':'), Punct(':'), next, ..]) if *next != Punct('<') => None,
            ([.., Punct(':'), Punct(':')], _) => Some(self.in_path(at, word)),
            _ => self.alone(at, word, is_call),
        }
    }

    fn renamed(&self, word: &'a str) -> &'a str {
        self.items.original(&self.item.scope.module, word).1
    }

    fn invoked(&self, word: &'a str, argument: Option<&Token>) -> Meaning<'a> {
        let (name, kind) = match argument {
            Some(Text(path)) if word == "include" => {
                (path.rsplit('/').next().unwrap_or(path), Kind::File)
            }
            _ => (self.renamed(word), Kind::Macro),
        };
        let own = self.items.named(name).filter(|(_, it)| it.kind == kind);
        own_or_foreign(own.map(|(number, _)| number).collect(), self.renamed(word))
    }

    fn alone(&self, at: usize, word: &'a str, is_call: bool) -> Option<Meaning<'a>> {
        let is_variable = self.variables.has(word, at);
        if (is_variable && !is_call) || self.variables.has_callable(word, at) {
            return None;
        }
        let own = (self.items).free(&self.item.scope.module, word, Some((self.item.file, at)));
        let is_imported = self.items.imports.contains_key(word);
        (!own.is_empty() || is_imported || (is_call && !is_variable))
            .then(|| own_or_foreign(own, self.renamed(word)))
    }

    /// The last name of a path.
    fn in_path(&self, at: usize, word: &'a str) -> Meaning<'a> {
        // The name before it, and those in any angle brackets after that one.
        let (mut depth, mut names) = (0, Vec::new());
        for (index, token) in self.tokens.list[..at - 2]
            .iter()
            .enumerate()
            .rev()
            .take(MAX_PATH_TOKENS)
        {
            match token {
                Punct('>') => depth += 1,
                Punct('<') => depth -= 1,
                Word(name) if name == "Self" => {
                    let scope = &self.item.scope;
                    names.extend(scope.owner.as_deref().or(scope.of_trait.as_deref()));
                }
                Word(name) => names.push(self.renamed(name)),
                _ => {}
            }
            let goes_on =
                *token == Punct(':') || self.tokens.list[..index].last() == Some(&Punct(':'));
            if depth <= 0 && (token.word().is_some() || !goes_on) {
                break;
            }
        }
        let items = self.items;
        let own_type = names.iter().rev().find(|it| items.types.contains(**it));
        match (own_type, &names[..]) {
            (_, [module]) if items.is_own_module(module) => {
                let module = items.module_from(&self.item.scope.module, module);
                own_or_foreign(
                    items.free(&module, word, None),
                    items.original(&module, word).1,
                )
            }
            // As in `Vec::<Own>::new`.
            (Some(name), [.., last]) if name == last => self.method(word, Receiver::Own(name)),
            _ => {
                let has = |name: &Option<String>| {
                    name.as_deref().is_some_and(|it| names.last() == Some(&it))
                };
                let is_of_own_trait = |it: &Item| {
                    (it.scope.of_trait.as_deref())
                        .is_some_and(|it| items.traits.contains(it) && names.contains(&it))
                };
                let members = items
                    .named(word)
                    .filter(|(_, it)| has(&it.scope.owner) || is_of_own_trait(it));
                match Vec::from_iter(members.map(|(number, _)| number)) {
                    // A type parameter.
                    none if none.is_empty() && matches!(names[..], [name] if name.len() == 1) => {
                        self.method(word, Receiver::Unknown)
                    }
                    own => own_or_foreign(own, word),
                }
            }
        }
    }

    fn method(&self, name: &'a str, receiver: Receiver) -> Meaning<'a> {
        let members = self.items.named(name).filter(|(_, it)| it.is_member());
        let own_type = |item: &'a Item| {
            item.scope
                .owner
                .as_deref()
                .filter(|it| self.items.types.contains(*it))
        };
        let is_of_own_trait = |item: &Item| {
            item.scope
                .of_trait
                .iter()
                .any(|it| self.items.traits.contains(it))
        };
        let those = |wanted: &dyn Fn(&'a Item) -> bool| {
            Vec::from_iter(
                members
                    .clone()
                    .filter(|(_, it)| wanted(it))
                    .map(|(number, _)| number),
            )
        };
        let of_any_type = || those(&|it| own_type(it).is_none() && is_of_own_trait(it));
        let is_standard = STANDARD_METHODS.split(' ').any(|it| it == name);
        let own = match receiver {
            Receiver::Own(ty) => match those(&|it| own_type(it) == Some(ty)) {
                none if none.is_empty() => of_any_type(),
                own => own,
            },
            Receiver::Standard => of_any_type(),
            Receiver::Unknown => {
                let likely = those(&|it| {
                    own_type(it).is_none_or(|ty| self.item.is_member() || self.in_play.contains(ty))
                });
                match (likely.is_empty(), is_standard) {
                    (false, true) => return Meaning::Own(Vec::new()),
                    (true, false) if !name.starts_with("sort") => those(&|_| true),
                    _ => likely,
                }
            }
        };
        own_or_foreign(own, name)
    }
}

fn own_or_foreign(own: Vec<usize>, name: &str) -> Meaning<'_> {
    match own.is_empty() {
        true => Meaning::Foreign(name),
        false => Meaning::Own(own),
    }
}

impl Items {
    /// As a macro with `$list.$method()` does.
    fn calls_what_it_is_given(&self, number: usize) -> bool {
        let item = &self.all[number];
        let mut parts = self.tokens(item).list[item.body.clone()].windows(3);
        item.kind == Kind::Macro
            && parts
                .any(|it| matches!(it, [before, Punct('.'), Punct('$')] if *before != Punct('.')))
    }
}
