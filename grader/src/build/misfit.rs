//! Reads the errors of a harness that does not compile against code that does.

use super::diagnostic::Diagnostic;
use super::{CompileFailure, Package, harness};
use crate::course::api::Function;
use anyhow::{Result, bail};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Why a function cannot be called.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misfit {
    Missing,
    Private,
    WrongType,
}

pub fn find_misfits(
    functions: &[Arc<Function>],
    diagnostics: &[Diagnostic],
) -> BTreeMap<String, Misfit> {
    let misfit = |error: &Diagnostic| {
        let name = &harness::function_at(error, functions)?.name;
        let about_it = error.message.contains(&format!("function `{name}`"))
            || error.message.contains(&format!("function import `{name}`"));
        let misfit = match &*error.code {
            "E0425" if about_it => Misfit::Missing,
            "E0603" if about_it => Misfit::Private,
            _ => Misfit::WrongType,
        };
        Some((name.clone(), misfit))
    };
    // Reversed, so that a function's first error is the one that stays.
    diagnostics
        .iter()
        .rev()
        .filter(|said| said.is_error)
        .filter_map(misfit)
        .collect()
}

/// A crate that compiles alone may still fail to link, as when it names a symbol that nothing
/// defines. An error that points at a line is the harness's own.
pub fn unlinkable(package: &Package, errors: Vec<Diagnostic>) -> Result<CompileFailure> {
    let folder = package.folder.clone();
    match errors.iter().find(|error| error.blames_the_code()) {
        None => Ok(CompileFailure { folder, errors }),
        Some(error) => bail!(
            "the grader cannot build its harness for {folder}:\n{}",
            error.rendered
        ),
    }
}
