//! One job for the compiler, and its place in the store.

use super::diagnostic::Diagnostic;
use super::invocation::{self, Ending};
use super::outside::OutsideInputs;
use super::store::Store;
use super::toolchain::{Toolchain, executable};
use crate::confine::Cell;
use crate::course::sources::{LIB, Sources};
use crate::support::{digest::Digest, files, words};
use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Beside the crate's own folder, where a program's name cannot clash with that.
const OUT: &str = "out";

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Target {
    Library,
    Program,
}

/// A compiled crate that others can use.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Library {
    pub name: String,
    pub file: PathBuf,
    /// Where the crates that it uses in turn are.
    pub search: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub struct Profile {
    pub optimize: bool,
    /// Whether a backtrace can name lines.
    pub line_tables: bool,
}

/// All that decides what the compiler makes.
#[derive(Clone, Copy, Hash)]
pub struct Job<'a> {
    pub target: Target,
    pub name: &'a str,
    /// What messages call the crate's folder.
    pub folder: &'a str,
    /// The file among the sources that the compiler starts from.
    pub root: &'a str,
    pub sources: &'a Sources,
    pub libraries: &'a [Library],
    pub profile: Profile,
    /// Worth it for code that is being edited.
    pub incremental: bool,
}

#[derive(Serialize, Deserialize)]
struct Record {
    succeeded: bool,
    diagnostics: Vec<Diagnostic>,
    #[serde(flatten)]
    outside: OutsideInputs,
}

pub struct Compiled {
    /// The library or program, unless the code has errors.
    pub file: Option<PathBuf>,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether it holds something that its sources do not show.
    pub reads_outside: bool,
}

