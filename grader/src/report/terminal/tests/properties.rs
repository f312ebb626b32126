//! Properties that hold for the drawing of any two values that differ.

use super::drawn_comparison;
use crate::course::Tolerance;
use crate::course::values::properties::{rectangle, square, two_of_a_type};
use crate::course::values::value::{Tag, Value};
use crate::report::terminal::{Layout, grid, plain};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn diff(expected: &Value, actual: &Value, width: usize) -> String {
    drawn_comparison(expected, actual, Tolerance::EXACT, width)
}

fn widest(text: &str) -> usize {
    text.lines()
        .map(textwrap::core::display_width)
        .max()
        .unwrap_or(0)
}

/// The cells that stand in brackets in the drawing of a grid.
fn bracketed(panel: &[String]) -> grid::MarkedCells {
    let lines = panel[2..]
        .iter()
        .map(|line| plain(line))
        .filter(|line| !line.contains('─'));
    let mut cells = grid::MarkedCells::new();
    for (row, line) in lines.enumerate() {
        let line = line
            .replace('[', " [ ")
            .replace(']', " ] ")
            .replace('│', " ");
        let mut col = 0;
        let mut open = false;
        for word in line.split_whitespace().skip(1) {
            if word == "[" || word == "]" {
                open = word == "[";
            } else {
                cells.extend(open.then_some((row, col)));
                col += 1;
            }
        }
    }
    cells
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(42),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn exactly_the_changed_cells_are_marked(
        expected in square(1..=16, 16),
        changed in btree_set((0..16usize, 0..16usize), 0..40),
        blocks: bool,
    ) {
        let side = expected.len();
        let changed: grid::MarkedCells = changed.iter().map(|(row, col)| (row % side, col % side)).collect();
        let mut actual = expected.clone();
        changed.iter().for_each(|&(row, col)| actual[row][col] += 1);
        let marked = grid::differing(&expected, &actual);
        let drawing = grid::GridDrawing {
            title: "yours",
            rows: &actual,
            marked: &marked,
            style: anstyle::Style::new(),
            like: &expected,
            shows_zeros: false,
        };
        prop_assert_eq!(bracketed(&drawing.panel(Layout { width: 120, blocks })), changed);
    }

    #[test]
    fn a_diff_of_grids_fits_the_width(
        expected in prop_oneof![square(1..=16, 16), rectangle(1..=20, 300)],
        actual in prop_oneof![square(1..=16, 16), vec(vec(-9..300i128, 0..40), 0..6)],
        width in 40..130usize,
    ) {
        let text = diff(&Value::grid(&expected), &Value::grid(&actual), width);
        prop_assert!(widest(&text) <= width, "{text}");
    }

    #[test]
    fn a_diff_of_long_lists_cuts_no_tuple(
        cells in vec((0..200i128, 0..200i128), 2..80),
        kept in 0..80usize,
        width in 40..130usize,
    ) {
        let cell = |&(row, col): &(i128, i128)| Value::Tuple(vec![Value::Int(row), Value::Int(col)]);
        let [all, some] = [&cells[..], &cells[..kept % cells.len()]]
            .map(|cells| Value::List(cells.iter().map(cell).collect()));
        let none = Value::Data(Tag::new("None", Vec::new()), Vec::new());
        let wrapped = Value::Data(Tag::new("Some", Vec::new()), vec![all.clone()]);
        for text in [diff(&all, &some, width), diff(&some, &all, width), diff(&wrapped, &none, width)] {
            prop_assert_eq!(text.matches('(').count(), text.matches(')').count(), "{}", text);
        }
    }

    #[test]
    fn any_diff_fits_the_width((_, expected, actual) in two_of_a_type(), width in 40..130usize) {
        let text = diff(&expected, &actual, width);
        prop_assert!(widest(&text) <= width, "{text}");
    }
}
