//! Finds work in the student's copy of the course that neither `check` nor `grade` would see.
//!
//! This only leads to warnings, so what cannot be read is passed over.

use crate::course::misplaced::{FileKind, MAX_SEARCHED_BYTES, Misplaced, MisplacedFinder};
use crate::course::rust::built_files::BuiltFiles;
use crate::course::rust::sources::{LIB, MAIN, MAX_BYTES};
use crate::course::{Course, ExerciseId};
use crate::judge::note::ExerciseNote;
use crate::support::files;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// A file that may hold work. The likeliest kinds sort first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NearbyFile {
    kind: FileKind,
    /// The path from the course's root.
    name: String,
    path: PathBuf,
}

/// Where a file lies that is in an exercise's folder.
#[derive(Clone, Copy)]
struct PlaceInExercise<'a> {
    exercise: &'a ExerciseId,
    /// The path from the exercise's folder.
    within: &'a str,
}

pub(crate) fn find(course: &Course) -> Vec<Misplaced> {
    let files = files_besides_roots(course);
    // Most students have no such file, and then no code needs to be read.
    if files.is_empty() {
        return Vec::new();
    }
    let read = |id: &ExerciseId| Some((id.clone(), course.exercise_files(id).ok()?));
    let code: BTreeMap<_, _> = course.exercise_ids.iter().filter_map(read).collect();
    let built: BTreeMap<_, _> = code
        .iter()
        .map(|(id, code)| (id, BuiltFiles::among(code, course.roots(id))))
        .collect();
    let finder = MisplacedFinder::new(course, &code);
    let mut found = Vec::new();
    let mut room = MAX_SEARCHED_BYTES;
    for NearbyFile { name, path, .. } in files {
        let place = place_in_exercise(course, &name);
        let may_be_built = place.is_some_and(|place| {
            let built = built.get(place.exercise);
            built.is_none_or(|built| built.may_include(place.within))
        });
        if !may_be_built && let Some(content) = files::read_if_within(&path, MAX_BYTES.min(room)) {
            room -= content.len() as u64;
            found.extend(finder.search(&name, place.map(|place| place.exercise), &content));
        }
    }
    found.retain(|misplaced| code.contains_key(&misplaced.id));
    found
}

pub(crate) fn warning(misplaced: &Misplaced) -> ExerciseNote {
    let path = misplaced.path.clone();
    let function = misplaced.function.clone();
    let belongs_in = format!(
        "{}/{}",
        misplaced.id.exercise_folder(),
        misplaced.belongs_in
    );
    if misplaced.is_beside_work {
        ExerciseNote::SecondVersion {
            path,
            function,
            belongs_in,
        }
    } else {
        ExerciseNote::MisplacedWork {
            path,
            function,
            belongs_in,
        }
    }
}

/// Lists the nearby files that may hold code, other than the roots of the exercises' crates.
fn files_besides_roots(course: &Course) -> Vec<NearbyFile> {
    let is_root = |PlaceInExercise { exercise, within }: PlaceInExercise| {
        within == LIB || (within == MAIN && course.roots(exercise).has_program())
    };
    let mut found = Vec::new();
    for path in nearby_paths(course) {
        let name = files::relative(&path, &course.root);
        if !place_in_exercise(course, &name).is_some_and(is_root)
            && let Some(kind) = FileKind::of(&name)
        {
            found.push(NearbyFile { kind, name, path });
        }
    }
    found.sort();
    found
}

/// Lists the files in `exercises`, and those above it where a beginner's `src/main.rs` or `lib.rs`
/// may land.
fn nearby_paths(course: &Course) -> Vec<PathBuf> {
    let mut entries = files::list(&course.root).unwrap_or_default();
    entries.retain(|path| path.is_file() || path.ends_with("src"));
    entries.extend(files::list(&course.root.join("exercises")).unwrap_or_default());
    let mut paths = Vec::new();
    for entry in entries {
        if entry.is_dir() {
            paths.extend(files::walk_readable(&entry));
        } else {
            paths.push(entry);
        }
    }
    paths
}

fn place_in_exercise<'a>(course: &'a Course, name: &'a str) -> Option<PlaceInExercise<'a>> {
    course.exercise_ids.iter().find_map(|exercise| {
        let within = name
            .strip_prefix(&exercise.exercise_folder())?
            .strip_prefix('/')?;
        Some(PlaceInExercise { exercise, within })
    })
}
