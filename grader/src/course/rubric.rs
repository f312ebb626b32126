//! What an exercise weighs, and its groups that people mark.

use super::document::Table;
use super::problem::Problems;
use crate::support::points::Points;
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use std::collections::BTreeMap;

/// How an exercise counts, beside its cases.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Rubric {
    /// What its grade is multiplied by in a total.
    #[serde(deserialize_with = "not_negative")]
    #[cfg_attr(test, schemars(with = "f64"))]
    pub weight: Points,
    /// Groups that the staff mark by hand, by name.
    pub staff_groups: BTreeMap<String, StaffGroup>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct StaffGroup {
    /// What it is worth.
    pub points: u16,
    /// What the staff often say, by a short name.
    #[serde(default)]
    pub remarks: BTreeMap<String, Remark>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Remark {
    /// What it takes off, such as -0.5.
    #[serde(default, deserialize_with = "not_positive")]
    #[cfg_attr(test, schemars(with = "f64"))]
    pub points: Points,
    /// What the student reads.
    pub text: String,
}

impl Default for Rubric {
    fn default() -> Self {
        Self {
            weight: Points::ONE,
            staff_groups: BTreeMap::new(),
        }
    }
}

impl Rubric {
    pub fn take(table: &mut Table, problems: &mut Problems) -> Self {
        let mut part = |key| {
            table
                .take_key(key)
                .read::<Self>(problems)
                .unwrap_or_default()
        };
        Self {
            weight: part("weight").weight,
            staff_groups: part("staff_groups").staff_groups,
        }
    }

    pub fn staff_points(&self) -> u32 {
        (self.staff_groups.values())
            .map(|it| u32::from(it.points))
            .sum()
    }
}

fn not_negative<'de, D: Deserializer<'de>>(input: D) -> Result<Points, D::Error> {
    let points = Some(Points::deserialize(input)?).filter(|it| *it >= Points::ZERO);
    points.ok_or_else(|| Error::custom("a weight cannot be negative"))
}

fn not_positive<'de, D: Deserializer<'de>>(input: D) -> Result<Points, D::Error> {
    let points = Some(Points::deserialize(input)?).filter(|it| *it <= Points::ZERO);
    points
        .ok_or_else(|| Error::custom("a remark takes points off; write 0, or a number such as -1"))
}
