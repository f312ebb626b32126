//! Turns someone's crate into an exercise.
//!
//! The [`original`] crate is read into a [`draft`], which has a [`rehearsal`] in a course of its own
//! in the cache. Only an exercise that passes is written into the real course, in one transaction.
//!
//! What the grader lacks is settled in the copy: features, [`doc_tests`], and modules that hold tests
//! ([`inlining`], [`unit_tests`], [`completed_tests`]). So a check needs no Cargo, and the instructor
//! can read what runs. The [`notes`] tell of each such change.

mod completed_tests;
mod crates;
mod doc_tests;
mod draft;
mod exercism;
mod helpers;
mod inlining;
mod lesson;
mod manifest;
mod notes;
mod original;
pub mod places;
mod rehearsal;
mod rustlings;
mod test_data;
mod test_files;
mod unit_tests;
mod untested;

use super::scaffold;
use crate::build::Builder;
use crate::course::handout::unfinished::WritingCommand;
use crate::course::writing::transaction::Transaction;
use crate::course::{Course, ExerciseId};
use crate::support::staging::Staging;
use anyhow::{Context, Result, anyhow, bail, ensure};
use draft::ExerciseDraft;
use notes::ImportNote;
use places::Elsewhere;
use rehearsal::Rehearsal;
use rustlings::RustlingsExercise;
use std::path::{Path, PathBuf};

pub struct Imported {
    pub id: ExerciseId,
    pub case_count: usize,
    pub notes: Vec<ImportNote>,
}

/// One thing that is to become an exercise.
pub enum Original {
    Crate(PathBuf),
    OfRustlings(RustlingsExercise),
}

impl Original {
    /// All that lies at or under `path`, in the order in which it is to be imported.
    pub fn all_in(path: &Path) -> Result<Vec<Self>> {
        Ok(match rustlings::exercises_in(path)? {
            Some(exercises) => exercises.into_iter().map(Self::OfRustlings).collect(),
            None => places::crates_in(path)
                .into_iter()
                .map(Self::Crate)
                .collect(),
        })
    }

    pub fn path(&self) -> PathBuf {
        match self {
            Self::Crate(path) => path.clone(),
            Self::OfRustlings(exercise) => exercise.path(),
        }
    }

    fn draft(&self, elsewhere: &Elsewhere) -> Result<ExerciseDraft> {
        match self {
            Self::Crate(path) => ExerciseDraft::read(&elsewhere.places_of(path)?),
            Self::OfRustlings(exercise) => {
                ensure!(
                    elsewhere.stub.is_none() && elsewhere.lesson.is_none(),
                    "a rustlings course has its own starter code and lessons; leave out --stub \
                     and --lesson"
                );
                exercise.draft()
            }
        }
    }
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
    pub fn open(root: &Path, originals: &[Original]) -> Result<Self> {
        let importer = Self {
            root: root.into(),
            solutions: Vec::from_iter(
                originals
                    .iter()
                    .flat_map(|original| places::folder_of(&original.path())),
            ),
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
    pub fn import(&self, original: &Original, elsewhere: &Elsewhere) -> Result<Imported> {
        let course = Course::find(&self.root)?;
        let mut draft = original.draft(elsewhere)?;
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
            case_count: ready.case_count,
            notes: draft.notes,
        })
    }

    /// Whether this is no exercise, but comes along with those that use it.
    pub fn is_helper(&self, original: &Original) -> bool {
        let folder = places::folder_of(&original.path());
        folder.is_ok_and(|folder| helpers::only_helps(&folder, &self.solutions))
    }

    fn transaction(&self) -> Transaction<'_> {
        Transaction {
            root: &self.root,
            writer: WritingCommand::Import,
            staging: Some(&self.staging),
        }
    }
}
