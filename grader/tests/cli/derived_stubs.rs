//! A derived stub compiles without a warning, and holds none of the solution.

use crate::fourth::{self, CODE};

/// Whatever is named `secret`, or is 77, must go.
const SOLUTION: &str = r#"use std::collections::HashMap;
use std::fmt::{self, Display};
use inner::{Node, secret_helper};

pub const fn double(n: u8) -> u8 { n * 77 }
pub const fn first<T>(all: Vec<T>, mut n: u8) -> Vec<T> { n += 77; all }
const fn secret_free() -> u8 { 77 }
pub const FOUR: u8 = double(2);
pub const FIVE: u8 = FOUR + 1;
pub const MOST: u8 = u8::MAX;
const MAX: u8 = 77;
const SIZE: usize = 3;
type Id = u32;

mod inner {
    #[derive(Clone)]
    pub struct Node(pub u8);
    impl Node { pub fn secret(&self) {} }
    pub fn secret_helper() {}
}
mod secret_module { pub struct Secret; impl Clone for Secret { fn clone(&self) -> Self { Self } } }

#[derive(Clone)]
pub struct Tree { nodes: HashMap<Id, Node>, cells: [u8; SIZE] }
struct Secret;
pub struct Walk(Cursor);
struct Cursor;

impl Tree {
    const SECRET: u8 = 77;
    pub fn with(mut self, (mut a, b): (u8, u8)) -> Self { a += 77; self.cells[0] = a; self }
    pub fn all(&self) -> impl Iterator<Item = &u8> + Clone { self.cells.iter().take(77) }
    pub fn rows(&self) -> Option<impl ExactSizeIterator + Iterator<Item = impl Display>> { Some([77].into_iter()) }
}
impl Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result { write!(f, "77") }
}
impl From<Secret> for Tree { fn from(_: Secret) -> Self { panic!() } }
impl Iterator for Walk {
    type Item = u8;
    fn next(&mut self) -> Option<u8> { Some(77) }
}

pub fn adder(n: u8) -> impl Fn(&str, u8) -> u8 + Copy { move |_, m| n + m + 77 }
pub fn later() -> impl Future<Output = u8> { async { 77 } }
pub fn shape() -> impl Shape { Dot }

pub trait Shape {
    fn area(&self) -> u8;
    fn twice(&self) -> u8 { self.area() * 77 }
}
struct Dot;
impl Shape for Dot { fn area(&self) -> u8 { 77 } }

macro_rules! shape {
    ($name:ident, $area:expr) => {
        pub struct $name;
        impl Shape for $name { fn area(&self) -> u8 { $area } }
    };
}
shape!(Disc, 3 * 77);
macro_rules! secret_macro { () => { 77 }; }
thread_local!(static SECRET: u8 = 77);

#[macro_export]
macro_rules! list {
    (@secret $x:expr) => { 77 };
    ($($x:expr),*) => { vec![$($x + 77),*] };
}
"#;

#[test]
fn whatever_kinds_of_item_the_solution_has() {
    let toy = fourth::course(SOLUTION, "call = 'double', args = { n = 1 }, returns = 77");
    toy.run("stub 04").exits(0);
    let stub = toy.read(CODE);
    assert!(
        !stub.contains("77") && !stub.to_lowercase().contains("secret"),
        "{stub}"
    );
    for kept in [
        "pub const MOST",
        "// pub const FIVE",
        "shape!(Disc",
        "($($x:expr),*) => {",
        "impl Display for Tree",
    ] {
        assert!(stub.contains(kept), "{kept} is not in {stub}");
    }
    toy.run("check 04").says("Not started");
    toy.run("verify 04").never_says("the stub of");
}
