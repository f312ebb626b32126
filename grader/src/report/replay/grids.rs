//! Finds grids in the text of a value, as `Debug` prints it.

use crate::course::values::from_debug;
use crate::course::values::value::Rows;
use std::collections::BTreeSet;

pub type Cells = BTreeSet<(usize, usize)>;

pub struct GridInValue {
    /// The variable's name, or such as `board.cells` for a field.
    pub name: String,
    pub rows: Rows,
}

pub fn grids_in(variable: &str, text: &str) -> Vec<GridInValue> {
    if let Some(rows) = from_debug::grid(text) {
        let name = variable.into();
        return vec![GridInValue { name, rows }];
    }
    let named = |(field, rows)| GridInValue {
        name: format!("{variable}.{field}"),
        rows,
    };
    let fields = from_debug::grid_fields(text);
    fields.into_iter().map(named).collect()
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
    for other in [
        "[[true]]",
        "[[[1]]]",
        "\"[[1]]\"",
        "[[1, 2], [3…",
        "} a: [[1]]",
        "A { b: B { c: [[1]] } }",
    ] {
        assert_eq!(names(other), [""; 0], "{other}");
    }
}
