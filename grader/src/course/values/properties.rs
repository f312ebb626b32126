//! Properties of the grid reader and the spelling of values.

use crate::course::document::TomlTable;
use crate::course::problem::TextFile;
use crate::course::values::from_toml::{NamedGrids, TomlReader};
use crate::course::values::grid_text;
use crate::course::values::to_toml::to_toml;
use crate::course::values::types::{ListKind, MapKind, TextKind, Type};
use crate::course::values::value::{Rows, Value};
use crate::support::words::join;
use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub fn rectangle(sides: RangeInclusive<usize>, largest: i128) -> impl Strategy<Value = Rows> {
    (sides.clone(), sides).prop_flat_map(move |(rows, cols)| vec(vec(0..=largest, cols), rows))
}

pub fn square(sides: RangeInclusive<usize>, largest: i128) -> impl Strategy<Value = Rows> {
    sides.prop_flat_map(move |side| vec(vec(0..=largest, side), side))
}

fn written(rows: &Rows, empty: &str, between: &str, line_end: &str) -> String {
    let cell = |&cell: &i128| {
        if cell == 0 {
            empty.into()
        } else {
            cell.to_string()
        }
    };
    join(
        rows.iter().map(|row| join(row.iter().map(cell), between)),
        line_end,
    )
}

fn one_of(choices: &'static [&'static str]) -> impl Strategy<Value = &'static str> {
    prop::sample::select(choices)
}

fn text() -> impl Strategy<Value = String> {
    let awkward = prop::sample::select(&['"', '\'', '\\', '\n', '\r', '\t', ' ', '界', 'a'][..]);
    vec(prop_oneof![any::<char>(), awkward], 0..30).prop_map(String::from_iter)
}

fn any_type() -> impl Strategy<Value = Type> {
    let int = one_of(&["u8", "i8", "u64", "i64", "u128", "i128"]);
    let plain = vec![
        Type::Bool,
        Type::Char,
        Type::F32,
        Type::F64,
        Type::Text(TextKind::String),
    ];
    let leaf = prop_oneof![int.prop_map(Type::int), prop::sample::select(plain),];
    leaf.prop_recursive(3, 8, 3, |inner| {
        prop_oneof![
            3 => inner.clone().prop_map(|item| Type::List(ListKind::Vec, item.into())),
            1 => inner.clone().prop_map(|item| Type::List(ListKind::BTreeSet, item.into())),
            1 => vec(inner.clone(), 1..4).prop_map(Type::Tuple),
            1 => (inner.clone(), inner).prop_map(|(key, value)| Type::Map(MapKind::BTreeMap, key.into(), value.into())),
        ]
    })
}

fn value_of(of: &Type) -> BoxedStrategy<Value> {
    match of {
        Type::Bool => any::<bool>().prop_map(Value::Bool).boxed(),
        Type::Char => any::<char>().prop_map(Value::Char).boxed(),
        Type::F32 => any::<f32>().prop_map(Value::from_f32).boxed(),
        Type::F64 => any::<f64>().prop_map(Value::from_f64).boxed(),
        &Type::Int(int) => prop_oneof![
            (0..=int.max()).prop_map(Value::unsigned),
            (int.min()..=9).prop_map(Value::Int),
            Just(Value::Int(int.min())),
        ]
        .boxed(),
        Type::Text(_) => text().prop_map(Value::Text).boxed(),
        Type::List(ListKind::Vec, item) => vec(value_of(item), 0..4).prop_map(Value::List).boxed(),
        Type::List(_, item) => btree_set(value_of(item), 0..2)
            .prop_map(|items| Value::set(Vec::from_iter(items)))
            .boxed(),
        Type::Tuple(items) => Vec::from_iter(items.iter().map(value_of))
            .prop_map(Value::Tuple)
            .boxed(),
        Type::Map(_, key, value) => btree_map(value_of(key), value_of(value), 0..2)
            .prop_map(|pairs| Value::map(Vec::from_iter(pairs)))
            .boxed(),
        other => unreachable!("{other} is not among the types made here"),
    }
}

pub fn two_of_a_type() -> impl Strategy<Value = (Type, Value, Value)> {
    any_type().prop_flat_map(|of| (Just(of.clone()), value_of(&of), value_of(&of)))
}

