//! A grade that differs from the one of the last run, and why.

use crate::checking::staleness::VerdictInput;
use crate::class::assignment::lines::LineSubject;
use crate::class::results::grade::Grade;
use crate::class::results::reckoning::Reckoning;
use crate::class::results::{Conditions, ExerciseResult, ExerciseState, StudentResult};
use crate::support::words;
use std::fmt::{self, Display, Formatter};

pub struct GradeChange {
    pub student: String,
    pub subject: LineSubject,
    pub old: Grade,
    pub new: Grade,
    pub cause: String,
}

impl GradeChange {
    /// Lists the changes of one student's grades. `new` is none if they have left the class.
    pub fn between(old: &StudentResult, new: Option<&StudentResult>) -> Vec<Self> {
        let mut changes = Vec::new();
        for was in &old.exercises {
            let is = new.and_then(|new| new.exercise(&was.id));
            let grade = is.map_or(Grade::Pending, ExerciseResult::grade);
            if grade == was.grade() {
                continue;
            }
            changes.push(Self {
                student: old.student.clone(),
                subject: LineSubject::Exercise(was.id.clone()),
                old: was.grade(),
                new: grade,
                cause: match (new, is) {
                    (None, _) => "no longer in the class".into(),
                    (_, None) => "the exercise was left out".into(),
                    (Some(new), Some(is)) => cause(was, is, &old.marked_with, &new.marked_with),
                },
            });
        }
        // A total that only follows its exercises is no news.
        if let Some(new) = new.filter(|new| new.total() != old.total())
            && let Some(cause) = changed_adjustments(&old.reckoning(), &new.reckoning())
        {
            changes.push(Self {
                student: old.student.clone(),
                subject: LineSubject::Total,
                old: old.total_grade(),
                new: new.total_grade(),
                cause,
            });
        }
        changes
    }
}

impl Display for GradeChange {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self {
            student,
            subject,
            cause,
            ..
        } = self;
        let [old, new] = [self.old, self.new].map(|grade| match grade {
            Grade::Pending => "no grade".into(),
            Grade::Points(_) | Grade::Excused => grade.to_string(),
        });
        write!(f, "{student}, {subject}: {old} → {new} ({cause})")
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
    causes.extend(changed_adjustments(&was.reckoning(), &is.reckoning()));
    let groups = |result: &ExerciseResult| {
        Vec::from_iter(
            result
                .marks
                .groups
                .keys()
                .map(|name| result.group(name).points),
        )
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

/// Says what is new about the adjustments, if anything is.
fn changed_adjustments(was: &Reckoning, is: &Reckoning) -> Option<String> {
    let counting = |reckoning: &Reckoning| {
        let entries = reckoning.entries.iter().map(|counted| counted.entry);
        let counting = entries.filter(|entry| entry.effect.counts());
        Vec::from_iter(counting.map(|entry| (entry.effect, entry.reason.clone())))
    };
    (counting(was) != counting(is)).then(|| match &is.adjustments()[..] {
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
    if is_undecided(was) != is_undecided(is) && !changed.contains(&VerdictInput::Code) {
        changed.insert(0, VerdictInput::Code);
    }
    let name = |input| match input {
        VerdictInput::Code => "submission",
        VerdictInput::Course => "course",
        VerdictInput::GeneratorSeed => "generator seed",
        VerdictInput::Toolchain => "toolchain",
        VerdictInput::Grader => "grader",
        VerdictInput::Confinement => "confinement",
    };
    changed.into_iter().map(name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::results::examples::{exercise, student};

    #[test]
    fn each_change_has_its_cause() {
        let old = student([exercise(3, 4)]);
        let said = |new: Option<&StudentResult>| words::join(GradeChange::between(&old, new), "\n");
        assert_eq!(said(Some(&old)), "");
        assert_eq!(said(None), "ada, 01: 3 → no grade (no longer in the class)");
        let adjusted = student([exercise(3, 4).adjusted(&["-1"])]);
        assert_eq!(
            said(Some(&adjusted)),
            "ada, 01: 3 → 2 (adjustment: 1 taken off)"
        );
        let late = old.clone().total_adjusted(1, &["-20%"]);
        assert_eq!(
            said(Some(&late)),
            "ada, total: 3 → 2.4 (adjustment: 20% taken off)"
        );
        let mut better = student([exercise(4, 4)]);
        assert_eq!(
            said(Some(&better)),
            "ada, 01: 3 → 4 (the same code behaved differently)"
        );
        better.exercises[0].basis.code = "other".into();
        assert_eq!(
            said(Some(&better)),
            "ada, 01: 3 → 4 (the submission changed)"
        );
    }
}
