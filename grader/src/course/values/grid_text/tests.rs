//! A grid reads as the clean one does, or is refused for its true reason, at its place.

use super::parse;
use crate::course::document::TomlTable;
use crate::course::problem::{Problems, TextFile};
use crate::course::values::from_toml::{NamedGrids, TomlReader, take_grids};
use crate::course::values::types::{ListKind, Type};
use std::sync::Arc;

const CSV: &str = "1,0,0,4\n0,3,2,0\n0,0,0,1\n4,0,3,0\n";

/// `marked` is TOML with a key `grid`. The only problem must be at the part between « and ».
#[track_caller]
fn assert_refused(marked: &str, wanted: &Type, reason: &str) {
    let file = Arc::new(TextFile {
        path: "cases.toml".into(),
        text: marked.replace(['«', '»'], ""),
    });
    let (mut table, mut problems) = (TomlTable::parse(&file).unwrap(), Problems::default());
    let grids = take_grids(&mut table, &NamedGrids::new(), &mut problems);
    problems.keep(TomlReader::new(&file, &grids).read(&table.take("grid").unwrap(), wanted));
    let [problem] = &problems.0[..] else {
        panic!("{marked}\n{problems}");
    };
    let (mut found, span) = (file.text.clone(), &problem.place.as_ref().unwrap().span);
    found.insert(span.end, '»');
    found.insert(span.start, '«');
    assert_eq!(found, marked, "{problems}");
    assert!(
        problems.to_string().contains(reason),
        "{marked}\n{problems}"
    );
}

fn bytes() -> Type {
    Type::grid(Type::int("u8"))
}

#[test]
fn text_as_people_type_it() {
    let whole = "1..4.32....14.3.";
    for (text, reason) in [
        ("1004\n0320\n«O»OO1\n4030", "write the digit 0"),
        ("1«x»x4\nx32x\nxxx1\n4x3x", "\"x\" is not a cell"),
        ("«A»BCD\nCDAB\nBADC\nDCBA", "a value above 9 as a number"),
        ("«about» 5,3,0,0\n0,1,2,0", "is not a cell"),
        ("1..4\n.«３»2.", "plain digits"),
        ("1..4\n«…»1", "three dots"),
        ("1..4\n.3«\u{200b}»2.", "editors do not show"),
        ("1 2 3\n4 «5.0» 6", "no decimals"),
        ("1;2\n«3,5»;4", "no decimals"),
        ("10 . 12 1\n«.8» 11 2\n13 14 . 3", "several cells"),
        ("1..4\n.32.«\t»\n...1\n4.3.", "other rows have none"),
        ("1..4\n.32.«,»\n...1\n4.3.", "other rows have none"),
        ("«1,0,4,»\n0,3,2,\n4,0,3", "ends with a separator"),
        (
            "«1.4»\n.32\n...1\n4.3.",
            "row 0 has 3 cells, and row 2 has 4",
        ),
        ("1  4\n 32 \n«1»\n4 3 2", "a space is not a cell"),
        ("«1:» 1.4\n2: .32\n3: 4.3", "starts with a label"),
        (
            "  1 2 3\n«A» 1 . 4\nB . 3 2\nC 4 . 3",
            "starts with a label",
        ),
        ("«2026-01-05»\n1.4\n.32\n4.3", "is not a row"),
        ("«No 1»\n1..4\n.32.", "is not a row"),
        ("1.4 «#» easy\n.32\n4.3", "a line of its own"),
        ("«#..#\n#..#»", "start with `#` are skipped"),
        ("«vec!»[vec![1, 2], vec![3, 4]]", "keep the brackets"),
        ("12../«34.»/..../....", "row 1 has 3 cells"),
        (&format!("«{}»", "1".repeat(80)), "9×9 with 81 cells"),
        (&format!("{whole} «3.4»"), "follows a whole grid"),
        (
            &format!("{0}\n«{0}»", "1".repeat(81)),
            "each is a whole grid",
        ),
        (&format!("1 2\n3 «{}»", "9".repeat(40)), "too many digits"),
        ("1 2\n3 «300»", "300 at (1, 1) is out of range"),
        ("1 2\n«-3» 4", "from 0 to 255"),
    ] {
        assert_refused(&format!("grid = '''\n{text}'''"), &bytes(), reason);
    }
}

