//! What the solution and the known mistakes do, for a student's code to be held against.
//!
//! This data is worked out when a function first fails. A handout has no solution, so it carries
//! the data ready, in `fixtures/NN_name/derived/`. The stored form of these types and the way their
//! digests are made are therefore part of the course's format.

mod fingerprint;
mod generator_use;
mod mistake_lines;

pub(super) use fingerprint::Likeness;
pub(crate) use fingerprint::{CallKey, Fingerprint, KnownMistake, Symptom};
pub(crate) use generator_use::GeneratorUse;
pub(super) use mistake_lines::LineShape;
pub(crate) use mistake_lines::MistakeLines;

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What the solution and the known mistakes do on one function's visible cases.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct ReferenceRuns {
    pub mistakes: Vec<KnownMistake>,
    /// Where each mistake lies, by its name. A mistake without an entry is never held against the
    /// student's lines.
    pub lines: BTreeMap<String, MistakeLines>,
    /// How the solution uses its random generator in each call.
    pub draws: BTreeMap<CallKey, Vec<GeneratorUse>>,
}
