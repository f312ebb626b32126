//! Adds a plain sentence under a compiler's error, where its own help is missing or leads astray.
//!
//! To add advice, write a function from an [`ErrorInFile`] to a sentence, and list it in
//! [`ADVISERS`]. Advisers go by the compiler's own words, so their tests ask the real compiler.

mod error_in_file;
mod foreign_syntax;
mod ownership;
mod picture;
mod results;
#[cfg(test)]
mod tests;
mod types;

use crate::build::rustc::diagnostic::Diagnostic;
use crate::build::{CompileFailure, Package};
use error_in_file::ErrorInFile;
use std::collections::BTreeSet;

/// The first adviser that has something to say is heard.
const ADVISERS: &[fn(&ErrorInFile) -> Option<String>] = &[
    foreign_syntax::advise,
    results::advise,
    ownership::advise,
    types::advise,
];
/// Later errors get no advice, as few read that far.
const MAX_ERRORS: usize = 10;

/// Each sentence is given only once, under the first error that it fits. Only the first error gets a
/// [`picture`].
pub(crate) fn add_to(failure: &mut CompileFailure, package: &Package) {
    if let Some(first) = failure.errors.first_mut() {
        first.picture = ErrorInFile::new(first, package)
            .and_then(|error| picture::of(first, &error))
            .map(Box::new);
    }
    let mut given = BTreeSet::new();
    for error in failure.errors.iter_mut().take(MAX_ERRORS) {
        if let Some(sentence) = advise(error, package)
            && given.insert(sentence.clone())
        {
            error.advice = Some(sentence);
        }
    }
}

fn advise(diagnostic: &Diagnostic, package: &Package) -> Option<String> {
    let error = ErrorInFile::new(diagnostic, package)?;
    ADVISERS.iter().find_map(|adviser| adviser(&error))
}
