//! Finds a student's files under `exercises` that are not the code of the course's present exercises.

use crate::course::handout::inventory::{self, Inventory};
use crate::course::misplaced::Misplaced;
use crate::course::rust::built_files::Roots;
use crate::course::{Course, ExerciseId, Sources};
use crate::support::files;
use crate::support::tree::{Tree, in_folder};
use std::collections::BTreeSet;
use std::path::Path;

pub struct OtherWork {
    /// The folders whose code is packed, though an update has taken their exercise away.
    pub former_exercises: Vec<String>,
    /// The files that look like work, and are not packed.
    pub left_out: Vec<String>,
}

/// Adds the code of former exercises to `packed`. What is `misplaced` has a warning of its own.
pub fn add(course: &Course, packed: &mut Tree, misplaced: &[Misplaced], zip: &Path) -> OtherWork {
    let warned_of = BTreeSet::from_iter(misplaced.iter().map(|file| &file.path));
    let listed = Inventory::read(&course.root);
    let zip = files::resolved(zip).ok();
    let mut former_exercises = Vec::new();
    let mut left_out = Vec::new();
    for entry in files::list(&course.root.join("exercises")).unwrap_or_default() {
        if let Some(id) = former_exercise(course, &entry)
            && let Ok(sources) = Sources::read(&entry)
        {
            let mut code = in_folder(&id.exercise_folder(), sources.for_grading(Roots::Both).0);
            code.retain(|name, _| !warned_of.contains(name));
            if !code.is_empty() {
                former_exercises.push(id.exercise_folder());
            }
            packed.extend(code);
        }
        let paths = if entry.is_dir() {
            files::walk_readable(&entry)
        } else {
            vec![entry]
        };
        for path in paths {
            let name = files::relative(&path, &course.root);
            let is_told = packed.contains_key(&name) || warned_of.contains(&name);
            if !is_told && is_work(&listed, &name, &path) && files::resolved(&path).ok() != zip {
                left_out.push(name);
            }
        }
    }
    left_out.sort();
    OtherWork {
        former_exercises,
        left_out,
    }
}

/// A folder with the name of a present exercise does not count, as grading would take it for a second copy.
fn former_exercise(course: &Course, folder: &Path) -> Option<ExerciseId> {
    let id = ExerciseId::from_folder_name(&files::name_of(folder))?;
    let mut present = course.exercise_ids.iter();
    present.all(|other| other.name != id.name).then_some(id)
}

fn is_work(listed: &Inventory, name: &str, path: &Path) -> bool {
    if inventory::changes_by_itself(name) || name.ends_with('~') {
        return false;
    }
    // Without an inventory, nothing tells a lesson's files from the student's, except for code.
    if listed.is_empty() {
        return name.ends_with(".rs");
    }
    !listed.lists(name)
        || !std::fs::read(path).is_ok_and(|content| listed.came_with(name, &content))
}
