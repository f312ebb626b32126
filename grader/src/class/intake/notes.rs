//! What the staff are told about the files of a submission.

use super::found::{AtStake, FoundFiles};
use super::item::shown;
use crate::course::ExerciseId;
use crate::course::misplaced::Misplaced;
use crate::support::words;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

/// A note names this many paths at most, and this many reasons for refusals get a note each.
const MAX_NAMES: usize = 10;

/// A remark on a submission's files. It may name them, so only the staff and their owner see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SubmissionNote {
    /// The search was given up at a limit, such as `50 zips`.
    TooLarge {
        limit: String,
    },
    NoExercise,
    /// Several folders hold different work on one exercise.
    SeveralCandidates {
        exercise: ExerciseId,
        folders: PathList,
    },
    /// The exercise is not started where it is built, and other files have code for it.
    WorkIsNotBuilt(UnbuiltCode),
    /// The exercise is graded, and other files have code for it too.
    OtherVersion(UnbuiltCode),
    /// These files were not read. The reason is in words that follow a file's name.
    Refused {
        path: String,
        likewise: PathList,
        why: String,
    },
    /// These files were not read, for more reasons than there is room to give.
    AlsoRefused(PathList),
    /// These Rust files belong to no exercise.
    NotPlaced(PathList),
    /// These Rust files are not built, and their exercise is not started.
    BesideStub(PathList),
    NotRust(PathList),
    /// The output folder lacks some of the files that checking this exercise needs.
    FilesNotKept(ExerciseId),
    /// A note of which only the words are known.
    Text(String),
}

/// Code for one of an exercise's functions, in files that are not built.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnbuiltCode {
    exercise: ExerciseId,
    function: String,
    /// The file of the exercise in which the function belongs.
    belongs_in: String,
    path: String,
    likewise: PathList,
}

/// The first few of some paths, made safe to show, and the number of the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PathList {
    first: Vec<String>,
    more: usize,
}

impl PathList {
    pub(super) fn of<'p>(paths: impl IntoIterator<Item = &'p String>) -> Self {
        let mut paths = paths.into_iter();
        Self {
            first: paths
                .by_ref()
                .take(MAX_NAMES)
                .map(|path| shown(path))
                .collect(),
            more: paths.count(),
        }
    }

    fn len(&self) -> usize {
        self.first.len() + self.more
    }

    fn as_aside(&self) -> String {
        match self.len() {
            0 => String::new(),
            _ => format!(" (likewise {self})"),
        }
    }
}

/// Gives one note for each exercise that has code in files that are not built.
pub(super) fn on_misplaced(all: &[Misplaced]) -> Vec<SubmissionNote> {
    let by_exercise = grouped(all.iter().map(|misplaced| (&misplaced.id, misplaced)));
    let note = |of_exercise: Vec<&Misplaced>| {
        let first = of_exercise[0];
        let code = UnbuiltCode {
            exercise: first.id.clone(),
            function: first.function.to_string(),
            belongs_in: first.belongs_in.to_string(),
            path: shown(&first.path),
            likewise: PathList::of(of_exercise[1..].iter().map(|other| &other.path)),
        };
        if first.is_beside_work {
            SubmissionNote::OtherVersion(code)
        } else {
            SubmissionNote::WorkIsNotBuilt(code)
        }
    };
    by_exercise.into_values().map(note).collect()
}

/// `beside_stubs` are the Rust files that are not built, in exercises that are not started.
pub(super) fn on_left_out(found: &FoundFiles, beside_stubs: Vec<&String>) -> Vec<SubmissionNote> {
    let mut refusals = Vec::from_iter(&found.refusals);
    // Those that surely cost a grade must not be among the "10 more".
    refusals.sort_by_key(|(_, refusal)| !matches!(refusal.costs, AtStake::Exercise(_)));
    let refusals = refusals.into_iter();
    let mut by_reason = grouped(refusals.map(|(path, refusal)| (&refusal.why, path))).into_iter();
    let mut notes = Vec::new();
    for (why, paths) in by_reason.by_ref().take(MAX_NAMES) {
        notes.push(SubmissionNote::Refused {
            path: shown(paths[0]),
            likewise: PathList::of(paths[1..].iter().copied()),
            why: why.clone(),
        });
    }
    let mut add = |note: fn(PathList) -> SubmissionNote, paths: Vec<&String>| {
        if !paths.is_empty() {
            notes.push(note(PathList::of(paths)));
        }
    };
    let also_refused = by_reason.flat_map(|(_, paths)| paths);
    add(SubmissionNote::AlsoRefused, also_refused.collect());
    add(
        SubmissionNote::NotPlaced,
        found.loose.intersection(&found.unbuilt).collect(),
    );
    add(SubmissionNote::BesideStub, beside_stubs);
    add(
        SubmissionNote::NotRust,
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

impl Display for SubmissionNote {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::TooLarge { limit } => write!(
                f,
                "the submission holds more than the limit of {limit}; none was read"
            ),
            Self::NoExercise => f.write_str("no exercise was found"),
            Self::SeveralCandidates { exercise, folders } => {
                let number = folders.len();
                write!(
                    f,
                    "{exercise} has {number} candidates; keep one of {folders}"
                )
            }
            Self::WorkIsNotBuilt(code) => write!(
                f,
                "{} has code for {}, but is not built{}; move the work into the {} of {}",
                code.path,
                code.function,
                code.likewise.as_aside(),
                code.belongs_in,
                code.exercise
            ),
            Self::OtherVersion(code) => write!(
                f,
                "{} has another version of {}, which is not built{}; {} is graded by its {}",
                code.path,
                code.function,
                code.likewise.as_aside(),
                code.exercise,
                code.belongs_in
            ),
            Self::Refused {
                path,
                likewise,
                why,
            } => {
                write!(f, "{path} {why}{}", likewise.as_aside())
            }
            Self::AlsoRefused(paths) => write!(f, "also refused: {paths}"),
            Self::NotPlaced(paths) => write!(
                f,
                "not placed, as an exercise is a folder of its name with src/lib.rs: {paths}"
            ),
            Self::BesideStub(paths) => {
                write!(f, "not built, beside a lib.rs that is not started: {paths}")
            }
            Self::NotRust(paths) => write!(f, "not Rust, so not taken: {paths}"),
            Self::FilesNotKept(exercise) => write!(
                f,
                "the folder has not kept the files for {exercise}; give this submission again"
            ),
            Self::Text(text) => f.write_str(text),
        }
    }
}

impl Display for PathList {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&words::join(&self.first, ", "))?;
        match self.more {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}
