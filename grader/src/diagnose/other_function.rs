//! Sends the student to another function than the one that a case names: one that it calls and that
//! fails too, or one that a test or a driver needs and that is not as in the stub.

use super::evidence::{Blame, Evidence};
use super::remark::{Remark, Remarks};
use crate::build::Package;
use crate::build::rustc::diagnostic::Diagnostic;
use crate::course::TextFile;
use crate::course::rust::tokens::Tokens;
use crate::judge::code::{FunctionHead, FunctionIndex};
use crate::judge::verdict::{Fault, Signatures};
use anyhow::Result;
use std::collections::BTreeMap;

/// The compiler's codes for an unknown method, function, import and path.
const MISSING_NAME: [&str; 4] = ["E0599", "E0425", "E0432", "E0433"];

/// A case whose test or driver does not compile with the student's code.
struct UnbuiltCaller<'a> {
    position: usize,
    file: &'a TextFile,
    error: &'a Diagnostic,
}

/// A function of the stub that the student's code lacks, or declares in another way.
#[derive(Clone, Copy)]
struct ChangedFunction<'a> {
    wanted: &'a FunctionHead,
    found: Option<&'a FunctionHead>,
}

/// A file of tests or drivers, with the changed functions that it names.
struct AffectedFile<'a> {
    path: &'a str,
    lines: Vec<&'a str>,
    changed: Vec<ChangedFunction<'a>>,
}

pub(super) fn find_failing_callee(evidence: &Evidence) -> Result<Remarks> {
    let mut remarks = Remarks::new();
    for failing in &evidence.functions {
        if let Blame::Callee(name) = &failing.blame {
            let sentence = format!("It calls `{name}`, which fails too. Mend that first.");
            remarks.extend(evidence.on_all_failures(&failing.function, &Remark::saying(sentence)));
        }
    }
    Ok(remarks)
}

pub(super) fn find_changed_signature(evidence: &Evidence) -> Result<Remarks> {
    let mut remarks = Remarks::new();
    let unbuilt = unbuilt_callers(evidence);
    if unbuilt.is_empty() {
        return Ok(remarks);
    }
    let package = &evidence.attempt.recipe.package;
    let own = FunctionIndex::of(package);
    let stub = FunctionIndex::of(&Package {
        sources: evidence.runner.course.stub(evidence.exercise.id())?,
        ..package.clone()
    });
    let changed = changed_functions(&stub, &own);

    let mut files = BTreeMap::new();
    for caller in unbuilt {
        let file = files
            .entry(&caller.file.path)
            .or_insert_with(|| AffectedFile::new(caller.file, &changed));
        if let Some(function) = file.cause_of(caller.error)
            && let Some(remark) = function.remark_under(caller.error)
        {
            if let Some(found) = function.found {
                remarks.push(Remark::Location(found.location.clone()).on(caller.position));
            }
            remarks.push(remark.on(caller.position));
        }
    }
    Ok(remarks)
}

fn unbuilt_callers<'a>(evidence: &Evidence<'a>) -> Vec<UnbuiltCaller<'a>> {
    let unbuilt = evidence.cases().filter_map(|case| {
        let Fault::CallerDoesNotCompile { error, .. } = case.verdict.fault()? else {
            return None;
        };
        Some(UnbuiltCaller {
            position: case.position,
            file: &case.trial.case.function.place.file,
            error: error.as_ref()?,
        })
    });
    unbuilt.collect()
}

fn changed_functions<'a>(
    stub: &'a FunctionIndex,
    own: &'a FunctionIndex,
) -> Vec<ChangedFunction<'a>> {
    // Layout is no change, and neither is marking a parameter as unused.
    let bare = |head: &FunctionHead| head.signature.replace([' ', ',', '_'], "");
    let changed = stub.functions.iter().filter_map(|wanted| {
        let mut functions = own.functions.iter();
        let found = functions.find(|own| own.name == wanted.name && own.owner == wanted.owner);
        let is_same = found.is_some_and(|found| bare(found) == bare(wanted));
        (!is_same).then_some(ChangedFunction { wanted, found })
    });
    changed.collect()
}

impl<'a> AffectedFile<'a> {
    fn new(file: &'a TextFile, changed: &[ChangedFunction<'a>]) -> Self {
        let tokens = Tokens::exact(&file.text);
        let is_named = |function: &&ChangedFunction| {
            tokens
                .as_ref()
                .is_some_and(|tokens| function.is_named_in(tokens))
        };
        Self {
            path: &file.path,
            lines: file.text.lines().collect(),
            changed: changed.iter().filter(is_named).copied().collect(),
        }
    }

    /// The changed function that an error in this file is about.
    fn cause_of(&self, error: &Diagnostic) -> Option<ChangedFunction<'a>> {
        let location = error.locations.iter().find(|at| at.file == self.path);
        if let Some(line) = location.and_then(|at| self.lines.get(at.line as usize - 1))
            && let tokens = Tokens::of(line)
            && let Some(&named) = self
                .changed
                .iter()
                .find(|changed| changed.is_named_in(&tokens))
        {
            return Some(named);
        }
        // A wrong result type may show only lines later. A missing function is always named on the
        // error's own line.
        match self.changed[..] {
            [only] if only.found.is_some() => Some(only),
            _ => None,
        }
    }
}

impl ChangedFunction<'_> {
    fn is_named_in(&self, tokens: &Tokens) -> bool {
        tokens.has_one_of(&[&self.wanted.name])
    }

    fn remark_under(&self, error: &Diagnostic) -> Option<Remark> {
        let name = &self.wanted.name;
        let sentence = match (self.found, &self.wanted.owner) {
            (Some(_), _) => format!("your `{name}` is not declared as in the stub"),
            // A derive or a macro may make the function, and then the error is about something else.
            (None, _) if !error.has_code_among(&MISSING_NAME) => return None,
            (None, Some(owner)) => format!("your code has no `{name}` for `{owner}`"),
            (None, None) => format!("your code has no `{name}`"),
        };
        let signatures = Signatures {
            wanted: self.wanted.signature.clone(),
            found: self.found.map(|found| found.signature.clone()),
        };
        Some(Remark::ChangedSignature {
            sentence,
            signatures,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::rustc::diagnostic::Location;

    const STUB: &str = "pub fn parse(_text: &str) -> u8 { todo!() } pub fn show() { todo!() }";
    const TEST: &str = "let n = parse(\"1\");\nassert_eq!(n, 1);\nshow();";

    /// The function that is blamed for an error on this line of the test.
    fn blamed(own: &str, line: u32) -> Option<String> {
        let [stub, own] = [STUB, own].map(|code| FunctionIndex::of(&Package::for_tests(code)));
        let file = TextFile {
            path: "test.rs".into(),
            text: TEST.into(),
        };
        let mut error = Diagnostic::error("refused".into());
        let path = file.path.clone();
        error.locations = vec![Location { file: path, line }];
        let affected = AffectedFile::new(&file, &changed_functions(&stub, &own));
        Some(affected.cause_of(&error)?.wanted.name.clone())
    }

    #[test]
    fn only_a_function_that_is_there_is_blamed_for_an_error_on_another_line() {
        let other_result = "pub fn parse(text: &str) -> u16 { 1 } pub fn show() {}";
        assert_eq!(blamed(other_result, 2).unwrap(), "parse");
        let without_show = "pub fn parse(\ntext: &str,\n) -> u8 { 1 }";
        assert_eq!(blamed(without_show, 3).unwrap(), "show");
        assert_eq!(blamed(without_show, 1), None);
    }
}
