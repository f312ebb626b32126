//! The keys of `course.toml` and `exercise.toml`, as they are written. Their comments are the text
//! of the schemas.

use super::document::ReadByType;
use super::rubric::{self, NamedTables, Rubric, StaffGroupSettings};
use super::rust::edition::RustEdition;
use crate::support::points::Points;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::num::NonZeroU32;
use std::time::Duration;
use toml::Spanned;

/// The version of the course formats that this release reads and writes.
pub const FORMAT: u32 = 1;

/// Settings for a whole course.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub struct CourseSettings {
    /// The course's name.
    pub title: String,
    /// The version of these formats.
    #[cfg_attr(test, schemars(with = "Option<u32>"))]
    pub format: Option<Spanned<u32>>,
    /// The seed for `&mut Rng` parameters; 42 if left out.
    pub seed: Option<u32>,
    /// Decides which inputs generated cases get.
    pub generator_seed: u64,
    /// Limits for one call.
    pub limits: LimitSettings,
    /// Crates from the registry, written as in Cargo.toml.
    #[cfg_attr(test, schemars(with = "BTreeMap<String, ReadByType>"))]
    pub crates: toml::Table,
    /// Named grids, which every file can use as "@name".
    pub grids: BTreeMap<String, ReadByType>,
    /// When the faulty line is searched for.
    pub(crate) locate: Option<Locate>,
}

