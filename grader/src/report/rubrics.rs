//! What reports say of weights and of the groups that staff mark. Neither changes a score.

use crate::course::rubric::Rubric;
use crate::course::{Course, ExerciseId};
use crate::judge::verdict::ExerciseVerdict;
use crate::support::points::Points;
use crate::support::words::{count, join};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

/// The part of a rubric that students see. The JSON fields are an interface.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ShownRubric {
    /// There is none if it is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<Points>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub staff_groups: Vec<ShownGroup>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ShownGroup {
    pub name: String,
    pub max_score: u32,
}

/// Those of the exercises in one report.
#[derive(Default)]
pub(crate) struct Rubrics(BTreeMap<ExerciseId, ShownRubric>);

/// What a plain sum of the cases' points leaves out. The JSON fields are an interface.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Totals {
    #[serde(skip_serializing_if = "Option::is_none")]
    staff_points: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    weighted: Option<Weighted>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Weighted {
    score: Points,
    max_score: Points,
    staff_points: Points,
}

impl ShownRubric {
    pub fn of(rubric: &Rubric) -> Self {
        let groups = rubric.staff_groups.iter().map(|(name, group)| ShownGroup {
            name: name.clone(),
            max_score: group.points.into(),
        });
        Self {
            weight: Some(rubric.weight).filter(|it| *it != Points::ONE),
            staff_groups: groups.collect(),
        }
    }

    pub fn staff_points(&self) -> u32 {
        self.staff_groups.iter().map(|it| it.max_score).sum()
    }

    /// Such as `design (2 points), style (3 points)`, if there are any.
    pub fn groups(&self) -> Option<String> {
        (!self.staff_groups.is_empty()).then(|| join(&self.staff_groups, ", "))
    }

    pub fn sentence(&self) -> Option<String> {
        let groups = self.groups()?;
        Some(format!("Marked by staff, outside this score: {groups}."))
    }
}

impl ShownGroup {
    /// For formats in which the group stands among tests.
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
        Self::new(ids.into_iter().map(|id| (id, course.rubric(id))))
    }

    pub fn new<'a>(rubrics: impl Iterator<Item = (&'a ExerciseId, Rubric)>) -> Self {
        Self(
            rubrics
                .map(|(id, it)| (id.clone(), ShownRubric::of(&it)))
                .collect(),
        )
    }

    pub fn of(&self, id: &ExerciseId) -> &ShownRubric {
        static PLAIN: ShownRubric = ShownRubric {
            weight: None,
            staff_groups: Vec::new(),
        };
        self.0.get(id).unwrap_or(&PLAIN)
    }

    /// A line for each exercise that has groups which staff mark.
    pub fn lines(&self) -> Vec<String> {
        let line = |(id, rubric): (_, &ShownRubric)| Some(format!("{id}: {}", rubric.groups()?));
        self.0.iter().filter_map(line).collect()
    }

    pub fn totals(&self, verdicts: &[ExerciseVerdict]) -> Totals {
        Totals::of((verdicts.iter()).map(|it| (self.of(&it.step), it.score(), it.max_score())))
    }
}

impl Totals {
    /// From each exercise's rubric, score and highest score.
    pub fn of<'a>(exercises: impl Iterator<Item = (&'a ShownRubric, u32, u32)>) -> Self {
        let (mut staff_points, mut sum, mut has_weights) = (0, Weighted::default(), false);
        for (rubric, score, max_score) in exercises {
            let weighed = |points: u32| Points::from(points) * rubric.weight.unwrap_or(Points::ONE);
            has_weights |= rubric.weight.is_some();
            staff_points += rubric.staff_points();
            sum = Weighted {
                score: sum.score + weighed(score),
                max_score: sum.max_score + weighed(max_score),
                staff_points: sum.staff_points + weighed(rubric.staff_points()),
            };
        }
        Self {
            staff_points: Some(staff_points).filter(|&points| points > 0),
            weighted: has_weights.then_some(sum),
        }
    }

    /// To follow the plain sum.
    pub fn sentences(&self) -> Vec<String> {
        let staff = (self.staff_points)
            .map(|points| format!("Staff mark {}.", count(points as usize, "more point")));
        let weighted = self.weighted.as_ref().map(|sum| {
            let more = match sum.staff_points {
                Points::ZERO => String::new(),
                points => format!(", and staff mark {points} more"),
            };
            let (score, max_score) = (sum.score, sum.max_score);
            format!("With weights: {score} of {max_score} points{more}.")
        });
        staff.into_iter().chain(weighted).collect()
    }
}
