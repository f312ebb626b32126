//! Says whose code is checked, and makes the recipe that builds it.

use crate::build::{Package, Recipe};
use crate::course::exercise::{ExerciseCrate, Outline};
use crate::course::settings::ExerciseSettings;
use crate::course::{Api, Course, Exercise, ExerciseId, Sources};
use anyhow::Result;
use std::collections::BTreeMap;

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
    pub fn recipe(self, course: &Course, exercise: &Exercise) -> Result<Recipe> {
        let Exercise {
            unit,
            prerequisites,
            api,
            settings,
            ..
        } = exercise;
        self.recipe_from(course, unit, prerequisites, api, settings)
    }

    /// Makes the same recipe before the exercise's cases have been read.
    pub(crate) fn recipe_of_outline(self, course: &Course, outline: &Outline) -> Result<Recipe> {
        let Outline {
            unit,
            prerequisites,
            api,
            settings,
            ..
        } = outline;
        self.recipe_from(course, unit, prerequisites, api, settings)
    }

    /// Whether the earlier exercises are the same person's, and so may be at fault.
    pub fn has_own_prerequisites(self) -> bool {
        match self {
            Self::Student | Self::Submission(_) => true,
            Self::Solution | Self::Variant(_) => false,
        }
    }

    /// Whether a later run may ask about this code again, so that storing a result can pay.
    pub(super) fn is_worth_caching(self) -> bool {
        match self {
            Self::Student | Self::Solution | Self::Variant(_) => true,
            Self::Submission(_) => false,
        }
    }

    fn recipe_from(
        self,
        course: &Course,
        subject: &ExerciseCrate,
        prerequisites: &[ExerciseCrate],
        api: &Api,
        settings: &ExerciseSettings,
    ) -> Result<Recipe> {
        let earlier_work = match self {
            Self::Variant(_) => Self::Solution,
            Self::Student | Self::Solution | Self::Submission(_) => self,
        };
        let earlier = prerequisites
            .iter()
            .map(|earlier| earlier_work.package(course, earlier));
        Ok(Recipe {
            package: Package {
                being_edited: matches!(self, Self::Student),
                ..self.package(course, subject)?
            },
            prerequisites: earlier.collect::<Result<_>>()?,
            // Functions without cases are built too, so that a new case needs no new build.
            functions: api.callable(),
            optimize: settings.optimize,
        })
    }

    fn package(self, course: &Course, exercise: &ExerciseCrate) -> Result<Package> {
        let id = &exercise.id;
        let (folder, sources) = match self {
            Self::Student => (id.exercise_folder(), course.exercise_files(id)?),
            Self::Solution => (id.solution_folder(), course.solution(id)?),
            Self::Variant(sources) => (id.exercise_folder(), sources.clone()),
            Self::Submission(code) => (
                id.exercise_folder(),
                code.get(id).cloned().unwrap_or_default(),
            ),
        };
        let earlier = exercise.uses_exercises.iter().map(|id| &id.name);
        Ok(Package {
            name: id.name.clone(),
            folder,
            sources,
            edition: exercise.edition,
            uses: earlier.chain(&exercise.uses_crates).cloned().collect(),
            being_edited: false,
        })
    }
}
