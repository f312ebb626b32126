//! Builds of code with probes in it. They are never optimised, and decide nothing.

use super::{Builder, Built, Flavor, Recipe};
use crate::course::FunctionKind;
use anyhow::Result;

impl Builder<'_> {
    /// The recipe is that of one [`ProgramBuild`](super::ProgramBuild), and its package has the probes.
    pub(crate) fn build_recorded(&self, recipe: &Recipe) -> Result<Built> {
        let libraries = self.with_recorder(&self.prerequisites_of(recipe, Flavor::Plain)?)?;
        match recipe.kind() {
            FunctionKind::Own => self.own_functions_once(recipe, &libraries),
            FunctionKind::Driver | FunctionKind::Test => self.build_callers(recipe, libraries),
            FunctionKind::Program => self.build_binary(recipe, libraries),
        }
    }
}
