//! For a test or a driver that does not compile with the student's code: the function that the
//! error is about, as the stub has it.

use super::{Evidence, Remark, Remarks};
use crate::build::Package;
use crate::course::rust::tokens::Tokens;
use crate::judge::code::{Code, FunctionHead};
use crate::judge::verdict::{CaseStatus, Finding};
use anyhow::Result;

pub(super) fn find(evidence: &Evidence) -> Result<Remarks> {
    let (attempt, mut remarks) = (evidence.attempt, Remarks::new());
    let cases = attempt
        .trials
        .iter()
        .zip(&attempt.verdict.cases)
        .enumerate();
    let unbuilt = Vec::from_iter(cases.filter_map(|(number, (trial, case))| {
        let failure = case
            .failure
            .as_ref()
            .filter(|_| case.status == CaseStatus::NotBuilt)?;
        Some((
            number,
            &trial.case.function.place.file,
            failure.warnings.first()?,
        ))
    }));
    if unbuilt.is_empty() {
        return Ok(remarks);
    }
    let package = &attempt.recipe.package;
    let own = Code::of(package);
    let stub = Code::of(&Package {
        sources: evidence.runner.course.stub(evidence.exercise.id())?,
        ..package.clone()
    });
    for (number, file, error) in unbuilt {
        let at = error.locations.iter().find(|at| at.file == file.path);
        let line = at.and_then(|at| file.text.lines().nth(at.line as usize - 1));
        let tokens = Tokens::of(line.unwrap_or_default().as_bytes());
        // A wrong result type may show only lines later, so any function of the file may be it.
        let in_file = Tokens::exact(&file.text).map_or(Vec::new(), |all| all.list);
        let differing = stub.functions.iter().filter(|wanted| {
            in_file.iter().any(|token| token.is(&wanted.name))
                && counterpart(&own, wanted).is_none_or(|found| !same_signature(found, wanted))
        });
        let is_on_the_line =
            |wanted: &&FunctionHead| tokens.list.iter().any(|it| it.is(&wanted.name));
        let differing = Vec::from_iter(differing);
        let only = differing.first().filter(|_| differing.len() == 1);
        let Some(wanted) = differing
            .iter()
            .copied()
            .find(is_on_the_line)
            .or(only.copied())
        else {
            continue;
        };
        let mut say =
            |sentence: String| remarks.push((number, Remark::Finding(Finding::saying(sentence))));
        let owner = wanted
            .owner
            .as_ref()
            .map_or(String::new(), |it| format!(", for `{it}`"));
        say(format!("The stub has `{}`{owner}.", wanted.signature));
        match counterpart(&own, wanted) {
            None => say("Your code has no such function.".into()),
            Some(found) => {
                say(format!("Yours is `{}`.", found.signature));
                remarks.push((number, Remark::Location(found.location.clone())));
            }
        }
    }
    Ok(remarks)
}

fn counterpart<'c>(code: &'c Code, of: &FunctionHead) -> Option<&'c FunctionHead> {
    (code.functions.iter()).find(|it| it.name == of.name && it.owner == of.owner)
}

/// Whatever its layout, and whether or not a parameter is marked as unused.
fn same_signature(a: &FunctionHead, b: &FunctionHead) -> bool {
    let bare = |head: &FunctionHead| head.signature.replace([' ', ',', '_'], "");
    bare(a) == bare(b)
}
