//! What an exercise weighs, and its groups that people mark.

use super::problem::{Problems, Span, TextFile};
use crate::support::points::Points;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;
use toml::Spanned;

pub(crate) const STAFF_GROUPS: &str = "staff_groups";
pub(crate) const REMARKS: &str = "remarks";

/// How an exercise counts, beside its cases. An output folder stores this.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Rubric {
    pub weight: Points,
    pub extra_credit: bool,
    pub staff_groups: BTreeMap<String, StaffGroup>,
}

/// A group whose points the staff give by hand.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct StaffGroup {
    pub points: u16,
    #[serde(default)]
    pub remarks: BTreeMap<String, Remark>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(
    deny_unknown_fields,
    expecting = "a table; write `remarks.NAME = { points = -1, text = \"...\" }`"
)]
pub(crate) struct Remark {
    /// What it takes off, such as -0.5.
    #[serde(default, deserialize_with = "not_positive")]
    #[cfg_attr(test, schemars(with = "f64"))]
    pub points: Points,
    /// What the student reads.
    #[serde(deserialize_with = "not_blank")]
    #[cfg_attr(test, schemars(with = "String"))]
    pub text: String,
}

/// How an exercise's points go into a total. Every table, page and service asks here.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Weighting {
    pub weight: Points,
    pub extra_credit: bool,
}

impl Rubric {
    pub fn weighting(&self) -> Weighting {
        Weighting {
            weight: self.weight,
            extra_credit: self.extra_credit,
        }
    }

    pub fn staff_points(&self) -> u32 {
        let groups = self.staff_groups.values();
        groups.map(|group| u32::from(group.points)).sum()
    }
}

impl Default for Rubric {
    fn default() -> Self {
        Self {
            weight: Points::ONE,
            extra_credit: false,
            staff_groups: BTreeMap::new(),
        }
    }
}

impl Weighting {
    /// What earning these points adds to the total.
    pub fn in_total(self, earned: Points) -> Points {
        self.weight * earned
    }

    /// What an exercise that is worth these points adds to the maximum.
    pub fn in_max(self, worth: Points) -> Points {
        if self.extra_credit {
            return Points::ZERO;
        }
        self.in_total(worth)
    }
}

impl Default for Weighting {
    fn default() -> Self {
        Rubric::default().weighting()
    }
}

/// Tables by their names, which keep their places in `exercise.toml`.
pub(super) type NamedTables<T> = BTreeMap<Spanned<String>, T>;

// A `StaffGroup` as it is written. A comment for readers would become a part of the schema.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "StaffGroup"))]
#[serde(
    deny_unknown_fields,
    expecting = "a table; write `staff_groups.NAME = { points = 3 }`"
)]
pub struct StaffGroupSettings {
    /// What it is worth.
    #[serde(deserialize_with = "whole")]
    #[cfg_attr(test, schemars(with = "u16"))]
    points: u16,
    /// What the staff often say, by a short name.
    #[serde(default, deserialize_with = "remarks")]
    #[cfg_attr(test, schemars(with = "BTreeMap<String, Remark>"))]
    remarks: NamedTables<Remark>,
}

impl StaffGroupSettings {
    pub(super) fn without_places(&self) -> StaffGroup {
        let remarks = self.remarks.iter();
        StaffGroup {
            points: self.points,
            remarks: remarks
                .map(|(name, remark)| (name.get_ref().clone(), remark.clone()))
                .collect(),
        }
    }
}

/// Refuses names that a file of marks could not hold: its cells are trimmed, and may be empty.
pub(super) fn check_names(
    groups: &NamedTables<StaffGroupSettings>,
    file: &Arc<TextFile>,
    problems: &mut Problems,
) {
    let mut check = |name: &Spanned<String>, kind: &str| {
        let text = name.get_ref();
        let (fault, cure) = if text.trim().is_empty() {
            ("is empty", "write a short one, such as `style`")
        } else if text.contains(char::is_control) {
            ("has a line break or another control character", "remove it")
        } else if text.trim() != text {
            ("begins or ends with a space", "remove the space")
        } else {
            return;
        };
        let message = format!("the name of this {kind} {fault}");
        problems.add(Span::new(file, name.span()).problem(message, cure));
    };
    for (name, group) in groups {
        check(name, "group");
        for name in group.remarks.keys() {
            check(name, "remark");
        }
    }
}

// Serde calls the functions below. They add the cure to its errors.

pub(super) fn staff_groups<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<NamedTables<StaffGroupSettings>, D::Error> {
    input.deserialize_map(NamedTablesVisitor {
        example: "staff_groups.NAME = { points = 3 }",
        table: PhantomData,
    })
}

fn remarks<'de, D: Deserializer<'de>>(input: D) -> Result<NamedTables<Remark>, D::Error> {
    input.deserialize_map(NamedTablesVisitor {
        example: "remarks.NAME = { points = -1, text = \"...\" }",
        table: PhantomData,
    })
}

struct NamedTablesVisitor<T> {
    example: &'static str,
    table: PhantomData<T>,
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for NamedTablesVisitor<T> {
    type Value = NamedTables<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a table; write `{}`", self.example)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect()
    }
}

pub(super) fn weight<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Points>, D::Error> {
    let weight = Points::deserialize(input)?;
    if weight < Points::ZERO {
        let message = "a weight cannot be negative; write 0, or a number such as 1.5";
        return Err(Error::custom(message));
    }
    Ok(Some(weight))
}

pub(super) fn extra_credit<'de, D: Deserializer<'de>>(input: D) -> Result<bool, D::Error> {
    bool::deserialize(input).map_err(|_| {
        Error::custom("a whole exercise is extra credit or is not; write `true` or `false`")
    })
}

fn whole<'de, D: Deserializer<'de>>(input: D) -> Result<u16, D::Error> {
    let points = f64::deserialize(input)?.to_string().parse();
    points.map_err(|_| {
        Error::custom("a group's points are a whole number from 0 to 65535; write one such as 3")
    })
}

fn not_positive<'de, D: Deserializer<'de>>(input: D) -> Result<Points, D::Error> {
    let points = Points::deserialize(input)?;
    if points > Points::ZERO {
        let message = "a remark takes points off; write 0, or a number such as -1";
        return Err(Error::custom(message));
    }
    Ok(points)
}

fn not_blank<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let text = String::deserialize(input)?;
    if text.trim().is_empty() {
        let message = "a remark's text is empty; write what the student should read";
        return Err(Error::custom(message));
    }
    Ok(text)
}
