//! A plain sentence under a compiler's error, where its own help is missing or leads astray.

mod foreign_syntax;
mod ownership;
mod results;
mod types;

use crate::build::rustc::diagnostic::{Diagnostic, Location};
use crate::build::{CompileFailure, Package};
use crate::course::rust::tokens::{Token, Tokens};
use std::collections::BTreeSet;

/// The first that has something to say is heard.
const ADVISERS: &[fn(&Error) -> Option<String>] = &[
    foreign_syntax::advise,
    results::advise,
    ownership::advise,
    types::advise,
];
const MAX_ERRORS: usize = 10;
const MAX_NAME_CHARS: usize = 30;

/// One error, with the file that it points at.
struct Error<'a> {
    diagnostic: &'a Diagnostic,
    text: &'a str,
    tokens: &'a Tokens,
    at: &'a Location,
}

pub(crate) fn add_to(failure: &mut CompileFailure, package: &Package) {
    let mut said = BTreeSet::new();
    for diagnostic in failure.errors.iter_mut().take(MAX_ERRORS) {
        if let Some(sentence) = advise(diagnostic, package).filter(|it| said.insert(it.clone())) {
            diagnostic.advice = Some(sentence);
        }
    }
}

fn advise(diagnostic: &Diagnostic, package: &Package) -> Option<String> {
    let at = diagnostic.locations.first()?;
    let name = at.file.strip_prefix(&format!("{}/", package.folder))?;
    let text = package.sources.text(name)?;
    let error = Error {
        diagnostic,
        text: &text,
        tokens: package.sources.0[name].tokens(),
        at,
    };
    ADVISERS.iter().find_map(|advise| advise(&error))
}

impl Error<'_> {
    fn is(&self, code: &str) -> bool {
        self.diagnostic.has_code(code)
    }

    fn says(&self, words: &str) -> bool {
        self.diagnostic.rendered.contains(words)
    }

    /// What the message has between backticks.
    fn quoted(&self, number: usize) -> Option<&str> {
        self.diagnostic.message.split('`').nth(2 * number + 1)
    }

    /// From a label such as "expected `u8`, found `usize`".
    fn expected_and_found(&self) -> Option<(&str, &str)> {
        self.diagnostic.rendered.lines().find_map(|line| {
            let (expected, rest) = line.split_once(" expected `")?.1.split_once("`, found `")?;
            Some((expected, rest.split_once('`')?.0))
        })
    }

    /// The code above the `^`s, in backticks; or a plain word, if it is long.
    fn underlined(&self) -> String {
        let lines = Vec::from_iter(self.diagnostic.rendered.lines());
        let marked = lines.windows(2).find_map(|pair| {
            let is_marks = pair[1].trim_start().starts_with('|') && !pair[1].contains("_^");
            let columns = pair[0].chars().zip(pair[1].chars());
            let marked = String::from_iter(columns.filter(|it| it.1 == '^').map(|it| it.0));
            (is_marks && pair[0].is_ascii() && !marked.is_empty()).then_some(marked)
        });
        match marked.filter(|it| it.len() <= MAX_NAME_CHARS) {
            Some(code) => format!("`{code}`"),
            None => "the marked value".into(),
        }
    }

    /// Those that it points at in its file.
    fn lines(&self) -> impl Iterator<Item = usize> {
        let own = (self.diagnostic.locations.iter()).filter(|it| it.file == self.at.file);
        own.map(|it| it.line as usize)
    }

    fn tokens_of(&self, line: usize) -> Vec<Token> {
        let all = self.tokens.list.iter().enumerate();
        let on_it = all.filter(|(at, _)| self.tokens.line(*at) == line);
        on_it.map(|(_, token)| token.clone()).collect()
    }

    fn own_tokens(&self) -> Vec<Token> {
        self.tokens_of(self.at.line as usize)
    }
}
