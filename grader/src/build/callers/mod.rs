//! Builds a file of drivers or tests against a student's crate, as Cargo builds an integration
//! test.
//!
//! An item that the compiler refuses is left out, and the file is compiled again, so only the cases
//! that need that item fail. A test is a function that is expected to return `()`, or to panic.
//!
//! - [`caller_file`] leaves items out.
//! - [`unit_tests`] puts a file of unit tests into a copy of the crate, and [`hosting`] keeps that
//!   crate from changing what they mean.
//! - [`interface`] says when an edit of the crate leaves its callers' objects as they are.

mod caller_file;
mod hosting;
mod interface;
mod unit_tests;

use super::harness::{self, Position};
use super::libraries::Libraries;
use super::rustc::diagnostic::Diagnostic;
use super::rustc::{Compiled, Interface, Job, Strictness, Target};
use super::{Builder, Built, Flavor, Misfit, Recipe, SignatureError};
use crate::course::rust::function::{FunctionKind, TESTS_CRATE, UNIT_TESTS_CRATE};
use crate::course::rust::sources::LIB;
use crate::course::{Function, Sources};
use anyhow::{Context, Result};
use caller_file::CallerFile;
use std::collections::BTreeMap;
use std::sync::Arc;
use unit_tests::MissingFile;

/// The compiler stops after its first failing pass, and each removal can fail more code. After
/// this many rounds, the whole file is given up.
const MAX_ROUNDS: usize = 12;

/// A file of drivers or tests, with what is left of its functions.
struct Callers {
    file: CallerFile,
    functions: Vec<Arc<Function>>,
    /// The functions that were left out, by their keys.
    misfits: BTreeMap<String, Misfit>,
}

impl Callers {
    /// Leaves out what these errors point at, and says whether there was any such thing.
    fn remove_at(&mut self, errors: &[Diagnostic]) -> bool {
        let mut is_progress = false;
        for error in errors {
            if let Some(function) = harness::function_at(error, &self.functions) {
                let cause = self.file.root_cause(error);
                add_misfit(&mut self.misfits, function, cause);
                is_progress = true;
            }
            is_progress |= self.file.remove_at(error);
        }
        is_progress
    }

    /// Drops the functions that cannot be called, or whose items have gone from the file.
    fn drop_misfits(&mut self) {
        for function in &self.functions {
            if let Some(cause) = self.file.why_removed(function) {
                add_misfit(&mut self.misfits, function, cause.clone());
            }
        }
        self.functions
            .retain(|function| !self.misfits.contains_key(function.key()));
    }

    /// Fails every test if something was left out that no test needs. Cargo would refuse the
    /// file, and what was left out may be a check of its own.
    fn fail_all_for_an_unneeded_item(&mut self) {
        if self.misfits.is_empty()
            && let Some(cause) = self.file.first_cause()
        {
            for function in self.functions.drain(..) {
                add_misfit(&mut self.misfits, &function, cause.clone());
            }
        }
    }
}

/// A function keeps its first cause.
fn add_misfit(misfits: &mut BTreeMap<String, Misfit>, function: &Function, cause: Diagnostic) {
    misfits.entry(function.key().into()).or_insert(Misfit {
        error: SignatureError::WrongType,
        cause: Some(cause),
    });
}

