//! Builds one student's exercises into one program. Most of a small build's time goes to starting
//! the compiler and the linker, and a class has thousands of them.

use super::diagnostic::Diagnostic;
use super::harness::{self, Position};
use super::shelf::Shelf;
use super::store::Store;
use super::toolchain::executable;
use super::{Builder, Built, Flavor, Package, Program, Recipe};
use crate::course::api::Function;
use crate::support::digest::Digest;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How exercises can share a program.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Joining {
    /// One compiler call.
    Modules,
    /// A compiler call for each, and one link.
    Libraries { optimize: bool },
}

/// By package: its warnings, or why it does not compile. One that is not here must be built alone.
#[derive(Default, Serialize, Deserialize)]
struct Outcomes(BTreeMap<String, Built<Vec<Diagnostic>>>);

impl Outcomes {
    /// Those of the recipes that compile.
    fn functions(&self, recipes: &[&Recipe]) -> Vec<Arc<Function>> {
        let compiles = |recipe: &&&Recipe| matches!(self.0.get(&recipe.package.name), Some(Ok(_)));
        functions_of(recipes.iter().filter(compiles).copied())
    }
}

/// While this lives, [`Builder::build`] gives the joint builds for their recipes.
pub struct JointBuilds<'b> {
    builder: &'b Builder<'b>,
    keys: Vec<Digest>,
}

