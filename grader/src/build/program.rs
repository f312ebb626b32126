//! What a build gives.

use super::rustc::diagnostic::Diagnostic;
use super::{Flavor, SignatureError};
use crate::course::Function;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Program {
    pub executable: PathBuf,
    /// Where it finds the standard library.
    pub std_folder: PathBuf,
    /// Those that it can call, by their number.
    pub functions: Vec<Arc<Function>>,
    pub misfits: BTreeMap<String, SignatureError>,
    pub warnings: Vec<Diagnostic>,
    pub flavor: Flavor,
    /// Whether it holds something that its sources do not show.
    pub reads_outside: bool,
}

impl Program {
    pub fn number_of(&self, function: &Function) -> Option<usize> {
        self.functions
            .iter()
            .position(|known| known.path == function.path)
    }
}

/// The errors of the package that stops a build: the one asked for, or one that it needs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CompileFailure {
    pub folder: String,
    pub errors: Vec<Diagnostic>,
}

impl CompileFailure {
    /// Whether the machine may have had a part in it.
    pub(crate) fn is_doubtful(&self) -> bool {
        self.errors.iter().any(Diagnostic::is_doubtful)
    }
}

pub type Built<T = Program> = Result<T, CompileFailure>;
