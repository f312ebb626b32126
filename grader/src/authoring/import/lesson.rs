//! The lesson of an imported exercise, with its authors' names and their licence.

use super::exercism::Exercism;
use super::manifest::CrateManifest;
use super::notes::ImportNote;
use super::places::Places;
use crate::support::files;
use crate::support::tree::Tree;
use anyhow::Result;
use std::path::Path;

const README: &str = "README.md";
const LICENCE_NAMES: [&str; 3] = ["LICENSE", "LICENCE", "COPYING"];
/// How far above a crate its repository's licence may lie.
const LICENCE_LEVELS: usize = 4;

/// Gives the lesson and the licence, by their names in the exercise's folder.
pub fn files(
    places: &Places,
    manifest: &CrateManifest,
    exercism: Option<&Exercism>,
    title: &str,
    notes: &mut Vec<ImportNote>,
) -> Result<Tree> {
    let folder = &places.solution;
    let mut text = match &places.lesson {
        Some(file) => files::read_text(file)?,
        None => exercism.map_or(Ok(String::new()), Exercism::lesson)?,
    };
    // The starter's README is written for students, and the solution's may tell too much.
    let mut readmes = places.stub.iter().chain([folder]).map(|of| of.join(README));
    if text.is_empty()
        && let Some(readme) = readmes.find(|path| path.is_file())
    {
        text = files::read_text(&readme)?;
    }
    let by = (!manifest.authors.is_empty()).then(|| format!("By {}.", manifest.authors.join(", ")));
    let credit = exercism.map(Exercism::credit).or(by);
    let has_lesson = !text.trim().is_empty();
    if let Some(description) = manifest.description.clone().filter(|_| !has_lesson) {
        notes.push(ImportNote::NoLesson);
        text = description;
    }
    Ok(of_text(&text, title, credit, folder, notes))
}

/// Gives this text as a lesson, with the licence that holds in `folder`.
pub fn of_text(
    text: &str,
    title: &str,
    credit: Option<String>,
    folder: &Path,
    notes: &mut Vec<ImportNote>,
) -> Tree {
    let mut text = text.trim_end().to_owned();
    if text.is_empty() {
        notes.push(ImportNote::NoLesson);
        text = "Make the checks pass.".into();
    }
    if !text.starts_with("# ") {
        text = format!("# {title}\n\n{text}");
    }
    if let Some(credit) = credit {
        text = format!("{text}\n\n## Credit\n\n{}", credit.trim_end());
    }
    let mut lesson = Tree::from([(README.into(), format!("{text}\n").into())]);
    // A handout takes the Markdown files of this folder.
    lesson.extend(licence(folder).map(|text| ("LICENSE.md".into(), text.into())));
    lesson
}

fn licence(folder: &Path) -> Option<String> {
    let is_licence = |path: &&std::path::PathBuf| {
        let name = files::name_of(path).to_uppercase();
        LICENCE_NAMES.iter().any(|start| name.starts_with(start))
    };
    for above in folder.ancestors().take(LICENCE_LEVELS) {
        let paths = files::list(above).ok()?;
        let texts = paths.iter().filter(is_licence);
        let texts = Vec::from_iter(texts.flat_map(|path| files::read_text(path)));
        if !texts.is_empty() {
            return Some(texts.join("\n"));
        }
        if above.join(".git").exists() {
            break;
        }
    }
    None
}
