//! Builds one submission's exercises into one program, as the modules of one crate.
//!
//! For a small crate, most of the compiler's time goes to starting up and to learning the standard
//! library, and a class has thousands of them. Each exercise still runs in a process of its own.
//! What cannot be joined is left to be built alone, so joining changes no verdict.
//!
//! [`grouping`] chooses the exercises, by the rules in [`same_meaning`], and [`modules`] compiles
//! them.
//!
//! Exercises are joined only in a sandbox, as elsewhere code can read files that no key covers.

mod grouping;
mod modules;
mod same_meaning;

use super::harness::{self, Position};
use super::rustc::Profile;
use super::rustc::toolchain::executable;
use super::store::Stamp;
use super::{Builder, Flavor, Program, Recipe};
use crate::course::{Function, FunctionKind};
use crate::support::digest::Digest;
use anyhow::Result;
use grouping::{can_be_joined, packages_of};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// The name of a joint program's file.
const PROGRAM: &str = "modules";

/// While this lives, [`Builder::build`] gives the joint program for the recipes that are in it.
pub struct JointBuilds<'b> {
    builder: &'b Builder<'b>,
    keys: Vec<Digest>,
}

impl Drop for JointBuilds<'_> {
    fn drop(&mut self) {
        let mut programs = self.builder.joint_programs.entries();
        programs.retain(|key, _| !self.keys.contains(key));
    }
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
        let parts = Vec::from_iter(recipes.iter().filter_map(part_for_own_functions));
        let joinable = Vec::from_iter(parts.iter().filter(|part| can_be_joined(self.course, part)));
        if joinable.len() > 1 {
            for (key, program) in self.join(&joinable)? {
                self.joint_programs.entries().insert(key, Arc::new(program));
                joint.keys.push(key);
            }
        }
        Ok(joint)
    }

    /// Gives the program for each recipe that has stayed in it, by the recipe's key.
    fn join(&self, recipes: &[&Recipe]) -> Result<BTreeMap<Digest, Program>> {
        let packages = packages_of(recipes).into_iter();
        let libraries = self.libraries(packages, Profile::default(), Flavor::Plain)?;
        let key = Digest::of((
            Vec::from_iter(recipes.iter().map(|recipe| recipe.key())),
            harness::source(&functions_of(recipes), Position::Beside),
            libraries.everything(),
            &self.toolchain,
            // Another release of the grader may join the same code in another way.
            Stamp::of_grader(),
        ));
        let file_name = executable(PROGRAM);
        let make = |folder: &Path| {
            // Libraries are ten times the program's size, and are not needed again.
            let temporary = self.store.temporary_folder()?;
            let builder = self.working_in(temporary.path());
            builder.join_modules(recipes, libraries.clone(), &folder.join(&file_name))
        };
        let warnings = self.store.get_or_make(key, |_| true, make)?;

        let mut joined = recipes.to_vec();
        joined.retain(|recipe| warnings.contains_key(&recipe.package.name));
        let file = self.store.folder(key).join(file_name);
        let program = self.program(file, functions_of(&joined), &libraries);
        let with_own_warnings = |recipe: &Recipe| Program {
            warnings: warnings[&recipe.package.name].clone(),
            ..program.clone()
        };
        let joined = joined.into_iter();
        Ok(joined
            .map(|recipe| (recipe.key(), with_own_warnings(recipe)))
            .collect())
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