/// Settings for one exercise.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub struct ExerciseSettings {
    /// Shown in lists.
    pub title: String,
    /// The crates that the code may use: earlier exercises, and crates from course.toml.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub uses: Vec<Spanned<String>>,
    /// The edition of Rust that the code and its tests are in; "2024" if left out.
    pub edition: RustEdition,
    /// How AI help may be used.
    pub ai: AiLabel,
    /// Whether grids are drawn with block lines.
    pub blocks: bool,
    /// Whether to compile with optimisation.
    pub optimize: bool,
    /// What earns points beside the cases.
    #[cfg_attr(test, schemars(with = "Vec<ReviewKind>"))]
    pub(crate) review: Vec<Spanned<ReviewKind>>,
    /// What the sandbox grants beyond the usual.
    pub allow: BTreeSet<Permission>,
    /// Limits for one call.
    pub limits: LimitSettings,
    /// Points and limits, by the group's name.
    #[cfg_attr(test, schemars(with = "BTreeMap<String, GroupSettings>"))]
    pub groups: BTreeMap<Spanned<String>, GroupSettings>,
    /// Hints and explanations, by the function's name.
    #[cfg_attr(test, schemars(with = "BTreeMap<String, FunctionSettings>"))]
    pub functions: BTreeMap<Spanned<String>, FunctionSettings>,
    /// What `grader handout` cannot tell by itself.
    pub handout: HandoutSettings,
    /// When the faulty line is searched for.
    pub(crate) locate: Option<Locate>,
    /// What its grade is multiplied by in a total; 1 if left out.
    #[serde(deserialize_with = "rubric::weight")]
    #[cfg_attr(test, schemars(with = "Option<f64>"))]
    weight: Option<Points>,
    /// Whether its points count towards a total, and not towards the maximum.
    #[serde(deserialize_with = "rubric::extra_credit")]
    #[cfg_attr(test, schemars(with = "bool"))]
    extra_credit: bool,
    /// Groups that the staff mark by hand, by name.
    #[serde(deserialize_with = "rubric::staff_groups")]
    #[cfg_attr(test, schemars(with = "BTreeMap<String, StaffGroupSettings>"))]
    pub(super) staff_groups: NamedTables<StaffGroupSettings>,
    /// By the name of a file in tests/, without `.rs`.
    #[cfg_attr(test, schemars(with = "BTreeMap<String, TestSettings>"))]
    pub(crate) tests: BTreeMap<Spanned<String>, TestSettings>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ReviewKind {
    /// Clippy has no warning for the finished code.
    Clippy,
    /// rustfmt would not change the finished code.
    Rustfmt,
    /// The student's own tests catch the known mistakes. Each is a group.
    OwnTests,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Permission {
    /// The code and its tests may start other programs.
    Processes,
    /// They may use sockets, on a network of their own that leads nowhere else.
    Loopback,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub struct HandoutSettings {
    /// Files under tests/ that students get whole, such as "tests/files/small.txt".
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub give: BTreeSet<String>,
    /// Files under tests/ that students do not get.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub withhold: BTreeSet<String>,
    /// Files, by their paths in a handout, that may hold this exercise's solution or hidden text.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub may_reveal: BTreeSet<String>,
}

impl ExerciseSettings {
    pub(crate) fn rubric(&self) -> Rubric {
        let groups = self.staff_groups.iter();
        Rubric {
            weight: self.weight.unwrap_or(Points::ONE),
            extra_credit: self.extra_credit,
            staff_groups: groups
                .map(|(name, group)| (name.get_ref().clone(), group.without_places()))
                .collect(),
        }
    }

    pub(crate) fn hints(&self, function: &str) -> &[String] {
        let settings = self.functions.get(function);
        settings.map_or(&[], |settings| &settings.hints)
    }

    /// The functions whose label is not the exercise's.
    pub fn ai_exceptions(&self) -> Vec<(String, AiLabel)> {
        let labels = self
            .functions
            .iter()
            .filter_map(|(name, function)| Some((name.get_ref().clone(), function.ai?)));
        labels.filter(|(_, label)| *label != self.ai).collect()
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub struct LimitSettings {
    /// CPU time, in milliseconds.
    pub time_ms: Option<NonZeroU32>,
    /// Memory, in MiB.
    pub memory_mb: Option<NonZeroU32>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub struct GroupSettings {
    /// What the visible cases are worth together; 1 if left out.
    pub points: Option<u16>,
    /// What the hidden cases are worth together; 1 if left out.
    pub hidden_points: Option<u16>,
    /// CPU time for one call in this group, in milliseconds.
    pub time_ms: Option<NonZeroU32>,
    /// The reason given when a call in this group runs out of time.
    pub too_slow: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub struct FunctionSettings {
    /// How AI help may be used, if not as in the rest of the exercise.
    pub ai: Option<AiLabel>,
    /// Given one at a time: a nudge, the idea, an outline.
    pub hints: Vec<String>,
    /// Rules that say why an answer is wrong.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub explain: Vec<Spanned<String>>,
    /// What the function and its helpers may not use: "loop", "recursion", "unsafe", "sort",
    /// "clone", or the name of any function, method, macro or type.
    #[cfg_attr(test, schemars(with = "Option<Vec<String>>"))]
    pub forbid: Option<Vec<Spanned<String>>>,
}

impl FunctionSettings {
    pub(super) fn only_forbids(&self) -> bool {
        self.forbid.is_some()
            && self.ai.is_none()
            && self.hints.is_empty()
            && self.explain.is_empty()
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct TestSettings {
    /// Keeps the file from students.
    pub hidden: bool,
    /// What earns its points together.
    pub group_by: Grouping,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Grouping {
    /// One group, named as the file is.
    #[default]
    File,
    /// A group for each outermost module.
    Module,
    /// A group for each test.
    Test,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Locate {
    /// After every failing check.
    #[default]
    Always,
    /// When the student asks for a hint.
    OnHint,
    Never,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum AiLabel {
    /// Work without AI.
    None,
    /// AI may explain and advise.
    #[default]
    Support,
    /// AI's output is the material to study.
    Material,
}

impl fmt::Display for AiLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::None => "no AI",
            Self::Support => "AI as support",
            Self::Material => "AI as material",
        })
    }
}

/// What one call may use.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time, so that a busy machine does not change a grade.
    pub time: Duration,
    pub memory_mb: u32,
}

impl Limits {
    pub const DEFAULT: Self = Self {
        time: Duration::from_secs(1),
        memory_mb: 128,
    };

    /// The limits for the course's own rules and generators, which are trusted but may still loop.
    pub const GENEROUS: Self = Self {
        time: Duration::from_secs(20),
        memory_mb: 1024,
    };

    /// These limits, with those that `settings` has in their place.
    pub fn with(self, settings: LimitSettings) -> Self {
        let time = settings
            .time_ms
            .map(|ms| Duration::from_millis(ms.get().into()));
        Self {
            time: time.unwrap_or(self.time),
            memory_mb: settings.memory_mb.map_or(self.memory_mb, NonZeroU32::get),
        }
    }

    /// How long a call may wait without computing.
    pub fn waiting_time(self) -> Duration {
        self.time * 3 + Duration::from_secs(1)
    }
}
