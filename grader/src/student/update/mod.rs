//! Brings a student's copy of a course up to a newer handout.
//!
//! Every decision is made from what is on disk, each file is written whole, and the inventory is
//! written last. So an update that was interrupted is finished by running it again.

pub mod numbering;

use crate::authoring::inventory::{self, Inventory};
use crate::authoring::saved;
use crate::authoring::tree::{self, Tree};
use crate::course::sources::Sources;
use crate::course::step::Step;
use crate::course::{COURSE_FILE, Course};
use crate::support::files;
use anyhow::{Context, Result, ensure};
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
    pub newer_stubs: Vec<Step>,
    pub saved: Option<Copies>,
    pub grader_changed: bool,
}

/// Of files that the student had changed.
pub struct Copies {
    pub folder: PathBuf,
    pub names: Vec<String>,
}

pub fn update(course: &Course, from: &Path) -> Result<Update> {
    let root = &course.root;
    let old = Inventory::read(root);
    ensure!(
        !old.is_empty(),
        "{} did not come as a handout, as it has no {}; if it is a Git clone, use `git pull`",
        root.display(),
        inventory::FILE
    );
    let (new, mut to_write) = read_handout(from, root)?;
    let numbering = Numbering::between(&old, &new);
    numbering.move_folders(root)?;
    let renamed = (old.0.into_iter()).map(|(name, digest)| (numbering.new_name(&name), digest));
    let old = Inventory(renamed.collect());
    let versions = Versions { root, old, new };

    let mut to_remove = versions.obsolete(&numbering)?;
    let mut newer_stubs = Vec::new();
    for step in numbering.new.iter().chain(numbering.dropped()) {
        if versions.has_edited_code(step)? {
            let sources = step.exercise_folder() + "/src/";
            to_write.retain(|name, _| !name.starts_with(&sources));
            to_remove.retain(|name| !name.starts_with(&sources));
            if numbering.new.contains(step) && versions.differ_in(&sources) {
                newer_stubs.push(step.clone());
            }
        }
    }
    to_write.retain(|name, _| versions.needs_refreshing(name));

    let changed: Vec<String> = to_write.keys().chain(&to_remove).cloned().collect();
    let mut names = changed.clone();
    names.retain(|name| versions.is_edited(name));
    let saved = saved::keep_all(course, &names)?.map(|folder| Copies { folder, names });
    apply(root, from, to_write, &to_remove)?;
    Ok(Update {
        numbering,
        changed,
        newer_stubs,
        saved,
        grader_changed: versions.differ_in("grader/"),
    })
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

    fn has_edited_code(&self, step: &Step) -> Result<bool> {
        let folder = step.exercise_folder();
        let code = Sources::read(&self.root.join(&folder))?.rust_only();
        Ok((code.0.keys()).any(|name| self.is_edited(&format!("{folder}/{name}"))))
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
        for step in numbering.dropped() {
            // A case file left behind would still count as an exercise.
            let folder = step.fixture_folder();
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
    let listed = Inventory::read(folder);
    ensure!(
        listed.lists(COURSE_FILE),
        "{shown} is not a handout; name the folder that holds `exercises` and the hidden file {}",
        inventory::FILE
    );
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

fn apply(root: &Path, from: &Path, mut to_write: Tree, to_remove: &BTreeSet<String>) -> Result<()> {
    // This grader may not be able to read the new settings, and must open the course until the end.
    let settings = to_write.remove(COURSE_FILE);
    tree::remove(root, to_remove)?;
    tree::write(root, &to_write)?;
    if let Some(settings) = settings {
        files::write(&root.join(COURSE_FILE), settings)?;
    }
    let listed = files::read(&from.join(inventory::FILE))?;
    files::write_if_changed(&root.join(inventory::FILE), listed)?;
    Ok(())
}
