//! Converts a stored failure, whose fault had only seven kinds.

use super::warnings::{OldDiagnostic, SortedWarnings};
use crate::migration::value::{upgrade_tolerance, upgrade_value};
use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value as Json, json};

const PROGRAM_SIGNATURE: &str = "fn main()";
const TEST_RETURNED_ERROR: &str = "The test returns an error.";

#[derive(Deserialize)]
pub struct OldFailure {
    input: OldInput,
    fault: OldFault,
    location: Json,
    printed: String,
    findings: Vec<OldFinding>,
    warnings: Vec<OldDiagnostic>,
    #[serde(default)]
    refusal: Json,
}

#[derive(Deserialize)]
struct OldInput {
    /// It is empty if no call was made, and holds the source of a test.
    signature: String,
    /// A random generator's value is `null`.
    args: Vec<(String, Json)>,
    seed: Option<u32>,
    tolerance: Json,
    files: Json,
    example: usize,
    generated: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum OldFault {
    Wrong(Vec<OldDifference>),
    NotStarted {
        inside: Option<String>,
    },
    PrerequisiteNotStarted {
        folder: String,
    },
    Panicked {
        message: String,
    },
    Stopped(Json),
    Misfit {
        misfit: String,
        wanted: String,
        found: Option<String>,
    },
    DoesNotCompile,
}

#[derive(Deserialize)]
struct OldDifference {
    subject: Json,
    expected: Json,
    actual: Json,
}

#[derive(Deserialize)]
struct OldFinding {
    sentence: String,
    cells: Vec<(usize, usize)>,
    subject: Json,
    location: Option<Json>,
}

impl OldFailure {
    pub fn called_a_public_function(&self) -> bool {
        self.input.signature.starts_with("pub ")
    }

    pub fn upgrade(self, is_test: bool) -> Result<Json> {
        let mut warnings = SortedWarnings::of(&self.warnings)?;
        let fault = self.fault(is_test, &mut warnings.of_compiler);
        let has_input = match self.fault {
            OldFault::Misfit { .. } | OldFault::DoesNotCompile => false,
            // The signature of the function to write took the place of the test's source.
            OldFault::NotStarted { .. } if is_test => false,
            _ => !self.input.signature.is_empty(),
        };
        let findings: Vec<Json> = self.findings.iter().map(OldFinding::upgrade).collect();
        Ok(json!({
            "fault": fault,
            "input": has_input.then(|| self.input.upgrade(is_test)),
            "location": self.location,
            "printed": self.printed,
            "findings": findings,
            "warnings": warnings.of_compiler,
            "suspects": warnings.suspects,
            "panic_line": warnings.panic_line,
            "refusal": self.refusal,
        }))
    }

    /// The error of a driver or a test that does not compile is taken out of `warnings`.
    fn fault(&self, is_test: bool, warnings: &mut Vec<Json>) -> Json {
        let signature = &self.input.signature;
        match &self.fault {
            OldFault::Wrong(_) if signature.is_empty() => json!("broken_constraint"),
            OldFault::Wrong(differences) => self.wrong(differences, is_test),
            OldFault::NotStarted { inside } => {
                json!({ "not_started": { "inside": inside, "signature": signature } })
            }
            OldFault::PrerequisiteNotStarted { folder } => {
                json!({ "prerequisite_not_started": { "folder": folder } })
            }
            OldFault::Panicked { message }
                if message == "not yet implemented"
                    || message.starts_with("not yet implemented: ") =>
            {
                json!("unfinished")
            }
            OldFault::Panicked { message } => json!({ "panicked": { "message": message } }),
            OldFault::Stopped(stopped) => {
                let mut stopped = stopped.clone();
                let memory = stopped.pointer_mut("/stop/out_of_time/memory_mb");
                if let Some(unknown) = memory.filter(|memory| **memory == 0) {
                    *unknown = Json::Null;
                }
                json!({ "stopped": stopped })
            }
            OldFault::Misfit {
                misfit,
                wanted,
                found,
            } => {
                let signatures = json!({ "wanted": wanted, "found": found });
                // Only the failure of a driver or a test had a signature.
                if signature.is_empty() {
                    json!({ "misfit": { "misfit": misfit, "signatures": signatures } })
                } else if found.is_some() && warnings.is_empty() {
                    json!({ "stand_in_type": signatures })
                } else {
                    let cause = (!wanted.is_empty()).then_some(signatures);
                    json!({ "caller_does_not_compile": { "error": warnings.pop(), "cause": cause } })
                }
            }
            OldFault::DoesNotCompile => json!("does_not_compile"),
        }
    }

