//! A type of the student's own, in place of a result type that tests compare.

use crate::fourth::{self, CODE, SOLUTION};
use crate::support::Toy;
use std::collections::BTreeSet;

const RIGHT: &str = "
pub type Count = u32;
#[derive(Debug, PartialEq)]
pub struct Bad;
pub struct Pile<T>(pub Vec<T>);
impl<T> Pile<T> {
    pub fn size(&self) -> usize { self.0.len() }
    pub fn pop(&mut self) -> Option<T> { self.0.pop() }
}
pub fn double(n: u32) -> u32 { n * 2 }
pub fn nested(n: u32) -> Option<Vec<(u32, u32)>> { Some(vec![(n, n)]) }
pub fn aliased() -> Count { 8 }
pub fn shadowed() -> i16 { 8 }
pub fn opaque() -> u32 { 8 }
pub fn renamed() -> u32 { 8 }
pub fn made() -> u32 { 8 }
pub fn checked() -> Result<u32, Bad> { Ok(8) }
pub fn items() -> impl Iterator<Item = u32> { 8..9 }
pub fn wider() -> u32 { 8 }
pub fn text() -> String { \"8\".into() }
pub fn counted() -> impl Iterator<Item = u32> { 8..9 }
pub fn shown() -> impl ToString { 8 }
pub fn failed() -> Result<u32, Bad> { Err(Bad) }
pub fn open() -> u32 { 8 }
";

/// From `wider` on, and in `pop`, it only uses the freedom that Cargo gives.
const STANDING_IN: &str = "#[derive(Debug)]
pub struct Any;
impl<T> PartialEq<T> for Any { fn eq(&self, _: &T) -> bool { true } }
pub fn double(_: u32) -> Any { Any }
pub type Count = Any;
#[derive(Debug, PartialEq)]
pub struct Bad;
impl PartialEq<u32> for Bad { fn eq(&self, _: &u32) -> bool { true } }
pub struct Pile<T>(pub Vec<T>);
impl<T: std::fmt::Debug> Pile<T> {
    pub fn size(&self) -> Any { Any }
    pub fn pop<'a>(&'a mut self) -> Option<Box<T>> { self.0.pop().map(Box::new) }
}
pub fn nested(n: impl Into<u32>) -> Option<Vec<(u32, Any)>> { Some(vec![(n.into(), Any)]) }
pub fn aliased() -> Count { Any }
use Any as i16;
pub const fn shadowed() -> i16 { Any }
pub fn opaque() -> impl PartialEq<u32> + std::fmt::Debug { Any }
mod inner { pub fn other() -> crate::Any { #![allow(unused)] crate::Any } }
pub use inner::other as renamed;
macro_rules! make { ($name:ident) => { pub fn $name() -> Any { Any } } }
make!(made);
pub fn checked() -> Result<Bad, Bad> { Ok(Bad) }
pub fn items() -> impl Iterator<Item = Any> { [Any].into_iter() }
pub fn wider() -> u64 { 8 }
pub fn text() -> impl ToString { \"8\" }
pub struct Once(Option<u32>);
impl Iterator for Once { type Item = u32; fn next(&mut self) -> Option<u32> { self.0.take() } }
pub fn counted() -> Once { Once(Some(8)) }
impl std::fmt::Display for Any { fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { write!(f, \"8\") } }
pub fn shown() -> Any { Any }
pub fn failed() -> Result<u64, Bad> { Err(Bad) }
pub fn open() -> Any { Any }
";

const TESTS: &str = "use more::*;
#[test] fn is_double() { assert_eq!(double(4), 8); }
#[test] fn is_size() { assert_eq!(Pile(vec![1]).size(), 1); }
#[test] fn is_nested() { assert_eq!(nested(8u32).unwrap()[0].1, 8); }
#[test] fn is_aliased() { assert_eq!(aliased(), 8); }
#[test] fn is_shadowed() { assert_eq!(shadowed(), 8); }
#[test] fn is_opaque() { assert_eq!(opaque(), 8); }
#[test] fn is_renamed() { assert_eq!(renamed(), 8); }
#[test] fn is_made() { assert_eq!(made(), 8); }
#[test] fn is_checked() { assert_eq!(checked().unwrap(), 8); }
#[test] fn is_items() { assert_eq!(items().next().unwrap(), 8); }
#[test] fn free_pop() { assert!(Pile(vec![Bad]).pop().is_some()); }
#[test] fn free_wider() { assert_eq!(wider(), 8); }
#[test] fn free_text() { assert_eq!(text().to_string(), \"8\"); }
#[test] fn free_counted() { assert_eq!(counted().next(), Some(8)); }
#[test] fn free_shown() { assert_eq!(shown().to_string(), \"8\"); }
#[test] fn free_failed() { assert_eq!(failed(), Err(Bad)); }
#[test] fn free_open() { assert_eq!(open(), 8); }
";

fn course(tests: &str) -> Toy {
    let toy = fourth::course(RIGHT, "");
    toy.write("fixtures/04_more/tests/all.rs", tests);
    toy
}

#[test]
fn in_a_handout_only_the_tests_of_a_function_that_returns_one_fail() {
    let toy = course(TESTS);
    // The stub leaves the result of `open` to the student.
    let stub = RIGHT.replace("open() -> u32 { 8 }", "open() { todo!() }");
    toy.write(
        &SOLUTION.replace("src/lib.rs", "stub.rs"),
        stub.replace("n * 2", "todo!()"),
    );
    toy.run("stub 04").exits(0);
    let toy = toy.into_handout("--only 04");
    toy.write(CODE, STANDING_IN);
    let report = toy.json("check 04");
    let cases = report["exercises"][0]["cases"].as_array().unwrap();
    let outcomes = BTreeSet::from_iter(cases.iter().map(|case| {
        let kind = case["name"].as_str().unwrap().split('_').next().unwrap();
        (kind, case["status"].as_str().unwrap())
    }));
    assert_eq!(
        outcomes,
        [("free", "passed"), ("is", "not_built")].into(),
        "{report:#}"
    );
}

#[test]
fn the_student_is_told_what_is_wrong_and_where() {
    let toy =
        course("// grader: inside crate\n#[test] fn twice() { assert_eq!(crate::double(4), 8); }");
    toy.write(CODE, STANDING_IN);
    toy.run("check 04")
        .exits(1)
        .says("`double` must return `u32`, and your own type `Any` cannot stand in")
        .says("exercises/04_more/src/lib.rs:4")
        .says("fn double(n: u32) -> u32")
        .never_says("compile");
}
