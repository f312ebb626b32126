//! Stage 2: turns someone's code into a program that calls its functions by number.
//!
//! A [`Builder`] takes a [`Recipe`] and gives a [`Built`]: a [`Program`], or the compiler's errors.
//!
//! **A crate is judged as Cargo would build it:** as an unoptimised library, with the lints of its
//! manifest, called from another crate. Every quicker way only confirms, and gives way to that one
//! on any error or doubt. `tests/cli/differential.rs` holds each way against the others and against
//! Cargo. `docs/benchmarks.md` says what each way saves; one that saves under a tenth of a wait is
//! not worth its code.
//!
//! | module | builds |
//! | --- | --- |
//! | [`single`] | an exercise's own functions, or its own `main` |
//! | [`callers`] | a file of drivers or tests, against the student's crate |
//! | [`batch`] | several exercises of one submission, together |
//! | [`rewritten`] | copies with probes or edits, for diagnosis |
//! | [`reviewing`] | with clippy, or a student's own tests against the solution |
//! | [`call_graph`] | a listing that says who calls whom |
//!
//! They take the calling code from [`harness`], and what it links from [`libraries`]. [`rustc`]
//! calls the compiler, and [`store`] keeps each result under a digest of all that went into it.

pub mod batch;
pub mod call_graph;
mod callers;
mod harness;
pub mod libraries;
mod program;
mod recipe;
mod reviewing;
mod rewritten;
pub mod rustc;
mod single;
pub mod store;

pub use program::{Built, CompileFailure, Misfit, Program, ProgramBuild, SignatureError};
pub use recipe::{Flavor, Package, Recipe};
pub use rewritten::{DisposableBuilder, Speed};

use crate::course::{Course, Function, FunctionKind};
use crate::support::digest::Digest;
use crate::support::parallel::{self, Memo};
use crate::support::words;
use anyhow::{Result, bail};
use libraries::Libraries;
use rustc::Compiler;
use rustc::toolchain::Toolchain;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use store::{CacheUse, Store};

/// Builds code for one course, with one toolchain, into one store.
pub struct Builder<'c> {
    course: &'c Course,
    pub toolchain: Toolchain,
    pub store: Store,
    /// The programs of the living [`batch::JointBuilds`], by their recipes' keys.
    joint_programs: Memo<Digest, Program>,
    /// The cache is trimmed when the last builder that shares this is dropped.
    cache_use: Arc<CacheUse>,
}

impl<'c> Builder<'c> {
    pub fn new(course: &'c Course) -> Result<Self> {
        let store = Store::at(course.cache());
        Ok(Self {
            course,
            cache_use: Arc::new(CacheUse::begin(&store.root)?),
            toolchain: Toolchain::find(&course.root, &store)?,
            store,
            joint_programs: Memo::default(),
        })
    }

    /// A builder like this one, whose store is in another folder.
    pub fn working_in(&self, root: &Path) -> Self {
        Self {
            course: self.course,
            toolchain: self.toolchain.clone(),
            store: Store {
                root: root.into(),
                ..self.store.clone()
            },
            joint_programs: Memo::default(),
            cache_use: self.cache_use.clone(),
        }
    }

    /// Builds the programs that these functions need, and at least one.
    pub fn build_parts<'f>(
        &self,
        recipe: &Recipe,
        functions: impl IntoIterator<Item = &'f Function>,
        flavor: Flavor,
    ) -> Result<Vec<ProgramBuild>> {
        let called =
            (functions.into_iter()).filter(|function| function.kind != FunctionKind::Review);
        let mut parts = recipe.parts_for(called);
        if parts.is_empty() {
            parts.push(recipe.clone());
        }
        let results = parallel::map(&parts, |part| self.build(part, flavor));
        let builds = parts.into_iter().zip(results);
        builds
            .map(|(recipe, result)| result.map(|built| ProgramBuild { recipe, built }))
            .collect()
    }

    /// Builds the program for the recipe's first function.
    pub fn build(&self, recipe: &Recipe, flavor: Flavor) -> Result<Built> {
        if let [first, others @ ..] = &recipe.functions[..]
            && !others.iter().all(|other| other.shares_program_with(first))
        {
            return self.build(&recipe.part_for(first), flavor);
        }
        if flavor == Flavor::Plain
            && let Some(program) = self.joint_programs.get(&recipe.key())
            && self.is_intact(&program)
        {
            return Ok(Built::Compiled(Program::clone(&program)));
        }
        self.build_alone(recipe, flavor)
    }

    /// Builds code of the course's own, in which any error is the course's.
    pub fn build_trusted(&self, recipe: &Recipe) -> Result<Program> {
        let program = match self.build(recipe, Flavor::Plain)? {
            Built::Compiled(program) => program,
            Built::Failed(CompileFailure { folder, errors }) => {
                let errors = words::join(errors.iter().take(5).map(|error| &error.rendered), "");
                bail!("{folder} does not compile:\n\n{}", errors.trim_end())
            }
        };
        if program.misfits.is_empty() {
            return Ok(program);
        }
        let folder = &recipe.package.folder;
        let names = words::join(program.misfits.keys(), ", ");
        let mut misfits = program.misfits.values();
        if recipe.kind() != FunctionKind::Own
            && let Some(cause) = misfits.find_map(|misfit| misfit.cause.as_ref())
        {
            let cause = cause.rendered.trim_end();
            bail!("{names} cannot be compiled with {folder}:\n\n{cause}")
        }
        bail!("{folder}: cannot call {names}; the types that they use must be public")
    }

    /// Whether the program's files are still as they were built.
    pub fn is_intact(&self, program: &Program) -> bool {
        (program.executables()).all(|file| self.store.build_of(file).is_ok())
    }

    /// Fails unless the compiler can build right code here.
    pub fn check_compiler(&self) -> Result<()> {
        self.compiler().require_working()
    }

    fn compiler(&self) -> Compiler<'_> {
        Compiler {
            toolchain: &self.toolchain,
            store: &self.store,
        }
    }

    /// A program that was built with these libraries, before its warnings and misfits are added.
    fn program(
        &self,
        executable: PathBuf,
        functions: Vec<Arc<Function>>,
        libraries: &Libraries,
    ) -> Program {
        Program {
            executable,
            companion: None,
            variables: Vec::new(),
            std_folder: self.toolchain.as_seen_from(&self.store).std_folder(),
            functions,
            misfits: BTreeMap::new(),
            warnings: Vec::new(),
            flavor: libraries.flavor,
            reads_outside: libraries.reads_outside,
        }
    }
}
