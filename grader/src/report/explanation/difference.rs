//! Which items, characters or lines differ between a value and the expected one.

use super::{Block, Sides};
use crate::course::Tolerance;
use crate::course::values::display::{self, ListedValue};
use crate::course::values::value::Value;
use crate::support::diff;
use crate::support::words::count;
use serde::Serialize;
use similar::{Algorithm, Change, ChangeTag, DiffTag, DiffableStr, group_diff_ops};

/// Aligning takes time that grows with the square of the length.
const MAX_ALIGNED: usize = 1_000;
/// The most that a sentence quotes of the items that are missing or extra.
const MAX_QUOTED_CHARS: usize = 50;
const MAX_LINES: usize = 30;
/// Equal lines that are shown around those that differ.
const CONTEXT_LINES: usize = 2;

const IN_QUOTES: Frame = Frame {
    open: "\"",
    separator: "",
    close: "\"",
    ordered: true,
};

/// What stands before, between and after the items.
#[derive(Clone, Copy, Hash, Serialize)]
pub struct Frame {
    pub open: &'static str,
    pub separator: &'static str,
    pub close: &'static str,
    /// Whether the items' positions mean anything.
    pub ordered: bool,
}

/// Of two lists, tuples, sets or maps, or of two texts of one line.
#[derive(Hash)]
pub struct ItemDifference {
    pub frame: Frame,
    pub sides: Sides,
    /// The expected side first, here and in `marks`.
    values: [Value; 2],
    pub marks: [Vec<bool>; 2],
}

#[derive(Hash, Serialize)]
pub struct LineDifference {
    pub lines: Vec<Line>,
    pub is_cut: bool,
    pub sides: Sides,
}

#[derive(Hash, Serialize)]
pub struct Line {
    pub number: usize,
    pub found_in: FoundIn,
    /// With its tabs and its end spelled out.
    pub text: String,
}

#[derive(Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FoundIn {
    Both,
    Expected,
    Actual,
}

impl Frame {
    /// Which items of either list the other lacks at that place.
    fn unmatched(self, expected: &[String], actual: &[String]) -> [Vec<bool>; 2] {
        let by_position = self.ordered && expected.len() == actual.len();
        let mut marks = [vec![true; expected.len()], vec![true; actual.len()]];
        if by_position || expected.len().max(actual.len()) > MAX_ALIGNED {
            for (position, (a, b)) in expected.iter().zip(actual).enumerate() {
                (marks[0][position], marks[1][position]) = (a != b, a != b);
            }
            return marks;
        }
        for change in diff::stretches(Algorithm::Myers, expected, actual) {
            if change.tag() == DiffTag::Equal {
                marks[0][change.old_range()].fill(false);
                marks[1][change.new_range()].fill(false);
            }
        }
        marks
    }
}

impl ItemDifference {
    /// Each side's items, abridged to `chars` characters.
    pub fn items(&self, chars: usize) -> [Vec<String>; 2] {
        self.values.each_ref().map(|value| match value {
            Value::Text(text) => characters(text),
            _ => (value.items().iter())
                .map(|item| item.abridged(chars))
                .collect(),
        })
    }

    /// What the marks do not tell. `is_whole` says whether every item is shown.
    pub fn sentence(&self, is_whole: bool) -> Option<String> {
        if matches!(self.values[0], Value::Text(_)) {
            return None;
        }
        let ([wanted, got], [lacking, extra]) =
            (self.values.each_ref().map(Value::items), &self.marks);
        let sizes = format!(
            "{} has {}, not {}",
            self.sides.subject(),
            count(got.len(), "item"),
            wanted.len()
        );
        Some(match (&*quoted(&wanted, lacking), &*quoted(&got, extra)) {
            (lacking, "") => format!("{sizes}: it lacks {lacking}."),
            ("", extra) => format!("{sizes}: it also holds {extra}."),
            _ if wanted.len() != got.len() => format!("{sizes}."),
            _ if !is_whole && self.frame.ordered => {
                let first = extra.iter().position(|&mark| mark).unwrap_or(0);
                format!("The first difference is at index {first}.")
            }
            _ => return None,
        })
    }
}

