//! The sentence under a compiler's error.

use crate::support::{PICTURES, Toy};

/// Each is the rest of a function, with a part of its advice or with none.
fn advises(all: &[(&str, &str)]) {
    let toy = Toy::new();
    for (code, advice) in all {
        toy.write(PICTURES, format!("pub struct Bad;\npub fn f{code}\n"));
        let run = toy.run("check 01");
        run.exits(1).says("does not compile");
        match *advice {
            "" => run.never_says("advice:"),
            _ => run.says(advice),
        };
    }
}

#[test]
fn other_languages() {
    advises(&[
        (
            "(a: u8, b: u8) -> u8 {\nlet c = a // b;\nlet d = c;\nd }",
            "`//` starts a comment",
        ),
        (
            "(a: u8, b: u8) -> (u8, u8) {\n(a // b, a % b)\n}",
            "`//` starts a comment",
        ),
        ("(a: u8) -> u8 {\nlet c = a // a copy\nlet d = c;\nd }", ""),
        (
            "(a: u8) {\nb = []\nfor i in range(a):\n b.push(i)\n}",
            "Python's layout",
        ),
        ("(a: u8) { for i in range(a) {} }", "no `range`"),
        ("(a: u8) -> u8 { a ** 2 }", "no `**`"),
        ("(a: u8) { if a == 0 {} elif a == 1 {} }", "no `elif`"),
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
fn results() {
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
        (
            "(a: u8) -> bool { for i in 0..a { if i == 3 { false } } true }",
            "",
        ),
    ]);
}

#[test]
fn ownership_and_types() {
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
        ("(a: &u8) -> u8 { a }", ""),
        ("() -> String { \"no\" }", ""),
    ]);
}
