//! A course as a whole: its settings, the names of its exercises, and where its parts lie.

use super::document::{self, TomlTable};
use super::exercise_file::{ExerciseFile, Usable};
use super::handout::integrity::Integrity;
use super::handout::inventory;
use super::handout::unfinished::{self, WritingCommand};
use super::id::{self, ExerciseId};
use super::paths::{COURSE_FILE, GENERATORS_FOLDER, RULES_FOLDER};
use super::problem::{Problems, Span};
use super::reference::Reference;
use super::rust::support_crate::SupportCrate;
use super::settings::{CourseSettings, FORMAT};
use super::values::from_toml::{self, NamedGrids};
use crate::migration;
use crate::support::files;
use crate::support::parallel::Memo;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const DEFAULT_SEED: u32 = 42;

pub struct Course {
    pub root: PathBuf,
    pub settings: CourseSettings,
    pub grids: NamedGrids,
    pub exercise_ids: Vec<ExerciseId>,
    /// What is wrong with the course as a whole. It is reported with any exercise's own problems.
    pub(super) problems: Problems,
    pub(super) integrity: Integrity,
    exercise_files: Memo<ExerciseId, ExerciseFile>,
    pub rules: SupportCrate,
    pub generators: SupportCrate,
}

impl Course {
    /// Opens the course that `start` lies in.
    pub fn find(start: &Path) -> Result<Self> {
        let root = Self::find_root(start)?;
        unfinished::refuse(&root)?;
        Ok(Self::open(&root)?)
    }

    /// The folder of the course that `start` lies in, even if that is damaged or unfinished.
    pub(crate) fn find_root(start: &Path) -> Result<PathBuf> {
        let start = std::path::absolute(start).context("cannot find the working folder")?;
        ensure!(start.is_dir(), "{} is not a folder", start.display());
        // Windows' canonical paths are a form that linkers do not all take.
        let start = if cfg!(unix) {
            start.canonicalize()?
        } else {
            start
        };
        let root = start.ancestors().find(|folder| {
            let has = |name| folder.join(name).is_file();
            has(COURSE_FILE) || has(inventory::FILE) || WritingCommand::of(folder).is_some()
        });
        let root = root.with_context(|| {
            format!(
                "no course here: neither {} nor a folder above it has {COURSE_FILE}; \
                 go into the course's folder, or name it with --course DIR",
                start.display()
            )
        })?;
        Ok(root.to_owned())
    }

    pub(crate) fn open(root: &Path) -> Result<Self, Problems> {
        let integrity = Integrity::of(root)?;
        let mut problems = Problems::default();
        let file = document::open(root, &root.join(COURSE_FILE))?;
        let mut table = TomlTable::parse(&file)?;
        let grids = from_toml::take_grids(&mut table, &NamedGrids::new(), &mut problems);
        let settings: CourseSettings = table.read(&mut problems).unwrap_or_default();
        if let Some(format) = &settings.format
            && *format.get_ref() != FORMAT
        {
            let message =
                format!("this course has format {format}, and this grader reads format {FORMAT}");
            let place = Span::new(&file, format.span());
            return Err(place.problem(message, "install a newer grader").into());
        }
        Ok(Self {
            exercise_ids: id::find_all(root, &mut problems)?,
            root: root.to_owned(),
            settings,
            grids,
            problems,
            integrity,
            exercise_files: Memo::default(),
            rules: SupportCrate::new(root, RULES_FOLDER, "rules", "rule"),
            generators: SupportCrate::new(root, GENERATORS_FOLDER, "generators", "generator"),
        })
    }

    pub fn seed(&self) -> u32 {
        self.settings.seed.unwrap_or(DEFAULT_SEED)
    }

    /// Where builds and other results that can be made again are kept.
    pub fn cache(&self) -> PathBuf {
        Self::cache_of(&self.root)
    }

    pub(crate) fn cache_of(root: &Path) -> PathBuf {
        root.join("target").join("grader")
    }

    /// Fails if something is wrong with the course as a whole.
    pub(crate) fn require_sound(&self) -> Result<(), Problems> {
        self.problems.clone().or(())
    }

    /// Whether this is the staff's copy of these exercises, and no handout.
    pub(crate) fn has_solutions(&self, ids: &[ExerciseId]) -> bool {
        ids.iter().all(|id| self.reference(id).is_solution())
    }

    pub(crate) fn reference(&self, id: &ExerciseId) -> Reference {
        Reference::of(&self.root, id)
    }

    /// The text of a file among an exercise's derived data, in today's format. There is none if
    /// the course is no handout, or the handout has no need of that file.
    pub(crate) fn derived_text(&self, id: &ExerciseId, name: &str) -> Result<Option<String>> {
        let derived = self.root.join(id.derived_folder());
        let path = derived.join(name);
        if path.exists() {
            return files::read_text(&path).map(Some);
        }
        migration::handout::derived_file(self.integrity.format(), &derived, name)
    }

    /// An exercise's settings, which are read when they are first needed and then kept.
    pub(super) fn exercise_file(&self, id: &ExerciseId) -> Arc<ExerciseFile> {
        let read = || {
            let ids = self.exercise_ids.iter();
            let usable = Usable {
                earlier_exercises: ids.take_while(|earlier| *earlier != id).collect(),
                crates: &self.settings.crates,
            };
            Arc::new(ExerciseFile::read(&self.root, id, &usable))
        };
        let mut known = self.exercise_files.entries();
        known.entry(id.clone()).or_insert_with(read).clone()
    }
}
