//! Builds the copies of someone's code that diagnosis has rewritten: with probes, or with edits.
//! These builds decide no verdict, so their errors are not looked into twice.

use super::libraries::Libraries;
use super::rustc::Profile;
use super::store::Store;
use super::{Builder, Built, Flavor, ProgramBuild, Recipe};
use crate::course::{Function, FunctionKind, Sources};
use anyhow::Result;
use tempfile::TempDir;

/// Builds edited copies that are used once. They print nothing, use the cache's libraries, and
/// leave nothing in the cache. The programs last as long as this does.
pub struct DisposableBuilder<'c> {
    builder: Builder<'c>,
    recipe: Recipe,
    quick_to_build: Libraries,
    as_checked: Libraries,
    _folder: TempDir,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Speed {
    /// The copy is never optimised.
    QuickToBuild,
    /// The copy is optimised if the exercise is.
    AsChecked,
}

impl<'c> Builder<'c> {
    /// Builds a recipe for one program, whose package has probes. It is never optimised.
    pub fn build_recorded(&self, recipe: &Recipe) -> Result<Built> {
        let libraries = self.prerequisites_of(recipe, Flavor::Plain)?;
        self.build_rewritten(recipe, self.with_recorder(libraries)?)
    }

    /// Prepares to build other versions of the recipe's own package.
    pub fn disposable(&self, recipe: &Recipe) -> Result<DisposableBuilder<'c>> {
        let libraries = self.prerequisites_of(recipe, Flavor::Plain)?;
        let folder = self.store.temporary_folder()?;
        Ok(DisposableBuilder {
            quick_to_build: self.muted(libraries.clone(), Profile::default())?,
            as_checked: self.muted(libraries, recipe.profile(Flavor::Plain))?,
            builder: self.working_in(folder.path()),
            recipe: recipe.clone(),
            _folder: folder,
        })
    }

    fn build_rewritten(&self, recipe: &Recipe, libraries: Libraries) -> Result<Built> {
        match recipe.kind() {
            FunctionKind::Own | FunctionKind::Review => {
                self.build_rewritten_functions(recipe, libraries)
            }
            FunctionKind::Driver | FunctionKind::Test => self.build_callers(recipe, libraries),
            FunctionKind::Program => self.build_binary(recipe, libraries),
        }
    }
}

impl DisposableBuilder<'_> {
    pub fn store(&self) -> &Store {
        &self.builder.store
    }

    /// Builds the programs that call these functions, with `sources` as the package's code.
    pub fn build(
        &self,
        sources: Sources,
        functions: &[&Function],
        speed: Speed,
    ) -> Result<Built<Vec<ProgramBuild>>> {
        let libraries = match speed {
            Speed::QuickToBuild => &self.quick_to_build,
            Speed::AsChecked => &self.as_checked,
        };
        let mut copy = self.recipe.clone();
        copy.package.sources = sources;
        copy.package.being_edited = false;
        copy.functions
            .retain(|function| functions.iter().any(|wanted| wanted.path == function.path));

        let mut builds = Vec::new();
        for recipe in copy.parts_for(functions.iter().copied()) {
            let libraries = match recipe.kind() {
                FunctionKind::Program => libraries.keeping_stdout(),
                _ => libraries.clone(),
            };
            match self.builder.build_rewritten(&recipe, libraries)? {
                Built::Failed(failure) => return Ok(Built::Failed(failure)),
                built @ Built::Compiled(_) => builds.push(ProgramBuild { recipe, built }),
            }
        }
        Ok(Built::Compiled(builds))
    }
}
