//! Says how much of a wrong answer is right, so that an edit which mends a part of it shows.

use crate::course::Value;
use crate::judge::verdict::Difference;
use crate::support::diff;
use similar::{Algorithm, DiffTag};

/// Only this many characters of a text are compared, as the time grows with their square.
const MAX_CHARS: usize = 300;

/// Goes from 0 to 1. An answer that only a rule rejects has no difference, and gets 0.
pub fn of_answer(differences: &[Difference]) -> f32 {
    let each = differences.iter().map(|difference| {
        let sides = difference.expected().zip(difference.actual());
        sides.map_or(0.0, |(expected, actual)| of_values(expected, actual))
    });
    // A part that is right has no difference, so each further one halves the likeness.
    each.map(|likeness| (1.0 + likeness) / 2.0)
        .reduce(|left, right| left * right)
        .unwrap_or_default()
}

fn of_values(expected: &Value, actual: &Value) -> f32 {
    match (expected, actual) {
        _ if expected == actual => 1.0,
        (Value::Text(expected), Value::Text(actual)) => of_texts(expected, actual),
        (Value::Data(expected, _), Value::Data(actual, _)) if expected != actual => 0.0,
        _ => of_parts(&expected.parts(), &actual.parts()),
    }
}

/// Lists of unequal length are lined up at their starts or at their ends, whichever fits better.
fn of_parts(expected: &[&Value], actual: &[&Value]) -> f32 {
    let longer = expected.len().max(actual.len());
    let common = expected.len().min(actual.len());
    let sum = |expected: &[&Value], actual: &[&Value]| -> f32 {
        let pairs = expected.iter().zip(actual);
        pairs.map(|(left, right)| of_values(left, right)).sum()
    };
    let mut best = sum(expected, actual);
    if common < longer {
        let at_ends = sum(
            &expected[expected.len() - common..],
            &actual[actual.len() - common..],
        );
        best = best.max(at_ends);
    }
    best / longer.max(1) as f32
}

fn of_texts(expected: &str, actual: &str) -> f32 {
    let [expected, actual] =
        [expected, actual].map(|text| Vec::from_iter(text.chars().take(MAX_CHARS)));
    let stretches = diff::stretches(Algorithm::Myers, &expected, &actual).into_iter();
    let equal = stretches.filter(|stretch| stretch.tag() == DiffTag::Equal);
    let common: usize = equal.map(|stretch| stretch.old_range().len()).sum();
    common as f32 / expected.len().max(actual.len()) as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::values::from_debug;

    fn likeness(expected: &str, actual: &str) -> f32 {
        let [expected, actual] = [expected, actual].map(|text| from_debug::read(text).unwrap());
        of_values(&expected, &actual)
    }

    #[test]
    fn cells_items_and_characters_count() {
        assert_eq!(likeness("[[1, 2], [3, 4]]", "[[1, 2], [3, 0]]"), 0.75);
        assert_eq!(likeness("[1, 2, 3, 4]", "[2, 3, 4]"), 0.75);
        assert_eq!(likeness("[1, 2]", "[1, 2, 3, 4]"), 0.5);
        assert_eq!(likeness("\"a|b|\"", "\"ab\""), 0.5);
    }

    #[test]
    fn a_near_number_and_another_variant_are_simply_wrong() {
        assert_eq!(likeness("100", "99"), 0.0);
        assert_eq!(likeness("Ok([1])", "Err([1])"), 0.0);
    }
}
