//! The libraries that a build can use: the grader's own, crates from the registry, and earlier
//! exercises.
//!
//! The grader carries the source of its own libraries. The kit has no dependencies, so one
//! compiler call builds the kit that matches this grader. `generics.rs`, `mute.rs` and
//! `recorder.rs` are the sources of the other three.

mod crates;
#[allow(dead_code, reason = "the code with probes calls it")]
pub mod recorder;

use super::rustc::diagnostic::Diagnostic;
use super::rustc::{Compiled, Job, Library, Profile, Strictness, Target};
use super::{Builder, Built, CompileFailure, Flavor, Package, Recipe};
use crate::course::FunctionKind;
use crate::course::rust::sources::{LIB, Sources};
use crate::support::{files, parallel, words};
use anyhow::{Context, Result};
use std::collections::BTreeSet;

const KIT: &str = "grader_kit";
const GENERICS: &str = "grader_generics";
const MUTE: &str = "grader_mute";
const RECORDER: &str = "grader_recorder";

const OPTIMIZED: Profile = Profile {
    optimize: true,
    line_tables: false,
    listing: false,
};

/// The compiler's codes for a crate or a path that it cannot find.
const UNRESOLVED: [&str; 3] = ["E0432", "E0433", "E0463"];
/// The compiler's advice to run `cargo add` starts with these words.
const CARGO_ADD: &str = "if you wanted to use a crate named ";

/// The libraries that are compiled so far for one build, and how further packages are compiled.
#[derive(Clone)]
pub struct Libraries {
    pub profile: Profile,
    pub flavor: Flavor,
    /// Whether one of the packages holds something that its sources do not show.
    pub reads_outside: bool,
    /// Whether muting spares standard output, which is a program's answer.
    keeps_stdout: bool,
    /// The grader's own libraries, which every package gets.
    own: Vec<Library>,
    /// The libraries that a package gets only if it lists them among its `uses`.
    on_request: Vec<Library>,
    broken: Vec<BrokenPackage>,
}

/// A package that has given no library.
#[derive(Clone)]
struct BrokenPackage {
    name: String,
    failure: CompileFailure,
}

impl Libraries {
    pub fn everything(&self) -> Vec<Library> {
        [&self.own[..], &self.on_request].concat()
    }

    /// The libraries that Cargo would give the package.
    pub fn for_package(&self, package: &Package) -> Vec<Library> {
        let mut libraries = self.for_program_of(package);
        libraries.retain(|library| library.name != GENERICS);
        libraries
    }

    /// The libraries of a program that holds the package's code and the harness.
    pub fn for_program_of(&self, package: &Package) -> Vec<Library> {
        let is_used = |library: &&Library| {
            let mut names = package.uses.iter();
            names.any(|name| library_name(name) == library.name)
        };
        let used = self.on_request.iter().filter(is_used);
        self.own.iter().chain(used).cloned().collect()
    }

    /// A line that lets a crate use the generic code that is compiled already. The compiler looks
    /// only in libraries that a crate names.
    pub fn generics_import(&self) -> String {
        if self.has_own(GENERICS) {
            format!("extern crate {GENERICS} as _;\n")
        } else {
            String::new()
        }
    }

    /// The package's files as they are compiled here, for its crate that starts at `root`.
    pub fn sources_of(&self, package: &Package, root: &str) -> Sources {
        let mut sources = package.sources.clone();
        if self.flavor == Flavor::Muted && sources.0.contains_key(root) {
            let macro_use = if self.keeps_stdout {
                "macro_use(eprint, eprintln, dbg)"
            } else {
                "macro_use"
            };
            // Wherever it stands in the root, this hides the standard macros in the whole crate.
            let import =
                format!("\n#[allow(unused_imports)] #[{macro_use}] extern crate {MUTE};\n");
            sources.append(root, &import);
        }
        sources
    }

