//! Finds the texts that stand for each other in two values, and differ.

use crate::course::{Tolerance, Value};
use std::collections::BTreeSet;

const MAX_PAIRS: usize = 20;
/// Of a collection's items that the other lacks. Each is held against each of the other's.
const MAX_UNMATCHED: usize = 8;
const MAX_COMPARED_CHARS: usize = 60;

/// The expected one first.
pub fn of_texts(expected: &Value, actual: &Value) -> Vec<[String; 2]> {
    let mut pairs = Vec::new();
    add(expected, actual, &mut pairs);
    pairs
}

fn add(expected: &Value, actual: &Value, pairs: &mut Vec<[String; 2]>) {
    use Value::{Char, Data, List, Map, Panic, Set, Text, Tuple, Verbatim};
    if pairs.len() == MAX_PAIRS || !has_text(expected) || actual.matches(expected, Tolerance::EXACT)
    {
        return;
    }
    match (expected, actual) {
        (Text(wanted), Text(got))
        | (Verbatim(wanted), Verbatim(got))
        | (Panic(wanted), Panic(got)) => pairs.push([wanted.clone(), got.clone()]),
        (Char(wanted), Char(got)) => pairs.push([wanted.to_string(), got.to_string()]),
        (Data(wanted, none), Data(got, _)) if wanted != got => {
            pairs.extend(
                none.is_empty()
                    .then(|| [wanted.name.clone(), got.name.clone()]),
            );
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

fn has_text(value: &Value) -> bool {
    match value {
        Value::Text(_) | Value::Char(_) | Value::Verbatim(_) | Value::Panic(_) => true,
        Value::Data(_, fields) if fields.is_empty() => true,
        _ => value.parts().into_iter().any(has_text),
    }
}

/// Where positions say nothing. One odd letter can sort an item far from its counterpart.
fn add_likest(expected: &[Value], actual: &[Value], pairs: &mut Vec<[String; 2]>) {
    let mut extra = unmatched(actual, expected);
    for (wanted, written) in unmatched(expected, actual) {
        let distance = |&at: &usize| strsim::levenshtein(&written, &extra[at].1);
        if let Some(nearest) = (0..extra.len()).min_by_key(distance) {
            add(wanted, extra.remove(nearest).0, pairs);
        }
    }
}

/// Each with how it starts in ASCII, as an escape would weigh more than the character it spells.
fn unmatched<'v>(items: &'v [Value], others: &[Value]) -> Vec<(&'v Value, String)> {
    fn ascii(value: &Value) -> String {
        match value {
            Value::Text(text) => text.chars().filter(char::is_ascii_graphic).collect(),
            _ if value.parts().is_empty() => value.to_string(),
            _ => value.parts().into_iter().map(ascii).collect(),
        }
    }
    let others = BTreeSet::from_iter(others);
    let own = items.iter().filter(|item| !others.contains(item));
    let with_start = |item| (item, ascii(item).chars().take(MAX_COMPARED_CHARS).collect());
    own.take(MAX_UNMATCHED).map(with_start).collect()
}