impl Job<'_> {
    pub fn compile(&self, toolchain: &Toolchain, store: &Store) -> Result<Compiled> {
        let key = self.key(toolchain, store);
        let file = store.folder(key).join(self.file_name());
        let valid = |record: &Record| {
            (!record.succeeded || file.is_file()) && record.outside.are_unchanged()
        };
        let record = store.get_or_make(key, valid, |_| self.run(toolchain, store, Some(&file)))?;
        Ok(Compiled {
            reads_outside: !record.outside.is_empty(),
            file: record.succeeded.then_some(file),
            diagnostics: record.diagnostics,
        })
    }

    /// Libraries count by their place within the store, so a course that moves keeps its builds.
    fn key(&self, toolchain: &Toolchain, store: &Store) -> Digest {
        let within = |path: &PathBuf| path.strip_prefix(&store.root).unwrap_or(path).to_owned();
        let portable = |library: &Library| Library {
            name: library.name.clone(),
            file: within(&library.file),
            search: library.search.iter().map(within).collect(),
        };
        let libraries: Vec<Library> = self.libraries.iter().map(portable).collect();
        let job = Job {
            libraries: &libraries,
            ..*self
        };
        // Unconfined, the same code may have read the answers.
        Digest::of((job, toolchain, self.flags(), store.sandbox.is_some()))
    }

    /// The library that this job made at `file`.
    pub fn library(&self, file: PathBuf) -> Library {
        Library {
            name: self.name.into(),
            file,
            search: search_folders(self.libraries),
        }
    }

    fn file_name(&self) -> String {
        match self.target {
            Target::Library => format!("lib{}.rlib", self.name),
            Target::Program => executable(self.name),
        }
    }

    fn flags(&self) -> Vec<&'static str> {
        let mut flags = vec![
            "--edition=2024",
            "--error-format=json",
            "--diagnostic-width=100",
            "--emit=link,dep-info",
            "-Coverflow-checks=on",
            "-Cdebug-assertions=on",
            "-Cembed-bitcode=no",
        ];
        flags.extend(match self.target {
            Target::Library => &["--crate-type=rlib"][..],
            Target::Program => &["--crate-type=bin", "-Cprefer-dynamic"],
        });
        // With more units, threads and object files cost more than the little code that they share.
        flags.push(if self.incremental {
            "-Ccodegen-units=4"
        } else {
            "-Ccodegen-units=1"
        });
        flags.extend(self.profile.optimize.then_some("-Copt-level=2"));
        match self.profile.line_tables {
            true => flags.push("-Cdebuginfo=line-tables-only"),
            false if self.target == Target::Program => flags.push("-Cstrip=symbols"),
            false => {}
        }
        flags
    }

    fn run(
        &self,
        toolchain: &Toolchain,
        store: &Store,
        destination: Option<&Path>,
    ) -> Result<Record> {
        let slot = Digest::of((self.target, self.folder, self.profile, toolchain));
        let workplace = match self.incremental && store.sandbox.is_none() {
            true => store.workplace(&format!("{}-{slot}", self.name))?,
            false => None,
        };
        let mut cell = store.cell()?;
        let here = workplace
            .as_ref()
            .map_or(cell.home(), |workplace| &workplace.path)
            .to_owned();
        let crate_folder = here.join(self.folder);
        if workplace.is_some() && crate_folder.exists() {
            std::fs::remove_dir_all(&crate_folder)?;
        }
        self.sources.write_to(&crate_folder)?;
        files::create_folder(&here.join(OUT))?;

        let mut command = self.command(&toolchain.as_seen_from(store), &here, &mut cell)?;
        command.args(workplace.as_ref().map(|_| "-Cincremental=incremental"));
        let (succeeded, diagnostics) = match invocation::finish(command, &cell)? {
            Ending::Decided {
                succeeded,
                diagnostics,
            } => (succeeded, diagnostics),
            Ending::Unclear(said)
                if destination.is_some() && check_compiler(toolchain, store).is_ok() =>
            {
                let message = format!("the compiler could not finish with this code\n{said}");
                (false, vec![Diagnostic::error(message)])
            }
            Ending::Unclear(said) => bail!(
                "the compiler does not work here:\n{}",
                words::shorten(&said, 2_000)
            ),
        };
        let out = here.join(OUT);
        if let Some(destination) = destination.filter(|_| succeeded) {
            self.take_out(&cell, &out, destination)?;
        }
        let outside = match cell.is_confined() {
            true => OutsideInputs::default(),
            false => OutsideInputs::listed_in(&out.join(format!("{}.d", self.name)), &here),
        };
        Ok(Record {
            succeeded,
            diagnostics,
            outside,
        })
    }

    /// The call, for sources that lie under `here`. The cell is opened to the libraries.
    fn command(&self, toolchain: &Toolchain, here: &Path, cell: &mut Cell) -> Result<Command> {
        let mut command = Command::new(&toolchain.rustc);
        let root = format!("{}/{}", self.folder, self.root);
        command.current_dir(here).arg(root.trim_start_matches('/'));
        command.args(self.flags());
        command.args(["--crate-name", self.name, "--out-dir", OUT]);
        let mut admitted = BTreeMap::new();
        for folder in search_folders(self.libraries) {
            let reached = cell.admit(&folder)?;
            command.arg(prefixed("-Ldependency=", &reached));
            admitted.insert(folder, reached);
        }
        for Library { name, file, .. } in self.libraries {
            let folder = file.parent().and_then(|folder| admitted.get(folder));
            let reached = folder
                .context("a library has no folder")?
                .join(&*files::name_of(file));
            command.arg(prefixed(&format!("--extern={name}="), &reached));
        }
        if cell.is_confined() {
            // `env!` can read whatever is here.
            command.env_clear();
            command.env("PATH", "/usr/bin:/bin").env("TMPDIR", here);
        }
        command
            .env("CARGO_PKG_NAME", self.name)
            .env("CARGO_CRATE_NAME", self.name)
            .env("CARGO_PKG_VERSION", "0.1.0")
            .env("CARGO_MANIFEST_DIR", here.join(self.folder));
        Ok(command)
    }

    fn take_out(&self, cell: &Cell, out: &Path, destination: &Path) -> Result<()> {
        cell.take_out(&out.join(self.file_name()), destination)?;
        // Windows and macOS keep line tables beside the program.
        for ending in ["pdb", "dSYM"].iter().filter(|_| self.profile.line_tables) {
            let tables = out.join(self.name).with_extension(ending);
            if tables.exists() {
                cell.take_out(&tables, &destination.with_extension(ending))?;
            }
        }
        Ok(())
    }
}

fn search_folders(libraries: &[Library]) -> Vec<PathBuf> {
    let own = libraries.iter().filter_map(|library| library.file.parent());
    let theirs = libraries.iter().flat_map(|library| &library.search);
    let mut folders: Vec<PathBuf> = own.map(Path::to_owned).chain(theirs.cloned()).collect();
    folders.sort();
    folders.dedup();
    folders
}

fn prefixed(prefix: &str, path: &Path) -> OsString {
    [prefix.as_ref(), path.as_os_str()].into_iter().collect()
}

/// Builds an empty program. If that works, a failure a moment ago was the code's doing.
pub fn check_compiler(toolchain: &Toolchain, store: &Store) -> Result<()> {
    let job = Job {
        target: Target::Program,
        name: "empty",
        folder: "empty",
        root: LIB,
        sources: &Sources::from_texts([(LIB, "fn main() {}")]),
        libraries: &[],
        profile: Profile::default(),
        incremental: false,
    };
    let Record {
        succeeded,
        diagnostics,
        ..
    } = job.run(toolchain, store, None)?;
    let said = diagnostics.first().map_or("", |error| &error.rendered);
    anyhow::ensure!(succeeded, "the compiler does not work here:\n{said}");
    Ok(())
}
