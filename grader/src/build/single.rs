//! Builds one exercise into a program of its own.

use super::harness::signature_error::{self, find_signature_errors};
use super::harness::{self, Position};
use super::libraries::Libraries;
use super::rustc::Target;
use super::rustc::command_line::raises_lints;
use super::rustc::diagnostic::Diagnostic;
use super::{Builder, Built, CompileFailure, Flavor, Misfit, Program, Recipe, SignatureError};
use crate::course::FunctionKind;
use crate::course::rust::sources::LIB;
use crate::course::rust::tokens::Tokens;
use anyhow::Result;
use std::collections::BTreeMap;

/// Code with one of these may mean something else in a program that holds the harness too.
const TELLING_WORDS: [&str; 9] = [
    // Names that only the program has.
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
    pub(super) fn build_alone(&self, recipe: &Recipe, flavor: Flavor) -> Result<Built> {
        let libraries = self.prerequisites_of(recipe, flavor)?;
        match recipe.kind() {
            FunctionKind::Driver | FunctionKind::Test => {
                return self.build_callers(recipe, libraries);
            }
            FunctionKind::Program => return self.build_binary(recipe, libraries),
            FunctionKind::Own => {}
        }
        match self.in_one_call(recipe, &libraries)? {
            Some(program) => Ok(Built::Compiled(program)),
            None => self.crate_then_harness(recipe, libraries),
        }
    }

    /// The quick way: the harness is added to the crate itself, which saves a compiler call.
    /// It only ever confirms. Whatever goes wrong here is looked at again with the crate alone.
    fn in_one_call(&self, recipe: &Recipe, libraries: &Libraries) -> Result<Option<Program>> {
        if libraries.flavor == Flavor::Listed || !recipe.can_hold_the_harness() {
            return Ok(None);
        }
        // A private type behind a public name can be used from inside, but not from outside.
        let is_all_public = |program: &Program| {
            program
                .warnings
                .iter()
                .all(|said| !said.has_code("private_interfaces"))
        };
        let build = || self.with_harness_inside(recipe, libraries);
        let built = self.unless_optimising_hides_errors(&recipe.package, libraries, build)?;
        Ok(built.ok().and_then(Result::ok).filter(is_all_public))
    }

    /// For rewritten code, whose errors are not looked into twice.
    pub(super) fn own_functions_once(
        &self,
        recipe: &Recipe,
        libraries: &Libraries,
    ) -> Result<Built> {
        if !recipe.can_hold_the_harness() {
            return self.crate_then_harness(recipe, libraries.clone());
        }
        let built = self.with_harness_inside(recipe, libraries)?;
        // A function that is missing or does not fit must not keep the others from being called.
        if let Err(errors) = &built
            && errors.iter().any(harness::is_in_harness)
        {
            return self.crate_then_harness(recipe, libraries.clone());
        }
        Ok(match built {
            Ok(program) => Built::Compiled(program),
            Err(errors) => Built::Failed(CompileFailure {
                folder: recipe.package.folder.clone(),
                errors,
            }),
        })
    }

    fn with_harness_inside(
        &self,
        recipe: &Recipe,
        libraries: &Libraries,
    ) -> Result<Result<Program, Vec<Diagnostic>>> {
        let (package, functions) = (&recipe.package, &recipe.functions);
        let mut sources = libraries.sources_of(package);
        let code = sources.0.remove(LIB).unwrap_or_default().to_vec();
        let harness = harness::source(functions, Position::Inside) + &libraries.generics_import();
        harness::add_inside(&mut sources, LIB, code, harness);
        let used = libraries.for_program_of(package);
        let job = package.job(Target::Program, &sources, &used, libraries.profile);
        let compiled = self.compile(&job)?;
        let Some(executable) = compiled.file else {
            return Ok(Err(compiled
                .diagnostics
                .into_iter()
                .filter(|said| said.is_error)
                .collect()));
        };
        Ok(Ok(Program {
            executable,
            std_folder: self.std_folder(),
            functions: functions.clone(),
            misfits: BTreeMap::new(),
            warnings: compiled.diagnostics,
            flavor: libraries.flavor,
            reads_outside: libraries.reads_outside || compiled.reads_outside,
        }))
    }

    /// The crate alone gives messages that are free of the harness. The harness then leaves out
    /// the functions that do not fit.
    fn crate_then_harness(&self, recipe: &Recipe, mut libraries: Libraries) -> Result<Built> {
        let warnings = match self.add_library(&recipe.package, &mut libraries)? {
            Built::Compiled(warnings) => warnings,
            Built::Failed(failure) => return Ok(Built::Failed(failure)),
        };
        let (mut functions, mut misfits) = (recipe.functions.clone(), BTreeMap::new());
        // The compiler stops after its first failing pass, so one round may not find them all.
        loop {
            let linked = self.link_harness(&functions, &libraries, Some(recipe))?;
            if let Some(executable) = linked.file {
                return Ok(Built::Compiled(Program {
                    executable,
                    std_folder: self.std_folder(),
                    functions,
                    misfits,
                    warnings,
                    flavor: libraries.flavor,
                    reads_outside: libraries.reads_outside,
                }));
            }
            let found = find_signature_errors(&functions, &linked.diagnostics);
            if found.is_empty() {
                // A crate that compiles alone may still name a symbol that nothing defines, or
                // have an error in a function that is compiled where it is called.
                let mut errors = linked.diagnostics;
                errors.retain(|said| said.is_error);
                let folder = recipe.package.folder.clone();
                return Ok(Built::Failed(CompileFailure { folder, errors }));
            }
            functions.retain(|function| !found.contains_key(&function.name));
            for (name, (signature_error, error)) in found {
                let is_wrong_type = signature_error == SignatureError::WrongType;
                let cause = signature_error::cause(error).filter(|_| is_wrong_type);
                misfits.insert(
                    name,
                    Misfit {
                        error: signature_error,
                        cause,
                    },
                );
            }
        }
    }
}

impl Recipe {
    /// In doubt the answer is no, and costs only time.
    pub(super) fn can_hold_the_harness(&self) -> bool {
        let sources = &self.package.sources;
        let ends_well = |code: String| Some(Tokens::exact(&code)?.ends_with_an_item());
        sources.text(LIB).and_then(ends_well) == Some(true)
            && !sources.mentions(&TELLING_WORDS)
            && !raises_lints(sources)
            && self
                .functions
                .iter()
                .all(|it| harness::can_stand_inside(it))
    }
}
