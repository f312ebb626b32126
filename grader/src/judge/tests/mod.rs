//! Tests of the judge, on exercises from `sample`.

mod answers;
mod called;
mod panics;
mod scores;
mod unbuilt;

use super::verdict::Failure;

fn sentences(failure: &Failure) -> Vec<&str> {
    let findings = failure.findings.iter();
    findings.map(|finding| &*finding.sentence).collect()
}
