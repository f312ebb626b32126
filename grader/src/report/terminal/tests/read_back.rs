//! What a report shows of a value can be given to `grader try`, and means that value.

use crate::course::fixtures::own_arguments;
use crate::course::problem::TextFile;
use crate::course::values::from_toml::NamedGrids;
use crate::course::values::sample;
use crate::course::values::types::*;
use crate::course::values::value::{Rows, Tag, Value};
use crate::report::explanation::value;
use crate::report::terminal::grid::MarkedCells;
use crate::report::terminal::page::{Page, plain};
use crate::report::terminal::{Layout, grid};
use grader_kit::Rng;
use std::sync::Arc;

const TEXT: Type = Type::Text(TextKind::String);
const LETTERS: [char; 12] = [
    'a', '"', '\'', '\\', '\n', '\0', '\x1b', ']', ',', ' ', '界', '…',
];

fn read(text: &str, ty: &Type) -> Result<Value, String> {
    let path = "argument".into();
    let text = text.into();
    let grids = NamedGrids::from([("dot".into(), Some(vec![vec![7]]))]);
    let read = own_arguments::value(&Arc::new(TextFile { path, text }), ty, &grids);
    read.map_err(|problems| problems.to_string())
}

fn list(item: Type) -> Type {
    Type::List(ListKind::Vec, item.into())
}

fn rule(inner: Type) -> Type {
    let variant = |name: &str, names: &[&str], fields| Variant {
        tag: Tag::new(name, names.iter().map(|&name| name.into()).collect()),
        fields,
    };
    let variants = vec![
        variant("Path", &[], vec![]),
        variant("Pair", &[], vec![inner.clone(), Type::Bool]),
        variant("Cage", &["sum", "of"], vec![Type::int("u8"), inner]),
    ];
    let crate_name = "course".into();
    let within = "Rule".into();
    Type::Data(Arc::new(DataType {
        name: "Rule".into(),
        origin: DataOrigin::Enum(ItemPath { crate_name, within }),
        variants: variants.into(),
    }))
}

fn any_type(rng: &mut Rng, depth: usize) -> Type {
    let kind = rng.below(if depth == 0 { 7 } else { 15 });
    let mut inner = || any_type(rng, depth - 1);
    match kind {
        0 => Type::Bool,
        1 => Type::Char,
        2 => TEXT,
        3 => Type::F64,
        4 => Type::int("u8"),
        5 => Type::int("i128"),
        6 => Type::int("u128"),
        7 => list(inner()),
        8 => Type::List(ListKind::BTreeSet, inner().into()),
        9 => Type::Tuple(vec![inner()]),
        10 => Type::Tuple(vec![inner(), inner()]),
        11 => Type::Map(MapKind::BTreeMap, inner().into(), inner().into()),
        12 => Type::option(inner()),
        13 => Type::result(inner(), inner()),
        _ => rule(inner()),
    }
}

fn any_value(rng: &mut Rng, ty: &Type) -> Value {
    let choice = rng.below(12);
    let length = rng.below(3);
    let mut several = |item: &Type| Vec::from_iter((0..length).map(|_| any_value(rng, item)));
    let distinct = |mut items: Vec<Value>| {
        items.dedup();
        items
    };
    match ty {
        Type::Bool => Value::Bool(choice < 6),
        Type::Char => Value::Char(LETTERS[choice]),
        Type::Text(_) => Value::Text(LETTERS[choice..].iter().take(length * 2).collect()),
        Type::F64 => Value::from_f64([-0.5, 1e300, 3.0, 1e-9, f64::NAN, f64::INFINITY][choice / 2]),
        Type::Int(int) => [
            Value::Int(int.min()),
            Value::Int(7),
            Value::unsigned(int.max()),
        ][length]
            .clone(),
        Type::List(kind, item) if kind.is_set() => Value::set(distinct(several(item))),
        Type::List(_, item) => Value::List(several(item)),
        Type::Tuple(types) => Value::Tuple(types.iter().map(|ty| any_value(rng, ty)).collect()),
        Type::Map(_, key, value) => {
            let keys = distinct(several(key)).into_iter();
            Value::map(keys.map(|key| (key, any_value(rng, value))).collect())
        }
        Type::Data(data) => {
            let Variant { tag, fields } = &data.variants()[choice % data.variants().len()];
            Value::Data(
                tag.clone(),
                fields.iter().map(|ty| any_value(rng, ty)).collect(),
            )
        }
        other => unreachable!("{other} is not among the types made here"),
    }
}

/// Any word is a value of such a type, and stays one.
fn takes_bare_text(ty: &Type) -> bool {
    match ty {
        Type::Data(data) if data.origin == DataOrigin::Option => {
            ty.success().is_some_and(takes_bare_text)
        }
        _ => matches!(ty, Type::Text(_)),
    }
}

