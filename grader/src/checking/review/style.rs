//! Holds finished code to clippy and rustfmt, with their default settings. A student cannot switch
//! either off, except where the stub does.

use super::failure;
use crate::build::Recipe;
use crate::build::rustc::diagnostic::{Diagnostic, Location};
use crate::course::Exercise;
use crate::course::rust::built_files::BuiltFiles;
use crate::course::writing::manifests;
use crate::judge::verdict::{Failure, Finding, ReviewFailure};
use crate::run::Runner;
use anyhow::Result;

/// These are about signatures, which are not the student's to change.
const SPARED_LINTS: [&str; 2] = ["ptr_arg", "too_many_arguments"];
const MAX_FINDINGS: usize = 10;

pub fn clippy(runner: &Runner, exercise: &Exercise, recipe: &Recipe) -> Result<Option<Failure>> {
    let stub = runner.course.stub(exercise.id())?;
    let counts = |warning: &Diagnostic| {
        let code = warning.code.as_deref().unwrap_or_default();
        let lint = code.trim_start_matches("clippy::");
        let is_spared = SPARED_LINTS.contains(&lint) || manifests::stub_allows(lint);
        let is_allowed_by_stub =
            !lint.is_empty() && stub.mentions(&[lint]) && stub.mentions(&["allow"]);
        !is_spared && !is_allowed_by_stub
    };
    let mut warnings = runner.builder.clippy(recipe, exercise.roots)?;
    warnings.retain(counts);
    // Only the first line of each is taken, as its notes may quote an earlier exercise's solution.
    let finding = |warning: &Diagnostic| {
        let lint = warning.code.as_ref().map(|code| format!(" ({code})"));
        let sentence = format!("{}{}", warning.message, lint.unwrap_or_default());
        at_line(&sentence, warning.locations.first().cloned())
    };
    let findings = Vec::from_iter(warnings.iter().take(MAX_FINDINGS).map(finding));
    Ok((!findings.is_empty()).then(|| failure(ReviewFailure::Clippy, findings)))
}

pub fn rustfmt(runner: &Runner, exercise: &Exercise, recipe: &Recipe) -> Result<Option<Failure>> {
    let package = &recipe.package;
    let may_skip = runner.course.stub(exercise.id())?.mentions(&["rustfmt"]);
    let built = BuiltFiles::among(&package.sources, exercise.roots).sources;
    let mut findings = Vec::new();
    for (name, file) in built.rust_files() {
        let code = built.text(name).unwrap_or_default();
        let tokens = file.tokens_with_tests();
        let skip = tokens.list.iter().position(|token| token.is("rustfmt"));
        let (line, sentence) = match skip.filter(|_| !may_skip) {
            Some(at) => (
                tokens.line(at),
                "this keeps rustfmt from its work; remove it",
            ),
            None => match runner.builder.formatted(&code, package.edition)? {
                Some(formatted) if formatted == code => continue,
                Some(formatted) => {
                    let pairs = code.lines().zip(formatted.lines());
                    let alike = pairs.take_while(|(own, wanted)| own == wanted).count();
                    let line = (alike + 1).min(code.lines().count());
                    (line, "rustfmt would change this; run `cargo fmt`")
                }
                None => (1, "rustfmt cannot read this file; `cargo fmt` says why"),
            },
        };
        let location = Location {
            file: format!("{}/{name}", package.folder),
            line: line as u32,
        };
        findings.push(at_line(sentence, Some(location)));
    }
    findings.truncate(MAX_FINDINGS);
    Ok((!findings.is_empty()).then(|| failure(ReviewFailure::Rustfmt, findings)))
}

/// Several of these are listed together, so each says where it is.
fn at_line(sentence: &str, location: Option<Location>) -> Finding {
    match &location {
        Some(Location { file, line }) => {
            let name = file.rsplit('/').next().unwrap_or_default();
            Finding::saying(format!("{name}, line {line}: {sentence}")).at(location)
        }
        None => Finding::saying(sentence),
    }
}