fn read_back(spelled: &str, of: &Type) -> Result<Value, String> {
    let file = Arc::new(TextFile {
        path: "cases.toml".into(),
        text: format!("value = {spelled}"),
    });
    let node = TomlTable::parse(&file)
        .map_err(|problem| problem.message)?
        .take("value")
        .unwrap();
    let read = TomlReader::new(&file, &NamedGrids::new()).read(&node, of);
    read.map_err(|problems| format!("{spelled}: {}", problems.0[0].message))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(42),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn digits_read_back_however_they_are_written(
        rows in rectangle(2..=9, 9),
        empty in one_of(&[".", "0", "_"]),
        between in one_of(&["", " ", "  ", "\t", ",", ", ", ";", " | "]),
        line_end in one_of(&["\n", "\r\n", "\n\n", "/", "\n--+--\n", "\n# a note\n"]),
    ) {
        prop_assert_eq!(grid_text::parse(&written(&rows, empty, between, line_end)), Ok(rows));
    }

    #[test]
    fn larger_numbers_read_back_between_separators(
        rows in square(2..=16, 25),
        empty in one_of(&[".", "0", "_"]),
        between in one_of(&[" ", "\t", ",", ";"]),
    ) {
        prop_assert_eq!(grid_text::parse(&written(&rows, empty, between, "\n")), Ok(rows));
    }

    #[test]
    fn a_square_reads_back_from_one_line_and_from_source_code(rows in square(4..=9, 9)) {
        for text in [written(&rows, ".", "", ""), written(&rows, "", ",", "\n"), format!("{rows:?}")] {
            prop_assert_eq!(grid_text::parse(&text), Ok(rows.clone()));
        }
    }

    #[test]
    fn any_text_gives_a_rectangle_or_an_error_at_one_of_its_lines(
        pieces in vec(one_of(&["1", "23", "0", ".", " ", "\t", ",", ";", "\n", "\r\n", "|", "-", "/", "[", "]", "#", "é", "│", "\""]), 0..14),
    ) {
        let text = pieces.concat();
        match grid_text::parse(&text) {
            Ok(rows) => prop_assert!(rows.iter().all(|row| !row.is_empty() && row.len() == rows[0].len())),
            Err(error) => prop_assert!(error.line < text.lines().count().max(1)),
        }
    }

    #[test]
    fn one_slip_in_a_grid_is_named_at_its_line(
        rows in square(4..=9, 9),
        (row, column) in (0..4usize, 0..4usize),
        between in one_of(&["", " ", "\t", ",", "; ", " | "]),
        slip in one_of(&["", "x", "O", "?", "５", "…"]),
    ) {
        let mut lines: Vec<String> = written(&rows, ".", between, "\n").lines().map(Into::into).collect();
        let mut cells: Vec<String> = rows[row].iter().map(i128::to_string).collect();
        cells.splice(column..=column, (!slip.is_empty()).then(|| slip.into()));
        lines[row] = cells.join(between);
        let due = match slip {
            "" => format!("the grid is ragged: row {row} has {} cells, and others have {}", rows.len() - 1, rows.len()),
            _ => format!("{slip:?} is not a cell of a grid"),
        };
        let error = grid_text::parse(&lines.join("\n")).unwrap_err();
        prop_assert_eq!((error.line, error.message), (row, due));
    }

    #[test]
    fn a_spelled_value_reads_back((of, value, _) in two_of_a_type(), blocks: bool) {
        prop_assert_eq!(read_back(&to_toml(&value, &of, blocks), &of), Ok(value));
    }

    #[test]
    fn a_spelled_grid_reads_back(
        rows in prop_oneof![rectangle(0..=5, 120), square(1..=9, 12), vec(vec(-20..20i128, 0..3), 0..4)],
        blocks: bool,
    ) {
        let (of, grid) = (Type::grid(Type::int("i8")), Value::grid(&rows));
        prop_assert_eq!(read_back(&to_toml(&grid, &of, blocks), &of), Ok(grid));
    }

    #[test]
    fn an_abridged_value_fits_and_is_whole_if_it_can_be((_, value, _) in two_of_a_type(), chars in 1..80usize) {
        let (whole, abridged) = (value.to_string(), value.abridged(chars));
        prop_assert!(abridged.chars().count() <= chars, "{abridged}");
        prop_assert_eq!(abridged == whole, whole.chars().count() <= chars);
    }
}
