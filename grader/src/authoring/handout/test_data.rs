//! Tells from the strings in some code which files of the working folder it may open.

use crate::course::Sources;
use crate::course::rust::tokens::Token;
use std::collections::BTreeSet;

const OPENERS: [&str; 9] = [
    "Command",
    "File",
    "OpenOptions",
    "Path",
    "PathBuf",
    "fs",
    "include",
    "include_bytes",
    "include_str",
];

/// The strings of some Rust files.
pub struct StringsInCode {
    texts: BTreeSet<String>,
    pub opens_files: bool,
    lists_folders: bool,
}

impl StringsInCode {
    pub fn of(code: &Sources) -> Self {
        let rust = code.0.iter().filter(|(name, _)| name.ends_with(".rs"));
        let tokens = Vec::from_iter(rust.flat_map(|(_, code)| code.tokens_with_tests().list));
        let texts = tokens.iter().filter_map(|token| match token {
            Token::Text(text) => Some(text.trim_start_matches("./").to_owned()),
            _ => None,
        });
        let has = |words: &[&str]| tokens.iter().any(|token| token.is_one_of(words));
        Self {
            texts: texts.collect(),
            opens_files: has(&OPENERS),
            lists_folders: has(&["read_dir", "glob", "WalkDir"]),
        }
    }

    /// Whether one of the strings is this file's whole name.
    pub fn names(&self, file: &str) -> bool {
        self.texts.contains(file)
    }

    /// Whether the code could come to this file of `all` without naming it in full.
    pub fn may_lead_to(&self, file: &str, all: &BTreeSet<&str>) -> bool {
        let mut texts = self.texts.iter();
        self.lists_folders
            || self.names(file)
            || texts.any(|text| !all.contains(&**text) && may_make(text, file))
    }
}

/// Whether code could make the file's name out of this string.
fn may_make(text: &str, file: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    let piece = text.trim_matches(['/', '.']);
    let is_piece = |(at, _): (usize, &str)| {
        !file[..at].ends_with(is_in_name) && !file[at + piece.len()..].starts_with(is_in_name)
    };
    text.contains(file)
        || (!piece.is_empty() && file.match_indices(piece).any(is_piece))
        || fits_format(text, file)
}

/// Whether the text fits as a format string, as `data/{n}.txt` fits `data/7.txt`. A bare `{}` fits
/// anything, and so says nothing.
fn fits_format(text: &str, file: &str) -> bool {
    let literals = Vec::from_iter(text.split(['{', '}']).step_by(2));
    let [first, middle @ .., last] = &literals[..] else {
        return false;
    };
    // What comes before a slash may be the working folder itself.
    let last = last.trim_start_matches('/');
    let is_in_file = |literal: &&str| file.contains(literal.trim_start_matches('/'));
    literals.iter().any(|literal| !literal.is_empty())
        && file.starts_with(first)
        && middle.iter().all(is_in_file)
        && file.ends_with(last)
}
