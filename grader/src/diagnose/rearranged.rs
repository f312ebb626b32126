//! Says so when a wrong answer is the right one turned, reordered or shifted, or is just the input.

use super::evidence::Evidence;
use super::remark::{Remark, Remarks};
use crate::course::values::value::{Rows, Value};
use crate::judge::verdict::{Difference, Failure, Fault, Subject};
use anyhow::Result;

/// How a wrong answer relates to the right one.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Rearrangement {
    ListReversed,
    ValuesReordered,
    Transposed,
    RowsReversed,
    EachRowReversed,
    CutIntoOtherRows,
    GridReversed,
    RowsReordered,
    OneTooLarge,
    OneTooSmall,
}

pub(super) fn find(evidence: &Evidence) -> Result<Remarks> {
    let functions = evidence.functions.iter();
    Ok(functions
        .flat_map(|failing| evidence.failures_of(&failing.function))
        .filter_map(|failed| Some(Remark::saying(describe(failed.failure)?).on(failed.position)))
        .collect())
}

fn describe(failure: &Failure) -> Option<String> {
    let Fault::WrongAnswer(differences) = &failure.fault else {
        return None;
    };
    differences
        .iter()
        .find_map(|difference| describe_difference(failure, difference))
}

fn describe_difference(failure: &Failure, difference: &Difference) -> Option<String> {
    let (mut expected, mut actual) = difference.unequal_sides()?;
    // What is inside a `Some` or an `Ok` on both sides is compared by itself.
    while let Some(inner) = expected.success().zip(actual.success()) {
        (expected, actual) = inner;
    }
    describe_unchanged_input(failure, &difference.subject, actual)
        .or_else(|| Some(Rearrangement::between(expected, actual)?.sentence().into()))
}

/// A number or an empty list could equal an input by chance, so only a value with parts counts.
fn describe_unchanged_input(
    failure: &Failure,
    subject: &Subject,
    actual: &Value,
) -> Option<String> {
    let mut equal_inputs = failure
        .invocation()?
        .values()
        .filter(|&(_, value)| value == actual && !actual.parts().is_empty())
        .map(|(name, _)| name);
    match subject {
        Subject::After(name) => equal_inputs
            .any(|input| input == name)
            .then(|| format!("`{name}` is unchanged: it is as it came in.")),
        Subject::Result | Subject::File(_) | Subject::Argument(_) => equal_inputs
            .next()
            .map(|name| format!("Yours is the input `{name}`, unchanged.")),
        Subject::Stdout | Subject::ExitCode => None,
    }
}

impl Rearrangement {
    fn between(expected: &Value, actual: &Value) -> Option<Self> {
        let Some((expected_rows, actual_rows)) = expected.as_rows().zip(actual.as_rows()) else {
            return Self::between_lists(expected, actual);
        };
        let found = Self::between_grids(&expected_rows, &actual_rows)?;
        // Outside a grid, a 0 that is right is no empty cell, and shows that not every value is off.
        let mut pairs = expected_rows
            .iter()
            .flatten()
            .zip(actual_rows.iter().flatten());
        let has_right_zero = expected.is_plain_rows() && pairs.any(|pair| pair == (&0, &0));
        let is_shift = matches!(found, Self::OneTooLarge | Self::OneTooSmall);
        (!(is_shift && has_right_zero)).then_some(found)
    }

    fn between_lists(expected: &Value, actual: &Value) -> Option<Self> {
        if !matches!(expected, Value::List(_) | Value::Tuple(_)) {
            return None;
        }
        let [expected, actual] = [expected, actual].map(Value::parts);
        let numbers = |parts: &[&Value]| -> Option<Vec<i128>> {
            parts.iter().map(|part| part.as_int()).collect()
        };
        let order_tells = !numbers(&expected).is_some_and(|numbers| is_whole_range(&numbers));
        if expected.iter().rev().eq(&actual) {
            Some(Self::ListReversed)
        } else if sorted(&expected) == sorted(&actual) && order_tells {
            Some(Self::ValuesReordered)
        } else {
            Self::shift_between(&numbers(&expected)?, &numbers(&actual)?)
        }
    }

    fn between_grids(expected: &Rows, actual: &Rows) -> Option<Self> {
        let reversed = |row: &Vec<i128>| row.iter().rev().copied().collect::<Vec<_>>();
        let has_same_shape = expected
            .iter()
            .map(Vec::len)
            .eq(actual.iter().map(Vec::len));
        let [expected_cells, actual_cells] = [expected, actual].map(|rows| rows.concat());
        // Any two Latin squares hold the same values, so there another order says nothing.
        let is_latin = || {
            expected
                .iter()
                .all(|row| sorted(row) == sorted(&expected[0]))
        };

        if transposed(expected).as_ref() == Some(actual) {
            Some(Self::Transposed)
        } else if expected.iter().rev().eq(actual) {
            Some(Self::RowsReversed)
        } else if expected.iter().map(reversed).eq(actual.iter().cloned()) {
            Some(Self::EachRowReversed)
        } else if !has_same_shape {
            let has_same_cells = expected_cells == actual_cells && !actual_cells.is_empty();
            has_same_cells.then_some(Self::CutIntoOtherRows)
        } else if reversed(&expected_cells) == actual_cells {
            Some(Self::GridReversed)
        } else if sorted(expected) == sorted(actual) {
            Some(Self::RowsReordered)
        } else if sorted(&expected_cells) == sorted(&actual_cells)
            && !is_latin()
            && !is_whole_range(&expected_cells)
        {
            Some(Self::ValuesReordered)
        } else {
            Self::shift_between(&expected_cells, &actual_cells)
        }
    }

