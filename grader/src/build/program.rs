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
    pub misfits: BTreeMap<String, Misfit>,
    pub warnings: Vec<Diagnostic>,
    pub flavor: Flavor,
    /// Whether it holds something that its sources do not show.
    pub reads_outside: bool,
}

/// Why a function that the exercise asks for cannot be called.
#[derive(Clone, Debug)]
pub struct Misfit {
    pub error: SignatureError,
    /// The error behind a [`SignatureError::WrongType`], if the signature would not show it.
    pub cause: Option<Diagnostic>,
}

impl Program {
    /// The [`Misfit::cause`] of the function with this key.
    pub(crate) fn signature_error_cause(&self, function: &str) -> Option<&Diagnostic> {
        self.misfits.get(function)?.cause.as_ref()
    }

    /// Replaces all that the compiler has said of this program by what it has said of `other`.
    /// The messages of a build on the solutions may quote them.
    pub(crate) fn take_messages_from(&mut self, other: Option<&Self>) {
        self.warnings = other
            .map(|other| other.warnings.clone())
            .unwrap_or_default();
        for (function, misfit) in &mut self.misfits {
            misfit.cause = other.and_then(|other| other.signature_error_cause(function).cloned());
        }
    }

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
        self.errors.iter().any(|error| error.is_doubtful)
    }
}

/// What the compiler has made of someone's code. A fault of the machine or of the course is no
/// such outcome, but an error.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub enum Built<T = Program> {
    Compiled(T),
    Failed(CompileFailure),
}

impl<T> Built<T> {
    pub fn compiled(&self) -> Option<&T> {
        match self {
            Self::Compiled(made) => Some(made),
            Self::Failed(_) => None,
        }
    }

    pub fn failure(&self) -> Option<&CompileFailure> {
        match self {
            Self::Compiled(_) => None,
            Self::Failed(failure) => Some(failure),
        }
    }

    pub(super) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Built<U> {
        match self {
            Self::Compiled(made) => Built::Compiled(convert(made)),
            Self::Failed(failure) => Built::Failed(failure),
        }
    }
}
