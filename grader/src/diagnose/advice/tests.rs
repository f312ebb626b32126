//! Holds the advisers against the compiler's real errors.

use super::add_to;
use crate::build::rustc::diagnostic::Diagnostic;
use crate::build::{CompileFailure, Package};
use crate::course::rust::sources::LIB;
use std::process::Command;

/// The advice for a function `f`, of which `rest` is all that follows the name.
fn advice_for(rest: &str) -> Vec<String> {
    let package = Package::for_tests(&format!("pub struct Bad;\npub fn f{rest}\n"));
    let course = tempfile::tempdir().unwrap();
    let folder = course.path().join(&package.folder);
    package.sources.write_to(&folder).unwrap();
    let output = Command::new("rustc")
        .args(["--edition=2024", "--crate-type=lib", "--emit=metadata"])
        .args(["--error-format=json", &format!("{}/{LIB}", package.folder)])
        .current_dir(&course)
        .output()
        .unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    let diagnostics = messages.lines().filter_map(Diagnostic::parse);
    let mut failure = CompileFailure {
        folder: package.folder.clone(),
        errors: diagnostics.filter(|message| message.is_error).collect(),
    };
    assert!(!failure.errors.is_empty(), "{rest}\n{messages}");
    add_to(&mut failure, &package);
    let errors = failure.errors.into_iter();
    errors.filter_map(|error| error.advice).collect()
}

/// Each pair is the rest of a function, and a part of its advice.
fn advises(pairs: &[(&str, &str)]) {
    for (rest, part) in pairs {
        let advice = advice_for(rest).concat();
        assert!(advice.contains(part), "{rest}\n{advice}");
    }
}

#[test]
fn pieces_of_a_text_are_not_cloned() {
    advises(&[(
        "(line: &str) -> Vec<String> { line.split(' ').collect() }",
        "`Vec<&str>`",
    )]);
}

#[test]
fn a_row_cannot_leave_its_grid() {
    advises(&[(
        "(g: &Vec<Vec<u8>>) { let row = g[0]; }",
        "`g[0]` stays in its list",
    )]);
}

#[test]
fn python_and_c_are_recognised() {
    advises(&[
        (
            "(a: u8, b: u8) -> u8 {\nlet c = a // b;\nlet d = c;\nd }",
            "`//` starts a comment",
        ),
        (
            "(a: u8, b: u8) -> (u8, u8) {\n(a // b, a % b)\n}",
            "`//` starts a comment",
        ),
        (
            "(a: u8) {\nb = []\nfor i in range(a):\n b.push(i)\n}",
            "Python's layout",
        ),
        ("(a: u8) { for i in range(a) {} }", "no `range`"),
        ("(a: u8) -> u8 { a ** 2 }", "no `**`"),
        ("(a: u8) { if a == 0 {} elif a == 1 {} }", "no `elif`"),
        ("(a: &[u8]) { if 1 not in a {} }", "no `not in`"),
        (
            "(a: &[u8]) -> bool { if 1 in a { true } else { false } }",
            "contains",
        ),
        (
            "(a: &[u8]) -> Vec<u8> { [x for x in a] }",
            "no list comprehension",
        ),
        ("(a: &[u8]) { let b = a[1:]; }", "A slice is written"),
        ("(a: u8) -> (u8, u8) {\nreturn a, a;\n}", "needs brackets"),
        (
            "() { let mut a = Vec::new(); a.push(1, 2); }",
            "`push((a, b))`",
        ),
        ("(a: u8) { if a & 1 {} }", "neither true nor false"),
    ]);
}

#[test]
fn results_that_get_lost_are_explained() {
    advises(&[
        (
            "(a: u8) -> Result<u8, Bad> {\nif a == 0 {\nErr(Bad);\n}\nOk(a) }",
            "put `return` in front",
        ),
        (
            "(a: &str) -> Result<u8, Bad> { Ok(a.parse::<u8>()?) }",
            "this one is no `Bad`",
        ),
        ("(a: &[u8]) -> u8 { *a.first()? }", "Keep its signature"),
        (
            "(mut a: Vec<u8>) -> Vec<u8> {\nlet b = a.truncate(a.len() / 2);\nb }",
            "`truncate` does its work in place",
        ),
        (
            "(a: Option<(u8, u8)>) {\nlet (b, c) = a;\n}",
            "in both cases",
        ),
        (
            "(a: u8) -> String { println!(\"{a}\") }",
            "Printing shows text",
        ),
    ]);
}

#[test]
fn moves_borrows_and_types_are_explained() {
    advises(&[
        (
            "(row: Vec<u8>) -> Vec<Vec<u8>> { let mut g = vec![]; for _ in 0..2 { g.push(row); } g }",
            "first turn gives `row` away",
        ),
        (
            "(row: Vec<u8>) -> usize { drop(row); row.len() }",
            "`row` was given away",
        ),
        (
            "(row: &mut Vec<u8>) {\nfor x in row.iter() {\nrow.push(*x);\n} }",
            "holds on to `row`",
        ),
        (
            "(row: &[u8]) -> Vec<u8> { row.iter().collect() }",
            "`.cloned()` before",
        ),
        (
            "(row: &[u8]) -> u8 { row[row[0]] }",
            "`row[0]` is of type `u8`",
        ),
        (
            "(row: &mut Vec<u8>, size: usize) { row.push(size); }",
            "`size` is of type `usize`, and `u8`",
        ),
        (
            "(a: &str) -> Option<String> { let b = Some(a); b }",
            "is a `&str`, borrowed text",
        ),
        ("(a: Bad) -> (Bad, Bad) { (a, a) }", "cannot be copied"),
        (
            "(a: &mut Vec<u8>) { std::mem::swap(&mut a[0], &mut a[1]); }",
            "lent twice at once",
        ),
        (
            "(a: &Vec<u8>) {\nlet mut b = a;\nb[0] = 1; }",
            "`b` is no copy",
        ),
        (
            "() -> Vec<Box<dyn Send>> { let a = vec![Box::new(Bad)]; a }",
            "type of its first item",
        ),
    ]);
}

#[test]
fn an_error_that_is_plain_enough_or_only_looks_familiar_gets_no_advice() {
    for rest in [
        "(a: u8) -> u8 {\nlet c = a // a copy\nlet d = c;\nd }",
        "(a: u8) -> bool { for i in 0..a { if i == 3 { false } } true }",
        "(a: &u8) -> u8 { a }",
        "() -> String { \"no\" }",
    ] {
        assert_eq!(advice_for(rest), [""; 0], "{rest}");
    }
}

#[test]
fn marked_code_is_quoted_whatever_stands_before_it() {
    let rest = "(row: &[u8], at: u8) -> u8 {\n\tlet _ = 'é'; row[at] }";
    advises(&[(rest, "`at` is of type `u8`")]);
}
