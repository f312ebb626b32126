//! Holds some code to an exercise's constraints.

use super::foreign_names::ForeignNames;
use super::{Callers, Objection};
use crate::build::Package;
use crate::build::call_graph::CallGraph;
use crate::course::constraints::{Constraint, Forbidden};
use crate::course::rust::bodies::{Address, Bodies, Body};
use crate::course::{Exercise, Function, FunctionKind};
use crate::judge::constraints::{ReachedCode, Sighting};
use crate::judge::note::ExerciseNote;
use crate::judge::reach::Reach;
use crate::judge::verdict::{CaseStatus, CaseVerdict};
use crate::run::{Runner, Trial};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

/// An exercise's constraints, with the code that is held to them.
pub(crate) struct ConstraintCheck<'a> {
    runner: &'a Runner<'a>,
    exercise: &'a Exercise,
    constraints: Vec<Constraint>,
    code: Bodies,
    stub: Bodies,
}

/// A constraint that the code's tokens leave room to break.
struct PossibleBreach<'a> {
    constraint: &'a Constraint,
    sightings: Vec<Sighting<'a>>,
}

impl<'a> ConstraintCheck<'a> {
    /// There is none for an exercise without constraints.
    pub fn of(runner: &'a Runner, exercise: &'a Exercise, code: &Package) -> Result<Option<Self>> {
        let course = runner.course;
        let constraints = course.constraints(exercise.id())?;
        if constraints.is_empty() {
            return Ok(None);
        }
        let roots = course.roots(exercise.id());
        Ok(Some(Self {
            runner,
            exercise,
            constraints,
            code: Bodies::of(&code.sources, roots),
            stub: Bodies::of(&course.stub(exercise.id())?, roots),
        }))
    }

