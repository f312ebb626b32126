//! Chooses which of one student's exercises can share a program, and how.

use super::same_meaning::{can_stand_beside, means_the_same};
use crate::build::{Package, Recipe};
use crate::course::Course;
use crate::course::rust::sources::LIB;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Joining {
    /// One compiler call, after one for each that must be a library.
    Modules,
    /// A compiler call for each, and one link.
    Libraries { optimize: bool },
}

/// A recipe that is in no group must be built alone.
pub fn groups<'r>(course: &Course, recipes: &'r [Recipe]) -> BTreeMap<Joining, Vec<&'r Recipe>> {
    let joinable: Vec<&Recipe> = (recipes.iter())
        .filter(|recipe| recipe.packages().all(keeps_to_itself))
        .collect();
    // Optimised code is timed, and as a module it would be inlined differently.
    let mut fitting = packages_of(joinable.iter().copied().filter(|recipe| !recipe.optimize));
    fitting.retain(|package| fits_among_modules(course, package));
    let fits = |package: &Package| fitting.iter().any(|it| it.name == package.name);

    let mut groups: BTreeMap<Joining, Vec<&Recipe>> = BTreeMap::new();
    for recipe in joinable {
        let joining = match recipe.optimize {
            false if recipe.packages().all(fits) => Joining::Modules,
            optimize => Joining::Libraries { optimize },
        };
        groups.entry(joining).or_default().push(recipe);
    }
    groups
}

/// Each once, after those that it uses.
pub fn packages_of<'r>(recipes: impl Iterator<Item = &'r Recipe>) -> Vec<&'r Package> {
    let mut seen = BTreeSet::new();
    let packages = recipes.flat_map(Recipe::packages);
    packages
        .filter(|package| seen.insert(&package.name))
        .collect()
}

/// Whatever could reach into another crate of the same program, such as a start-up function, an
/// exported symbol or an allocator, needs one of these words.
fn keeps_to_itself(package: &Package) -> bool {
    let words = ["unsafe", "global_asm", "global_allocator"];
    !package.sources.mentions(&words)
}

/// A crate from the registry would be in reach of every module, so none may be used.
fn fits_among_modules(course: &Course, package: &Package) -> bool {
    let registry = &course.settings.crates;
    let code = package.sources.text(LIB);
    !package.uses.iter().any(|name| registry.contains_key(name))
        && code.is_some_and(|code| means_the_same(&code) || can_stand_beside(&code))
}

/// Those of a group of modules that must be libraries: what cannot be a module, and all that it
/// uses. Both lists have each package after those that it uses.
pub fn libraries_among<'p>(packages: &[&'p Package]) -> Vec<&'p Package> {
    let mut libraries: Vec<&Package> = Vec::new();
    for package in packages.iter().rev() {
        let is_used = libraries.iter().any(|it| it.uses.contains(&package.name));
        if is_used || !(package.sources.text(LIB)).is_some_and(|code| means_the_same(&code)) {
            libraries.insert(0, package);
        }
    }
    libraries
}
