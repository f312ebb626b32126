//! Which of the student's functions a test or a driver is about. It goes by names, so it only
//! chooses where to look.

use super::code::{Code, FunctionHead};
use crate::course::Function;
use crate::course::rust::tokens::{Token, Tokens};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

/// Helpers of the course's that call each other.
const MAX_HELPERS: usize = 20;

/// The course's files of tests and drivers, by path. Each is read once, however many it holds.
#[derive(Default)]
pub struct CallerFiles(RefCell<BTreeMap<String, Option<Rc<File>>>>);

struct File {
    tokens: Tokens,
    /// The token that names the first function of each name.
    functions: BTreeMap<String, usize>,
    /// The token that names each function, by its first byte.
    names: BTreeMap<usize, usize>,
}

impl CallerFiles {
    fn file_of(&self, caller: &Function) -> Option<Rc<File>> {
        let (file, mut known) = (&caller.place.file, self.0.borrow_mut());
        let read = || File::read(&file.text).map(Rc::new);
        known.entry(file.path.clone()).or_insert_with(read).clone()
    }
}

impl File {
    fn read(text: &str) -> Option<Self> {
        let tokens = Tokens::exact(text)?;
        let (mut functions, mut names) = (BTreeMap::new(), BTreeMap::new());
        for (pair, at) in tokens.list.windows(2).zip(1..) {
            if let Some(name) = pair[1].word().filter(|_| pair[0].is("fn")) {
                functions.entry(name.into()).or_insert(at);
                names.insert(tokens.bytes(at).start, at);
            }
        }
        Some(Self {
            tokens,
            functions,
            names,
        })
    }

    /// From its name to its end.
    fn tokens_of(&self, caller: &Function) -> Option<Range<usize>> {
        let name = *self.names.get(&caller.place.span.start)?;
        Some(name..self.tokens.after(self.tokens.body(name)?))
    }
}

/// The last that `caller` calls, up to the end of the statement on the line at which it fails.
/// One that only makes a value is the last choice.
pub fn likeliest<'c>(
    files: &CallerFiles,
    code: &'c Code,
    caller: &Function,
    fails_at: Option<u32>,
) -> Option<&'c FunctionHead> {
    let file = files.file_of(caller)?;
    let (tokens, mut own) = (&file.tokens, file.tokens_of(caller)?);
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
    add_words(&file, own, &mut words, &mut Vec::new());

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
    file: &'t File,
    range: Range<usize>,
    words: &mut Vec<(&'t str, bool)>,
    seen: &mut Vec<usize>,
) {
    let tokens = &file.tokens;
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
        if is_call
            && seen.len() < MAX_HELPERS
            && let Some(&name) = file.functions.get(word)
            && !seen.contains(&name)
            && let Some(body) = tokens.body(name)
        {
            add_words(file, name..tokens.after(body), words, seen);
        }
    }
}
