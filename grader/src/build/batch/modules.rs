//! Compiles several crates as the modules of one, in one compiler call.
//!
//! An exercise that cannot be a module is compiled as a library, with those that it uses, and is
//! linked to the modules under a hidden name. If the modules do not compile, the exercises that the
//! errors point at are dropped, with those that build on them, and the rest are joined again. Those
//! errors are never shown, as only a build as a crate says what is wrong with a crate.

use super::functions_of;
use super::grouping::{libraries_among, packages_of};
use super::same_meaning::LIBRARY_PREFIX;
use crate::build::harness::{self, Position};
use crate::build::libraries::Libraries;
use crate::build::rustc::diagnostic::Diagnostic;
use crate::build::rustc::{Compiled, Job, Strictness, Target};
use crate::build::{Builder, Built, Package, Recipe};
use crate::course::Sources;
use crate::course::rust::sources::LIB;
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::path::Path;

const QUIET: &str = "#[allow(unused_imports)]";

/// The warnings of each of some packages, by its name.
pub type PackageWarnings = BTreeMap<String, Vec<Diagnostic>>;

/// The exercises that are being joined.
struct ModuleGroup<'r> {
    /// The recipes that are still in the group.
    recipes: Vec<&'r Recipe>,
    /// The packages that are linked as libraries.
    beside: PackageWarnings,
}

impl Builder<'_> {
    /// Gives the packages that have stayed in the program. If there are any, the program is left
    /// at `destination`.
    pub(super) fn join_modules(
        &self,
        recipes: &[&Recipe],
        mut libraries: Libraries,
        destination: &Path,
    ) -> Result<PackageWarnings> {
        let mut group = ModuleGroup {
            recipes: recipes.to_vec(),
            beside: PackageWarnings::new(),
        };
        for package in libraries_among(&packages_of(recipes)) {
            match self.add_library(package, &mut libraries)? {
                Built::Compiled(warnings) => {
                    _ = group.beside.insert(package.name.clone(), warnings)
                }
                Built::Failed(_) => group.drop_users_of(|other| other.name == package.name),
            }
        }
        // This call only ever confirms. A fault of the machine shows when the crates are built alone.
        while !group.recipes.is_empty()
            && let Ok(compiled) = self.compile_as_modules(&group, &libraries)
        {
            if let Some(file) = &compiled.file {
                std::fs::rename(file, destination)
                    .with_context(|| format!("cannot write {}", destination.display()))?;
                return Ok(group.share_out(&compiled.diagnostics));
            }
            group.drop_those_at_fault(&compiled.into_errors());
        }
        Ok(PackageWarnings::new())
    }

    fn compile_as_modules(&self, group: &ModuleGroup, libraries: &Libraries) -> Result<Compiled> {
        let functions = functions_of(&group.recipes);
        let mut root = harness::source(&functions, Position::Beside) + &libraries.generics_import();
        let mut linked = libraries.everything();
        for library in &mut linked {
            if group.beside.contains_key(&library.name) {
                // Under its own name, it would be in reach of the modules that may not use it.
                let hidden = format!("{LIBRARY_PREFIX}{}", library.name);
                root += &format!("{QUIET} pub use ::{hidden} as {};\n", library.name);
                library.name = hidden;
            }
        }
        let mut sources = Sources::default();
        for package in packages_of(&group.recipes) {
            let name = &package.name;
            if group.beside.contains_key(name) {
                continue;
            }
            let path = package.root_file();
            let uses = package.uses.join(", ");
            root += &format!("#[path = {path:?}] pub mod {name};\n");
            root += &format!("{QUIET} mod used_by_{name} {{ pub use crate::{{{uses}}}; }}\n");
            sources.insert(&path, package.sources.0[LIB].clone());
            // Like a crate's name, a name from a glob gives way to the code's own.
            sources.append(&path, &format!("\n{QUIET} use crate::used_by_{name}::*;\n"));
        }
        sources.insert(harness::FILE, root);
        // The crate has no folder, so messages and panics name each file as when it is built alone.
        self.compiler().compile(&Job {
            root: harness::FILE,
            libraries: &linked,
            profile: libraries.profile,
            strictness: Strictness::AsALibrary,
            ..Job::new(Target::Program, harness::NAME, "", &sources)
        })
    }
}

impl ModuleGroup<'_> {
    /// Gives each recipe's package its own warnings, as a library or among those of the modules.
    fn share_out(mut self, warnings: &[Diagnostic]) -> PackageWarnings {
        let mut shares = PackageWarnings::new();
        for Recipe { package, .. } in self.recipes {
            let share = self.beside.remove(&package.name).unwrap_or_else(|| {
                let own = warnings
                    .iter()
                    .filter(|warning| points_at(warning, package));
                own.cloned().collect()
            });
            shares.insert(package.name.clone(), share);
        }
        shares
    }

    /// Drops the recipes that these errors point at, or all if they point at none.
    fn drop_those_at_fault(&mut self, errors: &[Diagnostic]) {
        let count = self.recipes.len();
        let functions = functions_of(&self.recipes);
        self.drop_users_of(|package| errors.iter().any(|error| points_at(error, package)));
        // An exercise with a misfit is built alone, and stays a module for those that use it.
        for error in errors {
            if let Some(misfit) = harness::function_at(error, &functions) {
                self.recipes
                    .retain(|recipe| recipe.package.name != misfit.path.crate_name);
            }
        }
        if self.recipes.len() == count {
            self.recipes.clear();
        }
    }

    /// Drops the recipes that have a broken package. Only a build as a crate shows whether code
    /// needs the broken one that it may use.
    fn drop_users_of(&mut self, is_broken: impl Fn(&Package) -> bool) {
        self.recipes
            .retain(|recipe| !recipe.packages().any(&is_broken));
    }
}

fn points_at(diagnostic: &Diagnostic, package: &Package) -> bool {
    let place = diagnostic.locations.first();
    place.is_some_and(|place| place.file == package.root_file())
}
