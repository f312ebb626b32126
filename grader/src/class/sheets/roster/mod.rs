//! Reads a roster, and finds each submission's row on it.

mod columns;
mod header;
pub mod list;
pub mod matching;

pub use columns::NAME_TITLES;
pub use list::{Listed, read, spellings};

use super::{Sheet, letters};
use anyhow::Result;
use std::collections::HashSet;

/// The students of `old` whom `new` lacks, each with their line.
pub fn dropped(old: &Sheet, new: &Sheet) -> Result<Vec<String>> {
    let (old, new) = (list::read(old)?, list::read(new)?);
    let kept: HashSet<String> = new.iter().flat_map(Listed::spellings).collect();
    let is_kept = |listed: &Listed| match listed.has_namesake {
        // Their name would be found on the namesake's row.
        true => listed.keys.iter().any(|key| kept.contains(&letters(key))),
        false => listed.spellings().any(|name| kept.contains(&name)),
    };
    let dropped = old
        .iter()
        .filter(|listed| listed.is_student && !is_kept(listed));
    Ok(dropped
        .map(|it| format!("line {}: {}", it.row.line, it.name))
        .collect())
}
