//! Builds a file of drivers or tests against a student's crate, as Cargo builds an integration
//! test. What does not compile with that crate is left out, so it fails only those that need it.

mod hosting;
pub(super) mod inside;
mod interface;
mod outline;

use super::harness::{self, Position};
use super::libraries::Libraries;
use super::rustc::diagnostic::Diagnostic;
use super::rustc::{Compiled, Job, Target};
use super::{Builder, Built, CompileFailure, Flavor, Misfit, Program, Recipe, SignatureError};
use crate::course::rust::function::{FunctionKind, UNIT_TESTS_CRATE};
use crate::course::rust::sources::LIB;
use crate::course::{Function, Sources};
use anyhow::{Context, Result};
use outline::CallerFile;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The compiler stops after its first failing pass, and each removal can fail more code.
const MAX_ROUNDS: usize = 12;

impl Builder<'_> {
    /// The recipe's functions are those of one file.
    pub(super) fn build_callers(&self, recipe: &Recipe, mut libraries: Libraries) -> Result<Built> {
        let warnings = match self.add_library(&recipe.package, &mut libraries)? {
            Built::Compiled(warnings) => warnings,
            Built::Failed(failure) => return Ok(Built::Failed(failure)),
        };
        let mut file = CallerFile::of(&recipe.functions[0].place.file, &recipe.package.sources)?;
        let (mut functions, mut causes) = (recipe.functions.clone(), BTreeMap::new());
        let mut rounds = 0;
        let (executable, reads_outside) = loop {
            let compiled = self.compile_callers(recipe, &file, &functions, &libraries)?;
            if let Some(executable) = compiled.file {
                break (executable, compiled.reads_outside);
            }
            let mut errors = compiled.diagnostics;
            errors.retain(|said| said.is_error);
            let (before, mut is_progress) = (functions.clone(), false);
            for error in &errors {
                if let Some(function) = harness::function_inside_at(error, &before) {
                    causes
                        .entry(function.key().to_owned())
                        .or_insert(file.root_cause(error));
                    is_progress = true;
                }
                is_progress |= file.remove_at(error);
            }
            rounds += 1;
            if !is_progress || rounds == MAX_ROUNDS {
                let first = errors
                    .first()
                    .context("the compiler failed without a word")?;
                if functions.is_empty() && file.is_emptied() {
                    let folder = recipe.package.folder.clone();
                    return Ok(Built::Failed(CompileFailure { folder, errors }));
                }
                file.remove_all(first);
            }
            for function in &before {
                if let Some(cause) = file.why_removed(function) {
                    causes
                        .entry(function.key().to_owned())
                        .or_insert(cause.clone());
                }
            }
            functions.retain(|function| !causes.contains_key(function.key()));
        };
        // Cargo would refuse the file, and what was removed may be a check of its own.
        if recipe.functions[0].kind == FunctionKind::Test
            && causes.is_empty()
            && let Some(cause) = file.first_cause()
        {
            causes.extend(
                functions
                    .drain(..)
                    .map(|it| (it.key().to_owned(), cause.clone())),
            );
        }
        Ok(Built::Compiled(Program {
            executable,
            std_folder: self.std_folder(),
            functions,
            misfits: causes
                .into_iter()
                .map(|(key, cause)| {
                    (
                        key,
                        Misfit {
                            error: SignatureError::WrongType,
                            cause: Some(cause),
                        },
                    )
                })
                .collect(),
            warnings,
            flavor: libraries.flavor,
            reads_outside: libraries.reads_outside || reads_outside,
        }))
    }

    fn compile_callers(
        &self,
        recipe: &Recipe,
        file: &CallerFile,
        functions: &[Arc<Function>],
        libraries: &Libraries,
    ) -> Result<Compiled> {
        let first = &recipe.functions[0];
        let (folder, root) = file.folder_and_name();
        let mut sources = match first.kind {
            FunctionKind::Test => self.course.test_support(folder)?,
            _ => Sources::default(),
        };
        if let Some(parent) = file
            .parent
            .as_ref()
            .filter(|_| first.kind == FunctionKind::Test)
        {
            sources.insert(root, file.text());
            let mut whole = libraries.sources_of(&recipe.package);
            hosting::make_room(&mut whole);
            return match inside::add(&mut whole, parent, sources, root) {
                Ok(()) => self.compile_unit_tests(recipe, whole, functions, libraries),
                Err(name) => Ok(Compiled {
                    file: None,
                    diagnostics: vec![Diagnostic::error(format!(
                        "{}/{name} is missing, and the tests need its module in that file",
                        recipe.package.folder
                    ))],
                    reads_outside: false,
                }),
            };
        }
        let harness = harness::source(functions, Position::Inside) + &libraries.generics_import();
        harness::add_inside(&mut sources, root, file.text().into_bytes(), harness);
        let mut user = recipe.package.clone();
        user.uses.push(user.name.clone());
        let job = Job {
            target: Target::Program,
            name: &first.path.crate_name,
            folder,
            root,
            sources: &sources,
            libraries: &libraries.for_program_of(&user),
            profile: libraries.profile,
            incremental: false,
        };
        self.compile_caller(job, recipe, libraries)
    }

    /// A program that calls the recipe's crate. While that is being edited, it is compiled
    /// incrementally, or only linked again.
    pub(super) fn compile_caller(
        &self,
        mut job: Job,
        recipe: &Recipe,
        libraries: &Libraries,
    ) -> Result<Compiled> {
        job.incremental = recipe.package.being_edited && libraries.profile == Default::default();
        let is_edited = job.incremental && libraries.flavor == Flavor::Plain;
        match is_edited.then(|| interface::of(recipe)).flatten() {
            Some(interface) => {
                let library = (&*recipe.package.name, interface);
                job.compile_or_relink(&self.toolchain, &self.store, library)
            }
            None => self.compile(&job),
        }
    }

    /// `sources` are the student's, with the tests among them.
    fn compile_unit_tests(
        &self,
        recipe: &Recipe,
        mut sources: Sources,
        tests: &[Arc<Function>],
        libraries: &Libraries,
    ) -> Result<Compiled> {
        let tests = Vec::from_iter(tests.iter().map(inside::from_the_root));
        let harness = harness::source(&tests, Position::Inside) + &libraries.generics_import();
        let code = sources.text(LIB).unwrap_or_default();
        harness::add_inside(&mut sources, LIB, code.into_bytes(), harness);
        let (package, profile) = (&recipe.package, libraries.profile);
        let used = libraries.for_program_of(package);
        self.compile(&Job {
            name: UNIT_TESTS_CRATE,
            ..package.job(Target::Program, &sources, &used, profile)
        })
    }
}
