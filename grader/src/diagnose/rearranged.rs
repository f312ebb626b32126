//! Says so when a wrong answer is the right one turned, reordered or shifted.

use super::{Evidence, Failed, Remark, Remarks};
use crate::course::values::value::{Rows, Value};
use crate::judge::verdict::{Difference, Failure, Fault, Finding, Subject};
use anyhow::Result;

const TOO_LARGE: &str = "Every value of yours is off by one: it is 1 too large.";
const TOO_SMALL: &str = "Every value of yours is off by one: it is 1 too small.";

pub(super) fn find(evidence: &Evidence) -> Result<Remarks> {
    let failures = evidence
        .functions
        .iter()
        .flat_map(|it| evidence.failures_of(it));
    let remark =
        |failed: Failed| Some((failed.number, Remark::Finding(recognise(failed.failure)?)));
    Ok(failures.filter_map(remark).collect())
}

pub fn recognise(failure: &Failure) -> Option<Finding> {
    let Fault::WrongAnswer(differences) = &failure.fault else {
        return None;
    };
    let sentence = |difference: &Difference| {
        let (mut expected, mut actual) = (difference.expected()?, difference.actual()?);
        while let (Some(inner), Some(own)) = (expected.success(), actual.success()) {
            (expected, actual) = (inner, own);
        }
        unchanged(failure, &difference.subject, actual)
            .or_else(|| relation(expected, actual).map(String::from))
    };
    differences.iter().find_map(sentence).map(Finding::saying)
}

fn unchanged(failure: &Failure, subject: &Subject, actual: &Value) -> Option<String> {
    let values = failure.invocation()?.values();
    let mut same = values
        .filter(|(_, value)| *value == actual && !actual.parts().is_empty())
        .map(|(name, _)| name);
    match subject {
        Subject::After(name) => same
            .find(|&same| same == name)
            .map(|_| format!("`{name}` is unchanged: it is as it came in.")),
        _ => same
            .next()
            .map(|name| format!("Yours is the input `{name}`, unchanged.")),
    }
}

fn relation(expected: &Value, actual: &Value) -> Option<&'static str> {
    if let (Some(wanted), Some(got)) = (expected.as_rows(), actual.as_rows()) {
        // Outside a grid, a 0 that is right is no empty cell to pass over.
        let mut pairs = wanted.iter().flatten().zip(got.iter().flatten());
        let has_right_zero = expected.is_plain_rows() && pairs.any(|pair| pair == (&0, &0));
        return of_grids(&wanted, &got)
            .filter(|it| !(has_right_zero && [TOO_LARGE, TOO_SMALL].contains(it)));
    }
    if !matches!(expected, Value::List(_) | Value::Tuple(_)) {
        return None;
    }
    let (wanted, got) = (expected.parts(), actual.parts());
    let numbers = |parts: &[&Value]| {
        parts
            .iter()
            .map(|part| part.as_int())
            .collect::<Option<Vec<_>>>()
    };
    if wanted.iter().rev().eq(&got) {
        Some("Yours is the expected answer reversed.")
    } else if sorted(&wanted) == sorted(&got) && !numbers(&wanted).is_some_and(|it| is_run(&it)) {
        Some("Yours has the right values in another order.")
    } else {
        off_by_one(&numbers(&wanted)?, &numbers(&got)?)
    }
}

fn of_grids(expected: &Rows, actual: &Rows) -> Option<&'static str> {
    let reversed = |row: &Vec<i128>| row.iter().rev().copied().collect::<Vec<_>>();
    let same_shape = expected
        .iter()
        .map(Vec::len)
        .eq(actual.iter().map(Vec::len));
    let (wanted, got) = (expected.concat(), actual.concat());
    // Any two Latin squares hold the same values, so there that says nothing.
    let is_telling = || {
        !expected
            .iter()
            .all(|row| sorted(row) == sorted(&expected[0]))
    };
    Some(if transposed(expected).as_ref() == Some(actual) {
        "Yours is the expected grid transposed: its rows are the expected columns."
    } else if expected.iter().rev().eq(actual) {
        "Yours has the expected rows in reversed order."
    } else if expected.iter().map(reversed).eq(actual.iter().cloned()) {
        "Yours is the expected grid with each row reversed."
    } else if !same_shape {
        return (wanted == got && !got.is_empty())
            .then_some("Yours has the right values in the right order, cut into other rows.");
    } else if wanted.iter().rev().eq(&got) {
        "Yours is the expected grid reversed: it runs from the last cell to the first."
    } else if sorted(expected) == sorted(actual) {
        "Yours has the right rows in another order."
    } else if sorted(&wanted) == sorted(&got) && is_telling() && !is_run(&wanted) {
        "Yours has the right values in another order."
    } else {
        return off_by_one(&wanted, &got);
    })
}

