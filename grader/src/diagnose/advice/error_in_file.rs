//! What an adviser may ask about an error, and about the code that it points at.

use crate::build::Package;
use crate::build::rustc::diagnostic::{Diagnostic, Location};
use crate::course::rust::source_file::SourceFile;
use crate::course::rust::tokens::Token;

/// Advice does not quote marked code that is longer than this.
const MAX_QUOTED_BYTES: usize = 30;

/// One error, with the student's file that it points at.
pub struct ErrorInFile<'a> {
    diagnostic: &'a Diagnostic,
    /// The error's main place.
    location: &'a Location,
    pub file: &'a SourceFile,
    text: String,
}

/// The types of a label such as "expected `u8`, found `usize`".
#[derive(Clone, Copy)]
pub struct TypeMismatch<'a> {
    pub expected: &'a str,
    pub found: &'a str,
}

impl<'a> ErrorInFile<'a> {
    /// There is none for an error outside the package.
    pub fn new(diagnostic: &'a Diagnostic, package: &'a Package) -> Option<Self> {
        let location = diagnostic.locations.first()?;
        Some(Self {
            diagnostic,
            location,
            file: package.source_file(&location.file)?,
            text: package.text_file(&location.file)?.text,
        })
    }

    /// The compiler's code, such as `E0308`. An error of syntax has none.
    pub fn code(&self) -> Option<&str> {
        self.diagnostic.code.as_deref()
    }

    /// The error's headline.
    pub fn message(&self) -> &str {
        &self.diagnostic.message
    }

    /// Whether the words are anywhere in the error, with its labels, notes and help.
    pub fn says(&self, words: &str) -> bool {
        self.diagnostic.rendered.contains(words)
    }

    /// The text that the headline has in its pair of backticks at this position, counted from 0.
    pub fn quoted(&self, position: usize) -> Option<&str> {
        self.message().split('`').nth(2 * position + 1)
    }

    pub fn mismatch(&self) -> Option<TypeMismatch<'_>> {
        self.diagnostic.rendered.lines().find_map(|line| {
            let (_, label) = line.split_once(" expected `")?;
            let (expected, rest) = label.split_once("`, found `")?;
            let (found, _) = rest.split_once('`')?;
            Some(TypeMismatch { expected, found })
        })
    }

    /// The code at the error's main place, if it is short and on one line.
    pub fn marked_code(&self) -> Option<String> {
        let line = self.text_of_line(self.main_line())?;
        let columns = self.diagnostic.column?..self.diagnostic.end_column?;
        let code: String = (1..)
            .zip(line.chars())
            .filter(|(column, _)| columns.contains(column))
            .map(|(_, character)| character)
            .collect();
        (1..=MAX_QUOTED_BYTES).contains(&code.len()).then_some(code)
    }

    /// What a sentence calls the code at the error's main place.
    pub fn marked_name(&self) -> String {
        match self.marked_code() {
            Some(code) => format!("`{code}`"),
            None => "the marked value".into(),
        }
    }

    pub fn main_line(&self) -> usize {
        self.location.line as usize
    }

    /// The lines of this file that the error points at, the main one first.
    pub fn lines(&self) -> impl Iterator<Item = usize> {
        let locations = self.diagnostic.locations.iter();
        locations
            .filter(|location| location.file == self.location.file)
            .map(|location| location.line as usize)
    }

    pub fn text_of_line(&self, line: usize) -> Option<&str> {
        self.text.lines().nth(line.checked_sub(1)?)
    }

    pub fn tokens_of_line(&self, line: usize) -> Vec<Token> {
        let tokens = self.file.tokens();
        (0..tokens.list.len())
            .filter(|&at| tokens.line(at) == line)
            .map(|at| tokens.list[at].clone())
            .collect()
    }

    pub fn main_tokens(&self) -> Vec<Token> {
        self.tokens_of_line(self.main_line())
    }

    pub fn line_has(&self, line: usize, word: &str) -> bool {
        self.tokens_of_line(line).iter().any(|token| token.is(word))
    }

    pub fn main_line_has(&self, word: &str) -> bool {
        self.line_has(self.main_line(), word)
    }
}
