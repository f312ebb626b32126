//! Builds one program of one exercise.
//!
//! The student's own functions take one compiler call when all is well: the harness is appended to
//! a copy of the crate, unless a word such as `main`, `unsafe` or `deny` could tell. If that call
//! fails, the crate is compiled alone, which gives messages that are free of the harness. The
//! harness is then compiled against it, without the functions that do not fit.
//!
//! Functions that nothing calls are compiled too, as some errors show only in machine code. An
//! optimised build would miss those, so a plain one is made beside it.

use super::harness::{self, Position, misfits};
use super::libraries::{Libraries, unreadable};
use super::rustc::{Job, Profile, Strictness, Target, raises_lints};
use super::{Builder, Built, Flavor, Program, Recipe};
use crate::course::FunctionKind;
use crate::course::rust::sources::{LIB, MAIN};
use crate::course::rust::tokens::Tokens;
use anyhow::Result;
use std::collections::BTreeMap;

/// Code with one of these may mean something else in a program that holds the harness too.
const TELLING_WORDS: [&str; 9] = [
    // Only the program has these names.
    "main",
    "grader_harness",
    "grader_generics",
    // It can give another crate the name of one that the harness uses.
    "extern",
    // Symbols and start-up code are linked otherwise from a library.
    "unsafe",
    "global_asm",
    "no_std",
    "windows_subsystem",
    // It binds only other crates.
    "non_exhaustive",
];

