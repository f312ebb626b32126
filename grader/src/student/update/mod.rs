//! Brings a student's copy of a course up to a newer handout.
//!
//! Every decision is made from what is on disk, each file is written whole, and the inventory is
//! replaced at the end. So an interrupted update is finished by running it again.

pub mod direction;
pub mod numbering;

use crate::course::handout::integrity;
use crate::course::handout::inventory::{self, Inventory};
use crate::course::handout::unfinished::Writer;
use crate::course::rust::built_files::Roots;
use crate::course::rust::sources::LESSON;
use crate::course::writing::saved;
use crate::course::writing::transaction::Transaction;
use crate::course::{Course, ExerciseId, Sources};
use crate::support::files;
use crate::support::staging::Staging;
use crate::support::tree::{self, Tree};
use anyhow::{Context, Result, anyhow, ensure};
use direction::Direction;
use numbering::Numbering;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const MAX_FILE_BYTES: u64 = 64 * 1024 * 1024;
const MAX_FIXTURE_FILES: usize = 4_000;

pub struct Update {
    pub numbering: Numbering,
    /// The files written or removed.
    pub changed: Vec<String>,
    /// Exercises whose code the student has edited, and whose stub is now another.
    pub newer_stubs: Vec<ExerciseId>,
    pub saved: Option<Copies>,
    pub grader_changed: bool,
}

/// Of files that the student had changed.
pub struct Copies {
    pub folder: PathBuf,
    pub names: Vec<String>,
}

/// Takes the copy's folder, as it may be too damaged to be opened as a course.
pub(crate) fn update(root: &Path, from: &Path, direction: Direction) -> Result<Update> {
    ensure!(
        integrity::is_handout(root),
        "{} did not come as a handout, as it has no {}; if it is a Git clone, use `git pull`",
        root.display(),
        inventory::FILE
    );
    let (new, mut to_write) = read_handout(from, root)?;
    let whole = Inventory::read_whole(root).ok();
    let lacks_inventory = whole.is_none();
    let old = whole.unwrap_or_else(|| salvaged_inventory(root, &new));
    if direction == Direction::Forward {
        direction::refuse_going_back(root, &old, from, &new)?;
    }
    let numbering = Numbering::between(&old, &new);
    numbering.move_folders(root)?;
    let renamed = (old.0.into_iter()).map(|(name, digest)| (numbering.new_name(&name), digest));
    let old = Inventory(renamed.collect());
    let versions = Versions { root, old, new };

    let mut to_remove = versions.obsolete(&numbering)?;
    let mut newer_stubs = Vec::new();
    for id in numbering.new.iter().chain(numbering.dropped()) {
        let edited = versions.edited_code(id)?;
        if !edited.is_empty() {
            let sources = id.exercise_folder() + "/src/";
            let stays = |name: &String| name.starts_with(&sources) || edited.contains(name);
            to_write.retain(|name, _| !stays(name));
            to_remove.retain(|name| !stays(name));
            if numbering.new.contains(id) && versions.differ_in(&sources) {
                newer_stubs.push(id.clone());
            }
        }
    }
    to_write.retain(|name, _| versions.needs_refreshing(name));

    let mut changed: Vec<String> = to_write.keys().chain(&to_remove).cloned().collect();
    let mut names = changed.clone();
    names.retain(|name| versions.is_edited(name));
    let saved = saved::keep_all_in(root, &names)?.map(|folder| Copies { folder, names });
    apply(root, from, to_write, to_remove)?;
    changed.extend(lacks_inventory.then(|| inventory::FILE.into()));
    Ok(Update {
        numbering,
        changed,
        newer_stubs,
        saved,
        grader_changed: versions.differ_in("grader/"),
    })
}

/// What is left of a damaged inventory. Where it has a gap, the files themselves show whether
/// the copy came with what the newer handout has.
fn salvaged_inventory(root: &Path, new: &Inventory) -> Inventory {
    let mut old = Inventory::read(root);
    for (name, digest) in &new.0 {
        // The student has edited the code, but not the stored stub.
        let stored_stub = numbering::exercise_of(name).and_then(|id| {
            let within = name.strip_prefix(&id.exercise_folder())?;
            Some(id.stored_stub_folder() + within).filter(|stub| new.lists(stub))
        });
        let witness = stored_stub.as_ref().unwrap_or(name);
        if fs::read(root.join(witness)).is_ok_and(|now| new.came_with(witness, &now)) {
            old.0.insert(name.clone(), digest.clone());
        }
    }
    old
}

