//! Reads a roster, as people write them and as platforms export them.

mod columns;
mod header;
pub mod list;

pub use columns::NAME_TITLES;
pub use list::{RosterPerson, spellings};

use super::{Sheet, letters};
use anyhow::Result;
use std::collections::HashSet;
use std::path::Path;

#[derive(Clone)]
pub struct Roster {
    pub sheet: Sheet,
    pub listed: Vec<RosterPerson>,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        Self::of(Sheet::read(path)?)
    }

    pub fn of(sheet: Sheet) -> Result<Self> {
        let listed = list::read(&sheet)?;
        Ok(Self { sheet, listed })
    }

    /// Names its students whom `new` lacks, each with their line.
    pub fn dropped_by(&self, new: &Self) -> Vec<String> {
        let kept: HashSet<String> = new
            .listed
            .iter()
            .flat_map(RosterPerson::spellings)
            .collect();
        let is_kept = |listed: &RosterPerson| match listed.has_namesake {
            // Their name would be found on the namesake's row.
            true => listed.keys.iter().any(|key| kept.contains(&letters(key))),
            false => listed.spellings().any(|name| kept.contains(&name)),
        };
        let students = self.listed.iter().filter(|listed| listed.is_student);
        let dropped = students.filter(|listed| !is_kept(listed));
        (dropped.map(|listed| format!("line {}: {}", listed.row.line, listed.name))).collect()
    }
}
