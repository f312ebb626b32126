//! Turns someone's crate into an exercise. It is read into a `Draft`, and tried in a course of
//! its own. Only one that passes is written into the real course.

mod crates;
mod draft;
mod exercism;
mod lesson;
mod macros;
mod manifest;
mod test_data;
mod test_files;
mod trial;
mod unit_tests;

use super::scaffold;
use crate::build::Builder;
use crate::course::handout::unfinished::WritingCommand;
use crate::course::writing::transaction::Transaction;
use crate::course::{Course, ExerciseId};
use crate::support::staging::Staging;
use anyhow::{Context, Result, anyhow, bail, ensure};
use draft::Draft;
use std::path::{Path, PathBuf};
use trial::Trial;

pub struct Imported {
    pub id: ExerciseId,
    pub tests: usize,
    /// What was left out, and what was changed.
    pub notes: Vec<String>,
}

pub struct Importer {
    root: PathBuf,
    /// Its lock also keeps two imports from taking the same number.
    staging: Staging,
}

impl Importer {
    /// Undoes what an interrupted import has left.
    pub fn open(root: &Path) -> Result<Self> {
        let importer = Self {
            root: root.into(),
            staging: Staging::open(&Course::cache_of(root))?,
        };
        importer.transaction().undo()?;
        let course = Course::find(root)?;
        course.require_sound()?;
        ensure!(
            course.has_solutions(&course.exercise_ids),
            "this is a handout; import into the instructor's course"
        );
        // A broken toolchain is no reason to blame each crate.
        Builder::new(&course)?.check_compiler()?;
        Ok(importer)
    }

    /// After an error the course is as it was.
    pub fn import(&self, path: &Path) -> Result<Imported> {
        let course = Course::find(&self.root)?;
        let mut draft = Draft::read(path)?;
        if let Some(twin) = course.exercise_ids.iter().find(|id| id.name == draft.name) {
            bail!(
                "the course has this crate's name already, in {twin}; to import it afresh, remove \
                 that exercise's three folders first"
            );
        }
        let id = scaffold::free_id(&course, &draft.name)
            .context("an exercise takes its crate's name")?;
        let folder = self.staging.path("trial");
        let tried = Trial::new(&course, &folder, &id, &mut draft)?.run();
        // The exercise's folders will never be, and the crate has these files under the same names.
        let (files, tests) = tried.map_err(|error| {
            let why = format!("{error:#}").replace(&(id.solution_folder() + "/"), "");
            anyhow!(why.replace(&(id.fixture_folder() + "/"), ""))
        })?;
        let transaction = self.transaction();
        transaction.all_or_nothing(|| transaction.write(&files, &[]))?;
        let notes = draft.notes;
        Ok(Imported { id, tests, notes })
    }

    fn transaction(&self) -> Transaction<'_> {
        Transaction {
            root: &self.root,
            writer: WritingCommand::Import,
            staging: Some(&self.staging),
        }
    }
}
