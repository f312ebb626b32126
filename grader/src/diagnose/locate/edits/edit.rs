//! One edit of a function, and the ways to combine several.

use crate::course::rust::edits::Edit as Change;
use crate::judge::suspect::Slip;
use std::collections::BTreeMap;
use std::ops::Range;

/// An edit that fits more places than this is not made at all of them at once.
const MAX_LIKE_PLACES: usize = 6;
/// The share of an edit's weight that is left when it is made at several places.
const REPEATED_SHARE: f32 = 0.7;

/// A small change of a function that might mend it. Its positions are bytes of the whole file.
#[derive(Clone, Debug)]
pub struct CodeEdit {
    /// What kind of thing is wrong, if the edit mends the function.
    pub slip: Slip,
    /// How often people need this edit, and how seldom it passes by luck, from 0 to 1.
    pub weight: f32,
    pub changes: Vec<Change>,
    /// The code to underline. Only a repeated edit and a pair of edits have more than one place.
    pub places: Vec<Range<usize>>,
    /// The start of a statement that must run if the edit is to matter.
    pub statement_start: usize,
}

impl CodeEdit {
    /// This edit without one of its places. It must have one change for each place, as a repeated
    /// edit has.
    pub fn without_place(&self, index: usize) -> Self {
        let mut rest = self.clone();
        rest.changes.remove(index);
        rest.places.remove(index);
        rest
    }

    /// Both edits at once, unless their changes touch or overlap.
    pub fn joined_with(&self, other: &Self) -> Option<Self> {
        let is_apart_from_other = |(own, _): &Change| {
            let mut others = other.changes.iter();
            others.all(|(bytes, _)| own.end < bytes.start || bytes.end < own.start)
        };
        if !self.changes.iter().all(is_apart_from_other) {
            return None;
        }
        Some(Self {
            slip: if self.slip == other.slip {
                self.slip
            } else {
                Slip::Unclear
            },
            weight: self.weight * other.weight,
            changes: [&self.changes[..], &other.changes].concat(),
            places: [&self.places[..], &other.places].concat(),
            statement_start: self.statement_start,
        })
    }
}

/// Which of the places with the same old and new text a repeated edit changes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Repetition<'t> {
    WholeFunction,
    /// The places whose underlined code is this text.
    ExpressionsLike(&'t str),
    /// The places in the statement that starts at this byte.
    Statement(usize),
}

/// Edits that make the same change at several places, because a slip is often copied.
pub fn repeated_at_like_places(text: &str, edits: &[CodeEdit]) -> Vec<CodeEdit> {
    let mut groups: BTreeMap<_, Vec<&CodeEdit>> = BTreeMap::new();
    for edit in edits.iter().filter(|edit| is_often_copied(edit.slip)) {
        let [(bytes, new)] = &edit.changes[..] else {
            continue;
        };
        let old = &text[bytes.clone()];
        for repetition in [
            Repetition::WholeFunction,
            Repetition::Statement(edit.statement_start),
            Repetition::ExpressionsLike(&text[edit.places[0].clone()]),
        ] {
            groups.entry((old, new, repetition)).or_default().push(edit);
        }
    }
    groups
        .into_values()
        .filter(|group| (2..=MAX_LIKE_PLACES).contains(&group.len()))
        .map(|group| CodeEdit {
            weight: group[0].weight * REPEATED_SHARE,
            changes: group.iter().map(|edit| edit.changes[0].clone()).collect(),
            places: group.iter().map(|edit| edit.places[0].clone()).collect(),
            ..group[0].clone()
        })
        .collect()
}

fn is_often_copied(slip: Slip) -> bool {
    matches!(
        slip,
        Slip::Calculation
            | Slip::Call
            | Slip::Comparison
            | Slip::Condition
            | Slip::Index
            | Slip::NothingStored
            | Slip::Range
            | Slip::Start
            | Slip::Value
            | Slip::Variable
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit_at(bytes: Range<usize>, slip: Slip) -> CodeEdit {
        CodeEdit {
            slip,
            weight: 0.5,
            changes: vec![(bytes.clone(), "0".into())],
            places: vec![bytes],
            statement_start: 0,
        }
    }

    #[test]
    fn only_edits_that_lie_apart_are_joined() {
        let first = edit_at(2..4, Slip::Value);
        assert!(first.joined_with(&edit_at(3..5, Slip::Value)).is_none());
        assert!(first.joined_with(&edit_at(4..5, Slip::Value)).is_none());

        let pair = first.joined_with(&edit_at(5..6, Slip::Index)).unwrap();
        assert_eq!(pair.places, [2..4, 5..6]);
        assert_eq!(pair.weight, 0.25);
        assert_eq!(pair.slip, Slip::Unclear);
    }

    #[test]
    fn an_edit_is_repeated_only_where_the_old_text_is_the_same() {
        let edits = [0..1, 2..3, 4..5].map(|bytes| edit_at(bytes, Slip::Value));
        let repeated = repeated_at_like_places("1 2 1", &edits);
        assert!(!repeated.is_empty());
        assert!(repeated.iter().all(|edit| edit.places == [0..1, 4..5]));
    }
}
