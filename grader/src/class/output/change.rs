//! A grade that differs from the one of the last run, and why.

use crate::checking::staleness::Input;
use crate::class::assignment::lines::TOTAL;
use crate::class::results::marks::{Grade, Reckoning};
use crate::class::results::{Conditions, ExerciseResult, ExerciseState, StudentResult};
use crate::support::words;
use std::fmt::{self, Display, Formatter};

pub(crate) struct GradeChange {
    pub student: String,
    pub exercise_id: String,
    pub old: Grade,
    pub new: Grade,
    pub cause: String,
}

impl GradeChange {
    /// `new` is none for a student who is no longer in the class.
    pub(crate) fn between(old: &StudentResult, new: Option<&StudentResult>) -> Vec<Self> {
        let mut changes = Vec::new();
        for was in &old.exercises {
            let is = new.and_then(|new| new.exercises.iter().find(|is| is.id == was.id));
            let mark = is.map_or(Grade::Pending, ExerciseResult::grade);
            if mark == was.grade() {
                continue;
            }
            changes.push(Self {
                student: old.student.clone(),
                exercise_id: was.id.clone(),
                old: was.grade(),
                new: mark,
                cause: match (new, is) {
                    (None, _) => "no longer in the class".into(),
                    (_, None) => "the exercise was left out".into(),
                    (Some(new), Some(is)) => cause(was, is, &old.marked_with, &new.marked_with),
                },
            });
        }
        if let Some(new) = new.filter(|new| new.total() != old.total())
            && let Some(cause) = adjustments(&old.reckoning(), &new.reckoning())
        {
            let total = |of: &StudentResult| of.total().map_or(Grade::Pending, Grade::Points);
            changes.push(Self {
                student: old.student.clone(),
                exercise_id: TOTAL.into(),
                old: total(old),
                new: total(new),
                cause,
            });
        }
        changes
    }
}

impl Display for GradeChange {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let [old, new] = [self.old, self.new].map(|mark| match mark {
            Grade::Pending => "no grade".into(),
            _ => mark.to_string(),
        });
        let (student, id, cause) = (&self.student, &self.exercise_id, &self.cause);
        write!(f, "{student}, {id}: {old} → {new} ({cause})")
    }
}

fn cause(was: &ExerciseResult, is: &ExerciseResult, then: &Conditions, now: &Conditions) -> String {
    let mut causes = Vec::new();
    if is.waits_for_staff() {
        return "it waits for the staff; the column `note` says why".into();
    }
    if was.waits_for_staff() {
        causes.push("the staff have answered".into());
    }
    causes.extend(adjustments(&was.reckoning(), &is.reckoning()));
    let groups = |of: &ExerciseResult| {
        Vec::from_iter(of.marks.groups.keys().map(|name| of.group(name).points))
    };
    if groups(was) != groups(is) {
        causes.push("marked by the staff".into());
    }
    if was.earned() != is.earned() {
        causes.push(match (&was.state, &is.state) {
            (_, ExerciseState::Fault(_)) => "a fault kept it from being graded".into(),
            (ExerciseState::Fault(_), _) => "the fault is gone".into(),
            (_, ExerciseState::Unchecked) => "it has to be checked again".into(),
            (ExerciseState::Unchecked, _) => "it has been checked".into(),
            _ => match &changed_inputs(was, is, then, now)[..] {
                [] => "the same code behaved differently".into(),
                inputs => words::join(
                    inputs.iter().map(|input| format!("the {input} changed")),
                    "; ",
                ),
            },
        });
    }
    causes.join("; ")
}

/// What is new about them, if anything is.
fn adjustments(was: &Reckoning, is: &Reckoning) -> Option<String> {
    let said = |of: &Reckoning| {
        let counting = of.entries.iter().filter(|(it, _)| it.effect.counts());
        Vec::from_iter(counting.map(|(it, _)| (it.effect, it.reason.clone())))
    };
    (said(was) != said(is)).then(|| match &is.adjustments()[..] {
        [] => "the adjustment was removed".into(),
        all => format!("adjustment: {}", all.join("; ")),
    })
}

fn changed_inputs(
    was: &ExerciseResult,
    is: &ExerciseResult,
    then: &Conditions,
    now: &Conditions,
) -> Vec<&'static str> {
    let mut changed = was.inputs(then).changed(&is.inputs(now));
    let is_undecided = |exercise: &ExerciseResult| exercise.state == ExerciseState::Undecided;
    // A file that is not built has come or gone.
    if is_undecided(was) != is_undecided(is) && !changed.contains(&Input::Code) {
        changed.insert(0, Input::Code);
    }
    let name = |input| match input {
        Input::Code => "submission",
        Input::Course => "course",
        Input::GeneratorSeed => "generator seed",
        Input::Toolchain => "toolchain",
        Input::Grader => "grader",
        Input::Confinement => "confinement",
    };
    changed.into_iter().map(name).collect()
}
