//! 03 Types: every kind of value goes there and back.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

pub type Shade = u8;

pub struct Point {
    pub row: usize,
    pub col: usize,
}

pub struct Metres(pub u32);

pub enum Shape {
    Empty,
    Dot(Point),
    Line { length: Metres },
    Both(Box<Shape>, Box<Shape>),
}

/// A third of each number.
pub fn thirds(single: f32, double: f64) -> (f32, f64) {
    todo!()
}

/// The arguments as they are.
pub fn extremes(big: u128, small: i128, flag: bool) -> (u128, i128, bool) {
    todo!()
}

/// `text`, then `end`.
pub fn ended(text: &str, end: char) -> String {
    todo!()
}

/// The path of `name` in `folder`.
pub fn inside(folder: &Path, name: String) -> PathBuf {
    todo!()
}

/// `first`, then `second`.
pub fn joined(first: &[Shade], second: [Shade; 2]) -> VecDeque<Shade> {
    todo!()
}

/// The same pairs.
pub fn by_key(pairs: HashMap<String, i32>) -> BTreeMap<String, i32> {
    todo!()
}

/// The same items.
pub fn unordered(items: BTreeSet<(u8, char)>) -> HashSet<(u8, char)> {
    todo!()
}

/// The shade, or the error "dark".
pub fn required(shade: Option<Box<Shade>>) -> Result<Shade, String> {
    todo!()
}

/// `shape`, with `Empty` after it.
pub fn paired(shape: Shape) -> Shape {
    todo!()
}
