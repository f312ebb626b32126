//! A job for the compiler: one crate, with all that decides what becomes of it.

use super::toolchain::executable;
use crate::course::rust::edition::RustEdition;
use crate::course::rust::sources::{LIB, Sources};
use std::path::{Path, PathBuf};
use toml::Table;

/// The extension of a file that lists a crate's functions in LLVM's language.
pub const LISTING: &str = "ll";

#[derive(Clone, Copy, Hash)]
pub struct Job<'a> {
    pub target: Target,
    /// The crate's name.
    pub name: &'a str,
    /// The crate's folder, as messages and panics are to name it.
    pub folder: &'a str,
    /// The file among the sources that the compiler starts from.
    pub root: &'a str,
    pub sources: &'a Sources,
    pub edition: RustEdition,
    pub libraries: &'a [Library],
    pub profile: Profile,
    pub strictness: Strictness,
    /// Flags beside those that follow from the other fields.
    pub extra_flags: &'a [String],
    /// The course's file of tests that the sources hold, if they hold one.
    pub test_file: Option<&'a str>,
    /// Whether the compiler keeps its work for the next build, which pays while code is edited.
    pub incremental: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Target {
    Library,
    Program,
    /// A program in which libtest runs the tests of the crate.
    Tests,
}

/// How machine code is made. The default is Cargo's plain build, without debug information.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub struct Profile {
    pub optimize: bool,
    /// Whether a backtrace can name lines.
    pub line_tables: bool,
    /// Whether the functions are listed too: beside a library, and in place of a program.
    pub listing: bool,
}

/// What the compiler is to object to.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Strictness {
    /// What it objects to under Cargo, with the lints of an exercise's manifest.
    AsUnderCargo,
    /// The program holds a library's code, and must show what would be wrong with that library.
    AsALibrary,
    /// Errors alone.
    WithoutLints,
    /// Clippy is the compiler, and no attribute silences its usual lints.
    Clippy,
}

/// A compiled crate that others can use.
#[derive(Clone, Debug, Hash)]
pub struct Library {
    pub name: String,
    /// Its name in a manifest, which may have `-` for `_`.
    pub package: String,
    pub file: PathBuf,
    /// The folders of the crates that it uses in turn.
    pub dependency_folders: Vec<PathBuf>,
}

impl<'a> Job<'a> {
    /// A plain build from `src/lib.rs` that uses no library.
    pub fn new(target: Target, name: &'a str, folder: &'a str, sources: &'a Sources) -> Self {
        Self {
            target,
            name,
            folder,
            root: LIB,
            sources,
            edition: RustEdition::default(),
            libraries: &[],
            profile: Profile::default(),
            strictness: Strictness::AsUnderCargo,
            extra_flags: &[],
            test_file: None,
            incremental: false,
        }
    }

    /// The library that this job has made at `file`.
    pub fn library(&self, file: PathBuf) -> Library {
        Library {
            name: self.name.into(),
            package: self.name.into(),
            file,
            dependency_folders: library_folders(self.libraries),
        }
    }

    /// The name of the file that this job makes.
    pub(super) fn file_name(&self) -> String {
        match self.target {
            Target::Library => format!("lib{}.rlib", self.name),
            _ if self.profile.listing => format!("{}.{LISTING}", self.name),
            Target::Program | Target::Tests => executable(self.name),
        }
    }

    /// A `Cargo.toml` for the job's folder. Macros such as rstest's look their own crate up in it.
    pub(super) fn manifest(&self) -> String {
        let name = self.name;
        let mut manifest = toml::toml! {
            [package]
            name = name
        };
        let libraries = self.libraries.iter();
        let dependencies = libraries.map(|library| (library.package.clone(), "*".into()));
        manifest.insert("dependencies".into(), Table::from_iter(dependencies).into());
        manifest.to_string()
    }

    pub(super) fn library_names(&self) -> Vec<&str> {
        let libraries = self.libraries.iter();
        libraries.map(|library| library.name.as_str()).collect()
    }
}

/// The folders of these libraries and of all that they use, each once.
pub(super) fn library_folders(libraries: &[Library]) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for library in libraries {
        folders.extend(library.file.parent().map(Path::to_owned));
        folders.extend(library.dependency_folders.iter().cloned());
    }
    folders.sort();
    folders.dedup();
    folders
}
