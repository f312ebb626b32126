//! Finds members' places in their list by what a person calls them.

use super::Member;
use crate::class::sheets::{fold, number};
use std::collections::HashMap;

pub struct Directory(HashMap<Key, Vec<usize>>);

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Name(String),
    Id(String),
    Folded(String),
    OnRoster(String),
}

impl Directory {
    pub fn of(members: &[Member]) -> Self {
        let mut places: HashMap<Key, Vec<usize>> = HashMap::new();
        for (place, member) in members.iter().enumerate() {
            let name = &member.student;
            let keys = [Key::Name(name.clone()), Key::Folded(fold(name))];
            let id = member.platform_id.clone().map(Key::Id);
            let others = member
                .other_names
                .iter()
                .map(|name| Key::OnRoster(fold(name)));
            for key in keys.into_iter().chain(id).chain(others) {
                let bearers = places.entry(key).or_default();
                bearers.push(place);
                bearers.dedup();
            }
        }
        Self(places)
    }

    /// All who fit best: by name, by platform id, by a name that is written a little differently,
    /// by another column of the roster, or by an id that a spreadsheet has rewritten.
    pub fn find(&self, word: &str) -> &[usize] {
        match self.find_as_written(word) {
            [] => number::id(word).map_or(&[], |id| self.find_as_written(&id)),
            found => found,
        }
    }

    fn find_as_written(&self, word: &str) -> &[usize] {
        let keys = [
            Key::Name(word.into()),
            Key::Id(word.into()),
            Key::Folded(fold(word)),
            Key::OnRoster(fold(word)),
        ];
        let found = keys.iter().find_map(|key| self.0.get(key));
        found.map_or(&[], Vec::as_slice)
    }
}
