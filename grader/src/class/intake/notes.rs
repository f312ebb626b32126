//! What is said about the files of a submission.

use super::found::{AtStake, FoundFiles};
use super::item::shown;
use crate::course::ExerciseId;
use crate::course::misplaced::Misplaced;
use crate::support::words;
use std::collections::BTreeMap;

/// In one note, and of notes of one kind.
const MAX_NAMES: usize = 10;

pub fn several(id: &ExerciseId, folders: &[String]) -> String {
    let (number, names) = (folders.len(), names(folders));
    format!("{id} has {number} candidates; keep one of {names}")
}

/// A note for each exercise.
pub fn misplaced(misplaced: &[Misplaced]) -> Vec<String> {
    let by_exercise = grouped(misplaced.iter().map(|one| (&one.id, one)));
    let note = |(id, all): (&ExerciseId, Vec<&Misplaced>)| {
        let (path, function) = (shown(&all[0].path), &all[0].function);
        let root = all[0].belongs_in;
        let too = the_same_for(all[1..].iter().map(|one| &one.path));
        match all[0].is_beside_work {
            false => format!(
                "{path} has code for {function}, but is not built{too}; move the work into the \
                 {root} of {id}"
            ),
            true => format!(
                "{path} has another version of {function}, which is not built{too}; {id} is \
                 graded by its {root}"
            ),
        }
    };
    by_exercise.into_iter().map(note).collect()
}

/// `beside_stubs` are Rust files that are not built, of exercises that are not started.
pub fn left_out(found: &FoundFiles, beside_stubs: Vec<&String>) -> Vec<String> {
    let mut refusals = Vec::from_iter(&found.refusals);
    // Those that surely cost a grade must not be among the "10 more".
    refusals.sort_by_key(|(_, refusal)| !matches!(refusal.costs, AtStake::Exercise(_)));
    let refusals = refusals.into_iter();
    let mut by_reason = grouped(refusals.map(|(path, refusal)| (&refusal.why, path))).into_iter();
    let in_words = |(why, paths): (&String, Vec<&String>)| {
        format!(
            "{} {why}{}",
            shown(paths[0]),
            the_same_for(paths[1..].iter().copied())
        )
    };
    let mut notes: Vec<String> = by_reason.by_ref().take(MAX_NAMES).map(in_words).collect();
    let mut list = |what: &str, paths: Vec<&String>| {
        if !paths.is_empty() {
            notes.push(format!("{what}: {}", names(paths)));
        }
    };
    list(
        "also refused",
        by_reason.flat_map(|(_, paths)| paths).collect(),
    );
    list(
        "not placed, as an exercise is a folder of its name with src/lib.rs",
        found.loose.intersection(&found.unbuilt).collect(),
    );
    list(
        "not built, beside a lib.rs that is not started",
        beside_stubs,
    );
    list(
        "not Rust, so not taken",
        found.others.intersection(&found.unbuilt).collect(),
    );
    notes
}

fn grouped<K: Ord, V>(pairs: impl Iterator<Item = (K, V)>) -> BTreeMap<K, Vec<V>> {
    let mut groups = BTreeMap::<K, Vec<V>>::new();
    for (key, value) in pairs {
        groups.entry(key).or_default().push(value);
    }
    groups
}

fn the_same_for<'p>(paths: impl ExactSizeIterator<Item = &'p String>) -> String {
    match paths.len() {
        0 => String::new(),
        _ => format!(" (likewise {})", names(paths)),
    }
}

fn names<'p>(paths: impl IntoIterator<Item = &'p String>) -> String {
    let mut paths = paths.into_iter();
    let first = words::join(paths.by_ref().take(MAX_NAMES).map(|path| shown(path)), ", ");
    match paths.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}
