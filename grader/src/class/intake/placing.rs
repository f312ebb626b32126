//! Decides what is the code of each exercise, or that a person has to.

use super::candidates::{self, ChosenCode};
use super::errors::ReadError;
use super::found::{AtStake, FoundFiles};
use super::notes::{self, PathList, SubmissionNote};
use super::search::exercise_named;
use crate::course::misplaced::{FileKind, MAX_SEARCHED_BYTES, Misplaced, MisplacedFinder};
use crate::course::rust::sources::{MAX_BYTES, is_rust_source};
use crate::course::{Course, ExerciseId, Sources};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

/// What one submission holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SubmissionContents {
    /// Each exercise's Rust files under `src`, and the other files that they take in.
    pub code: BTreeMap<ExerciseId, Sources>,
    /// The exercises with two candidates, refused files or misplaced work. A person has to look.
    pub undecided: BTreeSet<ExerciseId>,
    pub notes: Vec<SubmissionNote>,
}

pub fn place(mut found: FoundFiles, course: &Course) -> Result<SubmissionContents> {
    let mut contents = SubmissionContents::default();
    if let Some(limit) = found.gave_up {
        contents
            .undecided
            .extend(course.exercise_ids.iter().cloned());
        contents.notes.push(SubmissionNote::TooLarge { limit });
        return Ok(contents);
    }
    for (id, folders) in found.crates.clone() {
        match candidates::choose(&id, &folders, &mut found, course)? {
            ChosenCode::Code(sources) => _ = contents.code.insert(id, sources),
            ChosenCode::Unreadable => _ = contents.undecided.insert(id),
            ChosenCode::Several(folders) => {
                contents.notes.push(SubmissionNote::SeveralCandidates {
                    exercise: id.clone(),
                    folders: PathList::of(&folders),
                });
                contents.undecided.insert(id);
            }
        }
    }

    let finder = MisplacedFinder::new(course, &contents.code);
    let mut misplaced = search_unbuilt(&mut found, &finder, course)?;
    misplaced.retain(|work| !contents.undecided.contains(&work.id));
    contents.notes.extend(notes::on_misplaced(&misplaced));
    let has_exercises = !contents.code.is_empty() || !contents.undecided.is_empty();
    let held_back = held_back(&found, &misplaced, has_exercises, &finder, course);
    contents.undecided.extend(held_back);

    // Work under other names than the exercise's cannot be told from a scratch file.
    let is_beside_stub = |path: &&String| {
        found.crate_around(path).is_some_and(|(id, name)| {
            is_rust_source(name) && !contents.undecided.contains(id) && !finder.is_started(id)
        })
    };
    let beside_stubs = found.unbuilt.iter().filter(is_beside_stub).collect();
    contents
        .notes
        .extend(notes::on_left_out(&found, beside_stubs));
    (contents.code).retain(|id, _| !contents.undecided.contains(id));
    if contents == SubmissionContents::default() {
        contents.notes.push(SubmissionNote::NoExercise);
    }
    Ok(contents)
}

/// A Rust file that cannot be read is refused, as it may hold work.
fn search_unbuilt(
    found: &mut FoundFiles,
    finder: &MisplacedFinder,
    course: &Course,
) -> Result<Vec<Misplaced>> {
    let mut suspects = Vec::new();
    for path in &found.unbuilt {
        if let Some(kind) = FileKind::of(path).filter(|_| !found.refusals.contains_key(path)) {
            suspects
                .extend((found.files[path].iter()).map(|file| (kind, path.clone(), file.clone())));
        }
    }
    suspects.sort_by_key(|(kind, ..)| *kind);
    let mut misplaced = Vec::new();
    let mut searched = 0;
    for (kind, path, file) in suspects {
        let in_crate = found.crate_around(&path).map(|(id, _)| id);
        let named = || (path.rsplit('/').skip(1)).find_map(|folder| exercise_named(folder, course));
        let home = in_crate.or_else(named).cloned();
        let content = match searched < MAX_SEARCHED_BYTES {
            true => file.bytes(MAX_BYTES),
            false => Err(ReadError::Refused(format!(
                "lies past the limit of {} MiB of files that are not built",
                MAX_SEARCHED_BYTES >> 20
            ))),
        };
        searched += content
            .as_ref()
            .map_or(MAX_BYTES, |content| content.len() as u64);
        match content {
            Ok(content) => misplaced.extend(finder.search(&path, home.as_ref(), &content)),
            Err(ReadError::Refused(_)) if kind == FileKind::Text => {}
            Err(error) => {
                let costs = in_crate
                    .cloned()
                    .map_or(AtStake::Anything, AtStake::UnlessStarted);
                found.refuse(path, error, costs)?;
            }
        }
    }
    Ok(misplaced)
}

/// An exercise without work earns 0, unless the work is, or may be, in what could not be placed.
fn held_back(
    found: &FoundFiles,
    misplaced: &[Misplaced],
    has_exercises: bool,
    finder: &MisplacedFinder,
    course: &Course,
) -> BTreeSet<ExerciseId> {
    let mut held: BTreeSet<&ExerciseId> = finder.unsearched().collect();
    let mut in_doubt: BTreeSet<&ExerciseId> = misplaced.iter().map(|work| &work.id).collect();
    for refusal in found.refusals.values() {
        match &refusal.costs {
            AtStake::Nothing => {}
            AtStake::Exercise(id) => _ = held.insert(id),
            AtStake::UnlessStarted(id) => _ = in_doubt.insert(id),
            AtStake::Anything => in_doubt.extend(&course.exercise_ids),
        }
    }
    if !has_exercises && held.is_empty() && !found.others.is_empty() {
        in_doubt.extend(&course.exercise_ids);
    }
    held.extend(in_doubt.into_iter().filter(|id| !finder.is_started(id)));
    held.into_iter().cloned().collect()
}
