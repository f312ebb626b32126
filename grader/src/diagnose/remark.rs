//! All that a finder can add to a failing case. Nothing here reaches a status or a score.

use crate::build::rustc::diagnostic::Location;
use crate::judge::verdict::{CaseVerdict, Fault, Finding, RecognisedMistake, Signatures};

pub(crate) type Remarks = Vec<CaseRemark>;

pub(crate) struct CaseRemark {
    /// The position of the case in its verdict.
    case: usize,
    remark: Remark,
}

#[derive(Clone)]
pub(crate) enum Remark {
    Finding(Finding),
    /// A better place to look than the function's head.
    Location(Location),
    /// A driver or a test does not compile, because a function is not as in the stub.
    ChangedSignature {
        sentence: String,
        signatures: Signatures,
    },
    Mistake(RecognisedMistake),
    /// The digest of the function's fingerprint.
    Behaviour(String),
}

pub(crate) fn add_to(cases: &mut [CaseVerdict], remarks: Remarks) {
    for CaseRemark { case, remark } in remarks {
        remark.add_to(&mut cases[case]);
    }
}

impl Remark {
    /// A finding that points at nothing.
    pub fn saying(sentence: impl Into<String>) -> Self {
        Self::Finding(Finding::saying(sentence))
    }

    /// Addresses the remark to the case at this position of the verdict.
    pub fn on(self, case: usize) -> CaseRemark {
        CaseRemark { case, remark: self }
    }

    fn add_to(self, case: &mut CaseVerdict) {
        let Some(failure) = case.failure_mut() else {
            return;
        };
        match self {
            Self::Finding(finding) => failure.findings.push(finding),
            Self::Location(location) => failure.location = Some(location),
            Self::ChangedSignature {
                sentence,
                signatures,
            } => {
                if let Fault::CallerDoesNotCompile { error, cause } = &mut failure.fault {
                    // For a missing `count` or `len`, the compiler speaks of iterators.
                    if signatures.found.is_none() {
                        *error = None;
                    }
                    *cause = Some(signatures);
                    failure.findings = vec![Finding::saying(sentence)];
                }
            }
            Self::Mistake(mistake) => case.mistake = Some(mistake),
            Self::Behaviour(digest) => case.behaviour = Some(digest),
        }
    }
}
