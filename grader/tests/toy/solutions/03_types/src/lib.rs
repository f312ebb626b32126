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
    (single / 3.0, double / 3.0)
}

/// The arguments as they are.
pub fn extremes(big: u128, small: i128, flag: bool) -> (u128, i128, bool) {
    (big, small, flag)
}

/// `text`, then `end`.
pub fn ended(text: &str, end: char) -> String {
    format!("{text}{end}")
}

/// The path of `name` in `folder`.
pub fn inside(folder: &Path, name: String) -> PathBuf {
    format!("{}/{name}", folder.display()).into()
}

/// `first`, then `second`.
pub fn joined(first: &[Shade], second: [Shade; 2]) -> VecDeque<Shade> {
    first.iter().copied().chain(second).collect()
}

/// The same pairs.
pub fn by_key(pairs: HashMap<String, i32>) -> BTreeMap<String, i32> {
    pairs.into_iter().collect()
}

/// The same items.
pub fn unordered(items: BTreeSet<(u8, char)>) -> HashSet<(u8, char)> {
    items.into_iter().collect()
}

/// The shade, or the error "dark".
pub fn required(shade: Option<Box<Shade>>) -> Result<Shade, String> {
    shade.map(|shade| *shade).ok_or_else(|| "dark".into())
}

/// `shape`, with `Empty` after it.
pub fn paired(shape: Shape) -> Shape {
    Shape::Both(Box::new(shape), Box::new(Shape::Empty))
}
