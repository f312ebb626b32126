//! Finds the texts that stand for each other in two values, and differ.

use crate::course::{Tolerance, Value};
use crate::report::explanation::Both;
use std::collections::BTreeSet;

const MAX_PAIRS: usize = 20;
/// The most items of a collection that are held against each unmatched item of the other.
const MAX_UNMATCHED: usize = 8;
const MAX_COMPARED_CHARS: usize = 60;

pub fn of_texts(expected: &Value, actual: &Value) -> Vec<Both<String>> {
    let mut pairs = Vec::new();
    add(expected, actual, &mut pairs);
    pairs
}

fn add(expected: &Value, actual: &Value, pairs: &mut Vec<Both<String>>) {
    use Value::{Char, Data, List, Map, Panic, Set, Text, Tuple, Verbatim};
    if pairs.len() == MAX_PAIRS || !has_text(expected) || actual.matches(expected, Tolerance::EXACT)
    {
        return;
    }
    match (expected, actual) {
        (Text(wanted), Text(got))
        | (Verbatim(wanted), Verbatim(got))
        | (Panic(wanted), Panic(got)) => pairs.push(pair(wanted, got)),
        (Char(wanted), Char(got)) => pairs.push(pair(wanted, got)),
        (Data(wanted, fields), Data(got, _)) if wanted != got => {
            pairs.extend(fields.is_empty().then(|| pair(&wanted.name, &got.name)));
        }
        (List(wanted), List(got))
        | (Tuple(wanted), Tuple(got))
        | (Data(_, wanted), Data(_, got))
            if wanted.len() == got.len() =>
        {
            for (wanted, got) in wanted.iter().zip(got) {
                add(wanted, got, pairs);
            }
        }
        (List(wanted), List(got)) | (Set(wanted), Set(got)) => add_likest(wanted, got, pairs),
        (Map(wanted), Map(got)) => {
            let entry = |(key, value): &(Value, Value)| Tuple(vec![key.clone(), value.clone()]);
            let [wanted, got] = [wanted, got].map(|map| Vec::from_iter(map.iter().map(entry)));
            add_likest(&wanted, &got, pairs);
        }
        _ => {}
    }
}

fn pair(expected: &impl ToString, actual: &impl ToString) -> Both<String> {
    Both {
        expected: expected.to_string(),
        actual: actual.to_string(),
    }
}

fn has_text(value: &Value) -> bool {
    match value {
        Value::Text(_) | Value::Char(_) | Value::Verbatim(_) | Value::Panic(_) => true,
        Value::Data(_, fields) if fields.is_empty() => true,
        _ => value.parts().into_iter().any(has_text),
    }
}

/// Pairs the items that look most alike. Their positions say nothing, as one odd letter can sort
/// an item far from its counterpart.
fn add_likest(expected: &[Value], actual: &[Value], pairs: &mut Vec<Both<String>>) {
    let mut extra = unmatched(actual, expected);
    for lacking in unmatched(expected, actual) {
        let distance =
            |&position: &usize| strsim::levenshtein(&lacking.start, &extra[position].start);
        if let Some(nearest) = (0..extra.len()).min_by_key(distance) {
            add(lacking.value, extra.remove(nearest).value, pairs);
        }
    }
}

/// An item that the other collection lacks.
struct UnmatchedItem<'v> {
    value: &'v Value,
    /// How it starts in ASCII. An escape would weigh more than the character that it spells.
    start: String,
}

fn unmatched<'v>(items: &'v [Value], others: &[Value]) -> Vec<UnmatchedItem<'v>> {
    let others = BTreeSet::from_iter(others);
    let own = items.iter().filter(|item| !others.contains(item));
    own.take(MAX_UNMATCHED)
        .map(|value| UnmatchedItem {
            value,
            start: ascii(value).chars().take(MAX_COMPARED_CHARS).collect(),
        })
        .collect()
}

fn ascii(value: &Value) -> String {
    match value {
        Value::Text(text) => text.chars().filter(char::is_ascii_graphic).collect(),
        _ if value.parts().is_empty() => value.to_string(),
        _ => value.parts().into_iter().map(ascii).collect(),
    }
}
