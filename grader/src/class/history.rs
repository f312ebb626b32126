//! Keeps what a run replaces, and lists each changed mark with its cause. The old files gather in
//! one folder, which gets its number when the run ends, so a kill loses no change.

use super::output::{Output, read_json};
use super::result::{ExerciseResult, Mark, State, StudentResult};
use super::sheet::Writer;
use crate::support::{files, words};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

const HISTORY_FOLDER: &str = "staff/history";
const UNDER_WAY: &str = "staff/history/next";
pub const CHANGES_FILE: &str = "changes.csv";
const CHANGES_SHOWN: usize = 20;

#[derive(Default)]
pub struct Changes {
    pub count: usize,
    /// The first few, as sentences.
    pub first: Vec<String>,
    /// Where the old files and the whole list are, if anything was replaced.
    pub folder: Option<PathBuf>,
}

/// Copies a file of the output folder into the history, unless this run has kept an older one.
pub fn keep(root: &Path, path: &Path) -> Result<()> {
    let name = path.strip_prefix(root)?;
    let name = name
        .strip_prefix(super::output::STAFF_FOLDER)
        .unwrap_or(name);
    let copy = root.join(UNDER_WAY).join(name);
    if path.is_file() && !copy.exists() {
        let old = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        files::write(&copy, old)?;
    }
    Ok(())
}

/// Writes a file of the output folder, and keeps the one that was there if it differs.
pub fn replace(root: &Path, path: &Path, content: &[u8]) -> Result<()> {
    if std::fs::read(path).is_ok_and(|old| old != content) {
        keep(root, path)?;
    }
    files::write_if_changed(path, content).map(drop)
}

/// Moves a file of the output folder into the history.
pub fn retire(root: &Path, path: &Path) -> Result<()> {
    keep(root, path)?;
    remove(path)
}

pub fn remove(path: &Path) -> Result<()> {
    std::fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
}

pub fn is_worth_keeping(old: &StudentResult, new: &StudentResult) -> bool {
    old.sources_hash != new.sources_hash || !differences(old, Some(new)).is_empty()
}

pub fn close(output: &Output) -> Result<Changes> {
    let (under_way, mut changes) = (output.root.join(UNDER_WAY), Changes::default());
    if !under_way.is_dir() {
        return Ok(changes);
    }
    let mut table = Writer::new(["student", "exercise", "old", "new", "cause"])?;
    let kept = under_way.join("results");
    files::create_folder(&kept)?;
    // A result that was damaged has no marks to compare.
    let olds = files::list(&kept)?.into_iter();
    for old in olds.filter_map(|path| read_json::<StudentResult>(&path).ok()) {
        let name = &old.student;
        let stays = output.run.students.binary_search(name).is_ok();
        let new = stays.then(|| output.result(name)).transpose()?;
        for [id, was, is, cause] in differences(&old, new.as_ref()) {
            table.row([name, &id, &was, &is, &cause])?;
            changes.count += 1;
            if changes.first.len() < CHANGES_SHOWN {
                let [was, is] =
                    [&was, &is].map(|mark| if mark.is_empty() { "no mark" } else { mark });
                changes
                    .first
                    .push(format!("{name}, {id}: {was} → {is} ({cause})"));
            }
        }
    }
    files::write(&under_way.join(CHANGES_FILE), table.finish()?)?;
    let history = output.root.join(HISTORY_FOLDER);
    let numbers = files::list(&history)?.into_iter();
    let last = numbers.filter_map(|path| files::name_of(&path).parse::<u32>().ok());
    let folder = history.join(format!("{:03}", last.max().unwrap_or(0) + 1));
    std::fs::rename(&under_way, &folder)
        .with_context(|| format!("cannot make {}", folder.display()))?;
    changes.folder = Some(folder);
    Ok(changes)
}

/// Exercise, old mark, new mark and cause.
fn differences(old: &StudentResult, new: Option<&StudentResult>) -> Vec<[String; 4]> {
    let difference = |was: &ExerciseResult| {
        let same = |is: &&ExerciseResult| is.id == was.id;
        let (mark, cause) = match new.map(|new| (new, new.exercises.iter().find(same))) {
            None => (Mark::Pending, "no longer among the submissions".into()),
            Some((_, None)) => (Mark::Pending, "the exercise was left out".into()),
            Some((new, Some(is))) => (is.mark(), cause((old, was), (new, is))),
        };
        (mark != was.mark()).then(|| {
            [
                was.id.clone(),
                was.mark().to_string(),
                mark.to_string(),
                cause,
            ]
        })
    };
    old.exercises.iter().filter_map(difference).collect()
}

fn cause(
    (old, was): (&StudentResult, &ExerciseResult),
    (new, is): (&StudentResult, &ExerciseResult),
) -> String {
    let mut causes = Vec::new();
    if was.adjustment != is.adjustment {
        causes.push(match &is.adjustment {
            Some(adjustment) => format!("adjustment: {adjustment}"),
            None => "the adjustment was removed".into(),
        });
    }
    if was.earned() == is.earned() {
        return words::join(causes, "; ");
    }
    let (then, now) = (&old.marked_with, &new.marked_with);
    let is_undecided = |exercise: &ExerciseResult| exercise.state == State::Undecided;
    let other_code = was.basis.code != is.basis.code || is_undecided(was) != is_undecided(is);
    let suspects = [
        (other_code, "the submission changed"),
        (was.basis.course != is.basis.course, "the course changed"),
        (
            then.generator_seed != now.generator_seed,
            "the generator seed changed",
        ),
        (then.toolchain != now.toolchain, "the toolchain changed"),
        (then.grader != now.grader, "the grader changed"),
        (
            then.confinement != now.confinement,
            "the confinement changed",
        ),
    ];
    let found = suspects.iter().filter(|(changed, _)| *changed);
    let found = words::join(found.map(|(_, cause)| cause), "; ");
    causes.push(match (&was.state, &is.state) {
        (_, State::Fault(_)) => "a fault kept it from being marked".into(),
        (State::Fault(_), _) => "the fault is gone".into(),
        _ if found.is_empty() => "the same code behaved differently".into(),
        _ => found,
    });
    words::join(causes, "; ")
}
