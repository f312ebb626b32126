//! The layout of rustlings and of its community courses. `info.toml` has the exercises' order and
//! hints, and each exercise is one file under `exercises`, with its twin under `solutions`.

use super::draft::{CrateCode, ExerciseDraft};
use super::lesson;
use super::manifest::{self, CrateManifest};
use super::original::OriginalCrate;
use crate::course::rust::built_files::Roots;
use crate::course::rust::sources::{MAIN, Sources};
use crate::support::files;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::path::{Path, PathBuf};

/// rustlings' own repository has the second of each.
const INFO_FILES: [&str; 2] = ["info.toml", "rustlings-macros/info.toml"];
const MANIFESTS: [&str; 2] = ["dev/Cargo.toml", manifest::NAME];

#[derive(Deserialize)]
struct Info {
    exercises: Vec<RustlingsExercise>,
}

#[derive(Deserialize)]
pub struct RustlingsExercise {
    #[serde(skip)]
    course: PathBuf,
    name: String,
    dir: Option<String>,
    #[serde(default)]
    hint: String,
    #[serde(default)]
    strict_clippy: bool,
    #[serde(default)]
    skip_check_unsolved: bool,
}

/// The exercises of the course in `folder`. There are none if it has another layout.
pub fn exercises_in(folder: &Path) -> Result<Option<Vec<RustlingsExercise>>> {
    let Some(path) = first_file(folder, INFO_FILES) else {
        return Ok(None);
    };
    let mut info: Info = toml::from_str(&files::read_text(&path)?)
        .with_context(|| format!("cannot read {}", path.display()))?;
    for exercise in &mut info.exercises {
        exercise.course = folder.into();
    }
    Ok(Some(info.exercises))
}

fn first_file(folder: &Path, names: [&str; 2]) -> Option<PathBuf> {
    let mut paths = names.into_iter().map(|name| folder.join(name));
    paths.find(|path| path.is_file())
}

impl RustlingsExercise {
    /// The file that students start from.
    pub fn path(&self) -> PathBuf {
        self.file_under("exercises")
    }

    pub(super) fn draft(&self) -> Result<ExerciseDraft> {
        let folder = files::resolved(&self.course)?;
        let path = first_file(&folder, MANIFESTS).context("the course has no Cargo.toml")?;
        let mut manifest = CrateManifest::read(path.parent().unwrap_or(&folder), &path)?;
        manifest.name = self.name.to_lowercase().replace('-', "_");
        let original = OriginalCrate {
            folder: &folder,
            manifest: &manifest,
        };
        let program = |path: PathBuf| {
            ensure!(path.is_file(), "there is no {}; write it", path.display());
            let code = original.read(MAIN, &path, &Sources::default())?;
            Ok(Sources::from_iter([(MAIN, code)]))
        };
        let code = CrateCode {
            roots: Roots::Program,
            solution: program(self.file_under("solutions"))?,
            starter: Some(program(self.path())?),
            tests: Sources::default(),
        };
        let mut draft = ExerciseDraft::of_code(code, &original, Vec::new())?;
        let topic = self.path().with_file_name("README.md");
        let text = topic.is_file().then(|| files::read_text(&topic));
        let text = text.transpose()?.unwrap_or_default();
        draft.lesson = lesson::of_text(&text, &draft.title, None, &folder, &mut draft.notes);
        draft.hints =
            Vec::from_iter(Some(self.hint.trim().to_owned()).filter(|hint| !hint.is_empty()));
        draft.needs_clean_clippy = self.strict_clippy;
        draft.is_given_solved = self.skip_check_unsolved;
        draft.ignores_output = true;
        Ok(draft)
    }

    fn file_under(&self, top: &str) -> PathBuf {
        let folder = self
            .course
            .join(top)
            .join(self.dir.as_deref().unwrap_or_default());
        folder.join(format!("{}.rs", self.name))
    }
}
