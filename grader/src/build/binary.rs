//! Builds an exercise's `src/main.rs` as Cargo does: on its `src/lib.rs`, if it has one.

use super::libraries::{Libraries, unreadable};
use super::rustc::{Job, Profile, Target};
use super::{Builder, Built, Flavor, Program, Recipe};
use crate::course::rust::sources::{LIB, MAIN};
use anyhow::Result;
use std::collections::BTreeMap;

impl Builder<'_> {
    pub(super) fn build_binary(&self, recipe: &Recipe, mut libraries: Libraries) -> Result<Built> {
        let (mut package, mut warnings) = (recipe.package.clone(), Vec::new());
        if package.sources.0.contains_key(LIB) {
            match self.add_library(&package, &mut libraries)? {
                Built::Compiled(of_library) => warnings = of_library,
                Built::Failed(failure) => return Ok(Built::Failed(failure)),
            }
            package.uses.push(package.name.clone());
        }
        if let Some(error) = unreadable(&package, MAIN) {
            return Ok(Built::Failed(libraries.blame(&recipe.package, vec![error])));
        }
        let sources = libraries.sources_from(&package, MAIN);
        let used = libraries.for_package(&package);
        let compile = |profile| {
            self.compile(&Job {
                root: MAIN,
                ..package.job(Target::Program, &sources, &used, profile)
            })
        };
        let mut compiled = compile(libraries.profile)?;
        // Optimising drops dead code, and with it errors that Cargo's plain build finds.
        if libraries.profile.optimize && libraries.flavor == Flavor::Plain {
            let plain = compile(Profile::default())?;
            if plain.file.is_none() {
                compiled = plain;
            }
        }
        let Some(executable) = compiled.file else {
            compiled.diagnostics.retain(|said| said.is_error);
            return Ok(Built::Failed(
                libraries.blame(&recipe.package, compiled.diagnostics),
            ));
        };
        warnings.extend(compiled.diagnostics);
        Ok(Built::Compiled(Program {
            executable,
            std_folder: self.std_folder(),
            functions: recipe.functions.clone(),
            misfits: BTreeMap::new(),
            warnings,
            flavor: libraries.flavor,
            reads_outside: libraries.reads_outside || compiled.reads_outside,
        }))
    }
}
