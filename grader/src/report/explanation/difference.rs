//! Finds the items, characters or lines in which a value differs from the expected one.

use super::{Block, Both, Sides};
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
/// This many equal lines are shown around those that differ.
const CONTEXT_LINES: usize = 2;

/// How two lists, tuples, sets or maps differ, or two texts of one line, whose items are characters.
#[derive(Hash)]
pub struct ItemDifference {
    pub punctuation: Punctuation,
    pub sides: Sides,
    /// Whether the items' positions mean anything.
    is_ordered: bool,
    values: Both<Value>,
    /// For each item, whether the other side lacks it at that place.
    marks: Both<Vec<bool>>,
}

/// What stands before, between and after the items.
#[derive(Clone, Copy, Hash, Serialize)]
pub struct Punctuation {
    pub open: &'static str,
    pub separator: &'static str,
    pub close: &'static str,
}

#[derive(Serialize)]
pub struct ComparedItem {
    pub text: String,
    pub is_marked: bool,
}

/// Whether a format has found room for every item.
#[derive(Clone, Copy, PartialEq)]
pub enum ItemsShown {
    All,
    Some,
}

/// How two texts of several lines differ.
#[derive(Hash)]
pub struct LineDifference {
    pub lines: Vec<ComparedLine>,
    /// Whether more lines differ than are listed.
    pub is_cut: bool,
    pub sides: Sides,
}

#[derive(Hash, Serialize)]
pub struct ComparedLine {
    pub number: usize,
    pub found_in: FoundIn,
    /// The line, with its tabs and its end spelled out.
    pub text: String,
}

#[derive(Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FoundIn {
    Both,
    Expected,
    Actual,
}

impl ItemDifference {
    /// Returns each side's items, abridged to `max_chars` characters.
    pub fn items(&self, max_chars: usize) -> Both<Vec<ComparedItem>> {
        let side = |value: &Value, marks: &[bool]| {
            let texts = match value {
                Value::Text(text) => characters(text),
                _ => Vec::from_iter(value.items().iter().map(|item| item.abridged(max_chars))),
            };
            let items = texts.into_iter().zip(marks);
            items
                .map(|(text, &is_marked)| ComparedItem { text, is_marked })
                .collect()
        };
        Both {
            expected: side(&self.values.expected, &self.marks.expected),
            actual: side(&self.values.actual, &self.marks.actual),
        }
    }

    /// The position of the first marked item on either side.
    pub fn first_mark(&self) -> usize {
        let firsts = self.marks.iter().filter_map(|marks| first_marked(marks));
        firsts.min().unwrap_or(0)
    }

    /// Whether each item stands for the one at its position on the other side.
    pub fn is_by_position(&self) -> bool {
        self.is_ordered && self.marks.expected.len() == self.marks.actual.len()
    }

    /// Says what the marks do not tell, if anything.
    pub fn sentence(&self, shown: ItemsShown) -> Option<String> {
        if matches!(self.values.expected, Value::Text(_)) {
            return None;
        }
        let items = self.values.as_ref().map(Value::items);
        let sizes = format!(
            "{} has {}, not {}",
            self.sides.subject(),
            count(items.actual.len(), "item"),
            items.expected.len()
        );
        let lacking = quote_marked(&items.expected, &self.marks.expected);
        let extra = quote_marked(&items.actual, &self.marks.actual);
        match (lacking, extra) {
            (lacking, None) => Some(format!(
                "{sizes}: it lacks {}.",
                lacking.unwrap_or_default()
            )),
            (None, Some(extra)) => Some(format!("{sizes}: it also holds {extra}.")),
            _ if items.expected.len() != items.actual.len() => Some(format!("{sizes}.")),
            _ if shown == ItemsShown::Some && self.is_ordered => {
                let first = first_marked(&self.marks.actual)?;
                Some(format!("The first difference is at index {first}."))
            }
            _ => None,
        }
    }
}

fn first_marked(marks: &[bool]) -> Option<usize> {
    marks.iter().position(|&is_marked| is_marked)
}

fn quote_marked(items: &[ListedValue], marks: &[bool]) -> Option<String> {
    let marked = items.iter().zip(marks).filter(|(_, is_marked)| **is_marked);
    let marked: Vec<ListedValue> = marked.map(|(item, _)| item.clone()).collect();
    (!marked.is_empty()).then(|| display::listed(&marked, MAX_QUOTED_CHARS))
}

