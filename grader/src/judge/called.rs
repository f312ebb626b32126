//! Which of the student's functions a test or a driver is about. It goes by names, so it only
//! chooses where to look.

use super::code::{Code, FunctionHead};
use crate::course::Function;
use crate::course::rust::tokens::{Token, Tokens};
use std::ops::Range;

/// Helpers of the course's that call each other.
const MAX_HELPERS: usize = 20;

/// The last that `caller` calls, up to the end of the statement on the line at which it fails.
/// One that only makes a value is the last choice.
pub fn likeliest<'c>(
    code: &'c Code,
    caller: &Function,
    fails_at: Option<u32>,
) -> Option<&'c FunctionHead> {
    let tokens = Tokens::exact(&caller.place.file.text)?;
    let start =
        (0..tokens.list.len()).find(|&at| tokens.bytes(at).start == caller.place.span.start)?;
    let mut own = start..tokens.after(tokens.body(start)?);
    if let Some(at) = own
        .clone()
        .find(|&at| Some(tokens.line(at) as u32) == fails_at)
    {
        let mut statement = tokens
            .siblings(at)
            .filter(|(_, token)| **token == Token::Punct(';'));
        own.end = statement.next().map_or(own.end, |(end, _)| end);
    }
    let mut words = Vec::new();
    add_words(&tokens, own, &mut words, &mut Vec::new());

    let is_named = |name: &str| words.iter().any(|&(word, _)| word == name);
    let calls = words.iter().filter(|(_, is_call)| *is_call);
    let heads = calls.filter_map(|&(name, _)| {
        let mut named = code.functions.iter().filter(|head| head.name == name);
        let of_a_type_in_use = named.rfind(|head| head.owner.as_deref().is_some_and(is_named));
        of_a_type_in_use.or(code.function(name))
    });
    heads.max_by_key(|head| !["new", "default", "from"].contains(&&*head.name))
}

/// In order, each with whether it is called. A helper's stand where it is first called.
fn add_words<'t>(
    tokens: &'t Tokens,
    range: Range<usize>,
    words: &mut Vec<(&'t str, bool)>,
    seen: &mut Vec<usize>,
) {
    seen.push(range.start);
    for at in range.skip(1) {
        let Some(word) = tokens.list[at].word() else {
            continue;
        };
        let is_call = matches!(
            &tokens.list[at + 1..],
            [Token::Open('('), ..] | [Token::Punct(':'), Token::Punct(':'), Token::Punct('<'), ..]
        );
        // Printing a value runs its `fmt`.
        words.push((if word == "to_string" { "fmt" } else { word }, is_call));
        let defines_it = |pair: &[Token]| pair[0].is("fn") && pair[1].is(word);
        if is_call
            && seen.len() < MAX_HELPERS
            && let Some(name) = tokens.list.windows(2).position(defines_it).map(|at| at + 1)
            && !seen.contains(&name)
            && let Some(body) = tokens.body(name)
        {
            add_words(tokens, name..tokens.after(body), words, seen);
        }
    }
}

/// Every name in `caller`, and in the helpers that it calls.
pub fn names_in(caller: &Function) -> Option<Vec<String>> {
    let tokens = Tokens::exact(&caller.place.file.text)?;
    let start =
        (0..tokens.list.len()).find(|&at| tokens.bytes(at).start == caller.place.span.start)?;
    let (own, mut words) = (start..tokens.after(tokens.body(start)?), Vec::new());
    add_words(&tokens, own, &mut words, &mut Vec::new());
    Some(words.into_iter().map(|(word, _)| word.into()).collect())
}
