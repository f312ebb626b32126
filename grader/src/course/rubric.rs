//! What an exercise weighs, and its groups that people mark.

use super::document::TomlTable;
use super::problem::{Problems, Span, TextFile};
use crate::support::points::Points;
use crate::support::words;
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use std::collections::BTreeMap;
use std::sync::Arc;

const WEIGHT: &str = "weight";
const EXTRA_CREDIT: &str = "extra_credit";
pub(crate) const STAFF_GROUPS: &str = "staff_groups";
pub(crate) const REMARKS: &str = "remarks";

/// How an exercise counts, beside its cases.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Rubric {
    /// What its grade is multiplied by in a total.
    #[serde(deserialize_with = "not_negative")]
    #[cfg_attr(test, schemars(with = "f64"))]
    pub weight: Points,
    /// Whether its points count towards a total, and not towards the maximum.
    #[serde(deserialize_with = "true_or_false")]
    #[cfg_attr(test, schemars(with = "bool"))]
    pub extra_credit: bool,
    /// Groups that the staff mark by hand, by name.
    pub staff_groups: BTreeMap<String, StaffGroup>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct StaffGroup {
    /// What it is worth.
    #[serde(deserialize_with = "whole")]
    #[cfg_attr(test, schemars(with = "u16"))]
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

impl Weighting {
    /// What earning these points adds to the total.
    pub fn in_total(self, earned: Points) -> Points {
        self.weight * earned
    }

    /// What an exercise that is worth these points adds to the maximum.
    pub fn in_max(self, worth: Points) -> Points {
        match self.extra_credit {
            true => Points::ZERO,
            false => self.in_total(worth),
        }
    }
}

impl Default for Weighting {
    fn default() -> Self {
        Rubric::default().weighting()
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

impl Rubric {
    pub fn take(table: &mut TomlTable, problems: &mut Problems) -> Self {
        refuse_misspelt_keys(table, problems);
        let weighed = table.take_key(WEIGHT).read::<Self>(problems);
        let credited = table.take_key(EXTRA_CREDIT).read::<Self>(problems);
        let groups = take_named(table, STAFF_GROUPS, "group", "points = 3", problems);
        let read = |(name, group)| Some((name, StaffGroup::read(group, problems)?));
        Self {
            staff_groups: groups.into_iter().filter_map(read).collect(),
            weight: weighed.unwrap_or_default().weight,
            extra_credit: credited.unwrap_or_default().extra_credit,
        }
    }

    pub fn weighting(&self) -> Weighting {
        Weighting {
            weight: self.weight,
            extra_credit: self.extra_credit,
        }
    }

    pub fn staff_points(&self) -> u32 {
        (self.staff_groups.values())
            .map(|it| u32::from(it.points))
            .sum()
    }
}

impl StaffGroup {
    /// Each table is read alone, so that a key with a bad value is not called missing too.
    fn read(mut table: TomlTable, problems: &mut Problems) -> Option<Self> {
        let example = "points = -1, text = \"...\"";
        let remarks = take_named(&mut table, REMARKS, "remark", example, problems);
        let read = |(name, remark): (_, TomlTable)| Some((name, remark.read(problems)?));
        Some(Self {
            remarks: remarks.into_iter().filter_map(read).collect(),
            ..table.read(problems)?
        })
    }
}

/// Where a group that staff mark is named.
pub(super) fn place_of(name: &str, file: &Arc<TextFile>) -> Span {
    let span = TomlTable::parse(file).ok().and_then(|table| {
        let groups = table.entries.get(STAFF_GROUPS)?.get_ref().as_table()?;
        Some(groups.get_key_value(name)?.0.span())
    });
    Span::new(file, span.unwrap_or_default())
}

/// The rest of the file is read without these keys, so its errors could not suggest them.
fn refuse_misspelt_keys(table: &mut TomlTable, problems: &mut Problems) {
    let meant = |key: &str| {
        let is_near = |known: &&str| (1..=2).contains(&strsim::osa_distance(key, known));
        [WEIGHT, EXTRA_CREDIT, STAFF_GROUPS]
            .into_iter()
            .find(is_near)
    };
    let keys = table.entries.keys();
    let misspelt = keys.filter_map(|key| Some((key.clone(), meant(key.get_ref())?)));
    for (key, meant) in Vec::from_iter(misspelt) {
        let name = key.get_ref();
        let (message, help) = (
            format!("unknown key `{name}`"),
            words::suggest(name, [meant]),
        );
        problems.add(table.place(key.span()).problem(message, help));
        table.take(name);
    }
}

/// The tables under `key`, by name. `example` shows the keys of one.
fn take_named<'t>(
    table: &mut TomlTable<'t>,
    key: &str,
    kind: &str,
    example: &str,
    problems: &mut Problems,
) -> Vec<(String, TomlTable<'t>)> {
    let Some(node) = table.take(key) else {
        return Vec::new();
    };
    let help = format!("write `{key}.NAME = {{ {example} }}`");
    let all = problems.keep(table.child(node, &help));
    let mut named = Vec::new();
    for (name, node) in all.into_iter().flat_map(|all| all.entries) {
        if let Some((fault, cure)) = fault_in_name(name.get_ref()) {
            let message = format!("the name of this {kind} {fault}");
            problems.add(table.place(name.span()).problem(message, cure));
        }
        let child = problems.keep(table.child(node, &help));
        named.extend(child.map(|child| (name.into_inner().into_owned(), child)));
    }
    named
}

/// With its cure. A file of marks has these names in cells, which are trimmed and may be empty.
fn fault_in_name(name: &str) -> Option<(&'static str, &'static str)> {
    if name.trim().is_empty() {
        Some(("is empty", "write a short one, such as `style`"))
    } else if name.contains(char::is_control) {
        Some(("has a line break or another control character", "remove it"))
    } else {
        (name.trim() != name).then_some(("begins or ends with a space", "remove the space"))
    }
}

fn whole<'de, D: Deserializer<'de>>(input: D) -> Result<u16, D::Error> {
    let points = f64::deserialize(input)?.to_string().parse();
    points.map_err(|_| {
        Error::custom("a group's points are a whole number from 0 to 65535; write one such as 3")
    })
}

fn true_or_false<'de, D: Deserializer<'de>>(input: D) -> Result<bool, D::Error> {
    bool::deserialize(input).map_err(|_| {
        Error::custom("a whole exercise is extra credit or is not; write `true` or `false`")
    })
}

fn not_blank<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let text = Some(String::deserialize(input)?).filter(|it| !it.trim().is_empty());
    text.ok_or_else(|| {
        Error::custom("a remark's text is empty; write what the student should read")
    })
}

fn not_negative<'de, D: Deserializer<'de>>(input: D) -> Result<Points, D::Error> {
    let points = Some(Points::deserialize(input)?).filter(|it| *it >= Points::ZERO);
    points.ok_or_else(|| {
        Error::custom("a weight cannot be negative; write 0, or a number such as 1.5")
    })
}

fn not_positive<'de, D: Deserializer<'de>>(input: D) -> Result<Points, D::Error> {
    let points = Some(Points::deserialize(input)?).filter(|it| *it <= Points::ZERO);
    points
        .ok_or_else(|| Error::custom("a remark takes points off; write 0, or a number such as -1"))
}
