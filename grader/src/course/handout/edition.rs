//! Which of two handouts was written from the later state of its course.

use super::integrity::NO_EDITS_NOTICE;
use super::inventory::{self, Inventory};
use crate::support::files;
use anyhow::Result;
use std::path::Path;
use std::time::UNIX_EPOCH;

pub(crate) const FILE: &str = ".handout-edition";

/// The oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Edition {
    FirstRelease,
    SecondRelease,
    Dated { milliseconds: u128 },
}

impl Edition {
    /// `None` if damage hides it.
    pub fn of(folder: &Path, listed: &Inventory) -> Option<Self> {
        if listed.lists(FILE) {
            let text = files::read_text(&folder.join(FILE)).ok();
            let text = text.filter(|text| listed.came_with(FILE, text.as_bytes()))?;
            let milliseconds = text.trim().parse().ok()?;
            return Some(Self::Dated { milliseconds });
        }
        Some(match listed.lists(NO_EDITS_NOTICE) {
            true => Self::SecondRelease,
            false => Self::FirstRelease,
        })
    }
}

/// The content of [`FILE`]: when the course was last changed. Unlike the time of writing, that
/// gives the same handout for as long as the course stays as it is.
pub(crate) fn spell(course_root: &Path) -> Result<String> {
    let parts = ["exercises", "fixtures", "solutions"];
    let mut paths = Vec::from_iter(
        (parts.iter()).flat_map(|part| files::walk_readable(&course_root.join(part))),
    );
    paths.retain(|path| !inventory::changes_by_itself(&files::name_of(path)));
    // A removed file shows only in the time of its folder.
    let with_folders = paths.iter().flat_map(|path| path.ancestors().take(2));
    let times = with_folders.filter_map(|path| path.metadata().ok()?.modified().ok());
    let latest = times.fold(UNIX_EPOCH, Ord::max);
    Ok(format!(
        "{}\n",
        latest.duration_since(UNIX_EPOCH)?.as_millis()
    ))
}
