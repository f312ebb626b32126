//! The format of a handout, and which of two handouts was written later.
//!
//! A change to any form that a handout stores raises [`FORMAT`], and needs a step in
//! `migration::handout`. Two things must stay readable for every grader, as students fetch a newer
//! grader by updating with their old one: the inventory, and the key `format` in [`FILE`].

use super::inventory::{self, Inventory};
use super::ready;
use crate::course::problem::Problem;
use crate::migration;
use crate::support::files;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::time::UNIX_EPOCH;

/// The format of the handouts that this grader writes. It also reads all earlier ones.
pub(crate) const FORMAT: u32 = 3;
/// Holds the [`Edition`]. It is no hidden file, so that it survives a careless copy.
pub(crate) const FILE: &str = "fixtures/handout.json";

/// Of two editions, the later one is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Edition {
    pub format: u32,
    /// When the course was last changed, in milliseconds since 1970, if the handout says so. Unlike
    /// the time of writing, this gives the same handout for as long as the course stays as it is.
    pub course_changed_at: Option<u64>,
}

impl Edition {
    /// The edition of the handout in `folder`. It is unknown if damage hides it.
    pub fn of(folder: &Path, listed: &Inventory) -> Option<Self> {
        if !listed.lists(FILE) {
            return Some(Self::unstated(listed));
        }
        let content = files::read(&folder.join(FILE)).ok()?;
        Self::stated(folder).filter(|_| listed.came_with(FILE, &content))
    }

    /// What the handout in `folder` says of itself, whether or not its inventory agrees.
    pub fn stated(folder: &Path) -> Option<Self> {
        serde_json::from_str(&files::read_text(&folder.join(FILE)).ok()?).ok()
    }

    /// The edition of a handout that came without [`FILE`].
    pub fn unstated(listed: &Inventory) -> Self {
        Self {
            format: migration::handout::unstated_format(|name| listed.lists(name)),
            course_changed_at: None,
        }
    }

    /// Refuses a handout whose stored answers this grader could misread.
    pub fn refuse_newer(self, root: &Path) -> Result<(), Problem> {
        let format = self.format;
        if format <= FORMAT {
            return Ok(());
        }
        let here = std::env::current_dir().unwrap_or_default();
        let command = ready::install_command(root, &here);
        Err(Problem::new(
            format!(
                "this handout has format {format}, and this grader reads formats up to {FORMAT}"
            ),
            format!("install the grader that came with it: {command}"),
        ))
    }
}

/// The content of [`FILE`] for a new handout of the course in this folder.
pub(crate) fn spell(course_root: &Path) -> Result<String> {
    let mut paths = Vec::new();
    for part in ["exercises", "fixtures", "solutions"] {
        paths.extend(files::walk_readable(&course_root.join(part)));
    }
    paths.retain(|path| !inventory::changes_by_itself(&files::name_of(path)));
    let last_change = paths
        .iter()
        // A removed file shows only in the time of its folder.
        .flat_map(|path| path.ancestors().take(2))
        .filter_map(|path| path.metadata().ok()?.modified().ok())
        .fold(UNIX_EPOCH, Ord::max);
    let milliseconds = last_change.duration_since(UNIX_EPOCH)?.as_millis();
    let edition = Edition {
        format: FORMAT,
        course_changed_at: Some(milliseconds.try_into().context("a file's time is absurd")?),
    };
    Ok(serde_json::to_string(&edition)? + "\n")
}
