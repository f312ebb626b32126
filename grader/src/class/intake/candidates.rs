//! Reads the folders that are named after an exercise, and chooses the one to check.

use super::errors::{ReadError, within};
use super::found::{AtStake, FoundFiles};
use super::item::{SubmittedFile, shown};
use crate::course::rust::built_files::BuiltFiles;
use crate::course::rust::progress::{Progress, Stub};
use crate::course::rust::sources::{MAX_BYTES, MAX_FILES, is_rust_source};
use crate::course::{Course, ExerciseId, Sources};
use crate::support::files;
use anyhow::Result;
use std::collections::BTreeSet;

const MAX_CANDIDATES: usize = 20;

pub enum ChosenCode {
    Code(Sources),
    /// These folders hold different work.
    Several(Vec<String>),
    /// A refusal says why.
    Unreadable,
}

struct CandidateCrate {
    folder: String,
    /// What it has of the files that are built, and of the other Rust files under `src`.
    sources: Sources,
    built: BuiltFiles,
}

struct UnreadFile {
    path: String,
    error: ReadError,
}

/// Chooses an exercise's code, and takes the files that some candidate builds out of `found.unbuilt`.
pub fn choose(
    id: &ExerciseId,
    folders: &BTreeSet<String>,
    found: &mut FoundFiles,
    course: &Course,
) -> Result<ChosenCode> {
    if folders.len() > MAX_CANDIDATES {
        return Ok(ChosenCode::Several(folders.iter().cloned().collect()));
    }
    let roots = course.roots(id);
    let mut candidates = Vec::new();
    for folder in folders {
        match BuiltFiles::read(roots, |name, so_far| read(folder, name, so_far, found)) {
            Ok(built) => candidates.push(complete(id, folder, built, found)?),
            Err(UnreadFile { path, error }) => {
                found.refuse(path, error, AtStake::Exercise(id.clone()))?
            }
        }
    }
    if candidates.len() < folders.len() {
        return Ok(ChosenCode::Unreadable);
    }
    if !all_agree(&candidates) {
        keep_furthest(&mut candidates, &Stub::new(&course.stub(id)?, roots));
    }
    Ok(match all_agree(&candidates) {
        true => ChosenCode::Code(candidates.swap_remove(0).sources),
        false => ChosenCode::Several(
            candidates
                .into_iter()
                .map(|candidate| candidate.folder)
                .collect(),
        ),
    })
}

/// A stub beside the real work is no candidate, and one stub is as good as another.
fn keep_furthest(candidates: &mut Vec<CandidateCrate>, stub: &Stub) {
    let progress = |candidate: &CandidateCrate| stub.compare(&candidate.sources).progress;
    let furthest = candidates.iter().map(progress).max();
    candidates.retain(|candidate| Some(progress(candidate)) == furthest);
    if furthest == Some(Progress::AsHandedOut) {
        candidates.truncate(1);
    }
}

fn all_agree(candidates: &[CandidateCrate]) -> bool {
    let agree = |a: &CandidateCrate, b: &CandidateCrate| a.built_texts().eq(b.built_texts());
    candidates.windows(2).all(|pair| agree(&pair[0], &pair[1]))
}

impl CandidateCrate {
    /// Gives the texts with plain line ends. Files that are not UTF-8 have no text, so their bytes must agree.
    fn built_texts(&self) -> impl Iterator<Item = (&String, Result<String, &[u8]>)> {
        let built = (self.sources.0.iter()).filter(|(name, _)| self.built.may_include(name));
        built.map(|(name, content)| (name, files::decode(content).map_err(|_| &content[..])))
    }
}

/// Adds the other Rust files under `src`, for staff to see. What is wrong with them costs no grade
/// that the built files have earned.
fn complete(
    id: &ExerciseId,
    folder: &str,
    built: BuiltFiles,
    found: &mut FoundFiles,
) -> Result<CandidateCrate> {
    let prefix = format!("{folder}/");
    let within = found
        .unbuilt
        .iter()
        .filter_map(|path| path.strip_prefix(&prefix));
    let others = within.filter(|name| is_rust_source(name) && !built.sources.0.contains_key(*name));
    let others: Vec<String> = others.take(MAX_FILES).map(String::from).collect();
    let mut sources = built.sources.clone();
    for name in others {
        match read(folder, &name, &sources, found) {
            Ok(content) => sources.extend(content.map(|content| (name, content))),
            Err(UnreadFile { path, error }) => {
                found.refuse(path, error, AtStake::UnlessStarted(id.clone()))?
            }
        }
    }
    let is_built = |path: &String| {
        path.strip_prefix(&prefix)
            .is_some_and(|name| built.may_include(name))
    };
    found.unbuilt.retain(|path| !is_built(path));
    Ok(CandidateCrate {
        folder: folder.into(),
        sources,
        built,
    })
}

/// Reads a file of the folder, if it has one of this name.
fn read(
    folder: &str,
    name: &str,
    so_far: &Sources,
    found: &FoundFiles,
) -> Result<Option<Vec<u8>>, UnreadFile> {
    let path = format!("{folder}/{name}");
    let about = |path: &str, error| UnreadFile {
        path: path.into(),
        error,
    };
    let refused = |path: &str, why| Err(about(path, ReadError::Refused(why)));
    let ends = path
        .match_indices('/')
        .map(|(at, _)| at)
        .chain([path.len()]);
    for part in ends
        .filter(|&end| end > folder.len())
        .map(|end| &path[..end])
    {
        if let Some(why) = found.unreadable.get(part) {
            return refused(part, why.clone());
        }
    }
    let Some(twins) = found.files.get(&path) else {
        return Ok(None);
    };
    if so_far.0.len() >= MAX_FILES {
        return refused(
            folder,
            format!("holds more than the limit of {MAX_FILES} Rust files"),
        );
    }
    let bytes = |file: &SubmittedFile| file.bytes(MAX_BYTES).map_err(|error| about(&path, error));
    let content = bytes(&twins[0])?;
    let as_folder = format!("{path}/");
    let next = found.files.range(as_folder.clone()..).next();
    let is_folder_too = next.is_some_and(|(next, _)| next.starts_with(&as_folder));
    if is_folder_too || twins.len() > 2 || (twins.len() == 2 && bytes(&twins[1])? != content) {
        return refused(folder, format!("holds {} twice", shown(name)));
    }
    let total = so_far.size() + content.len() as u64;
    within(total, MAX_BYTES).map_err(|error| about(folder, error))?;
    Ok(Some(content))
}
