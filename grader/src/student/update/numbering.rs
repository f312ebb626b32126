//! How the exercises of two handouts relate. An exercise is known by its name, whatever its number.

use crate::course::ExerciseId;
use crate::course::handout::inventory::Inventory;
use crate::support::files;
use anyhow::{Context, Result, bail};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The folders that hold one folder for each exercise.
const PARENTS: [&str; 3] = ["exercises", "fixtures", "solutions"];

/// The exercises of the handout that a copy came from, and of the one that it is updated to.
pub(super) struct Numbering {
    pub old: BTreeSet<ExerciseId>,
    pub new: BTreeSet<ExerciseId>,
}

/// An exercise, or one of its folders, under its old number and under its new one.
pub(super) struct Renumbered<T> {
    pub from: T,
    pub to: T,
}

impl Numbering {
    pub fn between(old: &Inventory, new: &Inventory) -> Self {
        let exercises_in = |inventory: &Inventory| {
            inventory
                .names()
                .filter_map(|name| exercise_of(name))
                .collect()
        };
        Self {
            old: exercises_in(old),
            new: exercises_in(new),
        }
    }

    pub fn added(&self) -> impl Iterator<Item = &ExerciseId> {
        self.new
            .iter()
            .filter(|id| namesake(id, &self.old).is_none())
    }

    pub fn dropped(&self) -> impl Iterator<Item = &ExerciseId> {
        self.old
            .iter()
            .filter(|id| namesake(id, &self.new).is_none())
    }

    pub fn renumbered(&self) -> impl Iterator<Item = Renumbered<&ExerciseId>> {
        self.new.iter().filter_map(|to| {
            let from = namesake(to, &self.old)?;
            (from != to).then_some(Renumbered { from, to })
        })
    }

    /// The old handout's inventory, with each file where it lies once the folders have moved.
    pub fn renumber(&self, old: Inventory) -> Inventory {
        let entries = old.0.into_iter();
        Inventory(
            entries
                .map(|(name, digest)| (self.new_name(name), digest))
                .collect(),
        )
    }

    fn new_name(&self, name: String) -> String {
        if let Some(old) = exercise_of(&name)
            && let Some(new) = namesake(&old, &self.new)
        {
            return name.replacen(&old.folder_name(), &new.folder_name(), 1);
        }
        name
    }

    /// Gives each exercise's folders its new number. Nothing moves unless all is clear.
    pub fn move_folders(&self, root: &Path) -> Result<()> {
        let mut moves = Vec::new();
        for parent in PARENTS.map(|parent| root.join(parent)) {
            if parent.is_dir() {
                moves.extend(self.moves_in(root, &parent)?);
            }
        }
        for Renumbered { from, to } in moves {
            std::fs::rename(&from, to).with_context(|| {
                let from = from.display();
                format!("cannot rename {from}; close what is using it, and update again")
            })?;
            // The new inventory must not reach the disk before the folders' new names do.
            from.parent().map(files::sync_folder).transpose()?;
        }
        Ok(())
    }

    /// The moves follow from the folders on disk, as an interrupted update has made some of them.
    fn moves_in(&self, root: &Path, parent: &Path) -> Result<Vec<Renumbered<PathBuf>>> {
        let present: Vec<ExerciseId> = files::list(parent)?
            .iter()
            .filter_map(|path| ExerciseId::from_folder_name(&files::name_of(path)))
            .collect();
        let path_of = |id: &ExerciseId| parent.join(id.folder_name());
        let mut moves = Vec::new();
        for id in &self.new {
            match self.folders_that_may_be(id, &present)[..] {
                [only] if only != id => moves.push(Renumbered {
                    from: path_of(only),
                    to: path_of(id),
                }),
                [] | [_] => {}
                [first, second, ..] => bail!(
                    "{} and {} are both {id} now; move out the one that does not hold your work",
                    files::relative(&path_of(first), root),
                    files::relative(&path_of(second), root)
                ),
            }
        }
        Ok(moves)
    }

    /// Beside a folder that one of the handouts names, a namesake is a copy that the student made.
    fn folders_that_may_be<'a>(
        &self,
        id: &ExerciseId,
        present: &'a [ExerciseId],
    ) -> Vec<&'a ExerciseId> {
        let namesakes = present.iter().filter(|other| other.name == id.name);
        let (handed_out, copies): (Vec<_>, Vec<_>) =
            namesakes.partition(|other| *other == id || self.old.contains(other));
        if handed_out.is_empty() {
            copies
        } else {
            handed_out
        }
    }
}

/// The exercise that a file of the course belongs to.
pub(super) fn exercise_of(name: &str) -> Option<ExerciseId> {
    let (parent, rest) = name.split_once('/')?;
    let (folder, _) = rest.split_once('/')?;
    ExerciseId::from_folder_name(folder).filter(|_| PARENTS.contains(&parent))
}

fn namesake<'a>(id: &ExerciseId, among: &'a BTreeSet<ExerciseId>) -> Option<&'a ExerciseId> {
    among.iter().find(|other| other.name == id.name)
}
