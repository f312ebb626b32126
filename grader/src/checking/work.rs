//! Whose code is checked, and which cases.

use crate::build::{Package, Recipe};
use crate::course::Course;
use crate::course::exercise::{Exercise, ExerciseCrate, Outline};
use crate::course::fixtures::case::Case;
use crate::course::id::ExerciseId;
use crate::course::rust::api::Api;
use crate::course::rust::sources::Sources;
use crate::course::settings::ExerciseSettings;
use crate::support::words;
use anyhow::{Result, bail};
use std::collections::{BTreeMap, BTreeSet};

/// The code under test.
#[derive(Clone, Copy)]
pub enum Work<'a> {
    /// What is in `exercises/` now.
    Student,
    Solution,
    /// This code for the exercise itself, on the solutions of the earlier ones.
    Variant(&'a Sources),
    /// Someone's code for every exercise; one that is not there has no files.
    Submission(&'a BTreeMap<ExerciseId, Sources>),
}

impl Work<'_> {
    fn package(self, course: &Course, unit: &ExerciseCrate, is_subject: bool) -> Result<Package> {
        let id = &unit.id;
        let (folder, sources) = match self {
            Self::Student => (id.exercise_folder(), course.exercise_files(id)?),
            Self::Submission(code) => (
                id.exercise_folder(),
                code.get(id).cloned().unwrap_or_default(),
            ),
            Self::Variant(sources) if is_subject => (id.exercise_folder(), sources.clone()),
            Self::Solution | Self::Variant(_) => (id.solution_folder(), course.solution(id)?),
        };
        let ids = unit.uses_exercises.iter().map(|id| id.name.clone());
        Ok(Package {
            name: id.name.clone(),
            folder,
            sources,
            uses: ids.chain(unit.uses_crates.iter().cloned()).collect(),
            being_edited: matches!(self, Self::Student) && is_subject,
        })
    }

    pub fn recipe(self, course: &Course, of: &Exercise) -> Result<Recipe> {
        self.recipe_from(course, &of.unit, &of.prerequisites, &of.api, &of.settings)
    }

    pub(crate) fn recipe_of_outline(self, course: &Course, of: &Outline) -> Result<Recipe> {
        self.recipe_from(course, &of.unit, &of.prerequisites, &of.api, &of.settings)
    }

    fn recipe_from(
        self,
        course: &Course,
        unit: &ExerciseCrate,
        prerequisites: &[ExerciseCrate],
        api: &Api,
        settings: &ExerciseSettings,
    ) -> Result<Recipe> {
        let earlier = prerequisites
            .iter()
            .map(|unit| self.package(course, unit, false));
        Ok(Recipe {
            package: self.package(course, unit, true)?,
            prerequisites: earlier.collect::<Result<_>>()?,
            // Not only those with cases, so that a new case needs no new build.
            functions: api.callable(),
            optimize: settings.optimize,
        })
    }

    /// Whether the earlier exercises are the same person's, and so may be at fault.
    pub fn has_own_prerequisites(self) -> bool {
        matches!(self, Self::Student | Self::Submission(_))
    }
}

/// Narrows a check down. The default lets every case through.
#[derive(Clone, Debug, Default, Hash)]
pub struct Filter {
    pub function: Option<String>,
    /// A part of the name, in any letter case.
    pub case: Option<String>,
    pub visible_only: bool,
    pub among: Option<BTreeSet<CaseId>>,
}

/// What tells the cases of an exercise apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CaseId {
    pub function: String,
    pub name: String,
}

impl CaseId {
    pub fn of(case: &Case) -> Self {
        Self {
            function: case.function.name.clone(),
            name: case.name.clone(),
        }
    }
}

impl Filter {
    pub fn admits(&self, case: &Case) -> bool {
        let in_name = |part: &String| case.name.to_lowercase().contains(&part.to_lowercase());
        // Hidden names must not be found by guessing at them.
        let hidden_allowed = !self.visible_only && self.case.is_none();
        self.function
            .as_ref()
            .is_none_or(|name| *name == case.function.name)
            && self.case.as_ref().is_none_or(in_name)
            && self
                .among
                .as_ref()
                .is_none_or(|ids| ids.contains(&CaseId::of(case)))
            && (hidden_allowed || case.is_visible())
    }

    /// Keeps the exercises that have a case to check, and refuses if none has.
    pub fn narrow(&self, mut exercises: Vec<Exercise>) -> Result<Vec<Exercise>> {
        let cases = || {
            exercises
                .iter()
                .flat_map(|exercise| &exercise.cases)
                .filter(|case| case.is_visible())
        };
        if let Some(empty) = exercises
            .iter()
            .find(|exercise| !self.names_cases() && !self.finds_any(exercise))
        {
            let (id, folder) = (empty.id(), empty.id().fixture_folder());
            bail!("{id} has no cases; add a .toml file with one to {folder}");
        }
        if !exercises.iter().any(|exercise| self.finds_any(exercise)) {
            let mut functions: Vec<&String> = cases().map(|case| &case.function.name).collect();
            functions.dedup();
            if let Some(name) = self
                .function
                .as_ref()
                .filter(|name| !functions.contains(name))
            {
                bail!(
                    "no case calls `{name}`; {}",
                    words::suggest(name, functions)
                );
            }
            let part = self.case.as_deref().unwrap_or_default();
            bail!(
                "no case has `{part}` in its name; {}",
                words::suggest(part, cases().map(|case| &case.name))
            );
        }
        exercises.retain(|exercise| self.finds_any(exercise));
        Ok(exercises)
    }

    pub(crate) fn names_cases(&self) -> bool {
        self.function.is_some() || self.case.is_some()
    }

    fn finds_any(&self, exercise: &Exercise) -> bool {
        exercise.cases.iter().any(|case| self.admits(case))
    }
}