#[test]
fn a_printed_value_reads_back() {
    let mut rng = Rng::new(15);
    for _ in 0..3000 {
        let ty = any_type(&mut rng, 3);
        if takes_bare_text(&ty) || ty.is_surely_grid() {
            continue;
        }
        for value in [any_value(&mut rng, &ty), sample::of(&ty).unwrap()] {
            assert_eq!(read(&value.to_string(), &ty), Ok(value), "as {ty}");
        }
    }
}

fn drawn(value: &Value, marked: &MarkedCells, layout: Layout) -> Option<String> {
    let mut page = Page::new(layout.width);
    let panel = grid::panel_for(&mut page, &value::grid("yours", value, marked)?, layout);
    page.panels(vec![panel]);
    page.explain_dots();
    Some(plain(&page.finish()))
}

#[test]
fn a_drawn_grid_reads_back() {
    let mut rng = Rng::new(15);
    for round in 0..600 {
        let height = [1, 2, 3, 4, 9, 11, 16][rng.below(7)];
        let width = [height, 1 + rng.below(12)][rng.below(2)];
        let (cell, least, span) = [("u8", 0, 3), ("u8", 0, 17), ("i32", -9, 120)][round % 3];
        let mut rows = Rows::new();
        let mut marked = MarkedCells::new();
        for row in 0..height {
            let length = if round % 5 == 0 {
                rng.below(width + 1)
            } else {
                width
            };
            rows.push(
                (0..length)
                    .map(|_| least + rng.below(span) as i128)
                    .collect(),
            );
            marked.extend(
                (0..width)
                    .filter(|_| rng.below(8) < round % 4)
                    .map(|col| (row, col)),
            );
        }
        let mut ty = Type::grid(Type::int(cell));
        let mut grid = Value::grid(&rows);
        if round % 7 == 0 {
            (ty, grid) = (
                Type::option(ty),
                Value::Data(Tag::new("Some", vec![]), vec![grid]),
            );
        }
        let layout = Layout {
            width: 100,
            blocks: round % 2 == 0,
        };
        let shown = grid.for_showing(&ty, layout.blocks);
        let whole = drawn(&shown, &marked, layout).unwrap_or_else(|| shown.to_string());
        if ty.is_surely_grid() && whole.starts_with('[') {
            continue;
        }
        let untitled = whole.split_once('\n').map_or(&*whole, |(_, rest)| rest);
        for text in [&whole, untitled, untitled.trim()] {
            assert_eq!(read(text, &ty).as_ref(), Ok(&grid), "from\n{text}");
        }
    }
}

#[test]
fn what_a_case_file_would_read_keeps_its_meaning() {
    let grid = Type::grid(Type::int("u8"));
    for (text, ty, meaning) in [
        ("(1, 2)", TEXT, r#""(1, 2)""#),
        ("Some(3)", Type::option(TEXT), r#"Some("Some(3)")"#),
        ("0 1\n0 5", grid.clone(), "[[0, 1], [0, 5]]"),
        ("[1 2]\n[3 4]", grid.clone(), "[[1, 2], [3, 4]]"),
        (
            "(@dot, 1)",
            Type::Tuple(vec![grid, Type::F32]),
            "([[7]], 1.0)",
        ),
    ] {
        assert_eq!(read(text, &ty).unwrap().to_string(), meaning);
    }
}

#[test]
fn a_slip_is_named() {
    let grid = Type::grid(Type::int("u8"));
    let rules = list(rule(Type::Bool));
    let wide = Value::grid(&vec![vec![1; 60]; 2]);
    let layout = Layout {
        width: 80,
        blocks: false,
    };
    let cut = drawn(&wide, &MarkedCells::new(), layout).unwrap();
    for (text, ty, said) in [
        ("[Pth]", &rules, "did you mean `Path`?"),
        ("[Path, …]", &rules, "was left out"),
        ("[Path", &rules, "`,` or `]` should come here"),
        ("[Path] x", &rules, "has ended"),
        ("[Cage { sum: 1 }]", &rules, "give each of sum, of"),
        ("[Cage { sum: 256, of: true }]", &rules, "from 0 to 255"),
        (&cut, &grid, "only a part"),
        ("0 1   0 1\n0 1 2  0 1 2", &grid, "a second grid"),
        ("0 1\n0 1 2\n2 3 4", &grid, "row 1 of the drawn grid"),
        ("0 1\n0 1 300", &grid, "from 0 to 255"),
        ("[[1], [2, 3]]", &grid, "same number of cells"),
    ] {
        let error = read(text, ty).unwrap_err();
        assert!(error.contains(said), "{text}: {error}");
    }
}
