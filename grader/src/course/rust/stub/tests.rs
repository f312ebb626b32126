//! What a derived stub says. That it also compiles is tested through the command line.

use super::derive;
use crate::course::rust::sources::{LIB, Sources};

fn stub_of(solution: &str) -> String {
    let stub = derive(&Sources::from_texts([(LIB, solution)]), "own", &["given"]).unwrap();
    stub.text(LIB).unwrap()
}

#[test]
fn an_impl_goes_with_its_private_type_however_it_is_spaced() {
    let solution = "struct Own<T>(T);\nimpl<T> Own <T> { pub fn get() {} }\npub fn f() {}\n";
    assert_eq!(stub_of(solution), "pub fn f() {\n    todo!()\n}\n");
}

#[test]
fn a_use_keeps_only_what_is_left_or_given() {
    let solution = "use std::fmt;\nuse given::help;\nuse inner::{Shown, secret};\n\
        mod inner {\npub struct Shown;\npub fn secret() {}\n}\npub type Alias = Shown;\n";
    let stub = "use given::help;\nuse inner::Shown;\n\
        mod inner {\npub struct Shown;\n}\npub type Alias = Shown;\n";
    assert_eq!(stub_of(solution), stub);
}

#[test]
fn a_macro_is_not_kept_for_a_type_of_its_name() {
    let solution = "macro_rules! Id { () => { 77 } }\nstruct Id;\npub type Alias = Id;\n";
    assert_eq!(stub_of(solution), "struct Id;\npub type Alias = Id;\n");
}

#[test]
fn a_constant_waits_for_the_function_that_it_needs() {
    let solution = "const fn f() -> u8 { 77 }\nconst A: u8 = f();\npub const B: u8 = A;\n";
    let stub = "// This compiles once `f` is written:\n// const A: u8 = f();\n\
        // This compiles once `f` is written:\n// pub const B: u8 = A;\n";
    assert_eq!(stub_of(solution), stub);
}
