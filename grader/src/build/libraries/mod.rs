//! The libraries that a build can use: the kit, crates from the registry, and earlier exercises.

pub(crate) mod crates;
#[allow(dead_code, reason = "the code with probes calls it")]
pub(crate) mod recorder;

use super::rustc::diagnostic::Diagnostic;
use super::rustc::{Compiled, Job, Library, Profile, Target};
use super::{Builder, Built, CompileFailure, Flavor, Package, Recipe};
use crate::course::FunctionKind;
use crate::course::rust::sources::{LIB, Sources};
use crate::support::{files, parallel, words};
use anyhow::{Context, Result};
use std::collections::BTreeSet;

/// The compiler's codes for a crate or a path that it cannot find.
const UNRESOLVED: [&str; 3] = ["E0432", "E0433", "E0463"];
/// How its advice to run `cargo add` starts.
const CARGO_ADD: &str = "if you wanted to use a crate named ";

const KIT: &str = "grader_kit";
const GENERICS: &str = "grader_generics";
const GENERICS_SOURCE: &str = include_str!("generics.rs");
pub(super) const MUTE: &str = "grader_mute";
const MUTE_SOURCE: &str = include_str!("mute.rs");
pub(super) const RECORDER: &str = "grader_recorder";
const RECORDER_SOURCE: &str = include_str!("recorder.rs");
const OPTIMIZED: Profile = Profile {
    optimize: true,
    line_tables: false,
    listing: false,
};

#[derive(Clone)]
pub struct Libraries {
    /// How packages are compiled for it.
    pub profile: Profile,
    pub flavor: Flavor,
    /// Whether muting spares standard output, which is a program's answer.
    pub keeps_stdout: bool,
    pub reads_outside: bool,
    always: Vec<Library>,
    by_name: Vec<Library>,
    /// The packages that gave no library, by name.
    failures: Vec<(String, CompileFailure)>,
}

impl Libraries {
    pub fn everything(&self) -> Vec<Library> {
        [&self.always[..], &self.by_name].concat()
    }

    /// A line that lets a crate use the generic code that is compiled already. The compiler looks
    /// only in libraries that a crate names.
    pub fn generics_import(&self) -> String {
        match self.always.iter().any(|library| library.name == GENERICS) {
            true => format!("extern crate {GENERICS} as _;\n"),
            false => String::new(),
        }
    }

    /// A package's files, as they are compiled with these libraries.
    pub fn sources_of(&self, package: &Package) -> Sources {
        self.sources_from(package, LIB)
    }

    /// The same for its crate that starts at `root`.
    pub fn sources_from(&self, package: &Package, root: &str) -> Sources {
        let mut sources = package.sources.clone();
        if let (Flavor::Muted, Some(root)) = (self.flavor, sources.0.get_mut(root)) {
            let only = if self.keeps_stdout {
                "(eprint, eprintln, dbg)"
            } else {
                ""
            };
            // Wherever it stands in the root, this hides the standard macros in the whole crate.
            let import =
                format!("\n#[allow(unused_imports)] #[macro_use{only}] extern crate {MUTE};\n");
            *root = [root, import.as_bytes()].concat().into();
        }
        sources
    }

    /// The crates that Cargo would give it.
    pub fn for_package(&self, package: &Package) -> Vec<Library> {
        let mut libraries = self.for_program_of(package);
        libraries.retain(|library| library.name != GENERICS);
        libraries
    }

    pub fn for_program_of(&self, package: &Package) -> Vec<Library> {
        let is_used = |library: &&Library| {
            let mut names = package.uses.iter();
            names.any(|name| name.replace('-', "_") == library.name)
        };
        let used = self.by_name.iter().filter(is_used);
        self.always.iter().chain(used).cloned().collect()
    }

    /// A prerequisite that does not compile is to blame only if the code asks for it.
    pub fn blame(&self, package: &Package, errors: Vec<Diagnostic>) -> CompileFailure {
        let is_missed = |name: &String| {
            let misses = |error: &Diagnostic| {
                error.has_code_among(&UNRESOLVED) && error.rendered.contains(&format!("`{name}`"))
            };
            package.uses.contains(name) && errors.iter().any(misses)
        };
        match self.failures.iter().find(|(name, _)| is_missed(name)) {
            Some((_, theirs)) => theirs.clone(),
            None => CompileFailure {
                folder: package.folder.clone(),
                errors: errors
                    .into_iter()
                    .map(|it| with_offer(it, package))
                    .collect(),
            },
        }
    }
}

