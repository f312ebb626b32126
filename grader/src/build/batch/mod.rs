//! Builds one student's exercises into one program. Most of a small build's time goes to starting
//! the compiler and the linker, and a class has thousands of them.

mod grouping;
mod impls;
mod modules;
mod same_meaning;

use super::harness::{self, Position};
use super::libraries::Libraries;
use super::rustc::diagnostic::Diagnostic;
use super::rustc::toolchain::{executable, grader_stamp};
use super::{Builder, Built, CompileFailure, Flavor, Package, Program, Recipe};
use crate::course::{Function, FunctionKind};
use crate::support::digest::Digest;
use anyhow::{Context, Result};
use grouping::{Joining, groups, packages_of};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

/// What became of a group of exercises.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    /// By name: its warnings, or why it does not compile. One that is not here was left out.
    packages: BTreeMap<String, Built<Vec<Diagnostic>>>,
    /// Its file name, unless nothing compiles.
    program: Option<String>,
    /// Those that failed as modules, or build on one that did. They are tried as libraries.
    refused: BTreeSet<String>,
}

impl Record {
    /// Those of the recipes that compile.
    fn functions(&self, recipes: &[&Recipe]) -> Vec<Arc<Function>> {
        let compiles = |name| matches!(self.packages.get(name), Some(Built::Compiled(_)));
        let recipes = recipes.iter().copied();
        functions_of(recipes.filter(|recipe| compiles(&recipe.package.name)))
    }

    fn keep_program(&mut self, file: &Path, folder: &Path, name: &str) -> Result<()> {
        let kept = folder.join(self.program.insert(executable(name)));
        std::fs::rename(file, &kept).with_context(|| format!("cannot write {}", kept.display()))
    }
}

/// While this lives, [`Builder::build`] gives the joint builds for their recipes.
pub struct JointBuilds<'b> {
    builder: &'b Builder<'b>,
    keys: Vec<Digest>,
}

impl Drop for JointBuilds<'_> {
    fn drop(&mut self) {
        let mut joint = self.builder.joint.entries();
        joint.retain(|key, _| !self.keys.contains(key));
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
        if self.store.sandbox.is_none() {
            return Ok(joint);
        }
        let own_part = |recipe: &Recipe| {
            let own = recipe
                .functions
                .iter()
                .find(|it| it.kind == FunctionKind::Own)?;
            Some(recipe.part_for(own))
        };
        let recipes = Vec::from_iter(recipes.iter().filter_map(own_part));
        let mut groups = groups(self.course, &recipes);
        let mut refused = Vec::new();
        if let Some(group) = groups.remove(&Joining::Modules).filter(|it| it.len() > 1) {
            refused = self.join(&group, Joining::Modules, &mut joint)?;
        }
        for optimize in [false, true] {
            let joining = Joining::Libraries { optimize };
            let mut group = groups.remove(&joining).unwrap_or_default();
            // Built alone, even a single refused one would fail with the harness first.
            if group.len() > 1 || !refused.is_empty() {
                group.append(&mut refused);
                self.join(&group, joining, &mut joint)?;
            }
        }
        Ok(joint)
    }

    /// Adds their builds to `joint`, and gives the recipes that were refused as modules.
    fn join<'r>(
        &self,
        recipes: &[&'r Recipe],
        joining: Joining,
        joint: &mut JointBuilds,
    ) -> Result<Vec<&'r Recipe>> {
        let packages = packages_of(recipes.iter().copied());
        let profile = recipes[0].profile(Flavor::Plain);
        let mut libraries = self.libraries(packages.iter().copied(), profile, Flavor::Plain)?;
        let keys: Vec<Digest> = recipes.iter().map(|recipe| recipe.key()).collect();
        let harness = harness::source(&functions_of(recipes.iter().copied()), Position::Outside);
        // Another release of the grader may join the same code in another way.
        let tools = (libraries.everything(), &self.toolchain, grader_stamp());
        let key = Digest::of((joining, &keys, harness, tools));
        let folder = self.store.folder(key);

        let record = self.store.get_or_make(
            key,
            |_| true,
            |folder| {
                // The libraries are ten times the program's size, and are not needed again.
                let scratch = self.store.temporary_folder()?;
                let builder = self.working_in(scratch.path());
                match joining {
                    Joining::Modules => builder.join_modules(recipes, &mut libraries, folder),
                    Joining::Libraries { .. } => {
                        builder.join_libraries(recipes, &packages, &mut libraries, folder)
                    }
                }
            },
        )?;

        let functions = record.functions(recipes);
        let program = folder.join(record.program.as_deref().unwrap_or_default());
        let built = |(recipe, key): (&&Recipe, Digest)| {
            let outcome = record.packages.get(&recipe.package.name)?.clone();
            let built = outcome.map(|warnings| Program {
                executable: program.clone(),
                std_folder: self.std_folder(),
                functions: functions.clone(),
                misfits: BTreeMap::new(),
                warnings,
                flavor: Flavor::Plain,
                reads_outside: false,
            });
            Some((key, built))
        };
        for (key, built) in recipes.iter().zip(keys).filter_map(built) {
            self.joint.entries().insert(key, Arc::new(built));
            joint.keys.push(key);
        }
        let is_refused = |recipe: &&Recipe| record.refused.contains(&recipe.package.name);
        Ok(recipes.iter().copied().filter(is_refused).collect())
    }

    /// Leaves the program, if there is one, in `folder`.
    fn join_libraries(
        &self,
        recipes: &[&Recipe],
        packages: &[&Package],
        libraries: &mut Libraries,
        folder: &Path,
    ) -> Result<Record> {
        let mut record = Record::default();
        for package in packages {
            let outcome = self.add_library(package, libraries)?;
            // This record would outlast the run, and such a failure must not.
            if outcome.failure().is_some_and(CompileFailure::is_doubtful) {
                return Ok(Record::default());
            }
            record.packages.insert(package.name.clone(), outcome);
        }
        loop {
            let functions = record.functions(recipes);
            if functions.is_empty() {
                record
                    .packages
                    .retain(|_, outcome| outcome.failure().is_some());
                return Ok(record);
            }
            let linked = self.link_harness(&functions, libraries, None)?;
            if let Some(file) = linked.file {
                record.keep_program(&file, folder, "libraries")?;
                return Ok(record);
            }
            // An exercise with a function that does not fit is left to be built alone. If no
            // function is to blame, all are.
            let errors = linked.diagnostics.iter().filter(|said| said.is_error);
            let at_fault: BTreeSet<&String> = errors
                .filter_map(|error| harness::function_at(error, &functions))
                .map(|function| &function.path.crate_name)
                .collect();
            let stays = |name: &String| !at_fault.is_empty() && !at_fault.contains(name);
            record
                .packages
                .retain(|name, outcome| outcome.failure().is_some() || stays(name));
        }
    }
}

fn functions_of<'r>(recipes: impl Iterator<Item = &'r Recipe>) -> Vec<Arc<Function>> {
    recipes
        .flat_map(|recipe| recipe.functions.clone())
        .collect()
}
