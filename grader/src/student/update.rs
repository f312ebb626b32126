//! Brings a student's copy of a course up to a newer handout.
//!
//! Every decision is made from what is on disk, each file is written whole, and the listing is
//! written last. So an update that was interrupted is finished by running it again.

use super::reset::save;
use crate::authoring::handout::{self, LISTING};
use crate::authoring::tree::{self, Tree};
use crate::course::sources::Sources;
use crate::course::step::Step;
use crate::course::{COURSE_FILE, Course};
use crate::support::{digest::Digest, files};
use anyhow::{Context, Result, bail, ensure};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// The folders that hold one folder for each exercise.
const PARENTS: [&str; 3] = ["exercises", "fixtures", "solutions"];
const MAX_FILE_BYTES: u64 = 64 * 1024 * 1024;
const MAX_FIXTURE_FILES: usize = 4_000;

/// Digests by path.
type Listing = BTreeMap<String, String>;

#[derive(Default)]
pub struct Update {
    pub added: Vec<Step>,
    pub dropped: Vec<Step>,
    /// From, to.
    pub renumbered: Vec<(Step, Step)>,
    /// The files written or removed.
    pub changed: Vec<String>,
    /// Exercises whose code the student has edited, and whose stub is now another.
    pub newer_stubs: Vec<Step>,
    /// Files that the student had changed, and the folder that holds their copies.
    pub saved: Option<(Vec<String>, PathBuf)>,
    pub grader_changed: bool,
}

pub fn update(course: &Course, from: &Path) -> Result<Update> {
    let root = &course.root;
    let earlier = handout::listing(root);
    ensure!(
        !earlier.is_empty(),
        "{} did not come as a handout, as it has no {LISTING}; if it is a Git clone, use `git pull`",
        root.display()
    );
    let (listing, mut new) = read_handout(from, root)?;
    let (old_steps, steps) = (steps_in(&earlier), steps_in(&listing));
    let namesake = |step: &Step, among: &BTreeSet<Step>| {
        among.iter().find(|other| other.name == step.name).cloned()
    };
    let mut update = Update::default();
    for step in &steps {
        match namesake(step, &old_steps) {
            None => update.added.push(step.clone()),
            Some(old) if old != *step => update.renumbered.push((old, step.clone())),
            Some(_) => {}
        }
    }
    let is_dropped = |step: &&Step| namesake(step, &steps).is_none();
    update.dropped = old_steps.iter().filter(is_dropped).cloned().collect();

    for (old, new) in moves(root, &old_steps, &steps)? {
        fs::rename(&old, &new).with_context(|| {
            let old = old.display();
            format!("cannot rename {old}; close what is using it, and update again")
        })?;
    }
    let renamed = |(name, digest): (String, String)| {
        let moved = |(old, new): &(Step, Step)| {
            (step_of(&name).as_ref() == Some(old))
                .then(|| name.replacen(&old.folder_name(), &new.folder_name(), 1))
        };
        let moved = update.renumbered.iter().find_map(moved);
        (moved.unwrap_or(name), digest)
    };
    let earlier: Listing = earlier.into_iter().map(renamed).collect();
    let differs_in = |folder: &str| {
        let mut names = earlier.keys().chain(listing.keys());
        names.any(|name| name.starts_with(folder) && earlier.get(name) != listing.get(name))
    };
    let came_with_a_handout = |name: &String| {
        let digests = [earlier.get(name), listing.get(name)];
        fs::read(root.join(name)).is_ok_and(|now| {
            digests
                .iter()
                .flatten()
                .any(|known| has_digest(&now, known))
        })
    };
    update.grader_changed = differs_in("grader/");

    let mut gone: BTreeSet<String> = earlier.keys().cloned().collect();
    gone.retain(|name| !listing.contains_key(name));
    for step in &update.dropped {
        // A case file left behind would still count as an exercise.
        let folder = root.join(step.fixture_folder());
        if folder.is_dir() {
            let paths = files::walk(&folder, MAX_FIXTURE_FILES)?;
            gone.extend(paths.iter().map(|path| files::relative(path, root)));
        }
    }
    for step in steps.iter().chain(&update.dropped) {
        let folder = step.exercise_folder();
        let code = Sources::read(&root.join(&folder))?.rust_only().0;
        let code = tree::in_folder(&folder, code);
        if !code.keys().all(came_with_a_handout) {
            let sources = format!("{folder}/src/");
            new.retain(|name, _| !name.starts_with(&sources));
            gone.retain(|name| !name.starts_with(&sources));
            if steps.contains(step) && differs_in(&sources) {
                update.newer_stubs.push(step.clone());
            }
        }
    }
    gone.retain(|name| root.join(name).is_file());
    new.retain(|name, _| {
        let Ok(now) = fs::read(root.join(name)) else {
            return true;
        };
        // Notes in a lesson may stay until the lesson changes, but what decides a verdict may not.
        let decides = name.starts_with("fixtures/") || name.starts_with("grader/");
        !has_digest(&now, &listing[name]) && (decides || earlier.get(name) != listing.get(name))
    });

    update.changed = new.keys().chain(&gone).cloned().collect();
    let mut own = update.changed.clone();
    own.retain(|name| root.join(name).is_file() && !came_with_a_handout(name));
    update.saved = save(course, own.iter())?.map(|folder| (own, folder));
    // This grader may not be able to read the new one, and must be able to until the end.
    let settings = new.remove(COURSE_FILE);
    handout::remove_dropped(root, gone.iter())?;
    tree::write(root, &new)?;
    if let Some(settings) = settings {
        files::write(&root.join(COURSE_FILE), settings)?;
    }
    files::write_if_changed(&root.join(LISTING), fs::read(from.join(LISTING))?)?;
    Ok(update)
}