/// The student's copy, the handout that it came from, and the newer one; all under the new numbers.
struct Versions<'a> {
    root: &'a Path,
    old: Inventory,
    new: Inventory,
}

impl Versions<'_> {
    /// Whether the two handouts differ.
    fn differ_in(&self, folder: &str) -> bool {
        let mut names = self.old.names().chain(self.new.names());
        names.any(|name| name.starts_with(folder) && !self.old.agrees_with(&self.new, name))
    }

    /// Whether the student's copy has this file in a form that neither handout has.
    fn is_edited(&self, name: &str) -> bool {
        let path = self.root.join(name);
        let is_handed_out =
            |now: Vec<u8>| self.old.came_with(name, &now) || self.new.came_with(name, &now);
        path.is_file() && !fs::read(path).is_ok_and(is_handed_out)
    }

    /// The exercise's code, and the data that it includes, as far as the student has changed them.
    fn edited_code(&self, id: &ExerciseId) -> Result<Vec<String>> {
        let folder = id.exercise_folder();
        let code = Sources::read(&self.root.join(&folder))?.for_grading(Roots::Both);
        let names = code.0.keys().filter(|name| *name != LESSON);
        let names = names.map(|name| format!("{folder}/{name}"));
        Ok(names.filter(|name| self.is_edited(name)).collect())
    }

    fn needs_refreshing(&self, name: &str) -> bool {
        let Ok(now) = fs::read(self.root.join(name)) else {
            return true;
        };
        // Notes in a lesson may stay until the lesson changes, but what decides a verdict may not.
        let decides = name.starts_with("fixtures/") || name.starts_with("grader/");
        !self.new.came_with(name, &now) && (decides || !self.old.agrees_with(&self.new, name))
    }

    /// The files that the newer handout has no place for.
    fn obsolete(&self, numbering: &Numbering) -> Result<BTreeSet<String>> {
        let mut names: BTreeSet<String> = self.old.names().cloned().collect();
        names.retain(|name| !self.new.lists(name) && self.root.join(name).is_file());
        for id in numbering.dropped() {
            // A case file left behind would still count as an exercise.
            let folder = id.fixture_folder();
            names.extend(tree::names_in(self.root, &folder, MAX_FIXTURE_FILES)?);
        }
        Ok(names)
    }
}

/// All of a handout, checked against its inventory before anything is changed.
fn read_handout(folder: &Path, own_root: &Path) -> Result<(Inventory, Tree)> {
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
    let listed = Inventory::read_whole(folder)
        .map_err(|why| anyhow!("in {shown}, {why:#}; unpack the new handout afresh"))?;
    let mut tree = Tree::new();
    for name in listed.names() {
        let read = || files::read_limited(fs::File::open(folder.join(name))?, MAX_FILE_BYTES);
        let is_intact = |content: &Vec<u8>| {
            inventory::changes_by_itself(name) || listed.came_with(name, content)
        };
        let content = read().ok().filter(is_intact).with_context(|| {
            format!(
                "{name} in {shown} is missing or has been changed; unpack the new handout afresh, \
                 and run this in your own copy"
            )
        })?;
        tree.insert(name.clone(), content);
    }
    Ok((listed, tree))
}

fn apply(root: &Path, from: &Path, mut to_write: Tree, to_remove: BTreeSet<String>) -> Result<()> {
    let listed = files::read(&from.join(inventory::FILE))?;
    to_write.insert(inventory::FILE.into(), listed);
    let staging = Staging::open(&Course::cache_of(root)).ok();
    let transaction = Transaction {
        root,
        writer: Writer::Update,
        staging: staging.as_ref(),
    };
    transaction.write(&to_write, &Vec::from_iter(to_remove))?;
    transaction.finish()
}
