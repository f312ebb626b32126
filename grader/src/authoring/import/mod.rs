//! Turns someone's crate into an exercise.
//!
//! The [`original`] crate is read into a [`draft`], which has a [`rehearsal`] in a course of its own
//! in the cache. Only an exercise that passes is written into the real course, in one transaction.
//!
//! What the grader lacks is settled in the copy: features, [`macros`] that make tests, and modules
//! that hold tests ([`inlining`], [`unit_tests`]). So a check needs no Cargo, and the instructor can
//! read what runs. The [`notes`] tell of each such change.

mod crates;
mod draft;
mod exercism;
mod helpers;
mod inlining;
mod lesson;
mod macros;
mod manifest;
mod notes;
mod original;
pub mod places;
mod rehearsal;
mod test_data;
mod test_files;
mod unit_tests;

use super::scaffold;
use crate::build::Builder;
use crate::course::handout::unfinished::WritingCommand;
use crate::course::writing::transaction::Transaction;
use crate::course::{Course, ExerciseId};
use crate::support::staging::Staging;
use anyhow::{Context, Result, anyhow, bail, ensure};
use draft::ExerciseDraft;
use notes::ImportNote;
use rehearsal::Rehearsal;
use std::path::{Path, PathBuf};

pub struct Imported {
    pub id: ExerciseId,
    pub test_count: usize,
    pub notes: Vec<ImportNote>,
}

pub struct Importer {
    root: PathBuf,
    /// The folders of all the crates that are being imported.
    solutions: Vec<PathBuf>,
    /// Its lock also keeps two imports from taking the same number.
    staging: Staging,
}

impl Importer {
    /// Opens the course, and undoes what an interrupted import has left.
    pub fn open(root: &Path, crates: &[PathBuf]) -> Result<Self> {
        let importer = Self {
            root: root.into(),
            solutions: Vec::from_iter(crates.iter().flat_map(|path| places::folder_of(path))),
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

    /// Imports one crate. After an error, the course is as it was.
    pub fn import(&self, places: &places::Places) -> Result<Imported> {
        let course = Course::find(&self.root)?;
        let mut draft = ExerciseDraft::read(places)?;
        if let Some(twin) = course.exercise_ids.iter().find(|id| id.name == draft.name) {
            bail!(
                "the course has this crate's name already, in {twin}; to import it afresh, remove \
                 that exercise's three folders first"
            );
        }
        let id = scaffold::free_id(&course, &draft.name)
            .context("an exercise takes its crate's name")?;
        let folder = self.staging.path("rehearsal");
        let tried = Rehearsal::new(&course, &folder, &id, &mut draft, &self.solutions)?.run();
        // The exercise's folders will never be, and the crate has these files under the same names.
        let ready = tried.map_err(|error| {
            let why = format!("{error:#}").replace(&(id.solution_folder() + "/"), "");
            anyhow!(why.replace(&(id.fixture_folder() + "/"), ""))
        })?;
        let transaction = self.transaction();
        transaction.all_or_nothing(|| transaction.write(&ready.files, &[]))?;
        Ok(Imported {
            id,
            test_count: ready.test_count,
            notes: draft.notes,
        })
    }

    fn transaction(&self) -> Transaction<'_> {
        Transaction {
            root: &self.root,
            writer: WritingCommand::Import,
            staging: Some(&self.staging),
        }
    }
}
