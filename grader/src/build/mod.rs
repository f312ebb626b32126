//! Stage 2: turns someone's code into a program that calls its functions by number.
//!
//! `single` builds one exercise, `callers` its drivers and tests, `binary` its own `main`, and
//! `batch` several of one student's. They take the calling code from `harness` and what it links
//! from `libraries`. `rustc` calls the compiler, and `store` keeps each
//! result under a key made of everything that went in.

pub(crate) mod batch;
mod binary;
pub(crate) mod call_graph;
mod callers;
mod disposable;
mod harness;
pub(crate) mod libraries;
mod parts;
mod program;
mod recipe;
mod recorded;
pub mod rustc;
pub(crate) mod single;
pub mod store;

pub(crate) use disposable::{DisposableBuilder, Speed};
pub use harness::signature_error::SignatureError;
pub(crate) use parts::ProgramBuild;
pub use program::{Built, CompileFailure, Misfit, Program};
pub use recipe::{Flavor, Package, Recipe};

use crate::course::rust::sources::LIB;
use crate::course::{Course, Function, FunctionKind, Sources};
use crate::support::digest::Digest;
use crate::support::parallel::Memo;
use crate::support::words;
use anyhow::{Result, bail};
use harness::Position;
use libraries::Libraries;
use rustc::toolchain::Toolchain;
use rustc::{Compiled, Job, Profile, Target};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use store::Store;
use store::trimming::CacheUse;

pub struct Builder<'c> {
    course: &'c Course,
    pub toolchain: Toolchain,
    pub store: Store,
    /// What the living [`batch::JointBuilds`] hold, by their recipe's key.
    joint: Memo<Digest, Built>,
    _cache_use: Arc<CacheUse>,
}

impl<'c> Builder<'c> {
    pub fn new(course: &'c Course) -> Result<Self> {
        let store = Store {
            root: course.cache(),
            sandbox: None,
            guard: None,
        };
        let cache_use = CacheUse::begin(&store.root)?;
        let toolchain = Toolchain::find(&course.root, &store.root)?;
        Ok(Self {
            course,
            toolchain,
            store,
            joint: Memo::default(),
            _cache_use: Arc::new(cache_use),
        })
    }

    /// A builder like this one, whose store is in this folder.
    pub(crate) fn working_in(&self, root: &Path) -> Self {
        Self {
            course: self.course,
            toolchain: self.toolchain.clone(),
            store: Store {
                root: root.into(),
                sandbox: self.store.sandbox.clone(),
                guard: self.store.guard.clone(),
            },
            joint: Memo::default(),
            _cache_use: self._cache_use.clone(),
        }
    }

    /// The program for the recipe's first function. The outer error is the machine's or the
    /// course's; the inner one is the code's.
    pub fn build(&self, recipe: &Recipe, flavor: Flavor) -> Result<Built> {
        if let [first, others @ ..] = &recipe.functions[..]
            && !others.iter().all(|it| it.shares_program_with(first))
        {
            return self.build(&recipe.part_for(first), flavor);
        }
        let joint = self.joint.get(&recipe.key());
        match joint.filter(|_| flavor == Flavor::Plain).as_deref() {
            Some(Built::Compiled(program)) if self.is_intact(program) => {
                Ok(Built::Compiled(program.clone()))
            }
            Some(Built::Failed(failure)) => Ok(Built::Failed(failure.clone())),
            _ => self.build_alone(recipe, flavor),
        }
    }

    pub(crate) fn is_intact(&self, program: &Program) -> bool {
        self.store.build_of(&program.executable).is_ok()
    }

    /// Builds code of the course's own, in which any error is the course's.
    pub fn build_trusted(&self, recipe: &Recipe) -> Result<Program> {
        let folder = &recipe.package.folder;
        match self.build(recipe, Flavor::Plain)? {
            Built::Compiled(program) if program.misfits.is_empty() => Ok(program),
            Built::Compiled(program) => {
                let names = words::join(program.misfits.keys(), ", ");
                let mut causes = program
                    .misfits
                    .keys()
                    .filter_map(|it| program.signature_error_cause(it));
                if let Some(cause) = causes.next().filter(|_| recipe.kind() != FunctionKind::Own) {
                    bail!(
                        "{names} cannot be compiled with {folder}:\n\n{}",
                        cause.rendered.trim_end()
                    )
                }
                bail!("{folder}: cannot call {names}; the types that they use must be public")
            }
            Built::Failed(CompileFailure { folder, errors }) => {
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

    /// Where this store's programs find the standard library.
    fn std_folder(&self) -> PathBuf {
        self.toolchain.as_seen_from(&self.store).std_folder()
    }

    /// The harness as a crate of its own. `called` is the recipe whose crate it calls, if only one.
    fn link_harness(
        &self,
        functions: &[Arc<Function>],
        libraries: &Libraries,
        called: Option<&Recipe>,
    ) -> Result<Compiled> {
        let source = harness::source(functions, Position::Outside);
        let job = Job {
            target: Target::Program,
            name: harness::NAME,
            folder: harness::FOLDER,
            root: LIB,
            sources: &Sources::from_texts([(LIB, &*source)]),
            libraries: &libraries.everything(),
            profile: Profile {
                optimize: false,
                ..libraries.profile
            },
            incremental: false,
        };
        match called {
            Some(recipe) => self.compile_caller(job, recipe, libraries),
            None => self.compile(&job),
        }
    }
}
