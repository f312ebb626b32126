//! One call of the compiler.

use super::diagnostic::Diagnostic;
use super::store::{Store, Workplace};
use super::toolchain::{Stamp, Toolchain, executable, stamp};
use crate::confine::{Bounds, Process};
use crate::course::sources::{LIB, Sources};
use crate::support::{digest::Digest, files, words};
use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

const CPU_TIME: Duration = Duration::from_secs(60);
const MAX_OUTPUT_BYTES: u64 = 4 * 1024 * 1024;
const MAX_DIAGNOSTICS: usize = 200;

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
    /// Files and variables that the code reads from outside its own folder.
    outside_files: Vec<(PathBuf, Option<Stamp>)>,
    variables: Vec<(String, Option<String>)>,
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
            (!record.succeeded || file.is_file())
                && record
                    .outside_files
                    .iter()
                    .all(|(path, then)| stamp(path) == *then)
                && record
                    .variables
                    .iter()
                    .all(|(name, then)| std::env::var(name).ok() == *then)
        };
        let record = store.get_or_make(key, valid, |_| self.run(toolchain, store, &file))?;
        Ok(Compiled {
            reads_outside: !record.outside_files.is_empty() || !record.variables.is_empty(),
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
        Digest::of((job, toolchain, self.flags()))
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
        flags.extend(self.profile.optimize.then_some("-Copt-level=2"));
        match self.profile.line_tables {
            true => flags.push("-Cdebuginfo=line-tables-only"),
            false if self.target == Target::Program => flags.push("-Cstrip=symbols"),
            false => {}
        }
        flags
    }

    fn run(&self, toolchain: &Toolchain, store: &Store, destination: &Path) -> Result<Record> {
        let slot = Digest::of((self.target, self.folder, self.profile, toolchain));
        let workplace =
            store.workplace(self.incremental.then(|| format!("{}-{slot}", self.name)))?;
        let (here, crate_folder) = (workplace.path(), workplace.path().join(self.folder));
        if crate_folder.exists() {
            std::fs::remove_dir_all(&crate_folder)?;
        }
        self.sources.write_to(&crate_folder)?;

        let mut command = Command::new(&toolchain.rustc);
        command
            .current_dir(here)
            .arg(format!("{}/{LIB}", self.folder))
            .args(self.flags());
        command.args(["--crate-name", self.name, "--out-dir", "."]);
        if let Workplace::Lasting(..) = workplace {
            command.arg("-Cincremental=incremental");
        }
        for library in self.libraries {
            command.arg(prefixed(
                &format!("--extern={}=", library.name),
                &library.file,
            ));
        }
        for folder in search_folders(self.libraries) {
            command.arg(prefixed("-Ldependency=", &folder));
        }
        command.envs([
            ("CARGO_PKG_NAME", self.name),
            ("CARGO_CRATE_NAME", self.name),
        ]);
        command
            .env("CARGO_PKG_VERSION", "0.1.0")
            .env("CARGO_MANIFEST_DIR", &crate_folder);

        let (succeeded, diagnostics) = finish(command, toolchain)?;
        if succeeded {
            std::fs::rename(here.join(self.file_name()), destination)?;
        }
        let inputs = files::read_text(&here.join(format!("{}.d", self.name))).unwrap_or_default();
        let read = inputs.lines().filter_map(|line| line.strip_suffix(':'));
        let read = read.map(|path| PathBuf::from(path.replace("\\ ", " ")));
        let outside = read.filter(|path| path.is_absolute() && !path.starts_with(here));
        let variables = inputs
            .lines()
            .filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next());
        let variables = variables.filter(|name| !name.starts_with("CARGO_"));
        Ok(Record {
            succeeded,
            diagnostics,
            outside_files: outside.map(|path| (path.clone(), stamp(&path))).collect(),
            variables: variables
                .map(|name| (name.into(), std::env::var(name).ok()))
                .collect(),
        })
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

/// Runs the compiler. A failure that is not the code's is an error, and so is never stored.
fn finish(mut command: Command, toolchain: &Toolchain) -> Result<(bool, Vec<Diagnostic>)> {
    let (reader, writer) = std::io::pipe()?;
    command
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer);
    let bounds = Bounds {
        cpu_time: Some(CPU_TIME),
        ..Bounds::default()
    };
    let mut process = Process::start(command, bounds)
        .with_context(|| format!("cannot run {}", toolchain.rustc.display()))?;
    let mut output = Vec::new();
    (&reader).take(MAX_OUTPUT_BYTES).read_to_end(&mut output)?;
    std::io::copy(&mut &reader, &mut std::io::sink())?;
    let used_its_time = process.cpu_time().is_some_and(|used| used >= CPU_TIME);
    let status = process.wait()?;

    let output = String::from_utf8_lossy(&output);
    let mut diagnostics: Vec<Diagnostic> = output.lines().filter_map(Diagnostic::parse).collect();
    diagnostics.sort_by_key(|diagnostic| !diagnostic.is_error);
    diagnostics.truncate(MAX_DIAGNOSTICS);
    if status.success() || diagnostics.iter().any(Diagnostic::blames_the_code) {
        return Ok((status.success(), diagnostics));
    }
    if used_its_time {
        let message = format!("compiling took more than {} seconds", CPU_TIME.as_secs());
        return Ok((false, vec![Diagnostic::error(message)]));
    }
    let said = diagnostics.iter().find(|diagnostic| diagnostic.is_error);
    let said = words::shorten(said.map_or(&*output, |error| &error.rendered).trim(), 2_000);
    bail!("the compiler failed for a reason outside the code ({status}):\n{said}")
}
