//! Finds students by what a person calls them.

use crate::class::sheets::roster::spellings;
use crate::class::sheets::{fold, letters, number};
use crate::support::words;
use anyhow::{Result, bail};
use std::collections::HashMap;

#[derive(Default)]
pub struct Directory {
    /// The names as the tables have them.
    names: Vec<String>,
    places: HashMap<DirectoryKey, Vec<usize>>,
}

#[derive(PartialEq, Eq, Hash)]
enum DirectoryKey {
    Name(String),
    Id(String),
    Folded(String),
    OtherName(String),
    Spelling(String),
}

impl Directory {
    /// Students are numbered in the order in which they are added.
    pub fn add(&mut self, name: &str, platform_id: Option<&String>, other_names: &[String]) {
        let place = self.names.len();
        self.names.push(name.into());
        let all_names = other_names.iter().map(String::as_str).chain([name]);
        let keys = [
            DirectoryKey::Name(name.into()),
            DirectoryKey::Folded(fold(name)),
        ]
        .into_iter()
        .chain(platform_id.map(|id| DirectoryKey::Id(fold(id))))
        .chain(
            other_names
                .iter()
                .map(|name| DirectoryKey::OtherName(fold(name))),
        )
        .chain(all_names.flat_map(spellings).map(DirectoryKey::Spelling));
        for key in keys {
            let bearers = self.places.entry(key).or_default();
            if bearers.last() != Some(&place) {
                bearers.push(place);
            }
        }
    }

    /// Finds the student whom `word` names, if it fits only one.
    pub fn place(&self, word: &str) -> Option<usize> {
        match self.best_fits(word) {
            &[place] => Some(place),
            _ => None,
        }
    }

    /// Gives what the tables call the student, or `word` itself if that names no one.
    pub fn present_name<'a>(&'a self, word: &'a str) -> &'a str {
        self.place(word).map_or(word, |place| &self.names[place])
    }

    /// Does as `present_name` does, for a word that must name someone.
    pub fn only(&self, word: &str) -> Result<&str> {
        match self.best_fits(word) {
            &[place] => Ok(&self.names[place]),
            [] => {
                number::id(word)?;
                let help = words::suggest(word, &self.names);
                bail!("there is no student `{word}`; {help}")
            }
            several => {
                let quoted = |&place: &usize| format!("`{}`", self.names[place]);
                let names = words::join(several.iter().map(quoted), " or ");
                bail!("`{word}` could be {names}; write one of those")
            }
        }
    }

    fn best_fits(&self, word: &str) -> &[usize] {
        let find = |key: DirectoryKey| self.places.get(&key);
        let found = find(DirectoryKey::Name(word.into()))
            .or_else(|| find(DirectoryKey::Id(fold(word))))
            .or_else(|| find(DirectoryKey::Folded(fold(word))))
            .or_else(|| find(DirectoryKey::OtherName(fold(word))))
            .or_else(|| {
                let id = fold(&number::id(word).ok()?);
                (find(DirectoryKey::Id(id.clone())))
                    .or_else(|| find(DirectoryKey::Folded(id.clone())))
                    .or_else(|| find(DirectoryKey::OtherName(id)))
            })
            // Without its marks, a number would be another number.
            .or_else(|| {
                find(DirectoryKey::Spelling(letters(word)))
                    .filter(|_| word.contains(char::is_alphabetic))
            });
        found.map_or(&[], Vec::as_slice)
    }
}
