//! Stage 2: writes a small program that calls functions by name, compiles it with someone's
//! code, and keeps the result under a key made of everything that went in.

mod crates;
pub mod diagnostic;
mod harness;
mod mute;
pub mod rustc;
pub mod store;
pub mod toolchain;

use crate::course::Course;
use crate::course::api::Function;
use crate::course::sources::{LIB, Sources};
use crate::support::words;
use anyhow::{Context, Result, bail};
use diagnostic::Diagnostic;
use harness::Position;
use rustc::{Compiled, Job, Library, Profile, Target};
use std::collections::{BTreeMap, BTreeSet};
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

/// Why a function cannot be called.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misfit {
    Missing,
    Private,
    WrongType,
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
            .position(|known| known.name == function.name)
    }
}

/// The errors of the package that stops a build: the one asked for, or one that it needs.
#[derive(Clone, Debug)]
pub struct CompileFailure {
    pub folder: String,
    pub errors: Vec<Diagnostic>,
}

pub type Built<T = Program> = Result<T, CompileFailure>;

pub struct Builder<'c> {
    course: &'c Course,
    pub toolchain: Toolchain,
    pub store: Store,
}

/// The libraries that packages can use, and the prerequisites that gave none.
struct Shelf {
    always: Vec<Library>,
    by_name: Vec<Library>,
    failures: Vec<(String, CompileFailure)>,
    reads_outside: bool,
}

impl<'c> Builder<'c> {
    pub fn new(course: &'c Course) -> Result<Self> {
        let store = Store {
            root: course.cache(),
        };
        let toolchain = Toolchain::find(&course.root, &store.root)?;
        Ok(Self {
            course,
            toolchain,
            store,
        })
    }

    /// The outer error is the machine's or the course's; the inner one is the code's.
    pub fn build(&self, recipe: &Recipe, flavor: Flavor) -> Result<Built> {
        let profile = Profile {
            optimize: recipe.optimize,
            line_tables: flavor == Flavor::Traceable,
        };
        let mut shelf = self.shelf(recipe, flavor)?;
        for package in &recipe.prerequisites {
            match self.library(package, &mut shelf, profile, flavor)? {
                Ok((library, _)) => shelf.by_name.push(library),
                Err(failure) => shelf.failures.push((package.name.clone(), failure)),
            }
        }
        let program = |compiled: Compiled, functions, misfits, outside: bool| {
            Some(Program {
                executable: compiled.file?,
                std_folder: self.toolchain.std_folder(),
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

        let (library, warnings) =
            match self.library(&recipe.package, &mut shelf, profile, flavor)? {
                Ok(built) => built,
                Err(failure) => return Ok(Err(failure)),
            };
        let libraries = [&shelf.always[..], &shelf.by_name, &[library]].concat();
        let mut misfits = BTreeMap::new();
        // The compiler stops after its first failing pass, so one round may not find every misfit.
        loop {
            let sources =
                Sources::from_texts([(LIB, &*harness::source(&functions, Position::Outside))]);
            let compiled = self.compile(&Job {
                target: Target::Program,
                name: "grader_harness",
                folder: "harness",
                sources: &sources,
                libraries: &libraries,
                profile: Profile {
                    optimize: false,
                    ..profile
                },
                incremental: false,
            })?;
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
                return unlinkable(&recipe.package, &compiled.diagnostics).map(Err);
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

    fn compile(&self, job: &Job) -> Result<Compiled> {
        job.compile(&self.toolchain, &self.store)
    }

    fn shelf(&self, recipe: &Recipe, flavor: Flavor) -> Result<Shelf> {
        let mut always = vec![self.own_library("grader_kit", grader_kit::SOURCES)?];
        if flavor == Flavor::Muted {
            always.push(self.own_library(mute::NAME, &[(LIB, &mute::source())])?);
        }
        let used = recipe
            .prerequisites
            .iter()
            .chain([&recipe.package])
            .flat_map(|package| &package.uses);
        let registry: BTreeSet<&String> = used
            .filter(|name| self.course.settings.crates.contains_key(*name))
            .collect();
        Ok(Shelf {
            always,
            by_name: self.registry_crates(&registry)?,
            failures: Vec::new(),
            reads_outside: false,
        })
    }

    fn own_library(&self, name: &str, texts: &[(&str, &str)]) -> Result<Library> {
        let job = Job {
            target: Target::Library,
            name,
            folder: name,
            sources: &Sources::from_texts(texts.iter().copied()),
            libraries: &[],
            profile: Profile {
                optimize: true,
                line_tables: false,
            },
            incremental: false,
        };
        let Compiled {
            file, diagnostics, ..
        } = self.compile(&job)?;
        let said = diagnostics.first().map_or("", |error| &error.rendered);
        let version = self.toolchain.version();
        let file = file.with_context(|| {
            format!("{version} cannot compile the kit; run `rustup update`\n{said}")
        })?;
        Ok(job.library(file))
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
            .filter(|root| suitable && str::from_utf8(root).is_ok())
        else {
            return Ok(None);
        };
        let own_lines = root.split(|&byte| byte == b'\n').count();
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
        let root_file = format!("{}/{LIB}", package.folder);
        // A doc comment or attribute left dangling at the end would attach to the added line.
        let touches_harness = |compiled: &Compiled| {
            let mut locations = compiled.diagnostics.iter().flat_map(|said| &said.locations);
            locations.any(|at| at.file == root_file && at.line as usize > own_lines)
        };
        Ok(compiled.ok().filter(|compiled| !touches_harness(compiled)))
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

impl Shelf {
    fn for_package(&self, package: &Package) -> Vec<Library> {
        let is_used = |library: &&Library| {
            package
                .uses
                .iter()
                .any(|name| name.replace('-', "_") == library.name)
        };
        self.always
            .iter()
            .chain(self.by_name.iter().filter(is_used))
            .cloned()
            .collect()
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

fn find_misfits(
    functions: &[Arc<Function>],
    diagnostics: &[Diagnostic],
) -> BTreeMap<String, Misfit> {
    let misfit = |error: &Diagnostic| {
        let at = error
            .locations
            .first()
            .filter(|at| at.file.starts_with("harness/"))?;
        let name = &functions.get(harness::function_at(at.line)?)?.name;
        let about_it = error.message.contains(&format!("function `{name}`"))
            || error.message.contains(&format!("function import `{name}`"));
        let misfit = match &*error.code {
            "E0425" if about_it => Misfit::Missing,
            "E0603" if about_it => Misfit::Private,
            _ => Misfit::WrongType,
        };
        Some((name.clone(), misfit))
    };
    // Reversed, so that a function's first error is the one that stays.
    diagnostics
        .iter()
        .rev()
        .filter(|said| said.is_error)
        .filter_map(misfit)
        .collect()
}

/// A crate that compiles alone may still name a symbol that nothing defines.
fn unlinkable(package: &Package, diagnostics: &[Diagnostic]) -> Result<CompileFailure> {
    let said = diagnostics.first().map_or("", |error| &error.rendered);
    match said
        .lines()
        .find(|line| line.contains(" symbol") || line.contains("undefined reference"))
    {
        Some(line) => Ok(CompileFailure {
            folder: package.folder.clone(),
            errors: vec![Diagnostic::error(format!(
                "the code cannot be linked: {}",
                line.trim()
            ))],
        }),
        None => bail!(
            "the grader cannot build its harness for {}:\n{said}",
            package.folder
        ),
    }
}
