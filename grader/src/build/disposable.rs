//! Builds that are used once, such as those of edited copies. They use the cache's libraries, and
//! leave nothing in it.

use super::libraries::Libraries;
use super::{Builder, Built, Flavor, Package, ProgramBuild, Recipe, Store};
use crate::course::{Function, FunctionKind, Sources};
use anyhow::Result;
use tempfile::TempDir;

/// Its programs last as long as it does.
pub(crate) struct DisposableBuilder<'c> {
    builder: Builder<'c>,
    recipe: Recipe,
    quick: Libraries,
    as_checked: Libraries,
    _folder: TempDir,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Speed {
    /// Without optimisation.
    QuickToBuild,
    AsChecked,
}

impl<'c> Builder<'c> {
    /// For other versions of the recipe's own package. They print nothing.
    pub(crate) fn disposable(&self, recipe: &Recipe) -> Result<DisposableBuilder<'c>> {
        let profile = recipe.profile(Flavor::Plain);
        let libraries = self.prerequisites_of(recipe, Flavor::Plain)?;
        let folder = self.store.temporary_folder()?;
        Ok(DisposableBuilder {
            quick: self.muted(&libraries, Default::default())?,
            as_checked: self.muted(&libraries, profile)?,
            builder: self.working_in(folder.path()),
            recipe: recipe.clone(),
            _folder: folder,
        })
    }
}

impl DisposableBuilder<'_> {
    pub fn store(&self) -> &Store {
        &self.builder.store
    }

    /// The programs that call these functions. No error is looked into twice.
    pub fn build(
        &self,
        sources: Sources,
        functions: &[&Function],
        speed: Speed,
    ) -> Result<Built<Vec<ProgramBuild>>> {
        let libraries = match speed {
            Speed::QuickToBuild => &self.quick,
            Speed::AsChecked => &self.as_checked,
        };
        let mut whole = self.recipe.clone();
        whole
            .functions
            .retain(|it| functions.iter().any(|wanted| wanted.path == it.path));
        whole.package = Package {
            sources,
            being_edited: false,
            ..whole.package
        };
        let mut parts = Vec::new();
        for recipe in whole.parts_for(functions.iter().copied()) {
            let built = match recipe.kind() {
                FunctionKind::Own => self.builder.own_functions_once(&recipe, libraries)?,
                _ => self.builder.build_callers(&recipe, libraries.clone())?,
            };
            match built {
                Built::Compiled(program) => parts.push(ProgramBuild {
                    recipe,
                    built: Built::Compiled(program),
                }),
                Built::Failed(failure) => return Ok(Built::Failed(failure)),
            }
        }
        Ok(Built::Compiled(parts))
    }
}