/// Returns `None` for values that have no items.
pub fn of_items(
    expected: &Value,
    actual: &Value,
    tolerance: Tolerance,
    sides: Sides,
) -> Option<ItemDifference> {
    let [open, close] = match expected {
        _ if expected.as_list().is_some() => ["[", "]"],
        Value::Tuple(_) => ["(", ")"],
        Value::Set(_) | Value::Map(_) => ["{", "}"],
        _ => return None,
    };
    let is_ordered = !matches!(expected, Value::Set(_) | Value::Map(_));
    let values = Both { expected, actual };
    let items = values.map(Value::items);
    let spelled =
        |items: &Vec<ListedValue>| Vec::from_iter(items.iter().map(ListedValue::to_string));
    let mut texts = items.as_ref().map(spelled);
    // An item that is near enough counts as the expected one.
    for (position, (wanted, got)) in items.expected.iter().zip(&items.actual).enumerate() {
        if got.matches(wanted, tolerance) {
            texts.actual[position].clone_from(&texts.expected[position]);
        }
    }
    Some(ItemDifference {
        punctuation: Punctuation {
            open,
            separator: ", ",
            close,
        },
        sides,
        is_ordered,
        values: values.map(Value::clone),
        marks: if is_ordered {
            mark_in_sequences(&texts)
        } else {
            mark_by_aligning(&texts)
        },
    })
}

/// Compares texts of one line by their characters, and longer texts by their lines.
pub fn of_texts(expected: &str, actual: &str, sides: Sides) -> Block {
    let texts = Both { expected, actual };
    if texts.iter().any(|text| text.lines().count() > 1) {
        return Block::Lines(of_lines(texts, sides));
    }
    Block::Items(ItemDifference {
        punctuation: Punctuation {
            open: "\"",
            separator: "",
            close: "\"",
        },
        sides,
        is_ordered: true,
        values: texts.map(|text| Value::Text(text.into())),
        marks: mark_in_sequences(&texts.map(characters)),
    })
}

fn mark_in_sequences(items: &Both<Vec<String>>) -> Both<Vec<bool>> {
    if items.expected.len() == items.actual.len() {
        mark_by_position(items)
    } else {
        mark_by_aligning(items)
    }
}

fn mark_by_position(items: &Both<Vec<String>>) -> Both<Vec<bool>> {
    let differs = |position| items.expected.get(position) != items.actual.get(position);
    items
        .as_ref()
        .map(|side| (0..side.len()).map(differs).collect())
}

fn mark_by_aligning(items: &Both<Vec<String>>) -> Both<Vec<bool>> {
    if items.iter().any(|side| side.len() > MAX_ALIGNED) {
        return mark_by_position(items);
    }
    let mut marks = items.as_ref().map(|side| vec![true; side.len()]);
    for stretch in diff::stretches(Algorithm::Myers, &items.expected, &items.actual) {
        if stretch.tag() == DiffTag::Equal {
            marks.expected[stretch.old_range()].fill(false);
            marks.actual[stretch.new_range()].fill(false);
        }
    }
    marks
}

/// Splits a text into its characters, and spells out those that cannot be seen.
fn characters(text: &str) -> Vec<String> {
    let spell = |c: char| match c {
        '\'' => c.to_string(),
        _ => c.escape_debug().to_string(),
    };
    text.chars().map(spell).collect()
}

fn of_lines(texts: Both<&str>, sides: Sides) -> LineDifference {
    // In long texts, only the stretch around the first difference is aligned.
    let lines = texts.map(|text| text.split_inclusive('\n'));
    let pairs = lines.expected.clone().zip(lines.actual.clone());
    let equal = pairs.take_while(|(wanted, got)| wanted == got).count();
    let skipped = equal.saturating_sub(MAX_ALIGNED / 2);
    let aligned = lines.map(|lines| String::from_iter(lines.skip(skipped).take(MAX_ALIGNED)));

    let old = aligned.expected.tokenize_lines();
    let new = aligned.actual.tokenize_lines();
    let stretches = diff::stretches(Algorithm::Myers, &old, &new);
    let shown = group_diff_ops(stretches, CONTEXT_LINES).concat();
    let changes: Vec<Change<&str>> = shown
        .iter()
        .flat_map(|stretch| stretch.iter_changes(&old, &new))
        .collect();
    let compared_line = |change: &Change<&str>| ComparedLine {
        number: skipped + change.old_index().or(change.new_index()).unwrap_or(0) + 1,
        found_in: match change.tag() {
            ChangeTag::Equal => FoundIn::Both,
            ChangeTag::Delete => FoundIn::Expected,
            ChangeTag::Insert => FoundIn::Actual,
        },
        text: change.value().replace('\n', "¶").replace('\t', "\\t"),
    };
    LineDifference {
        lines: changes.iter().take(MAX_LINES).map(compared_line).collect(),
        sides,
        is_cut: changes.len() > MAX_LINES,
    }
}
