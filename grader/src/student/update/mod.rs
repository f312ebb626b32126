//! Brings a student's copy of a course up to a newer handout.
//!
//! Code that the student has edited is never touched. Any other file that they have changed is
//! copied to `.saved` before it is replaced or removed.
//!
//! Every decision is made from what is on disk, each file is written whole, and the inventory is
//! replaced at the end. So an interrupted update is finished by running it again.

mod direction;
mod numbering;
mod plan;
mod summary;

pub(crate) use direction::Direction;

use crate::course::handout::integrity;
use crate::course::handout::inventory::{self, Inventory};
use crate::course::handout::unfinished::WritingCommand;
use crate::course::writing::saved;
use crate::course::writing::transaction::Transaction;
use crate::course::{Course, ExerciseId};
use crate::support::files;
use crate::support::staging::Staging;
use crate::support::tree::Tree;
use anyhow::{Context, Result, anyhow, ensure};
use numbering::Numbering;
use plan::ThreeVersions;
use std::fs;
use std::path::{Path, PathBuf};
use summary::UpdateSummary;

const MAX_FILE_BYTES: u64 = 64 * 1024 * 1024;

/// What the student is told after an update.
pub(crate) struct FinishedUpdate {
    pub summary: UpdateSummary,
    /// The exercises whose code the student has edited, and whose stub the new handout changes.
    pub newer_stubs: Vec<ExerciseId>,
    /// The copies of the files that the student had changed and the update replaced or removed.
    pub saved_copies: Vec<PathBuf>,
    pub grader_changed: bool,
}

/// The handout to update to, with every file checked against its inventory.
struct NewHandout {
    inventory: Inventory,
    files: Tree,
}

/// Updates the copy in the folder `root` to the handout in the folder `from`. It takes no
/// `Course`, as the copy may be too damaged to be opened as one.
pub(crate) fn update(root: &Path, from: &Path, direction: Direction) -> Result<FinishedUpdate> {
    ensure!(
        integrity::is_handout(root),
        "{} did not come as a handout, as it has no {}; if it is a Git clone, use `git pull`",
        root.display(),
        inventory::FILE
    );
    let new = NewHandout::read(from, root)?;
    let intact_inventory = Inventory::read_whole(root).ok();
    let restores_inventory = intact_inventory.is_none();
    let old = intact_inventory.unwrap_or_else(|| salvaged_inventory(root, &new.inventory));
    if direction == Direction::Forward {
        direction::refuse_going_back(root, &old, from, &new.inventory)?;
    }
    let numbering = Numbering::between(&old, &new.inventory);
    numbering.move_folders(root)?;
    let versions = ThreeVersions {
        root,
        old: numbering.renumber(old),
        new: new.inventory,
    };
    let plan = versions.plan(&numbering, new.files)?;

    let mut changed: Vec<String> = plan.changed_files().cloned().collect();
    let saved_copies = keep_copies(&versions, &changed)?;
    apply(root, from, plan.to_write, plan.to_remove)?;
    if restores_inventory {
        changed.push(inventory::FILE.into());
    }
    Ok(FinishedUpdate {
        summary: UpdateSummary::of(&numbering, &changed, &plan.newer_stubs),
        newer_stubs: plan.newer_stubs,
        saved_copies,
        grader_changed: versions.handouts_differ_in("grader/"),
    })
}

impl NewHandout {
    fn read(folder: &Path, own_root: &Path) -> Result<Self> {
        let shown = folder.display();
        ensure!(
            folder.is_dir(),
            "{shown} is not a folder; unpack the new handout, and name its folder"
        );
        ensure!(
            folder.canonicalize()? != own_root.canonicalize()?,
            "{shown} is the copy that you are updating; go into your own copy, and name the new one"
        );
        ensure!(
            folder.join(inventory::FILE).exists(),
            "{shown} is not a handout; name the folder that holds `exercises` and the hidden file {}",
            inventory::FILE
        );
        let inventory = Inventory::read_whole(folder)
            .map_err(|why| anyhow!("in {shown}, {why:#}; unpack the new handout afresh"))?;
        let mut files = Tree::new();
        for name in inventory.names() {
            let content = read_if_intact(folder, name, &inventory).with_context(|| {
                format!(
                    "{name} in {shown} is missing or has been changed; unpack the new handout \
                     afresh, and run this in your own copy"
                )
            })?;
            files.insert(name.clone(), content);
        }
        Ok(Self { inventory, files })
    }
}

fn read_if_intact(folder: &Path, name: &str, listed: &Inventory) -> Option<Vec<u8>> {
    let content = files::read_if_within(&folder.join(name), MAX_FILE_BYTES)?;
    let is_intact = inventory::changes_by_itself(name) || listed.came_with(name, &content);
    is_intact.then_some(content)
}

/// Reads what is left of a damaged inventory. Where it has a gap, the files themselves show
/// whether the copy came with what the new handout has.
fn salvaged_inventory(root: &Path, new: &Inventory) -> Inventory {
    let mut old = Inventory::read(root);
    for (name, digest) in &new.0 {
        // The student edits the code, but not the stored stub, so that is the better witness.
        let stored_stub = stored_stub_of(name).filter(|stub| new.lists(stub));
        let witness = stored_stub.as_ref().unwrap_or(name);
        if fs::read(root.join(witness)).is_ok_and(|content| new.came_with(witness, &content)) {
            old.0.insert(name.clone(), digest.clone());
        }
    }
    old
}

/// The path at which a handout would keep the pristine form of a file of an exercise.
fn stored_stub_of(name: &str) -> Option<String> {
    let id = numbering::exercise_of(name)?;
    let within = name.strip_prefix(&id.exercise_folder())?;
    Some(id.stored_stub_folder() + within)
}

/// Copies those of the files that the student has edited, and returns the paths of the copies.
fn keep_copies(versions: &ThreeVersions, names: &[String]) -> Result<Vec<PathBuf>> {
    let edited: Vec<&String> = names
        .iter()
        .filter(|name| versions.is_edited(name))
        .collect();
    let Some(folder) = saved::keep_all_in(versions.root, edited.iter().copied())? else {
        return Ok(Vec::new());
    };
    Ok(edited.iter().map(|name| folder.join(name)).collect())
}

fn apply(root: &Path, from: &Path, mut to_write: Tree, to_remove: Vec<String>) -> Result<()> {
    let new_inventory = files::read(&from.join(inventory::FILE))?;
    to_write.insert(inventory::FILE.into(), new_inventory);
    let staging = Staging::open(&Course::cache_of(root)).ok();
    let transaction = Transaction {
        root,
        writer: WritingCommand::Update,
        staging: staging.as_ref(),
    };
    transaction.write(&to_write, &to_remove)?;
    transaction.finish()
}
