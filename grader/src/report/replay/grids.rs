//! Finds grids in the text of a value, as `Debug` prints it.

use crate::course::values::from_debug;
use crate::course::values::value::Rows;
use std::collections::BTreeSet;

/// Structs are taken apart down to this depth.
pub const MAX_STRUCT_DEPTH: usize = 3;

pub type Cells = BTreeSet<(usize, usize)>;

pub struct GridInValue {
    /// The variable's name, or such as `board.cells` for a field.
    pub name: String,
    pub rows: Rows,
}

pub fn grids_in(variable: &str, text: &str) -> Vec<GridInValue> {
    grids_within(variable.into(), text, MAX_STRUCT_DEPTH)
}

fn grids_within(name: String, text: &str, depth: usize) -> Vec<GridInValue> {
    if !text.contains("[[") {
        return Vec::new();
    }
    if let Some(rows) = grid_of(text) {
        return vec![GridInValue { name, rows }];
    }
    let fields = from_debug::fields(text).filter(|_| depth > 0).into_iter();
    let within = |(field, text)| grids_within(format!("{name}.{field}"), text, depth - 1);
    fields
        .flat_map(|(_, fields)| fields)
        .flat_map(within)
        .collect()
}

/// The grid that a text is, or that it wraps, as `Some([[1]])` does.
pub fn grid_of(text: &str) -> Option<Rows> {
    let unwrapped = text
        .trim_start_matches(char::is_alphanumeric)
        .strip_prefix('(');
    let lone =
        unwrapped.filter(|inner| inner.ends_with("]])") && text.starts_with(char::is_uppercase));
    from_debug::grid(lone.unwrap_or(text))
}

/// The cells of `now` that are not as they were before.
pub fn changed_cells(before: &Rows, now: &Rows) -> Cells {
    let old = |row: usize, col: usize| before.get(row)?.get(col);
    let rows = now.iter().enumerate();
    let cells = rows.flat_map(|(row, cells)| (0..cells.len()).map(move |col| (row, col)));
    cells
        .filter(|&(row, col)| old(row, col) != Some(&now[row][col]))
        .collect()
}

#[test]
fn a_grid_is_a_value_or_a_field_that_holds_rows_of_numbers() {
    let names = |text| Vec::from_iter(grids_in("it", text).into_iter().map(|grid| grid.name));
    assert_eq!(
        grids_in("it", "[[1, -2], [3]]")[0].rows,
        [vec![1, -2], vec![3]]
    );
    assert_eq!(
        names("B { at: P { x: 1 }, a: [[1]], b: [[2]] }"),
        ["it.a", "it.b"]
    );
    assert_eq!(names("A { b: B { c: Some([[1]]) } }"), ["it.b.c"]);
    for other in [
        "[[true]]",
        "[[[1]]]",
        "\"[[1]]\"",
        "[[1, 2], [3…",
        "} a: [[1]]",
    ] {
        assert_eq!(names(other), [""; 0], "{other}");
    }
}
