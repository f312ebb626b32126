//! The little that an exercise needs: a [`Grid`], a seeded [`Rng`], and [`show`].

#[doc(hidden)]
pub mod harness;
mod rng;

pub use rng::Rng;

/// Rows of cells, read as `grid[row][col]`. An empty cell holds 0.
pub type Grid = Vec<Vec<u8>>;

/// Adds a picture of `grid` to the film that `grader replay` plays.
///
/// Call it wherever you like. When no replay is being recorded, it does nothing.
#[inline]
pub fn show<T: Copy + TryInto<i64>>(grid: &[Vec<T>]) {
    if harness::record::wants_picture() {
        let number = |&cell: &T| cell.try_into().unwrap_or(i64::MAX);
        let rows = grid.iter().map(|row| row.iter().map(number).collect());
        harness::record::picture(rows.collect());
    }
}

/// This crate's own files. The grader compiles them for a course, so its kit always matches it.
#[doc(hidden)]
pub const SOURCES: &[(&str, &str)] = &[
    ("src/lib.rs", include_str!("lib.rs")),
    ("src/rng.rs", include_str!("rng.rs")),
    ("src/harness/mod.rs", include_str!("harness/mod.rs")),
    (
        "src/harness/error_text.rs",
        include_str!("harness/error_text.rs"),
    ),
    ("src/harness/libtest.rs", include_str!("harness/libtest.rs")),
    ("src/harness/message.rs", include_str!("harness/message.rs")),
    ("src/harness/record.rs", include_str!("harness/record.rs")),
    ("src/harness/steps.rs", include_str!("harness/steps.rs")),
    ("src/harness/wire.rs", include_str!("harness/wire.rs")),
];
