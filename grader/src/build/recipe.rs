//! What there is to build.

use super::rustc::{Job, Library, Profile, Target};
use crate::course::rust::source_file::SourceFile;
use crate::course::rust::sources::LIB;
use crate::course::{Function, FunctionKind, Sources, TextFile};
use crate::support::digest::Digest;
use std::sync::Arc;

/// A crate to build.
#[derive(Clone, Debug, Hash)]
pub struct Package {
    pub name: String,
    /// From the course's root; messages and panics name files by it.
    pub folder: String,
    pub sources: Sources,
    /// Other packages and crates from `course.toml`, by name.
    pub uses: Vec<String>,
    /// Whether someone is working on it, so that the next build will be much like this one.
    pub being_edited: bool,
}

/// A variation of a build that answers one question about a failure.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Flavor {
    #[default]
    Plain,
    /// Printing does nothing: is the code slow only because it prints?
    Muted,
    /// Backtraces have lines: where did the code call the library that panicked?
    Traceable,
    /// Who calls whom? Its program is only a listing, and cannot be run.
    Listed,
}

#[derive(Clone)]
pub struct Recipe {
    pub package: Package,
    /// Each after those that it uses.
    pub prerequisites: Vec<Package>,
    pub functions: Vec<Arc<Function>>,
    pub optimize: bool,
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
            being_edited: false,
        }
    }

    /// As messages and panics name it.
    pub(super) fn root_file(&self) -> String {
        format!("{}/{LIB}", self.folder)
    }

    pub(crate) fn may_start_threads(&self) -> bool {
        self.sources.mentions(&["spawn", "spawn_scoped"])
    }

    /// Safe code needs another process for that, or a crate made for it.
    pub(crate) fn can_send_signals(&self) -> bool {
        let words = ["unsafe", "global_asm", "Command", "kill", "raise"];
        self.sources.mentions(&words)
    }

    pub(super) fn job<'a>(
        &'a self,
        target: Target,
        sources: &'a Sources,
        libraries: &'a [Library],
        profile: Profile,
    ) -> Job<'a> {
        Job {
            target,
            name: &self.name,
            folder: &self.folder,
            root: LIB,
            sources,
            libraries,
            profile,
            // Incremental builds inline less, and optimised code is timed.
            incremental: self.being_edited && profile == Profile::default(),
        }
    }
}

impl Recipe {
    /// The prerequisites, and then its own.
    pub fn packages(&self) -> impl Iterator<Item = &Package> {
        self.prerequisites.iter().chain([&self.package])
    }

    /// Of the functions of one [`ProgramBuild`](super::ProgramBuild).
    pub(crate) fn kind(&self) -> FunctionKind {
        self.functions
            .first()
            .map_or(FunctionKind::Own, |it| it.kind)
    }

    pub(super) fn key(&self) -> Digest {
        let functions: Vec<_> = self
            .functions
            .iter()
            .map(|function| &function.path)
            .collect();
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
