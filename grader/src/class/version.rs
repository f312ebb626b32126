//! Hashes of code and of the course. They follow from names and text alone, so every machine gets
//! the same, whatever its paths, clocks and line ends.

use crate::authoring::own_files;
use crate::course::exercise::Exercise;
use crate::course::sources::Sources;
use crate::course::step::Step;
use crate::course::{COURSE_FILE, Course, GENERATORS_FOLDER, LOCK_FILES, RULES_FOLDER};
use crate::support::{digest::Digest, files};
use anyhow::Result;
use std::collections::BTreeMap;

const MAX_FILES: usize = 4_000;
const SHORT_HASH_DIGITS: usize = 12;

#[derive(PartialEq)]
pub struct CourseVersion {
    /// Of what bears on every exercise.
    common: String,
    by_step: BTreeMap<Step, String>,
}

impl CourseVersion {
    pub fn read(course: &Course) -> Result<Self> {
        let mut common = vec![COURSE_FILE, RULES_FOLDER, GENERATORS_FOLDER];
        if !course.settings.crates.is_empty() {
            let mut locks = LOCK_FILES.into_iter();
            common.extend(locks.find(|lock| course.root.join(lock).is_file()));
        }
        let of_step = |step: &Step| {
            let folders = [&*step.fixture_folder(), &*step.solution_folder()];
            Ok((step.clone(), of_paths(course, &folders)?))
        };
        Ok(Self {
            common: of_paths(course, &common)?,
            by_step: course.steps.iter().map(of_step).collect::<Result<_>>()?,
        })
    }

    pub fn whole(&self) -> String {
        of_list(self.by_step.values().chain([&self.common]))
    }

    /// Of the part that can change this exercise's result.
    pub fn of_exercise(&self, exercise: &Exercise) -> String {
        let steps = steps_of(exercise).map(|step| &self.by_step[step]);
        of_list(steps.chain([&self.common]))
    }
}

/// The exercise and those that it builds on.
pub fn steps_of(exercise: &Exercise) -> impl Iterator<Item = &Step> {
    let earlier = exercise.prerequisites.iter().map(|unit| &unit.step);
    earlier.chain([exercise.step()])
}

pub fn of_code<'a>(
    code: &BTreeMap<Step, Sources>,
    steps: impl Iterator<Item = &'a Step>,
) -> String {
    of_list(steps.filter_map(|step| Some(step.folder_name() + &of_tree(&code.get(step)?.0))))
}

/// The release, and its source: a mended grader may give other marks under the same number.
pub fn of_grader() -> String {
    let trees = [own_files::folder("src"), own_files::kit()];
    let source = of_list(trees.iter().map(of_tree));
    format!(
        "{} ({})",
        env!("CARGO_PKG_VERSION"),
        &source[..SHORT_HASH_DIGITS]
    )
}

/// Each part goes in with its length, so that no two lists run together into the same text.
pub fn of_list(parts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let framed = |part: &str| format!("{}:{part}", part.len());
    let text: String = parts
        .into_iter()
        .map(|part| framed(part.as_ref()))
        .collect();
    Digest::of_bytes(text).to_string()
}

fn of_tree(tree: &BTreeMap<String, Vec<u8>>) -> String {
    of_list(tree.iter().map(|(name, content)| {
        let text = files::decode(content);
        let content = text.as_ref().map_or(&content[..], String::as_bytes);
        format!("{name} {}", Digest::of_bytes(content))
    }))
}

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
    Ok(of_tree(&tree))
}
