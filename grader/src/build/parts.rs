//! An exercise is a program for the student's own functions, and one for each file of drivers or
//! tests. So a file that does not compile, or that is hidden, leaves no trace in the others.

use super::{Builder, Built, Flavor, Program, Recipe};
use crate::course::Function;
use crate::support::parallel;
use anyhow::Result;

/// One of those programs.
#[derive(Clone)]
pub(crate) struct ProgramBuild {
    pub recipe: Recipe,
    pub built: Built,
}

impl ProgramBuild {
    /// The one that is meant to call `function`.
    pub fn of<'p>(parts: &'p [Self], function: &Function) -> &'p Self {
        let mut all = parts.iter();
        all.find(|part| part.recipe.is_for(function))
            .unwrap_or(&parts[0])
    }

    /// Its program, if that can call `function`.
    pub fn calling(&self, function: &Function) -> Option<&Program> {
        self.built
            .compiled()
            .filter(|program| program.number_of(function).is_some())
    }
}

impl Recipe {
    /// The same code, for the program that calls `function`.
    pub(crate) fn part_for(&self, function: &Function) -> Self {
        let mut part = self.clone();
        part.functions.retain(|it| it.shares_program_with(function));
        part
    }

    pub(super) fn parts_for<'f>(
        &self,
        functions: impl IntoIterator<Item = &'f Function>,
    ) -> Vec<Self> {
        let mut recipes: Vec<Self> = Vec::new();
        for function in functions {
            if !recipes.iter().any(|part| part.is_for(function)) {
                recipes.push(self.part_for(function));
            }
        }
        recipes
    }

    fn is_for(&self, function: &Function) -> bool {
        (self.functions.first()).is_some_and(|it| it.shares_program_with(function))
    }
}

impl Builder<'_> {
    /// Those that these functions need, and at least one.
    pub(crate) fn build_parts<'f>(
        &self,
        recipe: &Recipe,
        functions: impl IntoIterator<Item = &'f Function>,
        flavor: Flavor,
    ) -> Result<Vec<ProgramBuild>> {
        let mut recipes = recipe.parts_for(functions);
        if recipes.is_empty() {
            recipes.push(recipe.clone());
        }
        let built = parallel::map(&recipes, |part| self.build(part, flavor));
        let part = |(recipe, built): (Recipe, Result<Built>)| {
            Ok(ProgramBuild {
                recipe,
                built: built?,
            })
        };
        recipes.into_iter().zip(built).map(part).collect()
    }
}
