//! What reports say of weights, extra credit and the groups that staff mark, for one exercise and
//! in the sum of several.
//!
//! The JSON fields of these types are an interface.

use super::wording;
use crate::course::rubric::{Rubric, Weighting};
use crate::course::{Course, ExerciseId};
use crate::judge::verdict::ExerciseVerdict;
use crate::support::points::Points;
use crate::support::words::{count, join};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

/// The part of an exercise's rubric that students see.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ShownRubric {
    /// The usual weight of 1 is not shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<Points>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub extra_credit: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub staff_groups: Vec<ShownGroup>,
}

/// A group of points that staff give by reading the code.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ShownGroup {
    pub name: String,
    pub max_score: u32,
}

/// The rubrics of the exercises in one report.
#[derive(Default)]
pub(crate) struct Rubrics(BTreeMap<ExerciseId, ShownRubric>);

/// What the cases of one exercise have earned, before its weight is applied.
pub(crate) struct ExercisePoints<'a> {
    pub rubric: &'a ShownRubric,
    pub score: u32,
    pub max_score: u32,
}

/// The sum of several exercises' points. Only `weighted` heeds their weights; the other fields
/// mean what they do in [`PointSum`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Totals {
    pub score: Points,
    pub max_score: Points,
    #[serde(default, skip_serializing_if = "is_zero")]
    staff_points: Points,
    #[serde(default, skip_serializing_if = "is_zero")]
    extra_credit_points: Points,
    /// The weighted sum is left out if every weight is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    weighted: Option<PointSum>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct PointSum {
    score: Points,
    max_score: Points,
    /// What the groups that staff mark add to the maximum of a grade.
    staff_points: Points,
    /// What can be earned beyond that maximum.
    #[serde(default, skip_serializing_if = "is_zero")]
    extra_credit_points: Points,
}

fn is_zero(points: &Points) -> bool {
    *points == Points::ZERO
}

impl ShownRubric {
    pub fn of(rubric: &Rubric) -> Self {
        let groups = rubric.staff_groups.iter().map(|(name, group)| ShownGroup {
            name: name.clone(),
            max_score: group.points.into(),
        });
        Self {
            weight: (rubric.weight != Points::ONE).then_some(rubric.weight),
            extra_credit: rubric.extra_credit,
            staff_groups: groups.collect(),
        }
    }

    pub fn weighting(&self) -> Weighting {
        Weighting {
            weight: self.weight.unwrap_or(Points::ONE),
            extra_credit: self.extra_credit,
        }
    }

    pub fn staff_points(&self) -> u32 {
        self.staff_groups.iter().map(|group| group.max_score).sum()
    }

    /// The groups that staff mark, such as `design (2 points), style (3 points)`, if there are any.
    fn listed_groups(&self) -> Option<String> {
        (!self.staff_groups.is_empty()).then(|| join(&self.staff_groups, ", "))
    }

    /// What stands under the exercise's score, if its rubric has anything special.
    pub fn sentence(&self) -> Option<String> {
        let mut sentences = Vec::new();
        if self.extra_credit {
            sentences.push("Extra credit.".to_owned());
        }
        if let Some(groups) = self.listed_groups() {
            sentences.push(format!("Marked by staff, outside this score: {groups}."));
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }
}

impl ShownGroup {
    /// The group's name in formats that list it among tests.
    pub fn test_name(&self) -> String {
        format!("{} (marked by staff)", self.name)
    }

    pub fn explanation(&self) -> String {
        format!("Marked by staff, outside this score: {self}.")
    }
}

impl Display for ShownGroup {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let points = count(self.max_score as usize, "point");
        write!(f, "{} ({points})", self.name)
    }
}

