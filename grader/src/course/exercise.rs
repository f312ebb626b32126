//! One exercise, read whole and checked.
//!
//! Points go to groups of cases, all or nothing. So a constant answer earns nothing, and a new case
//! does not change what an exercise is worth.

use super::fixtures::case::Case;
use super::fixtures::rule::RuleUse;
use super::fixtures::test_file::TestFile;
use super::id::ExerciseId;
use super::problem::TextFile;
use super::rust::api::Api;
use super::rust::built_files::Roots;
use super::rust::edition::RustEdition;
use super::rust::function::{Function, FunctionKind};
use super::settings::{ExerciseSettings, LimitSettings, Limits};
use std::collections::BTreeMap;
use std::sync::Arc;

/// An exercise as a crate: what it is called, and what it may use.
#[derive(Clone, Debug)]
pub struct ExerciseCrate {
    pub id: ExerciseId,
    pub edition: RustEdition,
    pub uses_exercises: Vec<ExerciseId>,
    pub uses_crates: Vec<String>,
}

/// Cases that earn their points together or not at all.
#[derive(Clone, Debug)]
pub struct Group {
    pub name: String,
    pub hidden: bool,
    pub points: u32,
    pub limits: Limits,
    pub too_slow: Option<String>,
}

/// An exercise without its cases: enough to build its code, and quick to read.
pub(crate) struct Outline {
    pub unit: ExerciseCrate,
    pub prerequisites: Vec<ExerciseCrate>,
    pub settings: ExerciseSettings,
    pub limits: Limits,
    pub api: Api,
    pub roots: Roots,
    pub test_files: Vec<TestFile>,
}

#[derive(Debug)]
pub struct Exercise {
    pub unit: ExerciseCrate,
    /// Everything that it builds on, directly or not, in the course's order.
    pub prerequisites: Vec<ExerciseCrate>,
    pub settings: ExerciseSettings,
    pub limits: Limits,
    pub api: Api,
    pub(crate) roots: Roots,
    /// The cases are in the order of their functions, and then the simplest come first.
    pub cases: Vec<Case>,
    pub groups: Vec<Group>,
    /// The rules that say why an answer is wrong, by the function's name.
    pub explain: BTreeMap<String, Vec<RuleUse>>,
    /// The files whose tests libtest has yet to list. Until then, `cases` may lack some.
    pub(crate) unlisted_tests: Vec<Arc<TextFile>>,
}

impl Outline {
    pub fn unlisted_tests(&self) -> Vec<Arc<TextFile>> {
        let unlisted = self.test_files.iter().filter(|file| file.needs_listing);
        unlisted.map(|file| file.file.clone()).collect()
    }
}

impl Group {
    /// The groups that these cases are in, in the order of their first cases.
    fn all(cases: &[Case], settings: &ExerciseSettings, limits: Limits) -> Vec<Self> {
        let mut groups: Vec<Self> = Vec::new();
        for case in cases {
            if !groups.iter().any(|group| group.holds(case)) {
                groups.push(Self::around(case, settings, limits));
            }
        }
        groups
    }

    /// The group that this case is in.
    fn around(case: &Case, settings: &ExerciseSettings, limits: Limits) -> Self {
        let written = settings.groups.get(case.group.as_str());
        let written = written.cloned().unwrap_or_default();
        let points = if case.is_visible() {
            written.points
        } else {
            written.hidden_points
        };
        Self {
            name: case.group.clone(),
            hidden: !case.is_visible(),
            points: points.unwrap_or(1).into(),
            limits: limits.with(LimitSettings {
                time_ms: written.time_ms,
                memory_mb: None,
            }),
            too_slow: written.too_slow,
        }
    }

    fn holds(&self, case: &Case) -> bool {
        self.name == case.group && self.hidden == case.is_in_hidden_group()
    }
}

impl Exercise {
    pub(crate) fn new(
        outline: Outline,
        cases: Vec<Case>,
        explain: BTreeMap<String, Vec<RuleUse>>,
    ) -> Self {
        Self {
            groups: Group::all(&cases, &outline.settings, outline.limits),
            unlisted_tests: outline.unlisted_tests(),
            unit: outline.unit,
            prerequisites: outline.prerequisites,
            settings: outline.settings,
            limits: outline.limits,
            api: outline.api,
            roots: outline.roots,
            cases,
            explain,
        }
    }

    pub fn has_cases_with_files(&self) -> bool {
        self.cases.iter().any(Case::has_files)
    }

    pub(crate) fn calls(&self, kind: FunctionKind) -> bool {
        self.cases.iter().any(|case| case.function.kind == kind)
    }

    pub fn id(&self) -> &ExerciseId {
        &self.unit.id
    }

    pub fn group(&self, case: &Case) -> &Group {
        &self.groups[self.group_of(case)]
    }

    /// The position of the case's group.
    pub fn group_of(&self, case: &Case) -> usize {
        self.find_group(case)
            .expect("each of the exercise's cases has a group")
    }

    /// The position of the case's group. A call that a student makes up is in none.
    pub(crate) fn find_group(&self, case: &Case) -> Option<usize> {
        self.groups.iter().position(|group| group.holds(case))
    }

    /// A call that is in no group gets the most time that its function gets in any.
    pub(crate) fn limits_of(&self, case: &Case) -> Limits {
        if let Some(group) = self.find_group(case) {
            return self.groups[group].limits;
        }
        let alike = self
            .cases
            .iter()
            .filter(|own| own.function.name == case.function.name);
        let limits = alike.map(|own| self.group(own).limits);
        limits
            .max_by_key(|limits| limits.time)
            .unwrap_or(self.limits)
    }

    /// The functions that cases call, in order.
    pub fn functions(&self) -> Vec<Arc<Function>> {
        let mut called: Vec<_> = self
            .cases
            .iter()
            .map(|case| case.function.clone())
            .collect();
        called.dedup_by(|a, b| a.name == b.name);
        called
    }
}
