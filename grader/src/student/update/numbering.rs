//! How the exercises of two handouts relate. An exercise is known by its name, whatever its number.

use crate::course::ExerciseId;
use crate::course::handout::inventory::Inventory;
use crate::support::files;
use anyhow::{Context, Result, bail};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The folders that hold one folder for each exercise.
const PARENTS: [&str; 3] = ["exercises", "fixtures", "solutions"];

/// The exercise that a file of the course belongs to.
pub fn exercise_of(name: &str) -> Option<ExerciseId> {
    let (parent, rest) = name.split_once('/')?;
    ExerciseId::from_folder_name(rest.split_once('/')?.0).filter(|_| PARENTS.contains(&parent))
}

pub struct Numbering {
    old: BTreeSet<ExerciseId>,
    pub new: BTreeSet<ExerciseId>,
}

pub struct Move<T> {
    pub from: T,
    pub to: T,
}

impl Numbering {
    pub(super) fn between(old: &Inventory, new: &Inventory) -> Self {
        let ids = |of: &Inventory| of.names().filter_map(|name| exercise_of(name)).collect();
        Self {
            old: ids(old),
            new: ids(new),
        }
    }

    pub fn added(&self) -> impl Iterator<Item = &ExerciseId> {
        (self.new.iter()).filter(|id| namesake(id, &self.old).is_none())
    }

    pub fn dropped(&self) -> impl Iterator<Item = &ExerciseId> {
        (self.old.iter()).filter(|id| namesake(id, &self.new).is_none())
    }

    pub fn renumbered(&self) -> impl Iterator<Item = Move<&ExerciseId>> {
        self.new.iter().filter_map(|to| {
            let from = namesake(to, &self.old)?;
            (from != to).then_some(Move { from, to })
        })
    }

    /// Where a file of the old handout lies once the folders have moved.
    pub(super) fn new_name(&self, name: &str) -> String {
        if let Some(old) = exercise_of(name)
            && let Some(new) = namesake(&old, &self.new)
        {
            return name.replacen(&old.folder_name(), &new.folder_name(), 1);
        }
        name.into()
    }

    /// Gives each exercise's folders its new number. Nothing moves unless all is clear.
    pub(super) fn move_folders(&self, root: &Path) -> Result<()> {
        let mut moves = Vec::new();
        for parent in PARENTS.map(|parent| root.join(parent)) {
            if parent.is_dir() {
                moves.extend(self.moves_in(root, &parent)?);
            }
        }
        for Move { from, to } in moves {
            std::fs::rename(&from, to).with_context(|| {
                let from = from.display();
                format!("cannot rename {from}; close what is using it, and update again")
            })?;
        }
        Ok(())
    }

    fn moves_in(&self, root: &Path, parent: &Path) -> Result<Vec<Move<PathBuf>>> {
        let exercise_at = |path: &PathBuf| ExerciseId::from_folder_name(&files::name_of(path));
        let present: Vec<ExerciseId> = files::list(parent)?
            .iter()
            .filter_map(exercise_at)
            .collect();
        let path = |id: &ExerciseId| parent.join(id.folder_name());
        let mut moves = Vec::new();
        for id in &self.new {
            let mut found: Vec<&ExerciseId> =
                present.iter().filter(|p| p.name == id.name).collect();
            // Beside a folder that a handout names, any other is the student's own copy.
            let is_named = |other: &&ExerciseId| *other == id || self.old.contains(other);
            if found.iter().any(is_named) {
                found.retain(is_named);
            }
            match found[..] {
                [old] if old != id => moves.push(Move {
                    from: path(old),
                    to: path(id),
                }),
                [first, second, ..] => bail!(
                    "{} and {} are both {id} now; move out the one that does not hold your work",
                    files::relative(&path(first), root),
                    files::relative(&path(second), root)
                ),
                _ => {}
            }
        }
        Ok(moves)
    }
}

fn namesake<'s>(id: &ExerciseId, among: &'s BTreeSet<ExerciseId>) -> Option<&'s ExerciseId> {
    among.iter().find(|other| other.name == id.name)
}
