//! What a build gives: a program, or the errors that stand in its way.

use super::recipe::{Flavor, Recipe};
use super::rustc::diagnostic::Diagnostic;
use crate::course::Function;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// What the compiler has made of someone's code. A fault of the machine or of the course is no
/// such outcome, but an error.
#[derive(Clone, Debug)]
#[must_use]
pub enum Built<T = Program> {
    Compiled(T),
    Failed(CompileFailure),
}

/// A program that calls someone's functions by number.
#[derive(Clone, Debug)]
pub struct Program {
    pub executable: PathBuf,
    /// The exercise's own program, if these are tests that start it.
    pub companion: Option<PathBuf>,
    /// The folder in which it finds the standard library.
    pub std_folder: PathBuf,
    /// What it needs in its environment.
    pub variables: Vec<(&'static str, String)>,
    /// The functions that it can call. The position of each is its number.
    pub functions: Vec<Arc<Function>>,
    /// The functions that were asked for and that it cannot call, by their keys.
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SignatureError {
    Missing,
    Private,
    WrongType,
}

/// The errors of the package that stops a build: the one asked for, or one that it needs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CompileFailure {
    /// That package's folder.
    pub folder: String,
    pub errors: Vec<Diagnostic>,
}

/// One of an exercise's programs: what was to be built, and what became of it.
#[derive(Clone)]
pub struct ProgramBuild {
    pub recipe: Recipe,
    pub built: Built,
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

    /// The failure of the recipe's own package.
    pub(super) fn failed(recipe: &Recipe, errors: Vec<Diagnostic>) -> Self {
        let folder = recipe.package.folder.clone();
        Self::Failed(CompileFailure { folder, errors })
    }
}

impl Program {
    /// The files that are started when it runs.
    pub fn executables(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.executable].into_iter().chain(&self.companion)
    }

    pub fn number_of(&self, function: &Function) -> Option<usize> {
        let mut functions = self.functions.iter();
        functions.position(|known| known.path == function.path)
    }

    /// The [`Misfit::cause`] of the function with this key.
    pub fn signature_error_cause(&self, function: &str) -> Option<&Diagnostic> {
        self.misfits.get(function)?.cause.as_ref()
    }

    /// Replaces all that the compiler has said of this program by what it has said of `other`.
    /// The messages of a build on the solutions may quote them.
    pub fn take_messages_from(&mut self, other: Option<&Self>) {
        self.warnings = other.map_or_else(Vec::new, |other| other.warnings.clone());
        for (function, misfit) in &mut self.misfits {
            misfit.cause = other.and_then(|other| other.signature_error_cause(function).cloned());
        }
    }
}

impl CompileFailure {
    /// Whether the machine may have had a part in the failure.
    pub fn is_doubtful(&self) -> bool {
        self.errors.iter().any(|error| error.is_doubtful)
    }
}

impl ProgramBuild {
    /// The build that is meant to call `function`, or else the first.
    pub fn of<'b>(builds: &'b [Self], function: &Function) -> &'b Self {
        let meant = builds.iter().find(|build| build.recipe.is_for(function));
        meant.unwrap_or(&builds[0])
    }

    /// The program, if there is one and it can call `function`.
    pub fn calling(&self, function: &Function) -> Option<&Program> {
        let program = self.built.compiled();
        program.filter(|program| program.number_of(function).is_some())
    }
}
