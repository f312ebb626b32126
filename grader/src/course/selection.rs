//! Finds which exercises a user means by a number, a name, a path or a range.

use super::id::ExerciseId;
use super::root::Course;
use crate::support::words;
use anyhow::{Result, anyhow, bail, ensure};
use std::path::Path;

impl Course {
    /// The exercises that these words name, in the course's order. No words name them all.
    pub fn select(&self, words: &[String]) -> Result<Vec<ExerciseId>> {
        ensure!(
            !self.exercise_ids.is_empty(),
            "this course has no exercises; `grader new NAME` adds one"
        );
        if words.is_empty() {
            return Ok(self.exercise_ids.clone());
        }
        let mut chosen = Vec::new();
        for word in words {
            if let Some(id) = self.at_path(Path::new(word)) {
                chosen.push(id.clone());
                continue;
            }
            // Its last part may name an exercise, but the code there is not this course's.
            ensure!(
                !self.is_elsewhere(Path::new(word)),
                "{word} is outside the course in {}; run the grader in the copy that holds it, \
                 or use `grader grade` for someone else's work",
                self.root.display()
            );
            for part in word.split(',') {
                chosen.extend(self.named_or_range(part.trim())?);
            }
        }
        chosen.sort();
        chosen.dedup();
        Ok(chosen)
    }

    pub fn select_one(&self, word: &str) -> Result<ExerciseId> {
        match &self.select(&[word.into()])?[..] {
            [id] => Ok(id.clone()),
            _ => bail!("`{word}` names several exercises; name one"),
        }
    }

    fn named_or_range(&self, word: &str) -> Result<Vec<ExerciseId>> {
        if let Some(id) = self.named(word) {
            return Ok(vec![id.clone()]);
        }
        let ends = word.split_once(['-', '–']).or(word.split_once(".."));
        let ends = ends.filter(|(first, _)| first.parse::<u32>().is_ok());
        let Some((first, last)) = ends else {
            return Err(self.unknown(word));
        };
        let end = |word| self.named(word).ok_or_else(|| self.unknown(word));
        let (first, last) = (end(first)?, end(last)?);
        ensure!(
            first <= last,
            "`{word}` runs backwards; write `{}-{}`",
            last.id,
            first.id
        );
        let ids = self
            .exercise_ids
            .iter()
            .filter(|id| (first..=last).contains(id));
        Ok(ids.cloned().collect())
    }

    fn named(&self, word: &str) -> Option<&ExerciseId> {
        let name = word.trim_end_matches('/').to_lowercase().replace('-', "_");
        let last_part = name.rsplit('/').next().unwrap_or_default();
        self.exercise_ids.iter().find(|id| {
            name.parse() == Ok(id.number) || name == id.name || last_part == id.folder_name()
        })
    }

    /// The exercise that a path leads into, if it is written as a path.
    pub(crate) fn at_path(&self, path: &Path) -> Option<&ExerciseId> {
        let is_path =
            path.components().count() > 1 || path.starts_with(".") || path.extension().is_some();
        let path = path.canonicalize().ok().filter(|_| is_path)?;
        let root = self.root.canonicalize().ok()?;
        let folder = path.strip_prefix(root).ok()?.iter().nth(1)?;
        self.exercise_ids
            .iter()
            .find(|id| *folder == *id.folder_name())
    }

    fn is_elsewhere(&self, path: &Path) -> bool {
        match (path.canonicalize(), self.root.canonicalize()) {
            (Ok(found), Ok(root)) => path.components().count() > 1 && !found.starts_with(root),
            _ => false,
        }
    }

    fn unknown(&self, word: &str) -> anyhow::Error {
        let first = self.exercise_ids[0].digits();
        let last = self.exercise_ids[self.exercise_ids.len() - 1].digits();
        let name = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_');
        let help = match name {
            "" => format!("they run from {first} to {last}"),
            _ => words::suggest(name, self.exercise_ids.iter().map(|id| &id.name)),
        };
        anyhow!("there is no exercise `{word}`; {help}")
    }
}
