//! What reports say of weights, extra credit and the groups that staff mark.

use super::totals::{Earned, Totals};
use crate::course::rubric::{Rubric, Weighting};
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
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub extra_credit: bool,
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

impl ShownRubric {
    pub fn of(rubric: &Rubric) -> Self {
        let groups = rubric.staff_groups.iter().map(|(name, group)| ShownGroup {
            name: name.clone(),
            max_score: group.points.into(),
        });
        Self {
            weight: Some(rubric.weight).filter(|weight| *weight != Points::ONE),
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

    /// Such as `design (2 points), style (3 points)`, if there are any.
    pub fn groups(&self) -> Option<String> {
        (!self.staff_groups.is_empty()).then(|| join(&self.staff_groups, ", "))
    }

    /// What stands under the exercise's score.
    pub fn sentence(&self) -> Option<String> {
        let credit = self.extra_credit.then(|| "Extra credit.".to_owned());
        let staff =
            (self.groups()).map(|groups| format!("Marked by staff, outside this score: {groups}."));
        credit.into_iter().chain(staff).reduce(|a, b| a + " " + &b)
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
        let shown = |id: &ExerciseId| (id.clone(), ShownRubric::of(&course.rubric(id)));
        Self(ids.into_iter().map(shown).collect())
    }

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
        let line = |(id, rubric): (_, &ShownRubric)| Some(format!("{id}: {}", rubric.groups()?));
        self.0.iter().filter_map(line).collect()
    }

    pub fn extra_credit(&self) -> impl Iterator<Item = &ExerciseId> {
        (self.0.iter()).filter_map(|(id, rubric)| rubric.extra_credit.then_some(id))
    }

    pub fn totals(&self, verdicts: &[ExerciseVerdict]) -> Totals {
        Totals::of(verdicts.iter().map(|verdict| Earned {
            rubric: self.of(&verdict.exercise),
            score: verdict.score(),
            max_score: verdict.max_score(),
        }))
    }
}
