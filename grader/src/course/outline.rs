//! Reads all of an exercise but its cases: its settings, what it builds on, and its signatures.

use super::Course;
use super::api::{Api, CrateText};
use super::document::{self, Table};
use super::exercise::{Exercise, Unit};
use super::problem::{Place, Problem, Problems, TextFile};
use super::settings::{ExerciseSettings, Limits};
use super::sources::Sources;
use super::step::Step;
use crate::support::words;
use std::collections::BTreeMap;
use std::sync::Arc;

pub const SETTINGS_FILE: &str = "exercise.toml";

/// An exercise's settings, and what follows from them alone.
pub struct Head {
    unit: Unit,
    settings: ExerciseSettings,
    /// Empty if the exercise has none.
    pub file: Arc<TextFile>,
}

impl Course {
    /// An exercise without its cases: enough to build its code, and quick to read.
    pub fn outline(&self, step: &Step) -> Result<Exercise, Problems> {
        let mut problems = self.problems.clone();
        let head = self.read_head(step, &mut problems);
        let outline = self.read_outline(head, &mut problems);
        problems.or_some(outline)
    }

    pub fn exercise_settings(&self, step: &Step) -> Result<ExerciseSettings, Problems> {
        let mut problems = self.problems.clone();
        let head = self.read_head(step, &mut problems);
        problems.or(head.settings)
    }

    pub fn unit(&self, step: &Step) -> Result<Unit, Problems> {
        let mut problems = Problems::default();
        let head = self.read_head(step, &mut problems);
        problems.or(head.unit)
    }

    pub(super) fn read_head(&self, step: &Step, problems: &mut Problems) -> Head {
        let path = self.root.join(step.fixture_folder()).join(SETTINGS_FILE);
        let file = match path.exists() {
            true => document::open(&self.root, &path),
            false => Ok(Arc::default()),
        };
        let file = problems.keep(file).unwrap_or_default();
        let table = problems.keep(Table::parse(&file));
        let settings = table.and_then(|table| table.read(problems));
        let settings = settings.unwrap_or_default();
        Head {
            unit: self.read_uses(step, &settings, &file, problems),
            settings,
            file,
        }
    }

    fn read_uses(
        &self,
        step: &Step,
        settings: &ExerciseSettings,
        file: &Arc<TextFile>,
        problems: &mut Problems,
    ) -> Unit {
        let earlier = || self.steps.iter().take_while(|earlier| *earlier != step);
        let crates = &self.settings.crates;
        let mut unit = Unit {
            step: step.clone(),
            uses_steps: Vec::new(),
            uses_crates: Vec::new(),
        };
        for used in &settings.uses {
            let name = used.get_ref();
            if let Some(earlier) = earlier().find(|earlier| earlier.name == *name) {
                unit.uses_steps.push(earlier.clone());
            } else if crates.contains_key(name) {
                unit.uses_crates.push(name.clone());
            } else {
                let message = format!(
                    "`{name}` is neither an earlier exercise nor in course.toml's [crates]"
                );
                let known = earlier().map(|step| &step.name).chain(crates.keys());
                let help = words::suggest(name, known);
                problems.add(Place::new(file, used.span()).problem(message, help));
            }
        }
        unit
    }

    pub(super) fn read_outline(&self, head: Head, problems: &mut Problems) -> Option<Exercise> {
        let Head { unit, settings, .. } = head;
        let prerequisites = self.prerequisites(&unit, problems);
        let api = problems.keep(self.read_api(&unit.step, &prerequisites))?;
        let course_limits = Limits::DEFAULT.with(self.settings.limits);
        Some(Exercise {
            is_handout: self.root.join(unit.step.derived_folder()).is_dir(),
            limits: course_limits.with(settings.limits),
            unit,
            prerequisites,
            settings,
            api,
            cases: Vec::new(),
            groups: Vec::new(),
            explain: BTreeMap::new(),
        })
    }

    fn prerequisites(&self, unit: &Unit, problems: &mut Problems) -> Vec<Unit> {
        let (mut wanted, mut found) = (unit.uses_steps.clone(), Vec::new());
        // An exercise uses only earlier ones, so one pass backwards meets them all.
        for step in self.steps.iter().rev() {
            if wanted.contains(step) {
                let unit = self.read_head(step, problems).unit;
                wanted.extend(unit.uses_steps.clone());
                found.insert(0, unit);
            }
        }
        found
    }

    fn read_api(&self, step: &Step, prerequisites: &[Unit]) -> Result<Api, Problem> {
        let others = || {
            let steps = prerequisites.iter().map(|unit| &unit.step);
            steps.map(|step| self.signatures(step)).collect()
        };
        Api::read(&self.signatures(step)?, &others)
    }

    /// The code that an exercise's signatures are read from.
    fn signatures<'a>(&self, step: &'a Step) -> Result<CrateText<'a>, Problem> {
        let stub = step.stored_stub_folder();
        let folder = if self.root.join(&stub).is_dir() {
            stub
        } else {
            step.solution_folder()
        };
        Ok(CrateText {
            name: &step.name,
            sources: Sources::read(&self.root.join(&folder))?,
            folder,
        })
    }
}
