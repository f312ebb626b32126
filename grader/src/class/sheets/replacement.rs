//! What a new roster or new adjustments withdraw from an output folder that remembers others.

use super::Sheet;
use super::adjustments::MAX_FILE_BYTES;
use crate::class::output::STAFF_FOLDER;
use crate::support::files;
use crate::support::words::{count, join};
use anyhow::Result;
use std::path::{Path, PathBuf};

const FOLDER: &str = "replaced";
const LINES_SHOWN: usize = 20;

/// A remembered file, and the one that takes its place.
pub struct Replacement<'a> {
    pub old: PathBuf,
    pub new: &'a Sheet,
    /// What a line of it stands for, such as "adjustment".
    pub noun: &'static str,
}

impl Replacement<'_> {
    /// Copies the old file, and gives a notice if `withdrawn` finds lines of it that are lost.
    pub fn prepare(
        &self,
        root: &Path,
        withdrawn: impl FnOnce(&Sheet) -> Result<Vec<String>>,
    ) -> Result<Option<String>> {
        let old = Sheet::read_up_to(&self.old, MAX_FILE_BYTES);
        if !self.old.exists() || old.as_ref().is_ok_and(|old| old.text == self.new.text) {
            return Ok(None);
        }
        let copy = self.copy_old(root)?;
        let (new, copy) = (self.new.path.display(), copy.display());
        let opening = format!(
            "{new} takes the place of the file that {} remembers",
            root.display()
        );
        let Ok(lines) = old.and_then(|old| withdrawn(&old)) else {
            return Ok(Some(format!(
                "{opening}, which cannot be read and is kept as {copy}."
            )));
        };
        if lines.is_empty() {
            return Ok(None);
        }
        let shown = lines.iter().take(LINES_SHOWN);
        let mut list = join(
            shown.map(|line| format!("  {}\n", line.replace('\n', " "))),
            "",
        );
        if lines.len() > LINES_SHOWN {
            list += &format!("  and {} more\n", lines.len() - LINES_SHOWN);
        }
        Ok(Some(format!(
            "{opening}, and withdraws {}:\n{list}\
             The old file is kept as {copy}.\n\
             To keep what it says, copy those lines into your new file, and run `grader grade` \
             with that again.\n",
            count(lines.len(), self.noun)
        )))
    }

    /// Under a name that holds from now on, whatever becomes of this run.
    fn copy_old(&self, root: &Path) -> Result<PathBuf> {
        let (content, name) = (files::read(&self.old)?, files::name_of(&self.old));
        let folder = root.join(STAFF_FOLDER).join(FOLDER);
        let mut number = 1;
        loop {
            let copy = folder.join(format!("{number:03}-{name}"));
            if !copy.exists() || files::read(&copy)? == content {
                files::write_if_changed(&copy, content)?;
                return Ok(copy);
            }
            number += 1;
        }
    }
}