    /// The job that compiles `sources` as the package's crate.
    pub fn job<'a>(
        &self,
        target: Target,
        package: &'a Package,
        sources: &'a Sources,
        used: &'a [Library],
    ) -> Job<'a> {
        Job {
            edition: package.edition,
            libraries: used,
            profile: self.profile,
            strictness: self.strictness(Strictness::AsUnderCargo),
            incremental: self.is_incremental(package),
            ..Job::new(target, &package.name, &package.folder, sources)
        }
    }

    /// Optimised code is timed, and an incremental build inlines less, so it gets none.
    pub fn is_incremental(&self, package: &Package) -> bool {
        package.being_edited && self.profile == Profile::default()
    }

    /// Gives `usual`, except for a muted, recorded or listed build. That is of code which has its
    /// verdict, so lints would only slow it.
    pub fn strictness(&self, usual: Strictness) -> Strictness {
        match self.flavor {
            Flavor::Muted | Flavor::Listed => Strictness::WithoutLints,
            Flavor::Plain | Flavor::Traceable if self.has_own(RECORDER) => Strictness::WithoutLints,
            Flavor::Plain | Flavor::Traceable => usual,
        }
    }

    /// Says whose failure these errors of `package` are. A prerequisite that does not compile is
    /// to blame only if the code asks for it.
    pub fn blame(&self, package: &Package, errors: Vec<Diagnostic>) -> CompileFailure {
        let is_missed = |BrokenPackage { name, .. }: &&BrokenPackage| {
            let misses_it = |error: &Diagnostic| {
                error.has_code_among(&UNRESOLVED) && error.rendered.contains(&format!("`{name}`"))
            };
            package.uses.contains(name) && errors.iter().any(misses_it)
        };
        if let Some(prerequisite) = self.broken.iter().find(is_missed) {
            return prerequisite.failure.clone();
        }
        let with_offer = |error| with_offered_crates(error, package);
        CompileFailure {
            folder: package.folder.clone(),
            errors: errors.into_iter().map(with_offer).collect(),
        }
    }

    /// Whether the package may use one that does not compile, and so will hardly compile itself.
    pub fn lack_one_for(&self, package: &Package) -> bool {
        let mut broken = self.broken.iter();
        broken.any(|prerequisite| package.uses.contains(&prerequisite.name))
    }

    /// The same libraries, for a program whose standard output is read.
    pub fn keeping_stdout(&self) -> Self {
        Self {
            keeps_stdout: true,
            ..self.clone()
        }
    }

    fn has_own(&self, name: &str) -> bool {
        self.own.iter().any(|library| library.name == name)
    }
}

