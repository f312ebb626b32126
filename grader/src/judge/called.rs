//! Which of the student's functions a test or a driver is about. It goes by names, so it only
//! chooses what a message points at.

use super::code::{FunctionHead, FunctionIndex};
use crate::course::Function;
use crate::course::rust::definitions::Definitions;
use crate::course::rust::tokens::Token::{Open, Punct};
use crate::course::rust::tokens::Tokens;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

/// How many of the course's helpers are followed from one test or driver.
const MAX_HELPERS: usize = 20;
/// The usual names of functions that only make a value.
const CONSTRUCTORS: [&str; 3] = ["new", "default", "from"];

/// The course's files of tests and drivers, by path. Each is read once, however many it holds.
#[derive(Default)]
pub struct CallerFiles(RefCell<BTreeMap<String, Rc<LexedCallerFile>>>);

/// Each function is given by its tokens after its name.
struct LexedCallerFile {
    tokens: Tokens,
    /// The first function of each name.
    by_name: BTreeMap<String, Range<usize>>,
    /// Each function, by the first byte of its name.
    by_place: BTreeMap<usize, Range<usize>>,
}

/// A word in a test or a driver.
struct MentionedWord<'t> {
    word: &'t str,
    is_call: bool,
}

impl CallerFiles {
    fn file_of(&self, caller: &Function) -> Rc<LexedCallerFile> {
        let file = &caller.place.file;
        let read = || Rc::new(LexedCallerFile::read(&file.text));
        let mut known = self.0.borrow_mut();
        known.entry(file.path.clone()).or_insert_with(read).clone()
    }
}

impl LexedCallerFile {
    fn read(text: &str) -> Self {
        let tokens = Tokens::with_tests(text);
        let mut by_name = BTreeMap::new();
        let mut by_place = BTreeMap::new();
        for function in Definitions::of(&tokens).functions {
            let name_at = function.keyword + 1;
            let after_name = name_at + 1..function.block.end;
            by_place.insert(tokens.bytes(name_at).start, after_name.clone());
            if let Some(name) = function.name {
                by_name.entry(name).or_insert(after_name);
            }
        }
        Self {
            tokens,
            by_name,
            by_place,
        }
    }

    /// The tokens of `caller`, up to the end of the statement on the line at which it fails.
    fn tokens_of(&self, caller: &Function, fails_at: Option<u32>) -> Option<Range<usize>> {
        let whole = self.by_place.get(&caller.place.span.start)?;
        let end = whole
            .clone()
            .find(|&at| Some(self.tokens.line(at) as u32) == fails_at)
            .and_then(|at| self.tokens.semicolon(at));
        Some(whole.start..end.unwrap_or(whole.end))
    }

    /// Adds the words of `range` in order. The words of a helper stand where it is first called.
    /// `seen` has the start of each function that has been followed.
    fn add_mentions<'t>(
        &'t self,
        range: Range<usize>,
        mentions: &mut Vec<MentionedWord<'t>>,
        seen: &mut Vec<usize>,
    ) {
        seen.push(range.start);
        for at in range {
            let Some(written) = self.tokens.list[at].word() else {
                continue;
            };
            let is_call = matches!(
                &self.tokens.list[at + 1..],
                [Open('('), ..] | [Punct(':'), Punct(':'), Punct('<'), ..]
            );
            // Printing a value runs its `fmt`.
            let word = if written == "to_string" {
                "fmt"
            } else {
                written
            };
            mentions.push(MentionedWord { word, is_call });
            if is_call
                && seen.len() < MAX_HELPERS
                && let Some(helper) = self.by_name.get(written)
                && !seen.contains(&helper.start)
            {
                self.add_mentions(helper.clone(), mentions, seen);
            }
        }
    }
}

/// The last of the student's functions that `caller` calls, up to the end of the statement on the
/// line at which it fails. One that only makes a value is the last choice.
pub fn likeliest<'c>(
    files: &CallerFiles,
    code: &'c FunctionIndex,
    caller: &Function,
    fails_at: Option<u32>,
) -> Option<&'c FunctionHead> {
    let file = files.file_of(caller);
    let mut mentions = Vec::new();
    let range = file.tokens_of(caller, fails_at)?;
    file.add_mentions(range, &mut mentions, &mut Vec::new());

    let is_mentioned = |name: &str| mentions.iter().any(|mention| mention.word == name);
    let function_meant_by = |name: &str| {
        let method_of_a_type_in_use = code.functions.iter().rfind(|function| {
            function.name == name && function.owner.as_deref().is_some_and(is_mentioned)
        });
        method_of_a_type_in_use.or_else(|| code.function(name))
    };
    mentions
        .iter()
        .filter(|mention| mention.is_call)
        .filter_map(|mention| function_meant_by(mention.word))
        .max_by_key(|function| !CONSTRUCTORS.contains(&function.name.as_str()))
}
