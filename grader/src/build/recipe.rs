//! What there is to build: someone's crates, and the functions that are to be called.
//!
//! An exercise becomes one program for the student's own functions, and one for each file of
//! drivers or tests. So a file that does not compile, or that is hidden, leaves no trace in the
//! others. What a crate may use comes from `exercise.toml`, never from a manifest that a student
//! can edit.

use super::rustc::Profile;
use crate::course::rust::edition::RustEdition;
use crate::course::rust::source_file::SourceFile;
use crate::course::rust::sources::LIB;
use crate::course::{Function, FunctionKind, Sources, TextFile};
use crate::support::digest::Digest;
use std::sync::Arc;

/// A crate to build.
#[derive(Clone, Debug, Hash)]
pub struct Package {
    pub name: String,
    /// The crate's folder, from the course's root. Messages and panics name files by it.
    pub folder: String,
    pub sources: Sources,
    pub edition: RustEdition,
    /// The names of the packages, and of the crates from `course.toml`, that it may use.
    pub uses: Vec<String>,
    /// Whether someone is working on it, so that the next build will be much like this one.
    pub being_edited: bool,
}

/// A package, with all that it needs and the functions that its programs must be able to call.
#[derive(Clone)]
pub struct Recipe {
    pub package: Package,
    /// The packages that it builds on, each after those that it uses.
    pub prerequisites: Vec<Package>,
    pub functions: Vec<Arc<Function>>,
    pub optimize: bool,
}

/// A variation of a build that answers one question about a failure.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Flavor {
    #[default]
    Plain,
    /// Printing does nothing. Is the code slow only because it prints?
    Muted,
    /// Backtraces have lines. Where did the code call the library that panicked?
    Traceable,
    /// The program is only a listing of its functions, and cannot be run. Who calls whom?
    Listed,
}

impl Package {
    /// A file's name within the package, for a path as messages and panics give it.
    pub(crate) fn name_of<'p>(&self, path: &'p str) -> Option<&'p str> {
        path.strip_prefix(&self.folder)?.strip_prefix('/')
    }

    /// The file at a path as messages and panics give it, if it is this package's.
    pub(crate) fn source_file(&self, path: &str) -> Option<&SourceFile> {
        self.sources.0.get(self.name_of(path)?)
    }

    /// The same file as text, if it can be decoded.
    pub(crate) fn text_file(&self, path: &str) -> Option<TextFile> {
        Some(TextFile {
            path: path.into(),
            text: self.sources.text(self.name_of(path)?)?,
        })
    }

    /// A package `own`, in a folder of that name, whose only file is this library.
    #[cfg(test)]
    pub(crate) fn for_tests(library: &str) -> Self {
        Self {
            name: "own".into(),
            folder: "own".into(),
            sources: Sources::from_texts([(LIB, library)]),
            uses: Vec::new(),
            edition: Default::default(),
            being_edited: false,
        }
    }

    /// The path of `src/lib.rs`, as messages and panics name it.
    pub(super) fn root_file(&self) -> String {
        format!("{}/{LIB}", self.folder)
    }

    /// The package as its program and its tests see it, which may use its library.
    pub(super) fn using_itself(&self) -> Self {
        let mut user = self.clone();
        user.uses.push(self.name.clone());
        user
    }

    pub fn may_start_threads(&self) -> bool {
        self.sources.mentions(&["spawn", "spawn_scoped"])
    }

    /// To send a signal, safe code needs another process, or a crate that is made for it.
    pub fn can_send_signals(&self) -> bool {
        let words = ["unsafe", "global_asm", "Command", "kill", "raise"];
        self.sources.mentions(&words)
    }
}

impl Recipe {
    /// The prerequisites, and then the recipe's own package.
    pub fn packages(&self) -> impl Iterator<Item = &Package> {
        self.prerequisites.iter().chain([&self.package])
    }

    /// Whether any of its packages may use a crate that is no exercise.
    pub fn uses_other_crates(&self) -> bool {
        let is_exercise = |name: &String| self.packages().any(|package| package.name == *name);
        !self
            .packages()
            .flat_map(|package| &package.uses)
            .all(is_exercise)
    }

    /// The kind of the functions, in a recipe for one program.
    pub fn kind(&self) -> FunctionKind {
        let first = self.functions.first();
        first.map_or(FunctionKind::Own, |function| function.kind)
    }

    /// The same code, with only the functions of the program that calls `function`.
    pub fn part_for(&self, function: &Function) -> Self {
        let mut part = self.clone();
        part.functions
            .retain(|other| other.shares_program_with(function));
        part
    }

    /// A recipe for each program that these functions need.
    pub(super) fn parts_for<'f>(
        &self,
        functions: impl IntoIterator<Item = &'f Function>,
    ) -> Vec<Self> {
        let mut parts: Vec<Self> = Vec::new();
        for function in functions {
            if !parts.iter().any(|part| part.is_for(function)) {
                parts.push(self.part_for(function));
            }
        }
        parts
    }

    /// Whether this recipe for one program is the one that is meant to call `function`.
    pub fn is_for(&self, function: &Function) -> bool {
        let first = self.functions.first();
        first.is_some_and(|first| first.shares_program_with(function))
    }

    pub(super) fn key(&self) -> Digest {
        let functions = Vec::from_iter(self.functions.iter().map(|function| &function.path));
        Digest::of((&self.package, &self.prerequisites, functions, self.optimize))
    }

    pub(super) fn profile(&self, flavor: Flavor) -> Profile {
        Profile {
            optimize: self.optimize,
            line_tables: matches!(flavor, Flavor::Traceable | Flavor::Listed),
            listing: flavor == Flavor::Listed,
        }
    }
}
