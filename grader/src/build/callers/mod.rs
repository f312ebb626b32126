//! Builds a file of drivers or tests against a student's crate, as Cargo builds an integration
//! test.
//!
//! An item that the compiler refuses is left out, and the file is compiled again, so only the cases
//! that need that item fail. Drivers get a harness, and tests are built with `--test`.
//!
//! - [`caller_file`] leaves items out.
//! - [`test_programs`] compiles a file of tests, outside the crate or inside a copy of it.
//! - [`hosting`] keeps that copy from changing what the tests mean.

mod caller_file;
mod hosting;
mod test_programs;

use super::harness::{self, Position};
use super::libraries::Libraries;
use super::rustc::diagnostic::Diagnostic;
use super::rustc::{Compiled, Job, Strictness, Target};
use super::{Builder, Built, Flavor, Misfit, Package, Program, Recipe, SignatureError};
use crate::course::rust::function::FunctionKind;
use crate::course::{Function, Sources, TextFile};
use anyhow::{Context, Result, bail};
use caller_file::CallerFile;
use std::collections::BTreeMap;
use std::sync::Arc;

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
    fn of(file: &Arc<TextFile>, recipe: &Recipe) -> Result<Self> {
        Ok(Self {
            file: CallerFile::of(file, &recipe.package.sources)?,
            functions: recipe.functions.clone(),
            misfits: BTreeMap::new(),
        })
    }

    /// Leaves out what these errors point at, and says whether there was any such thing.
    fn remove_at(&mut self, errors: &[Diagnostic]) -> bool {
        let mut is_progress = false;
        for error in errors {
            let called = harness::function_at(error, &self.functions);
            if let Some(function) = called.filter(|function| function.kind != FunctionKind::Test) {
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
        let mut callers = Callers::of(&recipe.functions[0].place.file, recipe)?;
        if recipe.kind() == FunctionKind::Test {
            return self.build_tests(recipe, &mut callers, libraries);
        }
        let warnings = match self.add_library(&recipe.package, &mut libraries)? {
            Built::Compiled(warnings) => warnings,
            Built::Failed(failure) => return Ok(Built::Failed(failure)),
        };
        let compile = |callers: &Callers| self.compile_drivers(recipe, callers, &libraries);
        let built = self.build_what_fits(recipe, &mut callers, &libraries, compile)?;
        Ok(built.map(|program| Program {
            warnings,
            ..program
        }))
    }

    /// Builds a whole file of tests with the solution, so that libtest can list them.
    pub fn build_for_listing(&self, solution: &Recipe, file: &Arc<TextFile>) -> Result<Program> {
        let recipe = Recipe {
            functions: Vec::new(),
            ..solution.clone()
        };
        let mut callers = Callers::of(file, &recipe)?;
        let libraries = self.prerequisites_of(&recipe, Flavor::Plain)?;
        let error = match self.build_tests(&recipe, &mut callers, libraries)? {
            Built::Failed(failure) => failure.errors.first().cloned(),
            Built::Compiled(program) => match callers.file.first_cause() {
                None => return Ok(program),
                cause => cause.cloned(),
            },
        };
        bail!(
            "{} cannot be compiled with {}, so its tests are not known:\n\n{}",
            file.path,
            recipe.package.folder,
            error
                .map(|error| error.rendered)
                .unwrap_or_default()
                .trim_end()
        )
    }

    /// Compiles the file again and again, each time without what the compiler has refused.
    fn build_what_fits(
        &self,
        recipe: &Recipe,
        callers: &mut Callers,
        libraries: &Libraries,
        compile: impl Fn(&Callers) -> Result<Compiled>,
    ) -> Result<Built> {
        let mut rounds = 0;
        loop {
            let compiled = compile(callers)?;
            if let Some(executable) = compiled.file {
                if recipe.kind() == FunctionKind::Test {
                    callers.fail_all_for_an_unneeded_item();
                }
                let mut program = self.program(executable, callers.functions.clone(), libraries);
                program.misfits = callers.misfits.clone();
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

    fn compile_drivers(
        &self,
        recipe: &Recipe,
        callers: &Callers,
        libraries: &Libraries,
    ) -> Result<Compiled> {
        let file = &callers.file;
        let mut sources = Sources::from_texts([(file.name(), &*file.text())]);
        let harness = harness::source(&callers.functions, Position::Inside);
        harness::append(
            &mut sources,
            file.name(),
            harness + &libraries.generics_import(),
        );
        let name = &recipe.functions[0].path.crate_name;
        let job = Job::new(Target::Program, name, file.folder(), &sources);
        self.compile_outside(job, file, &recipe.package, libraries)
    }

    /// Compiles a crate that starts at `file`, and that uses the package and all that this does.
    fn compile_outside(
        &self,
        job: Job,
        file: &CallerFile,
        package: &Package,
        libraries: &Libraries,
    ) -> Result<Compiled> {
        self.compiler().compile(&Job {
            root: file.name(),
            edition: package.edition,
            libraries: &libraries.for_program_of(&package.using_itself()),
            profile: libraries.profile,
            // What is left out of the file leaves other things unused.
            strictness: Strictness::WithoutLints,
            incremental: libraries.is_incremental(package),
            ..job
        })
    }
}