    pub(super) fn objections<'c>(&self, programs: &[Callers<'c>]) -> Result<Vec<Objection<'c>>> {
        let possible: Vec<PossibleBreach> = self
            .constraints
            .iter()
            .filter_map(|constraint| self.possible_breach(constraint))
            .collect();
        let mut objections = Vec::new();
        if !possible.is_empty() {
            for callers in programs {
                objections.extend(self.objections_to(callers, &possible)?);
            }
        }
        Ok(objections)
    }

    /// The constraints that could fail none of the callers.
    pub fn idle(&self, programs: &[Callers]) -> Result<Vec<&Constraint>> {
        let mut idle: Vec<&Constraint> = self.constraints.iter().collect();
        for callers in programs {
            let graph = self.call_graph(callers)?;
            let reach = self.reach(&graph);
            idle.retain(|constraint| {
                let function = self.function_under(constraint);
                let mut callers = callers.functions.iter();
                callers.all(|caller| function.instances_used_by(caller, reach).is_empty())
            });
        }
        Ok(idle)
    }

    /// While a function is not started, a note tells of its constraint.
    pub(super) fn reminders(&self, trials: &[Trial], cases: &[CaseVerdict]) -> Vec<ExerciseNote> {
        let is_due = |constraint: &&Constraint| {
            let function = self.function_under(constraint);
            let has_todo = function
                .bodies()
                .any(|body| self.code.block(body).iter().any(|token| token.is("todo")));
            trials.iter().zip(cases).any(|(trial, case)| {
                case.status() == CaseStatus::NotStarted
                    && case.is_visible()
                    && (has_todo || function.is(&trial.case.function))
            })
        };
        self.constraints
            .iter()
            .filter(is_due)
            .map(|constraint| ExerciseNote::ConstraintOfUnstarted {
                requirement: constraint.to_string(),
            })
            .collect()
    }

    fn possible_breach<'s>(&'s self, constraint: &'s Constraint) -> Option<PossibleBreach<'s>> {
        let sightings = Sighting::all_in(&self.code, constraint);
        let is_possible =
            !sightings.is_empty() || constraint.forbidden.contains(&Forbidden::Recursion);
        is_possible.then_some(PossibleBreach {
            constraint,
            sightings,
        })
    }

    fn objections_to<'c>(
        &self,
        callers: &Callers<'c>,
        possible: &[PossibleBreach],
    ) -> Result<Vec<Objection<'c>>> {
        let graph = self.call_graph(callers)?;
        let reach = self.reach(&graph);
        let folder = &callers.recipe.package.folder;
        let all_sightings = possible.iter().flat_map(|breach| &breach.sightings);
        let mut foreign_names = ForeignNames::among(all_sightings, &self.code);
        let mut objections = Vec::new();
        for PossibleBreach {
            constraint,
            sightings,
        } in possible
        {
            let function = self.function_under(constraint);
            let roots_by_caller: Vec<Vec<usize>> = callers
                .functions
                .iter()
                .map(|caller| function.instances_used_by(caller, reach))
                .collect();
            let mut failures = BTreeMap::new();
            for &root in BTreeSet::from_iter(roots_by_caller.iter().flatten()) {
                let code = ReachedCode::of(root, reach, &self.stub);
                let reached = code.among(sightings);
                let foreign = if reached.iter().any(|sighting| sighting.name().is_some()) {
                    foreign_names.ask(self.runner, callers.recipe)?
                } else {
                    &BTreeSet::new()
                };
                if let Some(failure) = code.failure(constraint, &reached, foreign, folder) {
                    failures.insert(root, failure);
                }
            }
            for (&caller, roots) in callers.functions.iter().zip(roots_by_caller) {
                if let Some(failure) = roots.iter().find_map(|root| failures.get(root)) {
                    objections.push((caller, failure.clone()));
                }
            }
        }
        Ok(objections)
    }

    fn call_graph(&self, callers: &Callers) -> Result<CallGraph> {
        let copy = self.code.spread(|_, _| None);
        self.runner
            .builder
            .call_graph(callers.recipe, &self.code, copy)
    }

    fn reach<'g>(&'g self, graph: &'g CallGraph) -> Reach<'g> {
        let code = &self.code;
        Reach { code, graph }
    }

    fn function_under(&self, constraint: &Constraint) -> ConstrainedFunction<'_> {
        let declared = self.exercise.api.named(&constraint.function);
        let with_counterparts = |address: Address| {
            let counterparts = self.code.counterparts(&address, &self.stub);
            (address, counterparts)
        };
        let addresses = self.stub.meant_by(&constraint.function);
        ConstrainedFunction {
            declared_name: declared.map(|declared| declared.name.as_str()),
            places: addresses.into_iter().map(with_counterparts).collect(),
        }
    }
}

/// The function that a constraint is about.
struct ConstrainedFunction<'a> {
    /// Its name, if cases can call it without a driver.
    declared_name: Option<&'a str>,
    /// Each address at which the stub has it, with the student's functions that stand for that.
    places: Vec<(Address, Vec<&'a Body>)>,
}

impl ConstrainedFunction<'_> {
    fn is(&self, function: &Function) -> bool {
        self.declared_name == Some(&function.name)
    }

    fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.places
            .iter()
            .flat_map(|(_, counterparts)| counterparts)
            .copied()
    }

    fn instances_used_by(&self, caller: &Function, reach: Reach) -> Vec<usize> {
        let is_this_function = |&entry: &usize| {
            let mut places = self.places.iter();
            places.any(|(address, counterparts)| reach.stands_for(entry, address, counterparts))
        };
        match caller.kind {
            FunctionKind::Own | FunctionKind::Program if self.is(caller) => {
                reach.called_directly(caller)
            }
            FunctionKind::Own | FunctionKind::Program | FunctionKind::Review => Vec::new(),
            FunctionKind::Driver | FunctionKind::Test => reach
                .entries(caller)
                .into_iter()
                .filter(is_this_function)
                .collect(),
        }
    }
}
