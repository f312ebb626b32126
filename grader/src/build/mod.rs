//! Stage 2: writes a small program that calls functions by name, compiles it with someone's
//! code, and keeps the result under a key made of everything that went in.

mod crates;
pub mod diagnostic;
mod harness;
mod invocation;
mod misfit;
mod mute;
pub mod rustc;
mod shelf;
pub mod store;
pub mod together;
pub mod toolchain;

use crate::course::Course;
use crate::course::api::Function;
use crate::course::sources::{LIB, Sources};
use crate::support::{digest::Digest, memo::Memo, words};
use anyhow::{Context, Result, bail};
use diagnostic::Diagnostic;
use harness::Position;
pub use misfit::Misfit;
use misfit::{find_misfits, unlinkable};
use rustc::{Compiled, Job, Library, Profile, Target};
use shelf::Shelf;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use store::Store;
use toolchain::Toolchain;

const HARNESS_FILE: &str = "grader_harness.rs";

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
}

#[derive(Clone)]
pub struct Recipe {
    pub package: Package,
    /// Each after those that it uses.
    pub prerequisites: Vec<Package>,
    pub functions: Vec<Arc<Function>>,
    pub optimize: bool,
}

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
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct CompileFailure {
    pub folder: String,
    pub errors: Vec<Diagnostic>,
}

pub type Built<T = Program> = Result<T, CompileFailure>;

pub struct Builder<'c> {
    course: &'c Course,
    pub toolchain: Toolchain,
    pub store: Store,
    /// Builds that were made together with others, by their recipe's key.
    ready: Memo<Digest, Built>,
}

impl<'c> Builder<'c> {
    pub fn new(course: &'c Course) -> Result<Self> {
        let store = Store {
            root: course.cache(),
            sandbox: None,
        };
        let toolchain = Toolchain::find(&course.root, &store.root)?;
        Ok(Self {
            course,
            toolchain,
            store,
            ready: Memo::default(),
        })
    }

    /// The outer error is the machine's or the course's; the inner one is the code's.
    pub fn build(&self, recipe: &Recipe, flavor: Flavor) -> Result<Built> {
        if let Some(ready) = self
            .ready
            .get(&recipe.key())
            .filter(|_| flavor == Flavor::Plain)
        {
            return Ok(Built::clone(&ready));
        }
        let profile = Profile {
            optimize: recipe.optimize,
            line_tables: flavor == Flavor::Traceable,
        };
        let mut shelf = self.shelf(recipe.prerequisites.iter().chain([&recipe.package]), flavor)?;
        for package in &recipe.prerequisites {
            // One that does not compile matters only if it is asked for.
            let _ = self.shelve(package, &mut shelf, profile, flavor)?;
        }
        let program = |compiled: Compiled, functions, misfits, outside: bool| {
            Some(Program {
                executable: compiled.file?,
                std_folder: self.toolchain.as_seen_from(&self.store).std_folder(),
                functions,
                misfits,
                warnings: compiled.diagnostics,
                flavor,
                reads_outside: outside || compiled.reads_outside,
            })
        };
        let mut functions = recipe.functions.clone();
        let in_one = self.in_one_call(recipe, &shelf, profile, flavor)?;
        if let Some(program) =
            in_one.and_then(|c| program(c, functions.clone(), BTreeMap::new(), shelf.reads_outside))
        {
            return Ok(Ok(program));
        }

        let warnings = match self.shelve(&recipe.package, &mut shelf, profile, flavor)? {
            Ok(warnings) => warnings,
            Err(failure) => return Ok(Err(failure)),
        };
        let libraries = [&shelf.always[..], &shelf.by_name].concat();
        let mut misfits = BTreeMap::new();
        // The compiler stops after its first failing pass, so one round may not find every misfit.
        loop {
            let compiled = self.link_harness(&functions, &libraries, profile)?;
            if compiled.file.is_some() {
                let compiled = Compiled {
                    diagnostics: warnings,
                    ..compiled
                };
                return program(compiled, functions, misfits, shelf.reads_outside)
                    .map(Ok)
                    .context("no program");
            }
            let found = find_misfits(&functions, &compiled.diagnostics);
            if found.is_empty() {
                return unlinkable(&recipe.package, compiled.diagnostics).map(Err);
            }
            functions.retain(|function| !found.contains_key(&function.name));
            misfits.extend(found);
        }
    }

    /// Builds code of the course's own, in which any error is the course's.
    pub fn build_trusted(&self, recipe: &Recipe) -> Result<Program> {
        let folder = &recipe.package.folder;
        match self.build(recipe, Flavor::Plain)? {
            Ok(program) if program.misfits.is_empty() => Ok(program),
            Ok(program) => {
                let names = words::join(program.misfits.keys(), ", ");
                bail!("{folder}: cannot call {names}; the types that they use must be public")
            }
            Err(CompileFailure { folder, errors }) => {
                let errors = words::join(errors.iter().take(5).map(|error| &error.rendered), "");
                bail!("{folder} does not compile:\n\n{}", errors.trim_end())
            }
        }
    }

    pub fn check_compiler(&self) -> Result<()> {
        rustc::check_compiler(&self.toolchain, &self.store)
    }

    fn compile(&self, job: &Job) -> Result<Compiled> {
        job.compile(&self.toolchain, &self.store)
    }

