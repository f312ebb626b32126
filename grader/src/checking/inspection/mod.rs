//! Asks the compiler what running the cases cannot show: whether the code breaks a constraint, or
//! returns a type of its own. It is asked only where the code's tokens leave that possible.

pub(crate) mod constraints;
mod foreign_names;
mod stand_ins;

use crate::build::{ProgramBuild, Recipe};
use crate::course::{Exercise, Function};
use crate::judge::verdict::{ExerciseVerdict, Failure};
use crate::judge::{is_open_to_objection, overrule};
use crate::run::{Runner, Trial};
use anyhow::Result;

/// The functions of one program that cases have called.
pub(crate) struct Callers<'a> {
    recipe: &'a Recipe,
    functions: Vec<&'a Function>,
}

/// What fails every case of a function, a driver or a test.
type Objection<'a> = (&'a Function, Failure);

impl<'a> Callers<'a> {
    pub fn of(
        parts: &'a [ProgramBuild],
        functions: impl IntoIterator<Item = &'a Function>,
    ) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for function in functions {
            let recipe = &ProgramBuild::of(parts, function).recipe;
            match all
                .iter_mut()
                .find(|known| std::ptr::eq(known.recipe, recipe))
            {
                Some(known) => known.functions.push(function),
                None => all.push(Self {
                    recipe,
                    functions: vec![function],
                }),
            }
        }
        for callers in &mut all {
            callers.functions.dedup_by(|a, b| std::ptr::eq(*a, *b));
        }
        all
    }
}

pub(super) fn apply(
    runner: &Runner,
    exercise: &Exercise,
    parts: &[ProgramBuild],
    trials: &[Trial],
    verdict: &mut ExerciseVerdict,
) -> Result<()> {
    let cases = trials.iter().zip(&verdict.cases);
    let open = cases.filter(|(trial, case)| is_open_to_objection(trial, case));
    let callers = Callers::of(parts, open.map(|(trial, _)| &*trial.case.function));
    let mut objections = stand_ins::objections(runner, exercise, &callers)?;
    if let Some(held) = constraints::Held::of(runner, exercise, &parts[0].recipe.package)? {
        objections.extend(held.objections(&callers)?);
        verdict.notes.extend(held.reminders(trials, &verdict.cases));
    }
    overrule(verdict, exercise, trials, &objections);
    Ok(())
}