impl Builder<'_> {
    /// Builds all that the recipe's own package can use.
    pub(super) fn prerequisites_of(&self, recipe: &Recipe, flavor: Flavor) -> Result<Libraries> {
        let mut libraries = self.libraries(recipe.packages(), recipe.profile(flavor), flavor)?;
        libraries.keeps_stdout = recipe.kind() == FunctionKind::Program;
        for package in &recipe.prerequisites {
            // A prerequisite that does not compile matters only if it is asked for.
            let _ = self.add_library(package, &mut libraries)?;
        }
        Ok(libraries)
    }

    /// Builds what `packages` need before the first of them is compiled.
    pub(super) fn libraries<'p>(
        &self,
        packages: impl Iterator<Item = &'p Package>,
        profile: Profile,
        flavor: Flavor,
    ) -> Result<Libraries> {
        let from_registry: BTreeSet<&String> = packages
            .flat_map(|package| &package.uses)
            .filter(|name| self.course.settings.crates.contains_key(*name))
            .collect();
        Ok(Libraries {
            profile,
            flavor,
            reads_outside: false,
            keeps_stdout: false,
            own: self.own_libraries(profile, flavor)?,
            on_request: self.registry_crates(&from_registry)?,
            broken: Vec::new(),
        })
    }

    /// The same compiled crates, for a package that prints nothing and has this profile.
    pub(super) fn muted(&self, libraries: Libraries, profile: Profile) -> Result<Libraries> {
        Ok(Libraries {
            profile,
            flavor: Flavor::Muted,
            own: self.own_libraries(profile, Flavor::Muted)?,
            ..libraries
        })
    }

    /// The same compiled crates, for an unoptimised package that has probes.
    pub(super) fn with_recorder(&self, libraries: Libraries) -> Result<Libraries> {
        let profile = Profile::default();
        let mut own = self.own_libraries(profile, Flavor::Plain)?;
        let source = [(LIB, include_str!("recorder.rs"))];
        own.push(self.own_library(RECORDER, &source, &[self.kit()?], OPTIMIZED)?);
        Ok(Libraries {
            profile,
            own,
            ..libraries
        })
    }

    /// Builds a package for later ones to use, and gives its warnings.
    pub(super) fn add_library(
        &self,
        package: &Package,
        libraries: &mut Libraries,
    ) -> Result<Built<Vec<Diagnostic>>> {
        let errors = if let Some(error) = unreadable(package, LIB) {
            vec![error]
        } else {
            let sources = libraries.sources_of(package, LIB);
            let used = libraries.for_package(package);
            let job = libraries.job(Target::Library, package, &sources, &used);
            let compiled = self.compile_beside_plain(&job, job, package, libraries)?;
            libraries.reads_outside |= compiled.reads_outside;
            if let Some(file) = compiled.file {
                libraries.on_request.push(job.library(file));
                return Ok(Built::Compiled(compiled.diagnostics));
            }
            compiled.into_errors()
        };
        let failure = libraries.blame(package, errors);
        libraries.broken.push(BrokenPackage {
            name: package.name.clone(),
            failure: failure.clone(),
        });
        Ok(Built::Failed(failure))
    }

    /// Does `job`. If that is optimised and decides a verdict, `as_under_cargo` is done too,
    /// without optimisation, and its failure comes first.
    ///
    /// An optimised build drops dead code and leaves small functions to their callers, so it
    /// misses errors that show only when machine code is made. Cargo's plain build finds them.
    pub(super) fn compile_beside_plain(
        &self,
        job: &Job,
        as_under_cargo: Job,
        package: &Package,
        libraries: &Libraries,
    ) -> Result<Compiled> {
        let compiler = self.compiler();
        if !libraries.profile.optimize || libraries.flavor != Flavor::Plain {
            return compiler.compile(job);
        }
        let plain_job = Job {
            profile: Profile::default(),
            incremental: package.being_edited,
            ..as_under_cargo
        };
        // Someone waits for edited code, so it gets a second core. A class keeps all cores busy.
        let (optimized, plain) = if package.being_edited {
            let (optimized, plain) =
                parallel::both(|| compiler.compile(job), || compiler.compile(&plain_job));
            (Some(optimized), plain?)
        } else {
            (None, compiler.compile(&plain_job)?)
        };
        match plain.file {
            None => Ok(plain),
            Some(_) => optimized.unwrap_or_else(|| compiler.compile(job)),
        }
    }

    fn own_libraries(&self, profile: Profile, flavor: Flavor) -> Result<Vec<Library>> {
        let mut own = vec![self.kit()?];
        // Optimised code would link some of the unoptimised generics too, and be slower for that.
        if !profile.optimize {
            let source = [(LIB, include_str!("generics.rs"))];
            own.push(self.own_library(GENERICS, &source, &own, Profile::default())?);
        }
        if flavor == Flavor::Muted {
            let source = [(LIB, include_str!("mute.rs"))];
            own.push(self.own_library(MUTE, &source, &[], OPTIMIZED)?);
        }
        Ok(own)
    }

    fn kit(&self) -> Result<Library> {
        self.own_library(KIT, grader_kit::SOURCES, &[], OPTIMIZED)
    }

    fn own_library(
        &self,
        name: &str,
        texts: &[(&str, &str)],
        libraries: &[Library],
        profile: Profile,
    ) -> Result<Library> {
        let sources = Sources::from_texts(texts.iter().copied());
        let job = Job {
            libraries,
            profile,
            ..Job::new(Target::Library, name, name, &sources)
        };
        let compiled = self.compiler().compile(&job)?;
        let file = compiled.file.with_context(|| {
            let version = self.toolchain.version();
            let first = compiled.diagnostics.first();
            let error = first.map_or("", |error| &error.rendered);
            format!("{version} cannot compile {name}; run `rustup update`\n{error}")
        })?;
        Ok(job.library(file))
    }
}

/// The error for a crate's first file if that is missing or is no text.
pub(super) fn unreadable(package: &Package, root: &str) -> Option<Diagnostic> {
    let problem = match package.sources.0.get(root) {
        None => "is missing".into(),
        Some(bytes) => format!("cannot be read: {}", files::decode(bytes).err()?),
    };
    let file = format!("{}/{root}", package.folder);
    Some(Diagnostic::error(format!("{file} {problem}")))
}

/// The name by which code knows a crate.
fn library_name(package: &str) -> String {
    package.replace('-', "_")
}

/// The compiler advises `cargo add` for a crate that it does not know, but only the course can add
/// one. So the error lists the crates that there are instead.
fn with_offered_crates(mut error: Diagnostic, package: &Package) -> Diagnostic {
    let used = package.uses.iter().map(|name| library_name(name));
    let names = ["std".into(), KIT.into()].into_iter().chain(used);
    let names = words::join(names.map(|name| format!("`{name}`")), ", ");
    let offer = format!("this exercise may use only these crates: {names}");
    if let Some((before, advice)) = error.rendered.split_once(CARGO_ADD) {
        let after = advice.split_once('\n').map_or("", |(_, after)| after);
        error.rendered = format!("{before}{offer}\n{after}");
    } else if error.has_code("E0463") {
        error.rendered = format!("{}\n  = help: {offer}\n\n", error.rendered.trim_end());
    }
    error
}
