//! A grade that differs from the one of the last run, and why.

use super::result::{Conditions, ExerciseResult, Mark, State, StudentResult};
use crate::checking::staleness::Input;
use crate::support::words;
use std::fmt::{self, Display, Formatter};

pub struct Change {
    pub student: String,
    pub exercise_id: String,
    pub old: Mark,
    pub new: Mark,
    pub cause: String,
}

impl Change {
    /// `new` is none for a student who is no longer in the class.
    pub(crate) fn between(old: &StudentResult, new: Option<&StudentResult>) -> Vec<Self> {
        let mut changes = Vec::new();
        for was in &old.exercises {
            let is = new.and_then(|new| new.exercises.iter().find(|is| is.id == was.id));
            let mark = is.map_or(Mark::Pending, ExerciseResult::mark);
            if mark == was.mark() {
                continue;
            }
            changes.push(Self {
                student: old.student.clone(),
                exercise_id: was.id.clone(),
                old: was.mark(),
                new: mark,
                cause: match (new, is) {
                    (None, _) => "no longer among the submissions".into(),
                    (_, None) => "the exercise was left out".into(),
                    (Some(new), Some(is)) => cause(was, is, &old.marked_with, &new.marked_with),
                },
            });
        }
        changes
    }
}

impl Display for Change {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let [old, new] = [self.old, self.new].map(|mark| match mark {
            Mark::Pending => "no grade".into(),
            _ => mark.to_string(),
        });
        let (student, id, cause) = (&self.student, &self.exercise_id, &self.cause);
        write!(f, "{student}, {id}: {old} → {new} ({cause})")
    }
}

fn cause(was: &ExerciseResult, is: &ExerciseResult, then: &Conditions, now: &Conditions) -> String {
    let mut causes = Vec::new();
    if was.adjustment != is.adjustment {
        causes.push(match &is.adjustment {
            Some(adjustment) => format!("adjustment: {adjustment}"),
            None => "the adjustment was removed".into(),
        });
    }
    if was.earned() != is.earned() {
        causes.push(match (&was.state, &is.state) {
            (_, State::Fault(_)) => "a fault kept it from being graded".into(),
            (State::Fault(_), _) => "the fault is gone".into(),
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

fn changed_inputs(
    was: &ExerciseResult,
    is: &ExerciseResult,
    then: &Conditions,
    now: &Conditions,
) -> Vec<&'static str> {
    let mut changed = was.inputs(then).changed(&is.inputs(now));
    let is_undecided = |exercise: &ExerciseResult| exercise.state == State::Undecided;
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
