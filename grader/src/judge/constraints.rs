//! Holds code to an exercise's constraints, and fails the cases of a function that breaks one.

use super::called;
use super::verdict::{CaseStatus, CaseVerdict, Failure, Fault, Finding, Input};
use crate::build::Package;
use crate::build::rustc::diagnostic::Location;
use crate::course::constraints::Constraint;
use crate::course::rust::reach::{self, Breach};
use crate::course::{Callee, Course, Exercise, Function};
use crate::run::Trial;
use anyhow::Result;
use std::sync::Arc;

/// A constraint, and how some code stands to it.
pub(crate) struct Checked {
    pub constraint: Constraint,
    /// What the cases call that it counts for.
    pub callers: Vec<Arc<Function>>,
    failure: Option<Failure>,
}

pub(crate) fn check(course: &Course, exercise: &Exercise, code: &Package) -> Result<Vec<Checked>> {
    let constraints = course.constraints(exercise.id())?;
    if constraints.is_empty() {
        return Ok(Vec::new());
    }
    let own = course.items(exercise.id(), &code.sources);
    let stub = course.items(exercise.id(), &course.stub(exercise.id())?);
    let files = called::CallerFiles::default();
    let check = |constraint: Constraint| {
        let declared = exercise.api.named(&constraint.function);
        let function = declared.and_then(|it| it.callable.as_ref().ok());
        let function = function.filter(|it| it.callee() == Callee::Own);
        let path = function.map_or(&constraint.function, |it| &it.path.within);
        let roots = own.meant_by(path, &stub);
        let counts_for = |caller: &Arc<Function>| {
            declared.is_some_and(|it| it.name == caller.name)
                || (matches!(caller.callee(), Callee::Driver | Callee::Test)
                    && called::names_in(&files, caller)
                        .is_some_and(|names| roots.iter().any(|&it| own.is_among(it, &names))))
        };
        let callers = exercise.cases.iter().map(|case| case.function.clone());
        let mut callers = Vec::from_iter(callers);
        callers.dedup_by(|a, b| Arc::ptr_eq(a, b));
        callers.retain(counts_for);
        let breach = reach::first_breach(&own, &roots, &stub, &constraint.forbidden);
        Checked {
            failure: breach.map(|breach| failure(&constraint, breach, &code.folder)),
            callers,
            constraint,
        }
    };
    Ok(constraints.into_iter().map(check).collect())
}

fn failure(constraint: &Constraint, breach: Breach, folder: &str) -> Failure {
    let (function, what) = (&constraint.function, &breach.what);
    let location = Some(Location {
        file: format!("{folder}/{}", breach.file),
        line: breach.line as u32,
    });
    let sentence = match &breach.helper {
        None => format!("`{function}` uses {what}."),
        Some(helper) => format!("`{function}` uses {what}, in `{helper}`."),
    };
    let finding = Finding {
        location: location.clone(),
        ..Finding::saying(sentence)
    };
    Failure {
        input: Input::default(),
        fault: Fault::Wrong(Vec::new()),
        location,
        printed: String::new(),
        findings: vec![finding, Finding::saying(constraint.to_string())],
        warnings: Vec::new(),
        refusal: None,
    }
}

impl Checked {
    /// A breach goes before a wrong answer, as the code must be written anew anyway. While the
    /// function is not started, this gives a note that tells of the constraint.
    pub(super) fn apply(&self, trials: &[Trial], cases: &mut [CaseVerdict]) -> Option<String> {
        let mut note = None;
        for (Trial { case, .. }, verdict) in trials.iter().zip(cases) {
            // Nothing is expected of a call that is made to be looked at.
            if !case.expects_something()
                || !(self.callers.iter()).any(|it| Arc::ptr_eq(it, &case.function))
            {
                continue;
            }
            match (verdict.status, &self.failure) {
                (CaseStatus::NotStarted, _) if !case.hidden => {
                    note = Some(self.constraint.to_string());
                }
                (CaseStatus::NotStarted | CaseStatus::NotBuilt, _) | (_, None) => {}
                (_, Some(failure)) => {
                    verdict.status = failure.fault.status();
                    verdict.failure = Some(Box::new(failure.clone()));
                    verdict.hints.clear();
                }
            }
        }
        note
    }
}