/// Whether it holds each number of a range once. So does every other block, row or path.
fn is_run(numbers: &[i128]) -> bool {
    sorted(numbers)
        .windows(2)
        .all(|pair| pair[0].checked_add(1) == Some(pair[1]))
}

fn transposed(rows: &Rows) -> Option<Rows> {
    let width = rows.iter().map(Vec::len).max()?;
    (0..width)
        .map(|col| rows.iter().map(|row| row.get(col).copied()).collect())
        .collect()
}

fn sorted<T: Ord + Clone>(items: &[T]) -> Vec<T> {
    let mut items = items.to_vec();
    items.sort();
    items
}

/// Cells that are empty in both do not count. One number alone shows no pattern.
fn off_by_one(expected: &[i128], actual: &[i128]) -> Option<&'static str> {
    let pairs: Vec<_> = expected
        .iter()
        .zip(actual)
        .filter(|&pair| pair != (&0, &0))
        .collect();
    let all_by = |step| {
        pairs
            .iter()
            .all(|(expected, actual)| actual.checked_sub(**expected) == Some(step))
    };
    match pairs.len() {
        _ if expected.len() != actual.len() => None,
        2.. if all_by(1) => Some(TOO_LARGE),
        2.. if all_by(-1) => Some(TOO_SMALL),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(expected: &[&[i128]], actual: &[&[i128]]) -> &'static str {
        let value =
            |rows: &[&[i128]]| match Value::grid(&rows.iter().map(|row| row.to_vec()).collect()) {
                Value::List(mut only) if rows.len() == 1 => only.remove(0),
                grid => grid,
            };
        relation(&value(expected), &value(actual)).unwrap_or("nothing")
    }

    #[test]
    fn grids_are_recognised_turned_and_shifted() {
        let expected: &[&[i128]] = &[&[1, 2, 3], &[4, 5, 0]];
        assert_eq!(said(expected, &[&[2, 1, 3], &[4, 5, 0]]), "nothing");
        assert!(said(&[&[1, 2], &[4, 5]], &[&[2, 1], &[4, 5]]).contains("values in another order"));
        assert!(said(expected, &[&[1, 4], &[2, 5], &[3, 0]]).contains("transposed"));
        assert!(said(expected, &[&[4, 5, 0], &[1, 2, 3]]).contains("rows in reversed order"));
        assert!(said(expected, &[&[3, 2, 1], &[0, 5, 4]]).contains("each row reversed"));
        assert!(said(expected, &[&[0, 5, 4], &[3, 2, 1]]).contains("last cell to the first"));
        assert!(said(expected, &[&[1, 2], &[3, 4], &[5, 0]]).contains("other rows"));
        assert!(said(expected, &[&[2, 3, 4], &[5, 6, 0]]).contains("1 too large"));
        assert_eq!(said(expected, &[&[1, 2, 3], &[4, 6, 0]]), "nothing");
    }

    #[test]
    fn lists_are_recognised_reordered_and_shifted() {
        assert!(said(&[&[1, 2, 3]], &[&[3, 2, 1]]).contains("reversed"));
        assert!(said(&[&[1, 2, 5]], &[&[2, 1, 5]]).contains("another order"));
        assert_eq!(said(&[&[1, 2, 3]], &[&[2, 1, 3]]), "nothing");
        assert!(said(&[&[1, 2, 3]], &[&[0, 1, 2]]).contains("1 too small"));
        assert_eq!(said(&[&[3]], &[&[4]]), "nothing");
        assert_eq!(said(&[&[1, 2, 3]], &[&[2, 3]]), "nothing");
    }
}