impl Drop for JointBuilds<'_> {
    fn drop(&mut self) {
        let mut ready = self.builder.ready.entries();
        ready.retain(|key, _| !self.keys.contains(key));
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
        for (joining, group) in self.groups(recipes) {
            if group.len() > 1 {
                for (key, built) in self.joint_builds(&group, joining)? {
                    self.ready.entries().insert(key, Arc::new(built));
                    joint.keys.push(key);
                }
            }
        }
        Ok(joint)
    }

    fn groups<'r>(&self, recipes: &'r [Recipe]) -> BTreeMap<Joining, Vec<&'r Recipe>> {
        // Optimised code is timed, and as a module it would be inlined differently.
        let unoptimised = recipes.iter().filter(|recipe| !recipe.optimize);
        let mut modules = packages_of(unoptimised);
        modules.retain(|package| self.can_be_a_module(package));
        let is_a_module = |package: &Package| modules.iter().any(|it| it.name == package.name);

        let mut groups: BTreeMap<Joining, Vec<&Recipe>> = BTreeMap::new();
        for recipe in recipes {
            let optimize = recipe.optimize;
            if !optimize && recipe.packages().all(is_a_module) {
                groups.entry(Joining::Modules).or_default().push(recipe);
            } else if recipe.packages().all(keeps_to_itself) {
                let joining = Joining::Libraries { optimize };
                groups.entry(joining).or_default().push(recipe);
            }
        }
        groups
    }

    fn joint_builds(&self, recipes: &[&Recipe], joining: Joining) -> Result<Vec<(Digest, Built)>> {
        let packages = packages_of(recipes.iter().copied());
        let profile = recipes[0].profile(Flavor::Plain);
        let mut shelf = self.shelf(packages.iter().copied(), profile, Flavor::Plain)?;
        let keys: Vec<Digest> = recipes.iter().map(|recipe| recipe.key()).collect();
        let harness = harness::source(&functions_of(recipes.iter().copied()), Position::Outside);
        let tools = (harness, shelf.everything(), &self.toolchain);
        let key = Digest::of(("joint", &keys, tools));
        let program = self.store.folder(key).join(executable("together"));

        let is_whole = |made: &Outcomes| made.0.values().all(Result::is_err) || program.is_file();
        let outcomes = self.store.get_or_make(key, is_whole, |_| {
            // The libraries are ten times the program's size, and are not needed again.
            let scratch = self.store.temporary_folder()?;
            let builder = self.working_in(scratch.path());
            let bundled = match joining {
                Joining::Modules => builder.join_modules(recipes, &packages, &shelf),
                Joining::Libraries { .. } => None,
            };
            let (outcomes, file) = match bundled {
                Some((outcomes, file)) => (outcomes, Some(file)),
                None => builder.join_libraries(recipes, &packages, &mut shelf)?,
            };
            if let Some(file) = file {
                std::fs::rename(file, &program)
                    .with_context(|| format!("cannot write {}", program.display()))?;
            }
            Ok(outcomes)
        })?;

        let functions = outcomes.functions(recipes);
        let built = |(recipe, key): (&&Recipe, Digest)| {
            let outcome = outcomes.0.get(&recipe.package.name)?.clone();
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
        Ok(recipes.iter().zip(keys).filter_map(built).collect())
    }

    fn working_in(&self, root: &Path) -> Builder<'_> {
        Builder {
            course: self.course,
            toolchain: self.toolchain.clone(),
            store: Store {
                root: root.into(),
                sandbox: self.store.sandbox.clone(),
            },
            ready: Default::default(),
        }
    }

    fn join_modules(
        &self,
        recipes: &[&Recipe],
        packages: &[&Package],
        shelf: &Shelf,
    ) -> Option<(Outcomes, PathBuf)> {
        let compiled = self.bundle(packages, &functions_of(recipes.iter().copied()), shelf)?;
        let outcome = |package: &&Package| {
            let folder = format!("{}/", package.folder);
            let mut warnings = compiled.diagnostics.clone();
            warnings.retain(|said| {
                (said.locations.first()).is_some_and(|at| at.file.starts_with(&folder))
            });
            (package.name.clone(), Ok(warnings))
        };
        let outcomes = Outcomes(packages.iter().map(outcome).collect());
        Some((outcomes, compiled.file?))
    }

    fn join_libraries(
        &self,
        recipes: &[&Recipe],
        packages: &[&Package],
        shelf: &mut Shelf,
    ) -> Result<(Outcomes, Option<PathBuf>)> {
        let mut outcomes = Outcomes::default();
        for package in packages {
            let outcome = self.shelve(package, shelf)?;
            outcomes.0.insert(package.name.clone(), outcome);
        }
        loop {
            let functions = outcomes.functions(recipes);
            if functions.is_empty() {
                outcomes.0.retain(|_, outcome| outcome.is_err());
                return Ok((outcomes, None));
            }
            let linked = self.link_harness(&functions, &shelf.everything(), shelf.profile)?;
            if linked.file.is_some() {
                return Ok((outcomes, linked.file));
            }
            // An exercise with a function that does not fit is left to be built alone. If no
            // function is to blame, all are.
            let errors = linked.diagnostics.iter().filter(|said| said.is_error);
            let at_fault: BTreeSet<&String> = errors
                .filter_map(|error| harness::function_at(error, &functions))
                .map(|function| &function.path.crate_name)
                .collect();
            let stays = |name: &String| !at_fault.is_empty() && !at_fault.contains(name);
            outcomes
                .0
                .retain(|name, outcome| outcome.is_err() || stays(name));
        }
    }
}

/// Whatever could reach into another crate of the same program, such as a start-up function, an
/// exported symbol or an allocator, needs one of these words.
fn keeps_to_itself(package: &Package) -> bool {
    let says = |word: &str| {
        let mut files = package.sources.0.values();
        files.any(|code| memchr::memmem::find(code, word.as_bytes()).is_some())
    };
    !says("unsafe") && !says("global_allocator")
}

/// Each once, after those that it uses.
fn packages_of<'r>(recipes: impl Iterator<Item = &'r Recipe>) -> Vec<&'r Package> {
    let mut seen = BTreeSet::new();
    let packages = recipes.flat_map(Recipe::packages);
    packages
        .filter(|package| seen.insert(&package.name))
        .collect()
}

fn functions_of<'r>(recipes: impl Iterator<Item = &'r Recipe>) -> Vec<Arc<Function>> {
    recipes
        .flat_map(|recipe| recipe.functions.clone())
        .collect()
}