    /// The quick way: the harness is added to the crate itself, which saves a compiler call.
    /// It only ever confirms. Whatever goes wrong here is looked at again with the crate alone.
    fn in_one_call(
        &self,
        recipe: &Recipe,
        shelf: &Shelf,
        profile: Profile,
        flavor: Flavor,
    ) -> Result<Option<Compiled>> {
        let Recipe {
            package, functions, ..
        } = recipe;
        let mut sources = flavored(package, flavor);
        let suitable = functions
            .iter()
            .all(|function| harness::can_stand_inside(function));
        let Some(root) = sources
            .0
            .get_mut(LIB)
            .filter(|root| suitable && str::from_utf8(root).is_ok_and(ends_with_an_item))
        else {
            return Ok(None);
        };
        root.extend(format!("\n::core::include!({HARNESS_FILE:?});\n").bytes());
        let harness = harness::source(functions, Position::Inside);
        sources
            .0
            .insert(format!("src/{HARNESS_FILE}"), harness.into_bytes());
        let compiled = self.compile(&job(
            Target::Program,
            package,
            &sources,
            &shelf.for_package(package),
            profile,
        ));
        Ok(compiled.ok())
    }

    /// The harness as a crate of its own.
    fn link_harness(
        &self,
        functions: &[Arc<Function>],
        libraries: &[Library],
        profile: Profile,
    ) -> Result<Compiled> {
        self.compile(&Job {
            target: Target::Program,
            name: "grader_harness",
            folder: "harness",
            sources: &Sources::from_texts([(LIB, &*harness::source(functions, Position::Outside))]),
            libraries,
            profile: Profile {
                optimize: false,
                ..profile
            },
            incremental: false,
        })
    }

    /// Builds a package for later ones to use, and gives its warnings.
    fn shelve(
        &self,
        package: &Package,
        shelf: &mut Shelf,
        profile: Profile,
        flavor: Flavor,
    ) -> Result<Built<Vec<Diagnostic>>> {
        let built = self.library(package, shelf, profile, flavor)?;
        match &built {
            Ok((library, _)) => shelf.by_name.push(library.clone()),
            Err(failure) => shelf.failures.push((package.name.clone(), failure.clone())),
        }
        Ok(built.map(|(_, warnings)| warnings))
    }

    /// The package alone, and its warnings.
    fn library(
        &self,
        package: &Package,
        shelf: &mut Shelf,
        profile: Profile,
        flavor: Flavor,
    ) -> Result<Built<(Library, Vec<Diagnostic>)>> {
        let failure = |errors| CompileFailure {
            folder: package.folder.clone(),
            errors,
        };
        if let Some(error) = unreadable(package) {
            return Ok(Err(failure(vec![error])));
        }
        let (sources, libraries) = (flavored(package, flavor), shelf.for_package(package));
        let job = job(Target::Library, package, &sources, &libraries, profile);
        let Compiled {
            file,
            mut diagnostics,
            reads_outside,
        } = self.compile(&job)?;
        shelf.reads_outside |= reads_outside;
        if let Some(file) = file {
            return Ok(Ok((job.library(file), diagnostics)));
        }
        diagnostics.retain(|diagnostic| diagnostic.is_error);
        // A prerequisite that does not compile matters only if the code asks for it.
        let asks_for = |name: &str| {
            let unresolved = diagnostics
                .iter()
                .filter(|error| ["E0432", "E0433", "E0463"].contains(&&*error.code));
            package.uses.iter().any(|used| used == name)
                && unresolved
                    .into_iter()
                    .any(|error| error.rendered.contains(&format!("`{name}`")))
        };
        let needed = shelf.failures.iter().find(|(name, _)| asks_for(name));
        Ok(Err(needed.map_or_else(
            || failure(diagnostics.clone()),
            |(_, theirs)| theirs.clone(),
        )))
    }
}

fn job<'a>(
    target: Target,
    package: &'a Package,
    sources: &'a Sources,
    libraries: &'a [Library],
    profile: Profile,
) -> Job<'a> {
    Job {
        target,
        name: &package.name,
        folder: &package.folder,
        sources,
        libraries,
        profile,
        // Incremental builds inline less, and optimised code is timed.
        incremental: package.being_edited && profile == Profile::default(),
    }
}

/// Whether text can be added safely. A doc comment or attribute left dangling at the end is an
/// error, which what follows would hide. In doubt the answer is no, and costs only time.
fn ends_with_an_item(code: &str) -> bool {
    let last_line = code.trim_end().lines().next_back().unwrap_or_default();
    last_line.ends_with(['}', ';']) && !last_line.contains("//")
}

fn flavored(package: &Package, flavor: Flavor) -> Sources {
    let mut sources = package.sources.clone();
    if let Some(root) = sources.0.get_mut(LIB).filter(|_| flavor == Flavor::Muted) {
        root.extend(mute::IMPORT.bytes());
    }
    sources
}

fn unreadable(package: &Package) -> Option<Diagnostic> {
    let problem = match package.sources.0.get(LIB) {
        None => "is missing".into(),
        Some(bytes) => format!(
            "cannot be read: {}",
            crate::support::files::decode(bytes).err()?
        ),
    };
    Some(Diagnostic::error(format!(
        "{}/{LIB} {problem}",
        package.folder
    )))
}
