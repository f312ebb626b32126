//! Asks the compiler what running the cases cannot show: whether the code breaks a constraint, or
//! returns a type of its own. `judge` decides from the answers.
//!
//! The compiler is asked only where the tokens leave a fault possible: there is a forbidden word,
//! `recursion` is forbidden, or a result type is not written as in the solution. Each question is
//! about a copy of the code that has a line for each token. If a copy does not compile, nothing is
//! certain and nothing fails.
//!
//! Who calls whom is read from the LLVM listing of an unoptimised build, which has every name, trait
//! and generic resolved. MIR has no lines on stable Rust, and the `deprecated` lint cannot tell
//! impls apart.

pub(crate) mod constraints;
mod foreign_names;
mod stand_ins;

use crate::build::{ProgramBuild, Recipe};
use crate::course::{Exercise, Function};
use crate::judge::verdict::{ExerciseVerdict, Failure};
use crate::judge::{is_open_to_objection, overrule};
use crate::run::{Runner, Trial};
use anyhow::Result;
use constraints::ConstraintCheck;

/// The functions of one program that cases have called.
pub(crate) struct Callers<'a> {
    recipe: &'a Recipe,
    functions: Vec<&'a Function>,
}

/// A function, a driver or a test, and the failure that every case of it gets.
type Objection<'a> = (&'a Function, Failure);

impl<'a> Callers<'a> {
    /// Groups the functions by the programs that run them.
    pub fn of(
        builds: &'a [ProgramBuild],
        functions: impl IntoIterator<Item = &'a Function>,
    ) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for function in functions {
            let recipe = &ProgramBuild::of(builds, function).recipe;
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

/// Fails the cases that an inspection objects to, and adds notes about constraints that lie ahead.
pub(super) fn apply(
    runner: &Runner,
    exercise: &Exercise,
    builds: &[ProgramBuild],
    trials: &[Trial],
    verdict: &mut ExerciseVerdict,
) -> Result<()> {
    let called = trials
        .iter()
        .zip(&verdict.cases)
        .filter(|(trial, case)| is_open_to_objection(trial, case))
        .map(|(trial, _)| &*trial.case.function);
    let programs = Callers::of(builds, called);
    let mut objections = stand_ins::objections(runner, exercise, &programs)?;
    if let Some(check) = ConstraintCheck::of(runner, exercise, &builds[0].recipe.package)? {
        objections.extend(check.objections(&programs)?);
        verdict
            .notes
            .extend(check.reminders(trials, &verdict.cases));
    }
    overrule(verdict, exercise, trials, &objections);
    Ok(())
}