impl Builder<'_> {
    /// Builds a recipe for one program, apart from any other exercise.
    pub(super) fn build_alone(&self, recipe: &Recipe, flavor: Flavor) -> Result<Built> {
        let libraries = self.prerequisites_of(recipe, flavor)?;
        match recipe.kind() {
            FunctionKind::Own | FunctionKind::Review => self.build_own_functions(recipe, libraries),
            FunctionKind::Driver | FunctionKind::Test => self.build_callers(recipe, libraries),
            FunctionKind::Program => self.build_binary(recipe, libraries),
        }
    }

    fn build_own_functions(&self, recipe: &Recipe, libraries: Libraries) -> Result<Built> {
        // The one call only ever confirms. Whatever goes wrong in it is looked at again.
        if libraries.flavor != Flavor::Listed
            && !libraries.lack_one_for(&recipe.package)
            && can_hold_the_harness(recipe)
            && let Built::Compiled(program) = self.with_harness_inside(recipe, &libraries)?
            && !exposes_a_private_type(&program)
        {
            return Ok(Built::Compiled(program));
        }
        self.crate_then_harness(recipe, libraries)
    }

    /// Builds the own functions of rewritten code, whose errors need no second look.
    pub(super) fn build_rewritten_functions(
        &self,
        recipe: &Recipe,
        libraries: Libraries,
    ) -> Result<Built> {
        if can_hold_the_harness(recipe) {
            let built = self.with_harness_inside(recipe, &libraries)?;
            let mut errors = built
                .failure()
                .into_iter()
                .flat_map(|failure| &failure.errors);
            // A function that does not fit must not keep the others from being called.
            if !errors.any(harness::is_in_appended_harness) {
                return Ok(built);
            }
        }
        self.crate_then_harness(recipe, libraries)
    }

    fn with_harness_inside(&self, recipe: &Recipe, libraries: &Libraries) -> Result<Built> {
        let package = &recipe.package;
        let mut sources = libraries.sources_of(package, LIB);
        let harness = harness::source(&recipe.functions, Position::Inside);
        harness::append(&mut sources, LIB, harness + &libraries.generics_import());
        let used = libraries.for_program_of(package);
        let job = Job {
            strictness: libraries.strictness(Strictness::AsALibrary),
            ..libraries.job(Target::Program, package, &sources, &used)
        };
        let used_by_library = libraries.for_package(package);
        let library = libraries.job(Target::Library, package, &package.sources, &used_by_library);
        let compiled = self.compile_beside_plain(&job, library, package, libraries)?;
        let Some(executable) = compiled.file else {
            return Ok(Built::failed(recipe, compiled.into_errors()));
        };
        let mut program = self.program(executable, recipe.functions.clone(), libraries);
        program.warnings = compiled.diagnostics;
        program.reads_outside |= compiled.reads_outside;
        Ok(Built::Compiled(program))
    }

    fn crate_then_harness(&self, recipe: &Recipe, mut libraries: Libraries) -> Result<Built> {
        let warnings = match self.add_library(&recipe.package, &mut libraries)? {
            Built::Compiled(warnings) => warnings,
            Built::Failed(failure) => return Ok(Built::Failed(failure)),
        };
        let mut functions = recipe.functions.clone();
        let mut misfits = BTreeMap::new();
        // The compiler stops after its first failing pass, so one round may not find all misfits.
        loop {
            let sources = harness::as_a_crate(&functions);
            let job = Job {
                libraries: &libraries.everything(),
                profile: Profile {
                    optimize: false,
                    ..libraries.profile
                },
                strictness: libraries.strictness(Strictness::AsUnderCargo),
                incremental: libraries.is_incremental(&recipe.package),
                ..Job::new(Target::Program, harness::NAME, harness::FOLDER, &sources)
            };
            let compiled = self.compiler().compile(&job)?;
            if let Some(executable) = compiled.file {
                return Ok(Built::Compiled(Program {
                    misfits,
                    warnings,
                    ..self.program(executable, functions, &libraries)
                }));
            }
            let errors = compiled.into_errors();
            let found = misfits::find(&functions, &errors);
            if found.is_empty() {
                // A crate that compiles alone may still name a symbol that nothing defines, or
                // have an error in a function that is compiled where it is called.
                return Ok(Built::failed(recipe, errors));
            }
            functions.retain(|function| !found.contains_key(&function.name));
            misfits.extend(found);
        }
    }

    /// Builds an exercise's `src/main.rs` as Cargo does: on its `src/lib.rs`, if it has one.
    pub(super) fn build_binary(&self, recipe: &Recipe, mut libraries: Libraries) -> Result<Built> {
        let mut package = recipe.package.clone();
        let mut warnings = Vec::new();
        if package.sources.0.contains_key(LIB) {
            match self.add_library(&package, &mut libraries)? {
                Built::Compiled(of_library) => warnings = of_library,
                Built::Failed(failure) => return Ok(Built::Failed(failure)),
            }
            package.uses.push(package.name.clone());
        }
        let failed = |errors| Ok(Built::Failed(libraries.blame(&recipe.package, errors)));
        if let Some(error) = unreadable(&package, MAIN) {
            return failed(vec![error]);
        }
        let sources = libraries.sources_of(&package, MAIN);
        let used = libraries.for_package(&package);
        let job = Job {
            root: MAIN,
            ..libraries.job(Target::Program, &package, &sources, &used)
        };
        let compiled = self.compile_beside_plain(&job, job, &package, &libraries)?;
        let Some(executable) = compiled.file else {
            return failed(compiled.into_errors());
        };
        let mut program = self.program(executable, recipe.functions.clone(), &libraries);
        program.warnings = [warnings, compiled.diagnostics].concat();
        program.reads_outside |= compiled.reads_outside;
        Ok(Built::Compiled(program))
    }
}

/// Whether the crate means the same with the harness at its end. In doubt the answer is no, which
/// costs only time.
fn can_hold_the_harness(recipe: &Recipe) -> bool {
    let sources = &recipe.package.sources;
    let tokens = sources.0.get(LIB).and_then(|file| file.exact_tokens());
    let mut functions = recipe.functions.iter();
    tokens.is_some_and(Tokens::ends_with_an_item)
        && !sources.mentions(&TELLING_WORDS)
        && !raises_lints(sources)
        && functions.all(|function| harness::can_stand_inside(function))
}

/// A private type behind a public name can be used from inside the crate, but not from outside.
fn exposes_a_private_type(program: &Program) -> bool {
    let mut warnings = program.warnings.iter();
    warnings.any(|warning| warning.has_code("private_interfaces"))
}
