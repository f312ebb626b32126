//! Hashes of code and of the course. They follow from names and text alone, so every machine gets
//! the same, whatever its paths, clocks and line ends.

use crate::course::exercise::Exercise;
use crate::course::handout::ready::SOURCE_ID;
use crate::course::id::ExerciseId;
use crate::course::paths::CRATES_FOLDER;
use crate::course::rust::sources::Sources;
use crate::course::{COURSE_FILE, Course, GENERATORS_FOLDER, LOCK_FILES, RULES_FOLDER};
use crate::support::digest::Digest;
use crate::support::files;
use anyhow::Result;
use std::collections::BTreeMap;

const MAX_FILES: usize = 4_000;
const SHORT_HASH_DIGITS: usize = 12;

/// The hashes of a course, by the parts that can change apart from each other.
#[derive(PartialEq)]
pub struct CourseVersion {
    /// The hash of what bears on every exercise.
    common: String,
    by_exercise: BTreeMap<ExerciseId, String>,
}

impl CourseVersion {
    pub fn read(course: &Course) -> Result<Self> {
        let of_exercise = |id: &ExerciseId| Ok((id.clone(), of_own_files(course, id)?));
        Ok(Self {
            common: of_common(course)?,
            by_exercise: course
                .exercise_ids
                .iter()
                .map(of_exercise)
                .collect::<Result<_>>()?,
        })
    }

    /// Hashes the whole course.
    pub fn whole(&self) -> String {
        of_list(self.by_exercise.values().chain([&self.common]))
    }

    /// Hashes the part that can change this exercise's result.
    pub fn of_exercise(&self, exercise: &Exercise) -> String {
        let ids = ids_of(exercise).map(|id| &self.by_exercise[id]);
        of_list(ids.chain([&self.common]))
    }
}

/// Hashes what bears on every exercise.
pub(crate) fn of_common(course: &Course) -> Result<String> {
    let mut common = vec![COURSE_FILE, RULES_FOLDER, GENERATORS_FOLDER];
    if !course.settings.crates.is_empty() {
        common.push(CRATES_FOLDER);
        let mut locks = LOCK_FILES.into_iter();
        common.extend(locks.find(|lock| course.root.join(lock).is_file()));
    }
    of_paths(course, &common)
}

/// Hashes an exercise's fixtures, solution and known mistakes.
pub(crate) fn of_own_files(course: &Course, id: &ExerciseId) -> Result<String> {
    of_paths(course, &[&id.fixture_folder(), &id.solution_folder()])
}

/// Lists the exercise and those that it builds on.
pub fn ids_of(exercise: &Exercise) -> impl Iterator<Item = &ExerciseId> {
    let earlier = exercise.prerequisites.iter().map(|earlier| &earlier.id);
    earlier.chain([exercise.id()])
}

/// Hashes someone's code for these exercises.
pub fn of_code<'a>(
    code: &BTreeMap<ExerciseId, Sources>,
    ids: impl Iterator<Item = &'a ExerciseId>,
) -> String {
    // Code can tell the line ends of a file that it includes as data.
    let of_sources = |sources: &Sources| of_tree(&sources.0, |name| name.ends_with(".rs"));
    of_list(ids.filter_map(|id| Some(id.folder_name() + &of_sources(code.get(id)?))))
}

/// Names the release and its source, as a mended grader may give other grades under the same number.
pub fn of_grader() -> String {
    let source = Digest::of_bytes(SOURCE_ID).to_string();
    format!(
        "{} ({})",
        env!("CARGO_PKG_VERSION"),
        &source[..SHORT_HASH_DIGITS]
    )
}

/// Hashes a list. Each part goes in with its length, so that no two lists run together into the
/// same text.
pub fn of_list(parts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let framed = |part: &str| format!("{}:{part}", part.len());
    let text: String = parts
        .into_iter()
        .map(|part| framed(part.as_ref()))
        .collect();
    Digest::of_bytes(text).to_string()
}

/// Hashes files by their names. The line ends and the encoding of a text file make no difference.
fn of_tree(tree: &BTreeMap<String, impl AsRef<[u8]>>, is_text: impl Fn(&str) -> bool) -> String {
    of_list(tree.iter().map(|(name, content)| {
        let content = content.as_ref();
        let text = files::decode(content).ok().filter(|_| is_text(name));
        let content = text.as_ref().map_or(content, String::as_bytes);
        format!("{name} {}", Digest::of_bytes(content))
    }))
}

/// Hashes these files and folders of the course, without what editors and Cargo leave there.
fn of_paths(course: &Course, names: &[&str]) -> Result<String> {
    let mut paths = Vec::new();
    for path in names.iter().map(|name| course.root.join(name)) {
        if path.is_dir() {
            let found = files::walk(&path, MAX_FILES)?.into_iter();
            let is_stray = |name: &str| name.ends_with('~') || name == "Cargo.lock";
            paths.extend(found.filter(|path| !is_stray(&files::name_of(path))));
        } else if path.is_file() {
            paths.push(path);
        }
    }
    let mut tree = BTreeMap::new();
    for path in paths {
        tree.insert(files::relative(&path, &course.root), files::read(&path)?);
    }
    Ok(of_tree(&tree, |_| true))
}
