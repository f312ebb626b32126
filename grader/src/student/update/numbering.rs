//! How the exercises of two handouts relate. An exercise is known by its name, whatever its number.

use crate::authoring::inventory::Inventory;
use crate::course::step::Step;
use crate::support::files;
use anyhow::{Context, Result, bail};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The folders that hold one folder for each exercise.
const PARENTS: [&str; 3] = ["exercises", "fixtures", "solutions"];

/// The exercise that a file of the course belongs to.
pub fn step_of(name: &str) -> Option<Step> {
    let (parent, rest) = name.split_once('/')?;
    Step::from_folder_name(rest.split_once('/')?.0).filter(|_| PARENTS.contains(&parent))
}

pub struct Numbering {
    old: BTreeSet<Step>,
    pub new: BTreeSet<Step>,
}

pub struct Move<T> {
    pub from: T,
    pub to: T,
}

impl Numbering {
    pub(super) fn between(old: &Inventory, new: &Inventory) -> Self {
        let steps = |of: &Inventory| of.names().filter_map(|name| step_of(name)).collect();
        Self {
            old: steps(old),
            new: steps(new),
        }
    }

    pub fn added(&self) -> impl Iterator<Item = &Step> {
        (self.new.iter()).filter(|step| namesake(step, &self.old).is_none())
    }

    pub fn dropped(&self) -> impl Iterator<Item = &Step> {
        (self.old.iter()).filter(|step| namesake(step, &self.new).is_none())
    }

    pub fn renumbered(&self) -> impl Iterator<Item = Move<&Step>> {
        self.new.iter().filter_map(|to| {
            let from = namesake(to, &self.old)?;
            (from != to).then_some(Move { from, to })
        })
    }

    /// Where a file of the old handout lies once the folders have moved.
    pub(super) fn new_name(&self, name: &str) -> String {
        if let Some(old) = step_of(name)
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
        let step_at = |path: &PathBuf| Step::from_folder_name(&files::name_of(path));
        let present: Vec<Step> = files::list(parent)?.iter().filter_map(step_at).collect();
        let path = |step: &Step| parent.join(step.folder_name());
        let mut moves = Vec::new();
        for step in &self.new {
            let mut found: Vec<&Step> = present.iter().filter(|p| p.name == step.name).collect();
            // Beside a folder that a handout names, any other is the student's own copy.
            let is_named = |other: &&Step| *other == step || self.old.contains(other);
            if found.iter().any(is_named) {
                found.retain(is_named);
            }
            match found[..] {
                [old] if old != step => moves.push(Move {
                    from: path(old),
                    to: path(step),
                }),
                [first, second, ..] => bail!(
                    "{} and {} are both {step} now; move out the one that does not hold your work",
                    files::relative(&path(first), root),
                    files::relative(&path(second), root)
                ),
                _ => {}
            }
        }
        Ok(moves)
    }
}

fn namesake<'s>(step: &Step, among: &'s BTreeSet<Step>) -> Option<&'s Step> {
    among.iter().find(|other| other.name == step.name)
}
