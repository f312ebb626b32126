//! The part of a result that its student may see.

use crate::class::results::effect::{Amount, Effect};
use crate::class::results::grade::Grade;
use crate::class::results::marks::CodeRange;
use crate::class::results::reckoning::Reckoning;
use crate::class::results::{ExerciseResult, ExerciseState, StudentResult};
use crate::report::ci::json::ExerciseReport;
use crate::support::points::Points;
use serde::{Serialize, Serializer};

/// The version of the JSON that students are sent. Its fields are only ever added to.
const FORMAT: u32 = 1;

/// What a reader is shown of hidden cases that fail.
#[derive(Clone, Copy, PartialEq)]
pub enum HiddenFailures {
    /// Only whether each group passes is shown.
    Withheld,
    Revealed,
}

#[derive(Debug, Serialize)]
pub struct Feedback<'r> {
    pub format: u32,
    pub student: &'r str,
    pub late: bool,
    pub missing: bool,
    /// There is none while a grade is pending.
    pub score: Option<Points>,
    pub max_score: Points,
    /// The entries about the total.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub adjustments: Vec<ShownEntry>,
    pub sources_hash: &'r str,
    pub course_version: &'r str,
    pub toolchain: &'r str,
    pub exercises: Vec<ExerciseFeedback<'r>>,
}

#[derive(Debug, Serialize)]
pub struct ExerciseFeedback<'r> {
    pub id: &'r str,
    pub name: &'r str,
    /// There is none if it is excused or pending.
    pub score: Option<Points>,
    pub max_score: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<Points>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub extra_credit: bool,
    #[serde(skip)]
    pub is_excused: bool,
    /// The reason why there is no report.
    pub note: Option<&'static str>,
    /// Its only adjustment, if that is an excuse or a whole number.
    pub adjustment: Option<SoleAdjustment<'r>>,
    /// Its adjustments, and the comments that belong to no group.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub adjustments: Vec<ShownEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub staff_groups: Vec<GroupFeedback>,
    pub report: Option<&'r ExerciseReport>,
}

#[derive(Debug, Serialize)]
pub struct SoleAdjustment<'r> {
    award: Award,
    reason: &'r str,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum Award {
    Points(Points),
    Deduction(Points),
    Excused,
}

#[derive(Debug, Hash, Serialize)]
pub struct GroupFeedback {
    pub name: String,
    /// There is none until it is marked.
    pub score: Option<Points>,
    pub max_score: u32,
    pub remarks: Vec<ShownEntry>,
}

/// An adjustment, a remark or a comment.
#[derive(Debug, Hash, Serialize)]
pub struct ShownEntry {
    /// Words such as `0.5 taken off`. A comment has none.
    #[serde(serialize_with = "text_or_empty")]
    pub effect: Option<String>,
    pub reason: String,
    pub place: Option<CodeRange>,
    /// Whether the code has changed since, so that the place may be another now.
    pub outdated: bool,
}

impl<'r> ExerciseFeedback<'r> {
    fn of(exercise: &'r ExerciseResult, hidden: HiddenFailures) -> Self {
        let marks = &exercise.marks;
        let group = |(name, &max_score): (&String, _)| {
            let reckoning = exercise.group(name);
            GroupFeedback {
                name: name.clone(),
                score: reckoning.points.filter(|_| !exercise.waits_for_staff()),
                max_score,
                remarks: ShownEntry::all(reckoning),
            }
        };
        Self {
            id: &exercise.id,
            name: &exercise.name,
            score: exercise.grade().points(),
            max_score: exercise.max_score,
            weight: Some(exercise.weight()).filter(|weight| *weight != Points::ONE),
            extra_credit: marks.weighting.extra_credit,
            is_excused: exercise.grade() == Grade::Excused,
            note: note(exercise),
            adjustment: SoleAdjustment::of(exercise),
            adjustments: ShownEntry::all(exercise.reckoning()),
            staff_groups: marks.groups.iter().map(group).collect(),
            report: match hidden {
                HiddenFailures::Revealed => exercise.report.as_ref(),
                HiddenFailures::Withheld => exercise.report_without_hidden.as_ref(),
            },
        }
    }

    pub fn all_entries(&self) -> impl Iterator<Item = &ShownEntry> {
        let in_groups = self.staff_groups.iter().flat_map(|group| &group.remarks);
        in_groups.chain(&self.adjustments)
    }
}

impl<'r> SoleAdjustment<'r> {
    fn of(exercise: &'r ExerciseResult) -> Option<Self> {
        let mut adjusting = exercise.marks.adjustments();
        let only = adjusting.next().filter(|_| adjusting.next().is_none())?;
        let award = match only.effect {
            Effect::Set(Amount::Points(points)) if points.is_whole() => Award::Points(points),
            Effect::Deduct(Amount::Points(less)) if less.is_whole() => Award::Deduction(less),
            Effect::Excused => Award::Excused,
            _ => return None,
        };
        let reason = &only.reason;
        Some(Self { award, reason })
    }
}

impl ShownEntry {
    fn all(reckoning: Reckoning) -> Vec<Self> {
        let all = reckoning.entries.iter().map(|counted| Self {
            effect: counted.impact_in_words(),
            reason: counted.entry.reason.clone(),
            place: counted.entry.place.clone(),
            outdated: counted.entry.is_outdated,
        });
        all.filter(|shown| shown.effect.is_some() || !shown.reason.is_empty())
            .collect()
    }
}

fn text_or_empty<S: Serializer>(text: &Option<String>, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(text.as_deref().unwrap_or_default())
}

impl<'r> Feedback<'r> {
    pub fn of(result: &'r StudentResult, hidden: HiddenFailures) -> Self {
        let exercises = result
            .exercises
            .iter()
            .map(|exercise| ExerciseFeedback::of(exercise, hidden));
        Self {
            format: FORMAT,
            student: &result.student,
            late: result.late,
            missing: result.missing,
            score: result.total(),
            max_score: result.max(),
            adjustments: ShownEntry::all(result.reckoning()),
            sources_hash: &result.sources_hash,
            course_version: &result.marked_with.course_version,
            toolchain: &result.marked_with.toolchain,
            exercises: exercises.collect(),
        }
    }
}

/// A fault's own words stay out: they may quote the course.
fn note(exercise: &ExerciseResult) -> Option<&'static str> {
    match exercise.state {
        _ if exercise.waits_for_staff() => Some("The staff have yet to settle this grade."),
        ExerciseState::Marked => None,
        ExerciseState::Unchecked => Some("This exercise has not been checked yet."),
        ExerciseState::NoFiles => Some("No files were found for this exercise."),
        ExerciseState::Untouched => Some("This exercise is as it was handed out."),
        ExerciseState::Undecided | ExerciseState::Refused { .. } if exercise.is_settled() => None,
        ExerciseState::Refused { .. } => Some(
            "This code starts a process, opens a socket or writes in a shared folder. Grading \
             refuses those, so it needs a look from the staff.",
        ),
        ExerciseState::Undecided => Some("The files for this exercise need a look from the staff."),
        ExerciseState::Fault(_) => {
            Some("This exercise could not be run, through no fault of yours.")
        }
    }
}
