//! For a test or a driver that does not compile with the student's code: the function that the
//! error is about, as the stub has it.

use super::{Evidence, Remark, Remarks};
use crate::build::Package;
use crate::build::rustc::diagnostic::Diagnostic;
use crate::course::rust::tokens::Tokens;
use crate::judge::code::{FunctionHead, FunctionIndex};
use crate::judge::verdict::Fault;
use anyhow::Result;
use std::collections::BTreeMap;

pub(super) fn find(evidence: &Evidence) -> Result<Remarks> {
    let (attempt, mut remarks) = (evidence.attempt, Remarks::new());
    let cases = attempt
        .trials
        .iter()
        .zip(&attempt.verdict.cases)
        .enumerate();
    let unbuilt = Vec::from_iter(cases.filter_map(|(number, (trial, case))| {
        let Fault::CallerDoesNotCompile { error, .. } = case.fault()? else {
            return None;
        };
        Some((number, &trial.case.function.place.file, error.as_ref()?))
    }));
    if unbuilt.is_empty() {
        return Ok(remarks);
    }
    let package = &attempt.recipe.package;
    let own = FunctionIndex::of(package);
    let stub = FunctionIndex::of(&Package {
        sources: evidence.runner.course.stub(evidence.exercise.id())?,
        ..package.clone()
    });
    // A wrong result type may show only lines later, so any function of the file may be it.
    let differing_in = |text: &str| {
        let in_file = Tokens::exact(text).map_or(Vec::new(), |all| all.list);
        Vec::from_iter(stub.functions.iter().filter(|wanted| {
            in_file.iter().any(|token| token.is(&wanted.name))
                && counterpart(&own, wanted).is_none_or(|found| !same_signature(found, wanted))
        }))
    };
    let mut files = BTreeMap::new();
    for (number, file, error) in unbuilt {
        let read = || (Vec::from_iter(file.text.lines()), differing_in(&file.text));
        let (lines, differing) = &*files.entry(&file.path).or_insert_with(read);
        let at = error.locations.iter().find(|at| at.file == file.path);
        let line = at.and_then(|at| lines.get(at.line as usize - 1).copied());
        let tokens = Tokens::of(line.unwrap_or_default());
        let is_on_the_line =
            |wanted: &&&FunctionHead| tokens.list.iter().any(|it| it.is(&wanted.name));
        // One that is missing is always named where the error is.
        let only = (differing.first())
            .filter(|it| differing.len() == 1 && counterpart(&own, it).is_some());
        let Some(wanted) = differing.iter().find(is_on_the_line).or(only) else {
            continue;
        };
        let (name, found) = (&wanted.name, counterpart(&own, wanted));
        let sentence = match (found, &wanted.owner) {
            (Some(_), _) => format!("your `{name}` is not declared as in the stub"),
            // A derive or a macro may make it, and then the error is about something else.
            (None, _) if !is_about_a_missing_name(error) => continue,
            (None, Some(owner)) => format!("your code has no `{name}` for `{owner}`"),
            (None, None) => format!("your code has no `{name}`"),
        };
        remarks.extend(found.map(|it| (number, Remark::Location(it.location.clone()))));
        let (wanted, found) = (
            wanted.signature.clone(),
            found.map(|it| it.signature.clone()),
        );
        remarks.push((
            number,
            Remark::Signature {
                sentence,
                wanted,
                found,
            },
        ));
    }
    Ok(remarks)
}

fn counterpart<'c>(code: &'c FunctionIndex, of: &FunctionHead) -> Option<&'c FunctionHead> {
    (code.functions.iter()).find(|it| it.name == of.name && it.owner == of.owner)
}

/// Whatever its layout, and whether or not a parameter is marked as unused.
fn same_signature(a: &FunctionHead, b: &FunctionHead) -> bool {
    let bare = |head: &FunctionHead| head.signature.replace([' ', ',', '_'], "");
    bare(a) == bare(b)
}

/// An unknown method, function, import or path.
fn is_about_a_missing_name(error: &Diagnostic) -> bool {
    let codes = ["[E0599]", "[E0425]", "[E0432]", "[E0433]"];
    codes.iter().any(|code| error.rendered.contains(code))
}