    fn wrong(&self, differences: &[OldDifference], is_test: bool) -> Json {
        let first = differences.first();
        if let Some(OldDifference {
            expected, actual, ..
        }) = first
            && let Some(wanted) = panic_message(expected)
        {
            let wanted = match wanted {
                "" => json!("any_message"),
                words => json!({ "message_containing": words }),
            };
            return match panic_message(actual) {
                Some(message) => json!({ "wrong_panic": { "wanted": wanted, "message": message } }),
                None => json!({ "missing_panic": { "wanted": wanted, "returned": value(actual) } }),
            };
        }
        if !is_test {
            let is_program = self.input.signature == PROGRAM_SIGNATURE;
            let differences = differences.iter().map(|old| old.upgrade(is_program));
            let differences: Vec<Json> = differences.collect();
            return json!({ "wrong_answer": differences });
        }
        let mut sentences = self.findings.iter().map(|finding| &finding.sentence);
        let how = match first {
            Some(sides) => json!({
                "unequal_sides": { "left": value(&sides.actual), "right": value(&sides.expected) }
            }),
            None if sentences.any(|sentence| sentence == TEST_RETURNED_ERROR) => {
                json!("returned_error")
            }
            None => json!("panicked"),
        };
        json!({ "failed_test": how })
    }
}

impl OldInput {
    fn upgrade(&self, is_test: bool) -> Json {
        let invocation = match &self.args[..] {
            _ if is_test => json!({ "test": { "source": self.signature } }),
            [(_, args), (_, stdin), _exit_code] if self.signature == PROGRAM_SIGNATURE => {
                json!({ "program": { "args": args, "stdin": stdin } })
            }
            args => {
                let argument = |(name, stored): &(String, Json)| match stored {
                    Json::Null => json!({ "rng": { "name": name } }),
                    _ => json!({ "value": { "name": name, "value": value(stored) } }),
                };
                let arguments: Vec<Json> = args.iter().map(argument).collect();
                json!({ "function": { "arguments": arguments, "seed": self.seed } })
            }
        };
        let mut tolerance = self.tolerance.clone();
        upgrade_tolerance(&mut tolerance);
        json!({
            "invocation": invocation,
            "files": self.files,
            "tolerance": tolerance,
            "example": self.example,
            "generated": self.generated,
        })
    }
}

impl OldDifference {
    /// A program's output was stored as its result, and its exit code as an argument.
    fn upgrade(&self, is_program: bool) -> Json {
        let subject = match &self.subject {
            subject if is_program && subject == "result" => json!("stdout"),
            subject if is_program && subject.get("after").is_some() => json!("exit_code"),
            subject => subject.clone(),
        };
        let discrepancy = match (value(&self.expected), value(&self.actual)) {
            (expected, Json::Null) => json!({ "missing_file": { "expected": expected } }),
            (Json::Null, actual) => json!({ "rejected": { "actual": actual } }),
            (expected, actual) => json!({ "unequal": { "expected": expected, "actual": actual } }),
        };
        json!({ "subject": subject, "discrepancy": discrepancy })
    }
}

impl OldFinding {
    fn upgrade(&self) -> Json {
        let points_at = match &self.location {
            Some(line) => json!({ "line": line }),
            None if self.cells.is_empty() => Json::Null,
            None => json!({ "cells": { "grid": self.subject, "cells": self.cells } }),
        };
        json!({ "sentence": self.sentence, "points_at": points_at })
    }
}

fn value(stored: &Json) -> Json {
    let mut value = stored.clone();
    upgrade_value(&mut value);
    value
}

/// A panic was stored as a struct named `panic!`, whose one field, if any, was its message.
fn panic_message(stored: &Json) -> Option<&str> {
    let data = &stored["data"];
    (data[0] == "panic!").then(|| data[2][0].as_str().unwrap_or_default())
}