impl Builder<'_> {
    /// What `packages` need before the first of them is compiled.
    pub(super) fn libraries<'p>(
        &self,
        packages: impl Iterator<Item = &'p Package>,
        profile: Profile,
        flavor: Flavor,
    ) -> Result<Libraries> {
        let mut always = vec![self.own_library(KIT, grader_kit::SOURCES, &[], OPTIMIZED)?];
        // Optimised code would link some of it too, and be slower for that.
        if !profile.optimize {
            let texts = [(LIB, GENERICS_SOURCE)];
            always.push(self.own_library(GENERICS, &texts, &always, Profile::default())?);
        }
        if flavor == Flavor::Muted {
            always.push(self.own_library(MUTE, &[(LIB, MUTE_SOURCE)], &[], OPTIMIZED)?);
        }
        let used = packages.flat_map(|package| &package.uses);
        let registry: BTreeSet<&String> = used
            .filter(|name| self.course.settings.crates.contains_key(*name))
            .collect();
        Ok(Libraries {
            profile,
            flavor,
            keeps_stdout: false,
            reads_outside: false,
            always,
            by_name: self.registry_crates(&registry)?,
            failures: Vec::new(),
        })
    }

    /// The same compiled crates, for a package that prints nothing and has this profile.
    pub(super) fn muted(&self, libraries: &Libraries, profile: Profile) -> Result<Libraries> {
        let always = self
            .libraries(std::iter::empty(), profile, Flavor::Muted)?
            .always;
        Ok(Libraries {
            profile,
            flavor: Flavor::Muted,
            always,
            ..libraries.clone()
        })
    }

    /// The same compiled crates, for a package that has probes.
    pub(super) fn with_recorder(&self, libraries: &Libraries) -> Result<Libraries> {
        let profile = Profile::default();
        let mut always = (self.libraries(std::iter::empty(), profile, Flavor::Plain)?).always;
        let (texts, kit) = ([(LIB, RECORDER_SOURCE)], &always[..1]);
        always.push(self.own_library(RECORDER, &texts, kit, OPTIMIZED)?);
        Ok(Libraries {
            profile,
            always,
            ..libraries.clone()
        })
    }

    /// All that the recipe's own package can use.
    pub(super) fn prerequisites_of(&self, recipe: &Recipe, flavor: Flavor) -> Result<Libraries> {
        let mut libraries = self.libraries(recipe.packages(), recipe.profile(flavor), flavor)?;
        libraries.keeps_stdout = recipe.kind() == FunctionKind::Program;
        for package in &recipe.prerequisites {
            // One that does not compile matters only if it is asked for.
            let _ = self.add_library(package, &mut libraries)?;
        }
        Ok(libraries)
    }

    /// Builds a package for later ones to use, and gives its warnings.
    pub(super) fn add_library(
        &self,
        package: &Package,
        libraries: &mut Libraries,
    ) -> Result<Built<Vec<Diagnostic>>> {
        let (sources, used) = (
            libraries.sources_of(package),
            libraries.for_package(package),
        );
        let job = package.job(Target::Library, &sources, &used, libraries.profile);
        let compiled = match unreadable(package, LIB) {
            Some(error) => Err(vec![error]),
            None => {
                self.unless_optimising_hides_errors(package, libraries, || self.compile(&job))?
            }
        };
        let mut errors = match compiled {
            Err(errors) => errors,
            Ok(compiled) => {
                libraries.reads_outside |= compiled.reads_outside;
                if let Some(file) = compiled.file {
                    libraries.by_name.push(job.library(file));
                    return Ok(Built::Compiled(compiled.diagnostics));
                }
                compiled.diagnostics
            }
        };
        errors.retain(|said| said.is_error);
        let failure = libraries.blame(package, errors);
        libraries
            .failures
            .push((package.name.clone(), failure.clone()));
        Ok(Built::Failed(failure))
    }

    /// An optimised build leaves small functions to their callers, and so misses errors that show
    /// only when machine code is made. Cargo's plain build finds them, and its errors come first.
    pub(super) fn unless_optimising_hides_errors<T>(
        &self,
        package: &Package,
        libraries: &Libraries,
        build: impl FnOnce() -> Result<T>,
    ) -> Result<Result<T, Vec<Diagnostic>>> {
        if !libraries.profile.optimize || libraries.flavor != Flavor::Plain {
            return build().map(Ok);
        }
        let (sources, used) = (&package.sources, libraries.for_package(package));
        let job = package.job(Target::Library, sources, &used, Profile::default());
        // Someone waits for this one. A class keeps the cores busy as it is.
        if package.being_edited {
            let (built, plain) = parallel::both(build, || self.compile(&job));
            return plain.and_then(|it| it.file.map_or(Ok(Err(it.diagnostics)), |_| built.map(Ok)));
        }
        let plain = self.compile(&job)?;
        plain
            .file
            .map_or(Ok(Err(plain.diagnostics)), |_| build().map(Ok))
    }

    fn own_library(
        &self,
        name: &str,
        texts: &[(&str, &str)],
        libraries: &[Library],
        profile: Profile,
    ) -> Result<Library> {
        let job = Job {
            target: Target::Library,
            name,
            folder: name,
            root: LIB,
            sources: &Sources::from_texts(texts.iter().copied()),
            libraries,
            profile,
            incremental: false,
        };
        let Compiled {
            file, diagnostics, ..
        } = self.compile(&job)?;
        let said = diagnostics.first().map_or("", |error| &error.rendered);
        let version = self.toolchain.version();
        let file = file.with_context(|| {
            format!("{version} cannot compile {name}; run `rustup update`\n{said}")
        })?;
        Ok(job.library(file))
    }
}

/// The compiler advises `cargo add` for a crate that it does not know, but only the course can
/// add one.
fn with_offer(mut error: Diagnostic, package: &Package) -> Diagnostic {
    let used = package.uses.iter().map(|name| name.replace('-', "_"));
    let names = ["std".into(), KIT.into()].into_iter().chain(used);
    let names = words::join(names.map(|name| format!("`{name}`")), ", ");
    let offer = format!("this exercise may use only these crates: {names}");
    if let Some((before, rest)) = error.rendered.split_once(CARGO_ADD) {
        let after = rest.split_once('\n').map_or("", |(_, after)| after);
        error.rendered = format!("{before}{offer}\n{after}");
    } else if error.has_code("E0463") {
        error.rendered = format!("{}\n  = help: {offer}\n\n", error.rendered.trim_end());
    }
    error
}

pub(super) fn unreadable(package: &Package, root: &str) -> Option<Diagnostic> {
    let problem = match package.sources.0.get(root) {
        None => "is missing".into(),
        Some(bytes) => format!("cannot be read: {}", files::decode(bytes).err()?),
    };
    let file = format!("{}/{root}", package.folder);
    Some(Diagnostic::error(format!("{file} {problem}")))
}