    /// Cells that are empty on both sides do not count, and one number alone shows no pattern.
    fn shift_between(expected: &[i128], actual: &[i128]) -> Option<Self> {
        let shifts: Vec<i128> = expected
            .iter()
            .zip(actual)
            .filter(|&pair| pair != (&0, &0))
            .map(|(expected, actual)| actual.checked_sub(*expected))
            .collect::<Option<_>>()?;
        let all_are = |shift| shifts.iter().all(|&other| other == shift);
        if expected.len() != actual.len() || shifts.len() < 2 {
            None
        } else if all_are(1) {
            Some(Self::OneTooLarge)
        } else {
            all_are(-1).then_some(Self::OneTooSmall)
        }
    }

    fn sentence(self) -> &'static str {
        match self {
            Self::ListReversed => "Yours is the expected answer reversed.",
            Self::ValuesReordered => "Yours has the right values in another order.",
            Self::Transposed => {
                "Yours is the expected grid transposed: its rows are the expected columns."
            }
            Self::RowsReversed => "Yours has the expected rows in reversed order.",
            Self::EachRowReversed => "Yours is the expected grid with each row reversed.",
            Self::CutIntoOtherRows => {
                "Yours has the right values in the right order, cut into other rows."
            }
            Self::GridReversed => {
                "Yours is the expected grid reversed: it runs from the last cell to the first."
            }
            Self::RowsReordered => "Yours has the right rows in another order.",
            Self::OneTooLarge => "Every value of yours is off by one: it is 1 too large.",
            Self::OneTooSmall => "Every value of yours is off by one: it is 1 too small.",
        }
    }
}

/// Whether the list holds each number of a range once. So does every other block, row or path, and
/// "another order" would then be true of nearly any wrong answer.
fn is_whole_range(numbers: &[i128]) -> bool {
    sorted(numbers)
        .windows(2)
        .all(|pair| pair[0].checked_add(1) == Some(pair[1]))
}

/// Only rows of equal length can be transposed.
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

#[cfg(test)]
mod tests {
    use super::Rearrangement::*;
    use super::*;

    /// A single row stands for a list.
    fn found(expected: &[&[i128]], actual: &[&[i128]]) -> Option<Rearrangement> {
        let value =
            |rows: &[&[i128]]| match Value::grid(&rows.iter().map(|row| row.to_vec()).collect()) {
                Value::List(mut only) if rows.len() == 1 => only.remove(0),
                grid => grid,
            };
        Rearrangement::between(&value(expected), &value(actual))
    }

    #[test]
    fn grids_are_recognised_turned_and_shifted() {
        let of = |actual: &[&[i128]]| found(&[&[1, 2, 3], &[4, 5, 0]], actual);
        assert_eq!(of(&[&[2, 1, 3], &[4, 5, 0]]), None);
        assert_eq!(of(&[&[1, 4], &[2, 5], &[3, 0]]), Some(Transposed));
        assert_eq!(of(&[&[4, 5, 0], &[1, 2, 3]]), Some(RowsReversed));
        assert_eq!(of(&[&[3, 2, 1], &[0, 5, 4]]), Some(EachRowReversed));
        assert_eq!(of(&[&[0, 5, 4], &[3, 2, 1]]), Some(GridReversed));
        assert_eq!(of(&[&[1, 2], &[3, 4], &[5, 0]]), Some(CutIntoOtherRows));
        assert_eq!(of(&[&[2, 3, 4], &[5, 6, 0]]), Some(OneTooLarge));
        assert_eq!(of(&[&[1, 2, 3], &[4, 6, 0]]), None);
        let swapped = found(&[&[1, 2], &[4, 5]], &[&[2, 1], &[4, 5]]);
        assert_eq!(swapped, Some(ValuesReordered));
    }

    #[test]
    fn lists_are_recognised_reordered_and_shifted() {
        assert_eq!(found(&[&[1, 2, 3]], &[&[3, 2, 1]]), Some(ListReversed));
        assert_eq!(found(&[&[1, 2, 5]], &[&[2, 1, 5]]), Some(ValuesReordered));
        assert_eq!(found(&[&[1, 2, 3]], &[&[2, 1, 3]]), None);
        assert_eq!(found(&[&[1, 2, 3]], &[&[0, 1, 2]]), Some(OneTooSmall));
        assert_eq!(found(&[&[3]], &[&[4]]), None);
        assert_eq!(found(&[&[1, 2, 3]], &[&[2, 3]]), None);
    }
}
