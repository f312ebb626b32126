//! Builds all of one student's exercises into one program. Most of a small build's time goes to
//! starting the linker, and a class has thousands of them.

use super::diagnostic::Diagnostic;
use super::harness::{self, Position};
use super::rustc::Profile;
use super::store::Store;
use super::toolchain::executable;
use super::{Builder, Built, CompileFailure, Flavor, Package, Program, Recipe};
use crate::course::api::Function;
use crate::support::digest::Digest;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// By package: its warnings, or why it does not compile. One that is not here must be built alone.
#[derive(Serialize, Deserialize)]
struct Record {
    outcomes: BTreeMap<String, Result<Vec<Diagnostic>, CompileFailure>>,
}

/// While this lives, [`Builder::build`] gives the joint builds for their recipes.
pub struct JointBuilds<'b> {
    builder: &'b Builder<'b>,
    keys: Vec<Digest>,
}

impl Drop for JointBuilds<'_> {
    fn drop(&mut self) {
        self.builder
            .ready
            .entries()
            .retain(|key, _| !self.keys.contains(key));
    }
}

impl Recipe {
    pub(super) fn key(&self) -> Digest {
        let functions: Vec<_> = self
            .functions
            .iter()
            .map(|function| &function.path)
            .collect();
        Digest::of((&self.package, &self.prerequisites, functions, self.optimize))
    }

    fn packages(&self) -> impl Iterator<Item = &Package> {
        self.prerequisites.iter().chain([&self.package])
    }

    /// Whatever could reach into another crate of the same program, such as a start-up function,
    /// an exported symbol or an allocator, needs one of these words.
    fn keeps_to_itself(&self) -> bool {
        let mut files = self
            .packages()
            .flat_map(|package| package.sources.0.values());
        files.all(|code| {
            ["unsafe", "global_allocator"]
                .iter()
                .all(|word| memchr::memmem::find(code, word.as_bytes()).is_none())
        })
    }
}

impl Builder<'_> {
    /// `recipes` are one person's, in the course's order. What cannot be joined is left to be
    /// built alone, so this changes no verdict.
    pub fn build_together(&self, recipes: &[Recipe]) -> Result<JointBuilds<'_>> {
        let mut joint = JointBuilds {
            builder: self,
            keys: Vec::new(),
        };
        // Without a sandbox, code can read files that no key covers.
        for optimize in [false, true]
            .into_iter()
            .filter(|_| self.store.sandbox.is_some())
        {
            let chosen: Vec<&Recipe> = recipes
                .iter()
                .filter(|recipe| recipe.optimize == optimize && recipe.keeps_to_itself())
                .collect();
            if chosen.len() > 1 {
                for (key, built) in self.joint_builds(&chosen)? {
                    self.ready.entries().insert(key, Arc::new(built));
                    joint.keys.push(key);
                }
            }
        }
        Ok(joint)
    }

    fn joint_builds(&self, recipes: &[&Recipe]) -> Result<Vec<(Digest, Built)>> {
        let mut packages: Vec<Package> = Vec::new();
        for package in recipes.iter().flat_map(|recipe| recipe.packages()) {
            if packages.iter().all(|known| known.name != package.name) {
                packages.push(package.clone());
            }
        }
        let mut shelf = self.shelf(packages.iter(), Flavor::Plain)?;
        let keys: Vec<Digest> = recipes.iter().map(|recipe| recipe.key()).collect();
        let everything = harness::source(&functions(recipes.iter().copied()), Position::Outside);
        let key = Digest::of((
            "together",
            &keys,
            everything,
            &shelf.always,
            &shelf.by_name,
            &self.toolchain,
        ));
        let program = self.store.folder(key).join(executable("together"));

        let is_whole =
            |record: &Record| record.outcomes.values().all(Result::is_err) || program.is_file();
        let record = self.store.get_or_make(key, is_whole, |_| {
            // The libraries are ten times the program's size, and are not needed again.
            let scratch = self.store.temporary_folder()?;
            let store = Store {
                root: scratch.path().into(),
                sandbox: self.store.sandbox.clone(),
            };
            let builder = Builder {
                store,
                toolchain: self.toolchain.clone(),
                ready: Default::default(),
                course: self.course,
            };
            builder.join(recipes, &packages, &mut shelf, &program)
        })?;

        let compiled = |recipe: &&Recipe| {
            record
                .outcomes
                .get(&recipe.package.name)
                .is_some_and(Result::is_ok)
        };
        let functions = functions(recipes.iter().copied().filter(compiled));
        let built = |(recipe, key): (&&Recipe, Digest)| {
            let built = record
                .outcomes
                .get(&recipe.package.name)?
                .clone()
                .map(|warnings| Program {
                    executable: program.clone(),
                    std_folder: self.toolchain.as_seen_from(&self.store).std_folder(),
                    functions: functions.clone(),
                    misfits: BTreeMap::new(),
                    warnings,
                    flavor: Flavor::Plain,
                    reads_outside: false,
                });
            Some((key, built))
        };
        Ok(recipes.iter().zip(keys).filter_map(built).collect())
    }

    fn join(
        &self,
        recipes: &[&Recipe],
        packages: &[Package],
        shelf: &mut super::shelf::Shelf,
        program: &Path,
    ) -> Result<Record> {
        let profile = Profile {
            optimize: recipes[0].optimize,
            line_tables: false,
        };
        let mut outcomes = BTreeMap::new();
        for package in packages {
            outcomes.insert(
                package.name.clone(),
                self.shelve(package, shelf, profile, Flavor::Plain)?,
            );
        }
        let libraries = [&shelf.always[..], &shelf.by_name].concat();
        loop {
            let compiled = |recipe: &&Recipe| {
                outcomes
                    .get(&recipe.package.name)
                    .is_some_and(Result::is_ok)
            };
            let functions = functions(recipes.iter().copied().filter(compiled));
            if functions.is_empty() {
                outcomes.retain(|_, outcome| outcome.is_err());
                return Ok(Record { outcomes });
            }
            let linked = self.link_harness(&functions, &libraries, profile)?;
            if let Some(file) = linked.file {
                std::fs::rename(file, program)
                    .with_context(|| format!("cannot write {}", program.display()))?;
                return Ok(Record { outcomes });
            }
            // An exercise with a function that does not fit is left to be built alone.
            let lines = linked
                .diagnostics
                .iter()
                .filter(|said| said.is_error)
                .filter_map(|error| error.locations.first());
            let misfits: Vec<_> = lines
                .filter_map(|at| functions.get(harness::function_at(at.line)?))
                .collect();
            let stays = |name: &String| {
                !misfits.is_empty()
                    && misfits
                        .iter()
                        .all(|function| function.path.crate_name != *name)
            };
            outcomes.retain(|name, outcome| outcome.is_err() || stays(name));
        }
    }
}

fn functions<'a>(recipes: impl Iterator<Item = &'a Recipe>) -> Vec<Arc<Function>> {
    recipes
        .flat_map(|recipe| recipe.functions.clone())
        .collect()
}
