//! Work in the student's copy of the course that neither `check` nor `grade` would see.

use crate::course::misplaced::{FileKind, Finder, MAX_SEARCHED_BYTES, Misplaced};
use crate::course::rust::built_files::BuiltFiles;
use crate::course::rust::sources::{LIB, MAIN, MAX_BYTES};
use crate::course::{Course, ExerciseId};
use crate::judge::note::Note;
use crate::support::files;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// It only warns, so what cannot be read is passed over.
pub(crate) fn find(course: &Course) -> Vec<Misplaced> {
    let mut suspects = Vec::new();
    for path in nearby_files(course) {
        let name = files::relative(&path, &course.root);
        let is_root = |(id, within): (&ExerciseId, &str)| {
            within == LIB || (within == MAIN && course.roots(id).has_program())
        };
        if !home(course, &name).is_some_and(is_root) {
            suspects.extend(FileKind::of(&name).map(|kind| (kind, name, path)));
        }
    }
    if suspects.is_empty() {
        return Vec::new();
    }
    suspects.sort();
    let read = |id: &ExerciseId| Some((id.clone(), course.exercise_files(id).ok()?));
    let code: BTreeMap<_, _> = course.exercise_ids.iter().filter_map(read).collect();
    let built: BTreeMap<_, _> = (code.iter())
        .map(|(id, code)| (id, BuiltFiles::among(code, course.roots(id))))
        .collect();
    let finder = Finder::new(course, &code);
    let (mut found, mut room) = (Vec::new(), MAX_SEARCHED_BYTES);
    for (_, name, path) in suspects {
        let home = home(course, &name);
        let may_be_built = home.is_some_and(|(id, within)| {
            built.get(id).is_none_or(|built| built.may_include(within))
        });
        if !may_be_built && let Some(content) = files::read_if_within(&path, MAX_BYTES.min(room)) {
            room -= content.len() as u64;
            found.extend(finder.search(&name, home.map(|(id, _)| id), &content));
        }
    }
    found.retain(|misplaced| code.contains_key(&misplaced.id));
    found
}

pub(crate) fn warning(misplaced: &Misplaced) -> Note {
    let path = misplaced.path.clone();
    let function = misplaced.function.clone();
    let belongs_in = format!(
        "{}/{}",
        misplaced.id.exercise_folder(),
        misplaced.belongs_in
    );
    if misplaced.is_beside_work {
        Note::SecondVersion {
            path,
            function,
            belongs_in,
        }
    } else {
        Note::MisplacedWork {
            path,
            function,
            belongs_in,
        }
    }
}

/// Those in `exercises`, and where a beginner's `src/main.rs` or `lib.rs` may land above it.
fn nearby_files(course: &Course) -> Vec<PathBuf> {
    let list = |folder: PathBuf| files::list(&folder).unwrap_or_default();
    let mut entries = list(course.root.clone());
    entries.retain(|path| path.is_file() || path.ends_with("src"));
    entries.extend(list(course.root.join("exercises")));
    let files = entries.into_iter().flat_map(|path| match path.is_dir() {
        true => files::walk_readable(&path),
        false => vec![path],
    });
    files.collect()
}

/// The exercise in whose folder a file lies, and its path within that.
fn home<'a>(course: &'a Course, path: &'a str) -> Option<(&'a ExerciseId, &'a str)> {
    course.exercise_ids.iter().find_map(|id| {
        let within = path.strip_prefix(&id.exercise_folder())?;
        Some((id, within.strip_prefix('/')?))
    })
}
