//! Chooses which of one submission's exercises can share a program, and which of those must be
//! libraries in it.
//!
//! An exercise is built alone if it is optimised, is in an earlier edition, or uses a crate from the
//! registry. So is code with the word `unsafe`, `global_asm` or `global_allocator`, which could
//! reach into the other exercises.

use super::same_meaning::{can_stand_beside, means_the_same};
use crate::build::{Package, Recipe};
use crate::course::Course;
use crate::course::rust::edition::RustEdition;
use crate::course::rust::sources::LIB;
use crate::course::rust::tokens::Tokens;
use std::collections::BTreeSet;

/// Optimised code is never joined. It is timed, and as a module it would be inlined differently.
pub fn can_be_joined(course: &Course, recipe: &Recipe) -> bool {
    let fits = |package| keeps_to_itself(package) && fits_among_modules(course, package);
    !recipe.optimize && recipe.packages().all(fits)
}

/// The recipes' packages, each once, and after those that it uses.
pub fn packages_of<'r>(recipes: &[&'r Recipe]) -> Vec<&'r Package> {
    let mut seen = BTreeSet::new();
    let packages = recipes.iter().flat_map(|recipe| recipe.packages());
    packages
        .filter(|package| seen.insert(&package.name))
        .collect()
}

/// Those of a group of modules that must be libraries: what cannot be a module, and all that it
/// uses. Both lists have each package after those that it uses.
pub fn libraries_among<'p>(packages: &[&'p Package]) -> Vec<&'p Package> {
    let mut libraries: Vec<&Package> = Vec::new();
    for package in packages.iter().rev() {
        let is_used = libraries
            .iter()
            .any(|later| later.uses.contains(&package.name));
        if is_used || !root_tokens(package).is_some_and(means_the_same) {
            libraries.insert(0, package);
        }
    }
    libraries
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
    package.edition == RustEdition::default()
        && !package.uses.iter().any(|name| registry.contains_key(name))
        && root_tokens(package).is_some_and(|code| means_the_same(code) || can_stand_beside(code))
}

fn root_tokens(package: &Package) -> Option<&Tokens> {
    package.sources.0.get(LIB)?.exact_tokens()
}