fn quoted(items: &[ListedValue], marks: &[bool]) -> String {
    let marked = items.iter().zip(marks).filter(|(_, marked)| **marked);
    let marked: Vec<ListedValue> = marked.map(|(item, _)| item.clone()).collect();
    display::listed(&marked, MAX_QUOTED_CHARS)
}

/// `None` for values that have no items.
pub fn of_items(
    expected: &Value,
    actual: &Value,
    tolerance: Tolerance,
    sides: Sides,
) -> Option<ItemDifference> {
    let (open, close, ordered) = match expected {
        _ if expected.as_list().is_some() => ("[", "]", true),
        Value::Tuple(_) => ("(", ")", true),
        Value::Set(_) | Value::Map(_) => ("{", "}", false),
        _ => return None,
    };
    let frame = Frame {
        open,
        separator: ", ",
        close,
        ordered,
    };
    let (wanted, got) = (expected.items(), actual.items());
    let spelled = |items: &[ListedValue]| Vec::from_iter(items.iter().map(ListedValue::to_string));
    let (wanted_texts, mut got_texts) = (spelled(&wanted), spelled(&got));
    // For comparing, an item that is near enough counts as the expected one.
    for (position, (wanted, got)) in wanted.iter().zip(&got).enumerate() {
        if got.matches(wanted, tolerance) {
            got_texts[position].clone_from(&wanted_texts[position]);
        }
    }
    Some(ItemDifference {
        frame,
        sides,
        values: [expected.clone(), actual.clone()],
        marks: frame.unmatched(&wanted_texts, &got_texts),
    })
}

pub fn of_texts(expected: &str, actual: &str, sides: Sides) -> Vec<Block> {
    if expected.lines().count().max(actual.lines().count()) <= 1 {
        return vec![Block::Items(ItemDifference {
            frame: IN_QUOTES,
            sides,
            values: [expected, actual].map(|text| Value::Text(text.into())),
            marks: IN_QUOTES.unmatched(&characters(expected), &characters(actual)),
        })];
    }
    vec![Block::Lines(of_lines(expected, actual, sides))]
}

/// With what cannot be seen spelled out.
fn characters(text: &str) -> Vec<String> {
    let spell = |c: char| match c {
        '\'' => c.to_string(),
        _ => c.escape_debug().to_string(),
    };
    text.chars().map(spell).collect()
}

fn of_lines(expected: &str, actual: &str, sides: Sides) -> LineDifference {
    // Of long texts, only the stretch around their first difference is aligned.
    let pairs = expected
        .split_inclusive('\n')
        .zip(actual.split_inclusive('\n'));
    let equal = pairs.take_while(|(wanted, got)| wanted == got).count();
    let skipped = equal.saturating_sub(MAX_ALIGNED / 2);
    let [expected, actual] = [expected, actual].map(|text| {
        let lines = text.split_inclusive('\n').skip(skipped);
        String::from_iter(lines.take(MAX_ALIGNED))
    });
    let (old, new) = (expected.tokenize_lines(), actual.tokenize_lines());
    let stretches = diff::stretches(Algorithm::Myers, &old, &new);
    let shown = group_diff_ops(stretches, CONTEXT_LINES).concat();
    let changes = Vec::from_iter(shown.iter().flat_map(|op| op.iter_changes(&old, &new)));
    let line = |change: &Change<&str>| Line {
        number: skipped + change.old_index().or(change.new_index()).unwrap_or(0) + 1,
        found_in: match change.tag() {
            ChangeTag::Equal => FoundIn::Both,
            ChangeTag::Delete => FoundIn::Expected,
            ChangeTag::Insert => FoundIn::Actual,
        },
        text: change.value().replace('\n', "¶").replace('\t', "\\t"),
    };
    LineDifference {
        lines: changes.iter().take(MAX_LINES).map(line).collect(),
        sides,
        is_cut: changes.len() > MAX_LINES,
    }
}