#[test]
fn escapes_do_not_shift_the_place() {
    for written in [
        r#""12\n3«x»\n56""#,
        r#""\u0031\t2\r\n3\t«\u0078»""#,
        "\"\"\"\\\n  12\\n34\n5\\\n\n  «x»\n78\"\"\"",
        "\"\"\"12\n·«x»\"\"\"",
    ] {
        assert_refused(&format!("grid = {written}"), &bytes(), "\"x\" is not");
    }
    assert_refused(r"grid = '12«\»n34'", &bytes(), "a real line end");
}

#[test]
fn arrays_names_and_types() {
    let array = |length, item| Type::List(ListKind::Array(length), Box::new(item));
    let fixed = array(2, array(3, Type::int("u8")));
    for (toml, wanted, reason) in [
        (
            "grid = [«[1]», [2, 3], [4, 5]]",
            bytes(),
            "row 0 has 1 cell",
        ),
        (
            "grid = [«'12'», '34']",
            bytes(),
            "write each row as an array",
        ),
        (
            "grid = '«12»/34'",
            fixed.clone(),
            "row 0 has 2 cells, not 3",
        ),
        (
            "grid = «'123/456/789'»",
            fixed.clone(),
            "it has 3 rows, not 2",
        ),
        (
            "grid = { rows = «[[1, 2, 3]]» }",
            fixed,
            "has 2 items, not 1",
        ),
        (
            "grid = «'@a'»\ngrids.a = '1 2/300 4'",
            bytes(),
            "`a` is no `Vec<Vec<u8>>`: 300 at (1, 0)",
        ),
        ("grid = «'a'»\ngrids.a = '12/34'", bytes(), "lacks its `@`"),
        (
            "grid = '@a'\n[grids]\na = «'@b'»\nb = '12/34'",
            bytes(),
            "not defined yet",
        ),
    ] {
        assert_refused(toml, &wanted, reason);
    }
}

#[test]
fn grids_that_read_as_the_clean_one() {
    let clean = [[1, 0, 0, 4], [0, 3, 2, 0], [0, 0, 0, 1], [4, 0, 3, 0]].map(Vec::from);
    for text in [
        CSV.into(),
        CSV.replace('0', ""),
        CSV.replace(',', ";"),
        CSV.replace(',', "\t"),
        CSV.replace(',', "\u{a0}"),
        CSV.replace('\n', "\r\n"),
        CSV.replace('\n', "\r"),
        format!("```csv\n{CSV}```\n"),
        format!("#A An author\n#1 of 3, EASY!\n{CSV}"),
        format!("  ```\n{CSV}  ```\n"),
        "1.║.4\n.3║2.\n——\u{a0}——\n..║.1\n4.║3.".into(),
        "1.|.4\n.3|2.\n-----\n..|.1\n4.|3.".into(),
        "1 . |. 4 \n. 3 |2 . \n----+----\n. . |. 1 \n4 . |3 . \n".into(),
    ] {
        assert_eq!(parse(&text), Ok(clean.to_vec()), "{text:?}");
    }
}

#[test]
fn grids_that_are_refused_at_their_line() {
    let rows = CSV.replace(',', "");
    for (text, line, cause) in [
        (CSV.replace("\n4", "\n#DIV/0!"), 3, "a spreadsheet's error"),
        (CSV.replacen('1', "#N/A", 1), 0, "a spreadsheet's error"),
        (CSV.replace('2', "2.0"), 1, "a cell is a whole number"),
        (CSV.replace('\n', ",\n"), 0, "ends with a separator"),
        (format!("{CSV},,,\n"), 4, "only separators"),
        (format!("sep=,\n{CSV}"), 0, "remove titles"),
        (format!("Week 1\n{rows}"), 0, "\"Week 1\" is not a row"),
        (format!("Day 1\n{rows}Day 2\n{rows}"), 0, "several grids"),
        (
            format!("#A\n[Start]\n{rows}[Now]\n{rows}"),
            1,
            "several grids",
        ),
    ] {
        let error = parse(&text).expect_err(&text);
        let said = format!("{} {}", error.message, error.help);
        assert!(
            said.contains(cause) && error.line == line,
            "{text:?}: {error:?}"
        );
    }
}
