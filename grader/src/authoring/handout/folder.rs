//! Writes a handout into its folder, and never over anything that a person has put there.

use crate::course::handout::inventory::{self, Inventory};
use crate::course::handout::unfinished::WritingCommand;
use crate::course::writing::transaction::Transaction;
use crate::course::{COURSE_FILE, Course};
use crate::support::staging::Staging;
use crate::support::tree::{self, Tree};
use anyhow::{Result, ensure};
use std::path::Path;

/// The most files that are read of a handout on the disk.
pub const MAX_FILES: usize = 100_000;

/// Writes a handout into a vacant folder, or over an earlier one that nobody has changed. It goes
/// by way of the course's cache, so that a new folder appears whole or not at all.
pub fn write(course: &Course, folder: &Path, handout: &Tree) -> Result<()> {
    let staging = Staging::open(&course.cache())?;
    let transaction = Transaction {
        root: folder,
        writer: WritingCommand::Handout,
        staging: Some(&staging),
    };
    if transaction.create(handout)? {
        return Ok(());
    }
    transaction.undo()?;
    if tree::is_vacant(folder)? {
        return transaction.all_or_nothing(|| transaction.write(handout, &[]));
    }
    let earlier = Inventory::read(folder);
    refuse_other_content(folder, &earlier, handout)?;
    let mut changed = handout.clone();
    changed.retain(|name, content| {
        name == COURSE_FILE
            || !std::fs::read(folder.join(name)).is_ok_and(|present| present == *content)
    });
    // Without its settings, no grader takes the folder for a course while it is half written.
    // The inventory stays until it is replaced, so that the next run knows whose files these are.
    let mut to_remove = vec![COURSE_FILE.to_owned()];
    let is_outdated = |name: &&String| !handout.contains_key(*name) || changed.contains_key(*name);
    to_remove.extend(earlier.names().filter(is_outdated).cloned());
    transaction.write(&changed, &to_remove)?;
    transaction.finish()
}

fn refuse_other_content(folder: &Path, earlier: &Inventory, handout: &Tree) -> Result<()> {
    let shown = folder.display();
    ensure!(
        !earlier.is_empty(),
        "{shown} is not empty, and is no handout; name a new folder"
    );
    let mut names = tree::names_in(folder, "", MAX_FILES)?;
    // A walk leaves hidden files out, and these would be replaced.
    names.extend(
        handout
            .keys()
            .filter(|name| name.starts_with(".git"))
            .cloned(),
    );
    names.retain(|name| !inventory::changes_by_itself(name));
    for name in &names {
        if let Ok(content) = std::fs::read(folder.join(name)) {
            ensure!(
                earlier.came_with(name, &content) || handout.get(name) == Some(&content),
                "{shown} has other content ({name}); name a new folder"
            );
        }
    }
    Ok(())
}
