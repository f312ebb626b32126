//! Builds one submission's exercises into shared programs. Starting the compiler and the linker
//! costs more than compiling a small crate, and a class has thousands of those.
//!
//! Each exercise still runs in a process of its own. What cannot be joined is left to be built
//! alone, as is an exercise with a function that does not fit, so joining changes no verdict.
//!
//! - [`grouping`] chooses how each exercise is joined, by the rules in [`same_meaning`].
//! - [`modules`] makes exercises the modules of one crate, in one compiler call.
//! - [`shared_link`] compiles the others as libraries, and links them once.

mod grouping;
mod modules;
mod same_meaning;
mod shared_link;

use super::harness::{self, Position};
use super::rustc::diagnostic::Diagnostic;
use super::rustc::toolchain::executable;
use super::store::Stamp;
use super::{Builder, Built, Flavor, Program, Recipe};
use crate::course::{Function, FunctionKind};
use crate::support::digest::Digest;
use anyhow::{Context, Result};
use grouping::{Groups, packages_of};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

/// While this lives, [`Builder::build`] gives the joint builds for their recipes.
pub struct JointBuilds<'b> {
    builder: &'b Builder<'b>,
    keys: Vec<Digest>,
}

#[derive(Clone, Copy, Hash)]
enum Joining {
    AsModules,
    AsLibraries,
}

/// What the store keeps of a group of exercises, beside their program.
#[derive(Default, Serialize, Deserialize)]
struct JointRecord {
    /// Each package's warnings, or why it does not compile. One that is not here was left out.
    packages: BTreeMap<String, Built<Vec<Diagnostic>>>,
    /// The packages that have failed as modules, or that build on one that has.
    refused: BTreeSet<String>,
}

impl Builder<'_> {
    /// Builds one person's recipes, which are in the course's order.
    pub fn build_together(&self, recipes: &[Recipe]) -> Result<JointBuilds<'_>> {
        let mut joint = JointBuilds {
            builder: self,
            keys: Vec::new(),
        };
        // Without a sandbox, code can read files that no key covers.
        if self.store.sandbox.is_none() {
            return Ok(joint);
        }
        let recipes = Vec::from_iter(recipes.iter().filter_map(part_for_own_functions));
        let mut groups = Groups::of(self.course, &recipes);
        let mut refused = Vec::new();
        if groups.modules.len() > 1 {
            refused = joint.add(&groups.modules, Joining::AsModules)?;
        }
        // If it were built alone, even a single refused exercise would fail with the harness first.
        if groups.plain_libraries.len() > 1 || !refused.is_empty() {
            groups.plain_libraries.extend(refused);
            joint.add(&groups.plain_libraries, Joining::AsLibraries)?;
        }
        if groups.optimized_libraries.len() > 1 {
            joint.add(&groups.optimized_libraries, Joining::AsLibraries)?;
        }
        Ok(joint)
    }
}

impl JointBuilds<'_> {
    /// Builds a group, and gives the recipes that were refused as modules.
    fn add<'r>(&mut self, recipes: &[&'r Recipe], joining: Joining) -> Result<Vec<&'r Recipe>> {
        let builder = self.builder;
        let profile = recipes[0].profile(Flavor::Plain);
        let packages = packages_of(recipes).into_iter();
        let libraries = builder.libraries(packages, profile, Flavor::Plain)?;
        let key = Digest::of((
            joining,
            Vec::from_iter(recipes.iter().map(|recipe| recipe.key())),
            harness::source(&functions_of(recipes), Position::Outside),
            libraries.everything(),
            &builder.toolchain,
            // Another release of the grader may join the same code in another way.
            Stamp::of_grader(),
        ));
        let make = |folder: &Path| {
            // The libraries are ten times the program's size, and are not needed again.
            let temporary = builder.store.temporary_folder()?;
            let builder = builder.working_in(temporary.path());
            let program = folder.join(joining.file_name());
            match joining {
                Joining::AsModules => builder.join_modules(recipes, libraries.clone(), &program),
                Joining::AsLibraries => {
                    builder.join_libraries(recipes, libraries.clone(), &program)
                }
            }
        };
        let record = builder.store.get_or_make(key, |_| true, make)?;

        let executable = builder.store.folder(key).join(joining.file_name());
        let program = builder.program(executable, record.callable(recipes), &libraries);
        for recipe in recipes {
            if let Some(outcome) = record.packages.get(&recipe.package.name) {
                let built = outcome.clone().map(|warnings| Program {
                    warnings,
                    ..program.clone()
                });
                let key = recipe.key();
                builder.joint_builds.entries().insert(key, Arc::new(built));
                self.keys.push(key);
            }
        }
        let is_refused = |recipe: &&Recipe| record.refused.contains(&recipe.package.name);
        Ok(recipes.iter().copied().filter(is_refused).collect())
    }
}

impl Drop for JointBuilds<'_> {
    fn drop(&mut self) {
        let mut builds = self.builder.joint_builds.entries();
        builds.retain(|key, _| !self.keys.contains(key));
    }
}

impl Joining {
    fn file_name(self) -> String {
        executable(match self {
            Self::AsModules => "modules",
            Self::AsLibraries => "libraries",
        })
    }
}

impl JointRecord {
    /// The functions of those recipes that compile.
    fn callable(&self, recipes: &[&Recipe]) -> Vec<Arc<Function>> {
        let mut compiled = recipes.to_vec();
        compiled.retain(|recipe| {
            let outcome = self.packages.get(&recipe.package.name);
            outcome.and_then(Built::compiled).is_some()
        });
        functions_of(&compiled)
    }
}

fn part_for_own_functions(recipe: &Recipe) -> Option<Recipe> {
    let mut functions = recipe.functions.iter();
    let own = functions.find(|function| function.kind == FunctionKind::Own)?;
    Some(recipe.part_for(own))
}

fn functions_of(recipes: &[&Recipe]) -> Vec<Arc<Function>> {
    let recipes = recipes.iter();
    recipes
        .flat_map(|recipe| recipe.functions.clone())
        .collect()
}

/// Moves a program out of the temporary store in which it was built.
fn keep_program(built: &Path, kept: &Path) -> Result<()> {
    std::fs::rename(built, kept).with_context(|| format!("cannot write {}", kept.display()))
}