impl Builder<'_> {
    /// Builds a recipe whose functions are those of one file.
    pub(super) fn build_callers(&self, recipe: &Recipe, mut libraries: Libraries) -> Result<Built> {
        let warnings = match self.add_library(&recipe.package, &mut libraries)? {
            Built::Compiled(warnings) => warnings,
            Built::Failed(failure) => return Ok(Built::Failed(failure)),
        };
        let mut callers = Callers {
            file: CallerFile::of(&recipe.functions[0].place.file, &recipe.package.sources)?,
            functions: recipe.functions.clone(),
            misfits: BTreeMap::new(),
        };
        let mut rounds = 0;
        loop {
            let compiled = self.compile_callers(recipe, &callers, &libraries)?;
            if let Some(executable) = compiled.file {
                if recipe.kind() == FunctionKind::Test {
                    callers.fail_all_for_an_unneeded_item();
                }
                let mut program = self.program(executable, callers.functions, &libraries);
                program.misfits = callers.misfits;
                program.warnings = warnings;
                program.reads_outside |= compiled.reads_outside;
                return Ok(Built::Compiled(program));
            }
            let errors = compiled.into_errors();
            rounds += 1;
            if !callers.remove_at(&errors) || rounds == MAX_ROUNDS {
                let first = errors.first();
                let first = first.context("the compiler failed without a word")?;
                if callers.functions.is_empty() && callers.file.is_emptied() {
                    return Ok(Built::failed(recipe, errors));
                }
                callers.file.remove_all(first);
            }
            callers.drop_misfits();
        }
    }

    /// Compiles a program that calls the recipe's crate. While that is being edited, the program
    /// is compiled incrementally, or only linked again.
    pub(super) fn compile_caller(
        &self,
        mut job: Job,
        recipe: &Recipe,
        libraries: &Libraries,
    ) -> Result<Compiled> {
        job.incremental = libraries.is_incremental(&recipe.package);
        if job.incremental
            && libraries.flavor == Flavor::Plain
            && let Some(digest) = interface::of(recipe)
        {
            let library = &recipe.package.name;
            let interface = Interface { library, digest };
            return self.compiler().compile_or_relink(&job, &interface);
        }
        self.compiler().compile(&job)
    }

    fn compile_callers(
        &self,
        recipe: &Recipe,
        callers: &Callers,
        libraries: &Libraries,
    ) -> Result<Compiled> {
        let file = &callers.file;
        let are_tests = recipe.kind() == FunctionKind::Test;
        let mut sources = if are_tests {
            self.course.test_support(file.folder())?
        } else {
            Sources::default()
        };
        sources.insert(file.name(), file.text());
        if are_tests && let Some(parent) = &file.parent {
            return self.compile_unit_tests(recipe, callers, parent, sources, libraries);
        }

        let harness = harness::source(&callers.functions, Position::Inside);
        harness::append(
            &mut sources,
            file.name(),
            harness + &libraries.generics_import(),
        );
        let mut caller = recipe.package.clone();
        caller.uses.push(caller.name.clone());
        let name = &recipe.functions[0].path.crate_name;
        let job = Job {
            root: file.name(),
            edition: recipe.package.edition,
            libraries: &libraries.for_program_of(&caller),
            profile: libraries.profile,
            // What is left out of the file leaves other things unused.
            strictness: Strictness::WithoutLints,
            extra_flags: &Vec::from_iter((name == TESTS_CRATE).then(|| "--cfg=test".into())),
            ..Job::new(Target::Program, name, file.folder(), &sources)
        };
        self.compile_caller(job, recipe, libraries)
    }

    /// Compiles a copy of the student's crate, with `tests` as a child of the module `parent`.
    fn compile_unit_tests(
        &self,
        recipe: &Recipe,
        callers: &Callers,
        parent: &[String],
        tests: Sources,
        libraries: &Libraries,
    ) -> Result<Compiled> {
        let package = &recipe.package;
        let mut sources = libraries.sources_of(package, LIB);
        hosting::make_room(&mut sources);
        if let Err(MissingFile(name)) =
            unit_tests::add(&mut sources, parent, tests, callers.file.name())
        {
            let folder = &package.folder;
            let message =
                format!("{folder}/{name} is missing, and the tests need its module in that file");
            return Ok(Compiled {
                file: None,
                diagnostics: vec![Diagnostic::error(message)],
                reads_outside: false,
            });
        }
        let tests = Vec::from_iter(callers.functions.iter().map(unit_tests::from_the_root));
        let harness = harness::source(&tests, Position::Inside) + &libraries.generics_import();
        harness::append(&mut sources, LIB, harness);
        let used = libraries.for_program_of(package);
        self.compiler().compile(&Job {
            name: UNIT_TESTS_CRATE,
            strictness: Strictness::WithoutLints,
            extra_flags: &Vec::from_iter(unit_tests::renaming(&sources, &package.folder)),
            ..libraries.job(Target::Program, package, &sources, &used)
        })
    }
}