/// The exercise that a file of the course belongs to.
pub fn step_of(name: &str) -> Option<Step> {
    let (parent, rest) = name.split_once('/')?;
    Step::from_folder_name(rest.split_once('/')?.0).filter(|_| PARENTS.contains(&parent))
}

fn steps_in(listing: &Listing) -> BTreeSet<Step> {
    listing.keys().filter_map(|name| step_of(name)).collect()
}

/// Line ends and a byte order mark make no difference.
fn has_digest(content: &[u8], digest: &str) -> bool {
    let fits = |bytes: &[u8]| Digest::of_bytes(bytes).to_string() == digest;
    fits(content) || files::decode(content).is_ok_and(|text| fits(text.as_bytes()))
}

/// All of a handout, checked against its listing before anything is changed.
fn read_handout(folder: &Path, own_root: &Path) -> Result<(Listing, Tree)> {
    let shown = folder.display();
    ensure!(
        folder.is_dir(),
        "{shown} is not a folder; unpack the new handout, and name its folder"
    );
    ensure!(
        folder.canonicalize()? != own_root.canonicalize()?,
        "{shown} is the copy that you are updating; go into your own copy, and name the new one"
    );
    let listing = handout::listing(folder);
    ensure!(
        listing.contains_key(COURSE_FILE),
        "{shown} is not a handout; name the folder that holds `exercises` and the hidden file {LISTING}"
    );
    let mut tree = Tree::new();
    for (name, digest) in &listing {
        let read = || files::read_limited(fs::File::open(folder.join(name))?, MAX_FILE_BYTES);
        // Cargo rewrites lock files by itself.
        let intact =
            |content: &Vec<u8>| name.ends_with("Cargo.lock") || has_digest(content, digest);
        let content = read().ok().filter(intact).with_context(|| {
            format!(
                "{name} in {shown} is missing or has been changed; unpack the new handout afresh, \
                 and run this in your own copy"
            )
        })?;
        tree.insert(name.clone(), content);
    }
    Ok((listing, tree))
}

/// The folders that hold one of these exercises under another number, and where each belongs.
fn moves(
    root: &Path,
    old_steps: &BTreeSet<Step>,
    steps: &BTreeSet<Step>,
) -> Result<Vec<(PathBuf, PathBuf)>> {
    let mut moves = Vec::new();
    for parent in PARENTS.map(|parent| root.join(parent)) {
        if !parent.is_dir() {
            continue;
        }
        let folders = files::list(&parent)?;
        let step_at = |path: &PathBuf| Step::from_folder_name(&files::name_of(path));
        let present: Vec<Step> = folders.iter().filter_map(step_at).collect();
        let path = |step: &Step| parent.join(step.folder_name());
        for step in steps {
            let mut found: Vec<&Step> = present.iter().filter(|p| p.name == step.name).collect();
            // Beside a folder that a handout names, any other is the student's own copy.
            let is_named = |other: &&Step| *other == step || old_steps.contains(other);
            if found.iter().any(is_named) {
                found.retain(is_named);
            }
            match found[..] {
                [old] if old != step => moves.push((path(old), path(step))),
                [first, second, ..] => bail!(
                    "{} and {} are both {step} now; move out the one that does not hold your work",
                    files::relative(&path(first), root),
                    files::relative(&path(second), root)
                ),
                _ => {}
            }
        }
    }
    Ok(moves)
}
