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
    /// The code to underline. Only a repeated edit has more than one place.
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
    fn an_edit_is_repeated_only_where_the_old_text_is_the_same() {
        let edits = [0..1, 2..3, 4..5].map(|bytes| edit_at(bytes, Slip::Value));
        let repeated = repeated_at_like_places("1 2 1", &edits);
        assert!(!repeated.is_empty());
        assert!(repeated.iter().all(|edit| edit.places == [0..1, 4..5]));
    }
}
