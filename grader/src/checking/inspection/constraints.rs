//! Holds some code to an exercise's constraints.

use super::{Callers, Objection, foreign_names};
use crate::build::Package;
use crate::build::call_graph::CallGraph;
use crate::course::constraints::{Constraint, Forbidden};
use crate::course::rust::bodies::{Address, Bodies, Body};
use crate::course::{Exercise, Function, FunctionKind};
use crate::judge::constraints::{Reached, Word, sightings};
use crate::judge::note::Note;
use crate::judge::reach::Reach;
use crate::judge::verdict::{CaseStatus, CaseVerdict};
use crate::run::{Runner, Trial};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

pub(crate) struct Held<'a> {
    runner: &'a Runner<'a>,
    exercise: &'a Exercise,
    constraints: Vec<Constraint>,
    code: Bodies,
    stub: Bodies,
}

/// The function that a constraint is about.
struct Subject<'a> {
    /// Its name, if cases can call it without a driver.
    declared: Option<&'a str>,
    /// Where the stub has it, and the student's functions that stand for that.
    places: Vec<(Address, Vec<&'a Body>)>,
}

impl Subject<'_> {
    fn is(&self, function: &Function) -> bool {
        self.declared == Some(&function.name)
    }

    /// Its instances that `caller` uses.
    fn roots(&self, caller: &Function, reach: Reach) -> Vec<usize> {
        let is_it = |&entry: &usize| {
            (self.places.iter()).any(|(wanted, found)| reach.stands_for(entry, wanted, found))
        };
        match caller.kind {
            FunctionKind::Own | FunctionKind::Program if self.is(caller) => reach.called_as(caller),
            FunctionKind::Own | FunctionKind::Program => Vec::new(),
            FunctionKind::Driver | FunctionKind::Test => {
                reach.entries(caller).into_iter().filter(is_it).collect()
            }
        }
    }
}

impl<'a> Held<'a> {
    /// There is none for an exercise without constraints.
    pub fn of(runner: &'a Runner, exercise: &'a Exercise, code: &Package) -> Result<Option<Self>> {
        let (course, id) = (runner.course, exercise.id());
        let constraints = course.constraints(id)?;
        if constraints.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self {
            runner,
            exercise,
            constraints,
            code: Bodies::of(&code.sources, course.roots(id)),
            stub: Bodies::of(&course.stub(id)?, course.roots(id)),
        }))
    }

    pub(super) fn objections<'c>(&self, all: &[Callers<'c>]) -> Result<Vec<Objection<'c>>> {
        let seen = self
            .constraints
            .iter()
            .map(|constraint| (constraint, sightings(constraint, &self.code)));
        let possible = Vec::from_iter(seen.filter(|(constraint, seen)| {
            !seen.is_empty() || constraint.forbidden.contains(&Forbidden::Recursion)
        }));
        let mut objections = Vec::new();
        for callers in all.iter().filter(|_| !possible.is_empty()) {
            let graph = self.graph(callers)?;
            let reach = Reach {
                code: &self.code,
                graph: &graph,
            };
            let (folder, mut foreign) = (&callers.recipe.package.folder, None);
            for (constraint, seen) in &possible {
                let (subject, mut by_root) = (self.subject(constraint), BTreeMap::new());
                let roots = Vec::from_iter(
                    callers
                        .functions
                        .iter()
                        .map(|caller| subject.roots(caller, reach)),
                );
                for &root in BTreeSet::from_iter(roots.iter().flatten()) {
                    let reached = Reached::from(root, reach, &self.stub);
                    let has_names =
                        (reached.among(seen).iter()).any(|seen| matches!(seen.word, Word::Name(_)));
                    if has_names && foreign.is_none() {
                        let all = possible.iter().flat_map(|(_, seen)| seen);
                        foreign = Some(foreign_names::among(
                            all,
                            &self.code,
                            self.runner,
                            callers.recipe,
                        )?);
                    }
                    let foreign = foreign.clone().unwrap_or_default();
                    by_root.insert(root, reached.failure(constraint, seen, &foreign, folder));
                }
                for (&caller, roots) in callers.functions.iter().zip(roots) {
                    let failure = roots.iter().find_map(|root| by_root[root].clone());
                    objections.extend(failure.map(|failure| (caller, failure)));
                }
            }
        }
        Ok(objections)
    }

    /// Those that could fail none of these callers.
    pub fn idle(&self, all: &[Callers]) -> Result<Vec<&Constraint>> {
        let mut idle = Vec::from_iter(&self.constraints);
        for callers in all {
            let (code, graph) = (&self.code, &self.graph(callers)?);
            idle.retain(|constraint| {
                let subject = self.subject(constraint);
                (callers.functions.iter())
                    .all(|caller| subject.roots(caller, Reach { code, graph }).is_empty())
            });
        }
        Ok(idle)
    }

    /// While a function is not started, a note tells of its constraint.
    pub(super) fn reminders(&self, trials: &[Trial], cases: &[CaseVerdict]) -> Vec<Note> {
        let is_due = |constraint: &&Constraint| {
            let subject = self.subject(constraint);
            let mut bodies = subject.places.iter().flat_map(|(_, found)| found);
            let has_todo =
                bodies.any(|body| self.code.block(body).iter().any(|token| token.is("todo")));
            trials.iter().zip(cases).any(|(trial, case)| {
                case.status() == CaseStatus::NotStarted
                    && case.is_visible()
                    && (has_todo || subject.is(&trial.case.function))
            })
        };
        self.constraints
            .iter()
            .filter(is_due)
            .map(|constraint| Note::ConstraintAhead {
                requirement: constraint.to_string(),
            })
            .collect()
    }

    fn graph(&self, callers: &Callers) -> Result<CallGraph> {
        let copy = self.code.spread(|_, _| None);
        (self.runner.builder).call_graph(callers.recipe, &self.code, copy)
    }

    fn subject(&self, constraint: &Constraint) -> Subject<'_> {
        let declared = self.exercise.api.named(&constraint.function);
        let with_bodies = |wanted: Address| {
            let found = self.code.counterparts(&wanted, &self.stub);
            (wanted, found)
        };
        Subject {
            declared: declared.map(|declared| &*declared.name),
            places: self
                .stub
                .meant_by(&constraint.function)
                .into_iter()
                .map(with_bodies)
                .collect(),
        }
    }
}
