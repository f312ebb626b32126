//! One job for the compiler, and its place in the store.

pub(crate) mod command_line;
pub(crate) mod dep_info;
pub(crate) mod diagnostic;
pub(crate) mod invocation;
pub(crate) mod linker;
mod relinking;
pub(crate) mod toolchain;

use super::libraries::RECORDER;
use super::store::{self, Store, Workplace, integrity};
use crate::confine::Scratch;
use crate::course::rust::sources::{LIB, Sources};
use crate::support::digest::Digest;
use crate::support::files;
use anyhow::{Context, Result, bail};
use dep_info::OutsideInputs;
use diagnostic::Diagnostic;
use invocation::Ending;
use relinking::Exchangeable;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;
use toolchain::{Toolchain, executable};

/// Beside the crate's own folder, where a program's name cannot clash with that.
pub(super) const OUT: &str = "out";

/// The ending of a file that lists a crate's functions in LLVM's language.
pub(super) const LISTING: &str = "ll";

/// Tells this run of the grader from any other.
static THIS_RUN: LazyLock<RunId> = LazyLock::new(|| (std::process::id(), SystemTime::now()));

type RunId = (u32, SystemTime);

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
    /// Whether the functions are listed too: beside a library, and in place of a program.
    pub listing: bool,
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
    /// A failure in which the machine may have had a part holds for one run only.
    only_for: Option<RunId>,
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
        self.compile_with(toolchain, store, None)
    }

    /// For a program whose objects depend only on the `interface` of the library of this name.
    pub(crate) fn compile_or_relink(
        &self,
        toolchain: &Toolchain,
        store: &Store,
        (name, interface): (&str, Digest),
    ) -> Result<Compiled> {
        let (own, others): (Vec<_>, Vec<_>) =
            (self.libraries.iter().cloned()).partition(|it| it.name == name);
        let contents = search_folders(&others)
            .into_iter()
            .map(|it| Ok(integrity::require(&it)?.content));
        let rest = self.key(&contents.collect::<Result<Vec<_>>>()?, toolchain, store);
        // The linker's command holds paths, and its search path.
        let key = Digest::of((
            rest,
            interface,
            others,
            &toolchain.rustc,
            std::env::var_os("PATH"),
        ));
        let library = own.first().filter(|_| cfg!(target_os = "linux"));
        let exchangeable = library.map(|library| Exchangeable { library, key });
        self.compile_with(toolchain, store, exchangeable.as_ref())
    }

    fn compile_with(
        &self,
        toolchain: &Toolchain,
        store: &Store,
        exchangeable: Option<&Exchangeable>,
    ) -> Result<Compiled> {
        let folders = search_folders(self.libraries);
        let libraries = folders.iter().map(|folder| integrity::require(folder));
        let libraries = libraries.collect::<Result<Vec<_>>>()?;
        // By content: a library that was built again does not fit what was built on the old one.
        let mut contents: Vec<Digest> = libraries.iter().map(|it| it.content).collect();
        contents.sort();
        let key = self.key(&contents, toolchain, store);
        let valid = |record: &Record| {
            record.only_for.is_none_or(|run| run == *THIS_RUN) && record.outside.are_unchanged()
        };
        let record = store.get_or_make(key, valid, |folder| {
            let record = self.settle(toolchain, store, folder, exchangeable);
            libraries.iter().try_for_each(|it| it.require_unchanged())?;
            record
        })?;
        Ok(Compiled {
            reads_outside: !record.outside.is_empty(),
            file: (record.succeeded).then(|| store.folder(key).join(self.file_name())),
            diagnostics: record.diagnostics,
        })
    }

    /// It names no path, so a course that moves keeps its builds.
    fn key(&self, libraries: &[Digest], toolchain: &Toolchain, store: &Store) -> Digest {
        let names: Vec<&String> = self.libraries.iter().map(|it| &it.name).collect();
        let job = Job {
            libraries: &[],
            ..*self
        };
        let linker = store.sandbox.as_ref().map(|it| &it.linker.program);
        let tools = (toolchain, self.flags(), store.confinement(), linker);
        Digest::of((job, names, libraries, tools))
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
            Target::Program if self.profile.listing => format!("{}.{LISTING}", self.name),
            Target::Program => executable(self.name),
        }
    }

    /// A failure that does not plainly lie in the code is the code's only if right code compiles
    /// in its place, and it then fails again. Any other is an error, and so is never stored.
    fn settle(
        &self,
        toolchain: &Toolchain,
        store: &Store,
        destination: &Path,
        exchangeable: Option<&Exchangeable>,
    ) -> Result<Record> {
        let (mut ending, mut outside) =
            self.run(toolchain, store, Some(destination), exchangeable)?;
        if !matches!(ending, Ending::Decided { .. }) {
            let afresh = Job {
                incremental: false,
                ..*self
            };
            afresh.check_with_right_code(toolchain, store)?;
            (ending, outside) = afresh.run(toolchain, store, Some(destination), None)?;
        }
        let doubtful = |diagnostics| -> Result<_> {
            invocation::require_room(&store.scratch()?)?;
            // The machine may have broken since the first check.
            self.check_with_right_code(toolchain, store)?;
            Ok((false, diagnostics, Some(*THIS_RUN)))
        };
        let (succeeded, diagnostics, only_for) = match ending {
            Ending::Decided {
                succeeded,
                diagnostics,
            } => (succeeded, diagnostics, None),
            Ending::Doubtful(diagnostics) => doubtful(diagnostics)?,
            Ending::Unfinished(why) => doubtful(vec![Diagnostic::unfinished(&why)])?,
            Ending::Killed(how) => bail!("{how}; the machine may be short of memory"),
        };
        Ok(Record {
            succeeded,
            diagnostics,
            only_for,
            outside,
        })
    }

    /// Does this job on code that is right, and without its libraries, which may be a student's.
    fn check_with_right_code(&self, toolchain: &Toolchain, store: &Store) -> Result<()> {
        let job = Job {
            sources: &Sources::from_texts([(self.root, "pub fn main() {}")]),
            libraries: &[],
            incremental: false,
            ..*self
        };
        let said = match job.run(toolchain, store, None, None)?.0 {
            Ending::Decided {
                succeeded: true, ..
            } => return Ok(()),
            Ending::Decided { diagnostics, .. } | Ending::Doubtful(diagnostics) => {
                let first = diagnostics.first().map(|error| error.rendered.trim());
                first.unwrap_or_default().to_owned()
            }
            Ending::Unfinished(why) => why.trim().to_owned(),
            Ending::Killed(how) => format!("{how}; the machine may be short of memory"),
        };
        bail!("the compiler does not work here, even on right code:\n{said}")
    }

    /// One call. What it makes is left in the folder `destination`.
    fn run(
        &self,
        toolchain: &Toolchain,
        store: &Store,
        destination: Option<&Path>,
        exchangeable: Option<&Exchangeable>,
    ) -> Result<(Ending, OutsideInputs)> {
        let workplace = self.workplace(toolchain, store)?;
        let exchangeable = exchangeable.filter(|_| workplace.is_some());
        let mut scratch = store.scratch()?;
        let here = workplace
            .as_ref()
            .map_or(scratch.home(), |workplace| &workplace.path)
            .to_owned();
        let (crate_folder, out) = (here.join(self.folder), here.join(OUT));
        if let (Some(exchangeable), Some(folder)) = (exchangeable, destination)
            && exchangeable.link(&here, &folder.join(self.file_name()), &scratch)?
        {
            let ending = Ending::Decided {
                succeeded: true,
                diagnostics: Vec::new(),
            };
            return Ok((ending, OutsideInputs::default()));
        }
        if workplace.is_some() {
            store::remove_if_there(&crate_folder)?;
            store::remove_if_there(&out)?;
        }
        self.sources.write_to(&crate_folder)?;
        files::create_folder(&out)?;

        let mut command = self.command(&toolchain.as_seen_from(store), &here, &mut scratch)?;
        command.args(workplace.as_ref().map(|_| "-Cincremental=incremental"));
        command.args(exchangeable.iter().flat_map(|_| relinking::FLAGS));
        if self.target == Target::Library {
            scratch.expect_move_between_folders();
        }
        let ending = invocation::finish(command, &scratch)?;
        if let (
            Ending::Decided {
                succeeded: true, ..
            },
            Some(folder),
        ) = (&ending, destination)
        {
            self.take_out(&scratch, &out, &folder.join(self.file_name()))?;
        }
        let outside = match scratch.is_confined() {
            true => OutsideInputs::default(),
            false => OutsideInputs::listed_in(&out.join(format!("{}.d", self.name)), &here),
        };
        if let (
            Some(exchangeable),
            Ending::Decided {
                succeeded: true, ..
            },
        ) = (exchangeable, &ending)
            && outside.is_empty()
        {
            exchangeable.remember(&here)?;
        }
        match (&workplace, &ending) {
            (Some(workplace), Ending::Decided { .. }) => store.keep_workplace(workplace)?,
            (Some(_), _) => store::remove_if_there(&here)?,
            (None, _) => {}
        }
        Ok((ending, outside))
    }

    fn workplace(&self, toolchain: &Toolchain, store: &Store) -> Result<Option<Workplace>> {
        let kind = (self.target, self.profile, self.links(RECORDER));
        let slot = Digest::of((kind, self.folder, self.root, toolchain));
        match self.incremental && store.sandbox.is_none() {
            true => store.workplace(&format!("{}-{slot}", self.name)),
            false => Ok(None),
        }
    }

    fn take_out(&self, scratch: &Scratch, out: &Path, destination: &Path) -> Result<()> {
        let mut made = out.join(self.file_name());
        if self.target == Target::Library && !made.exists() {
            made = unmoved_library(out).context("the compiler has left no library")?;
        }
        scratch.take_out(&made, destination)?;
        if self.target == Target::Library && self.profile.listing {
            let listing = out.join(self.name).with_extension(LISTING);
            scratch.take_out(&listing, &destination.with_extension(LISTING))?;
        }
        // Windows and macOS keep line tables beside the program.
        for ending in ["pdb", "dSYM"].iter().filter(|_| self.profile.line_tables) {
            let tables = out.join(self.name).with_extension(ending);
            if tables.exists() {
                scratch.take_out(&tables, &destination.with_extension(ending))?;
            }
        }
        Ok(())
    }
}

/// The compiler writes a library in a folder of its own, from which some sandboxes cannot move it.
fn unmoved_library(out: &Path) -> Option<PathBuf> {
    let mut folders = out.read_dir().ok()?.flatten().map(|entry| entry.path());
    let folder = folders.find(|path| files::name_of(path).ends_with("temp-archive"))?;
    files::list(&folder).ok()?.pop()
}

pub(super) fn search_folders(libraries: &[Library]) -> Vec<PathBuf> {
    let own = libraries.iter().filter_map(|library| library.file.parent());
    let theirs = libraries.iter().flat_map(|library| &library.search);
    let mut folders: Vec<PathBuf> = own.map(Path::to_owned).chain(theirs.cloned()).collect();
    folders.sort();
    folders.dedup();
    folders
}

/// Builds an empty library and an empty program, and stores neither.
pub fn check_compiler(toolchain: &Toolchain, store: &Store) -> Result<()> {
    for target in [Target::Library, Target::Program] {
        let job = Job {
            target,
            name: "empty",
            folder: "empty",
            root: LIB,
            sources: &Sources::default(),
            libraries: &[],
            profile: Profile::default(),
            incremental: false,
        };
        job.check_with_right_code(toolchain, store)?;
    }
    Ok(())
}