impl Rubrics {
    pub fn read<'a>(course: &Course, ids: impl IntoIterator<Item = &'a ExerciseId>) -> Self {
        let with_rubric = |id: &ExerciseId| (id.clone(), ShownRubric::of(&course.rubric(id)));
        Self(ids.into_iter().map(with_rubric).collect())
    }

    /// An exercise whose rubric was not read has the plain one.
    pub fn of(&self, id: &ExerciseId) -> &ShownRubric {
        static PLAIN: ShownRubric = ShownRubric {
            weight: None,
            extra_credit: false,
            staff_groups: Vec::new(),
        };
        self.0.get(id).unwrap_or(&PLAIN)
    }

    /// A line for each exercise that has groups which staff mark.
    pub fn lines(&self) -> Vec<String> {
        self.0
            .iter()
            .filter_map(|(id, rubric)| Some(format!("{id}: {}", rubric.listed_groups()?)))
            .collect()
    }

    pub fn extra_credit(&self) -> impl Iterator<Item = &ExerciseId> {
        self.0
            .iter()
            .filter_map(|(id, rubric)| rubric.extra_credit.then_some(id))
    }

    pub fn totals(&self, verdicts: &[ExerciseVerdict]) -> Totals {
        Totals::of(verdicts.iter().map(|verdict| ExercisePoints {
            rubric: self.of(&verdict.exercise),
            score: verdict.score(),
            max_score: verdict.max_score(),
        }))
    }
}

impl PointSum {
    fn add(&mut self, exercise: &ExercisePoints, weighting: Weighting) {
        let for_cases = Points::from(exercise.max_score);
        let from_staff = Points::from(exercise.rubric.staff_points());
        let in_all = for_cases + from_staff;
        let beyond_maximum = weighting.in_total(in_all) - weighting.in_max(in_all);
        *self = Self {
            score: self.score + weighting.in_total(exercise.score.into()),
            max_score: self.max_score + weighting.in_max(for_cases),
            staff_points: self.staff_points + weighting.in_max(from_staff),
            extra_credit_points: self.extra_credit_points + beyond_maximum,
        };
    }
}

impl Totals {
    pub fn of<'a>(exercises: impl Iterator<Item = ExercisePoints<'a>>) -> Self {
        let mut plain = PointSum::default();
        let mut weighted = PointSum::default();
        let mut has_weights = false;
        for exercise in exercises {
            let weighting = exercise.rubric.weighting();
            let unweighted = Weighting {
                weight: Points::ONE,
                ..weighting
            };
            has_weights |= weighting != unweighted;
            plain.add(&exercise, unweighted);
            weighted.add(&exercise, weighting);
        }
        Self {
            score: plain.score,
            max_score: plain.max_score,
            staff_points: plain.staff_points,
            extra_credit_points: plain.extra_credit_points,
            weighted: has_weights.then_some(weighted),
        }
    }

    pub fn progress(&self, passing: usize, exercises: usize) -> String {
        format!(
            "{passing} of {exercises} exercises pass: {} of {} points",
            self.score, self.max_score
        )
    }

    /// The sentences that follow the plain sum, and say what that leaves out.
    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if !is_zero(&self.extra_credit_points) {
            let points = wording::points(self.extra_credit_points, "point");
            sentences.push(format!("The maximum leaves out {points} of extra credit."));
        }
        if !is_zero(&self.staff_points) {
            let points = wording::points(self.staff_points, "more point");
            sentences.push(format!("Staff mark {points}."));
        }
        if let Some(sum) = &self.weighted {
            let mut sentence = format!("With weights: {} of {} points", sum.score, sum.max_score);
            if !is_zero(&sum.staff_points) {
                sentence += &format!(", and staff mark {} more", sum.staff_points);
            }
            sentences.push(sentence + ".");
        }
        sentences
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn totals_keep_weights_extra_credit_and_staff_points_apart() {
        let weighted = ShownRubric {
            weight: Some(2.into()),
            extra_credit: false,
            staff_groups: vec![ShownGroup {
                name: "style".into(),
                max_score: 3,
            }],
        };
        let extra = ShownRubric {
            extra_credit: true,
            ..ShownRubric::default()
        };
        let exercises = [(&weighted, 4), (&extra, 1)].map(|(rubric, score)| ExercisePoints {
            rubric,
            score,
            max_score: 10,
        });
        let totals = Totals::of(exercises.into_iter());
        assert_eq!(
            totals.progress(0, 2),
            "0 of 2 exercises pass: 5 of 10 points"
        );
        assert_eq!(
            totals.sentences(),
            [
                "The maximum leaves out 10 points of extra credit.",
                "Staff mark 3 more points.",
                "With weights: 9 of 20 points, and staff mark 6 more.",
            ]
        );
    }
}
