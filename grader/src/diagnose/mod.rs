//! Stage 5: a verdict in, remarks on its failures out. No remark can change a status or a score.
//!
//! A new kind of finding is a file with a `find`, and a line in [`FINDERS`].

pub(crate) mod advice;
pub(crate) mod answers;
mod draws;
mod evidence;
pub(crate) mod explaining_rules;
mod failing_callee;
mod known_mistake;
pub(crate) mod locate;
mod needed_function;
pub(crate) mod panic_line;
mod printed_answer;
pub(crate) mod rearranged;
pub(crate) mod recording;
pub(crate) mod reference;
mod stray_output;

pub(crate) use evidence::{Evidence, Failed};

use crate::build::rustc::diagnostic::Location;
use crate::judge::verdict::{CaseVerdict, Fault, Finding, RecognisedMistake, Signatures};
use anyhow::Result;

/// In the order in which their findings are shown.
const FINDERS: &[fn(&Evidence) -> Result<Remarks>] = &[
    panic_line::find,
    needed_function::find,
    explaining_rules::find,
    printed_answer::find,
    stray_output::find,
    known_mistake::find,
    rearranged::find,
    failing_callee::find,
    answers::find,
    draws::find,
];

/// Each with the number of its case in the verdict.
pub(crate) type Remarks = Vec<(usize, Remark)>;

/// All that diagnosis can add to a failing case.
#[derive(Clone)]
pub(crate) enum Remark {
    Finding(Finding),
    /// A better place to look than the function's head.
    Location(Location),
    /// Why a driver or a test does not compile: a function that is not as in the stub.
    Signature {
        sentence: String,
        wanted: String,
        found: Option<String>,
    },
    Mistake {
        name: String,
        hint: String,
    },
    Behaviour(String),
}

pub(crate) fn diagnose(evidence: &Evidence) -> Result<Remarks> {
    let found = FINDERS.iter().map(|find| find(evidence));
    Ok(found.collect::<Result<Vec<_>>>()?.concat())
}

pub(crate) fn add_to(cases: &mut [CaseVerdict], remarks: Remarks) {
    for (number, remark) in remarks {
        let case = &mut cases[number];
        let Some(failure) = case.failure_mut() else {
            continue;
        };
        match remark {
            Remark::Finding(finding) => failure.findings.push(finding),
            Remark::Location(location) => failure.location = Some(location),
            Remark::Behaviour(digest) => case.behaviour = Some(digest),
            Remark::Signature {
                sentence,
                wanted,
                found,
            } => {
                if let Fault::CallerDoesNotCompile { error, cause } = &mut failure.fault {
                    // For a missing `count` or `len`, the compiler speaks of iterators.
                    error.take_if(|_| found.is_none());
                    *cause = Some(Signatures { wanted, found });
                    failure.findings = vec![Finding::saying(sentence)];
                }
            }
            Remark::Mistake { name, hint } => {
                case.mistake = Some(RecognisedMistake { name, hint });
            }
        }
    }
}
