//! Refuses a handout whose fixtures are not what it came with: they would give a wrong verdict.
//!
//! Opening a course checks only its settings. The rest is checked when an exercise is loaded. A
//! remembered report needs no check, as it is kept under a digest of the same files.

use super::inventory::{self, Inventory};
use crate::course::id::ExerciseId;
use crate::course::paths::{COURSE_FILE, SETTINGS_FILE};
use crate::course::problem::{Problem, Problems};
use crate::support::files;
use crate::support::parallel::Memo;
use std::io::ErrorKind;
use std::path::Path;
use std::{fmt, fs};

/// A handout without this file never said that its fixtures must not be edited, so there an edit
/// is someone's work, and no damage.
pub(crate) const NO_EDITS_NOTICE: &str = "fixtures/README.md";

const CURE: &str = "unpack a fresh copy of the handout beside yours, and run `grader update` \
                    with its folder; that restores the file, and keeps your code";
const CURE_FOR_OWN_CASES: &str =
    ". Put cases of your own at the end of a file, or in a new one beside it";

pub(crate) struct Integrity {
    /// Empty if the course is no handout, or was copied without its hidden files.
    listed: Inventory,
    /// What is wrong in each folder that has been checked.
    checked: Memo<String, Problems>,
}

impl Integrity {
    /// Checks the inventory, the settings, and that no exercise is missing.
    pub fn of(root: &Path) -> Result<Self, Problems> {
        let listed = match root.join(inventory::FILE).exists() {
            true => {
                Inventory::read_whole(root).map_err(|e| Problem::new(format!("{e:#}"), CURE))?
            }
            false => Inventory(Default::default()),
        };
        let checked = Memo::default();
        let integrity = Self { listed, checked };
        let names = integrity.listed.names();
        let mut folders: Vec<&str> = names.filter_map(|name| fixture_folder(name)).collect();
        folders.dedup();
        let mut problems = Problems(Vec::from_iter(integrity.damage(root, COURSE_FILE)));
        for folder in folders {
            let settings = format!("{folder}/{SETTINGS_FILE}");
            problems.0.extend(match root.join(folder).is_dir() {
                true => integrity.damage(root, &settings),
                false => Some(missing(folder)),
            });
        }
        problems.or(integrity)
    }

    pub fn has_inventory(&self) -> bool {
        !self.listed.is_empty()
    }

    pub fn damage_in(&self, root: &Path, folder: &str) -> Result<(), Problems> {
        let check = || {
            let names = self.listed.names();
            // The rules' manifest is for Cargo alone.
            let names = names.filter(|name| {
                fixture_folder(name) == Some(folder) && **name != format!("{folder}/Cargo.toml")
            });
            let damage = names.filter_map(|name| self.damage(root, name));
            Ok(Problems(damage.collect()))
        };
        Problems::clone(&*self.checked.get_or_make(folder.into(), check)?).or(())
    }

    fn damage(&self, root: &Path, name: &str) -> Option<Problem> {
        if !self.listed.lists(name) {
            return None;
        }
        let content = match fs::read(root.join(name)) {
            Ok(content) => content,
            Err(error) if error.kind() == ErrorKind::NotFound => return Some(missing(name)),
            Err(error) => return Some(Problem::new(format!("cannot read {name}: {error}"), CURE)),
        };
        let is_derived = name.split('/').nth(2) == Some("derived");
        // Students may add to what a person wrote. To derived data, an editor may add a line end.
        let is_intact = self.listed.came_with(name, &content)
            || match is_derived {
                true => ["", "\n"].into_iter().any(|end| {
                    let text = [content.trim_ascii_end(), end.as_bytes()].concat();
                    !inventory::is_binary(name) && self.listed.came_with(name, &text)
                }),
                false => {
                    self.listed.came_with_start_of(name, &content)
                        || (!self.listed.lists(NO_EDITS_NOTICE) && looks_edited(&content))
                }
            };
        (!is_intact).then(|| changed(name))
    }
}

impl fmt::Debug for Integrity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Integrity").finish_non_exhaustive()
    }
}

/// Whether the course came as a handout, even if it has lost its inventory.
pub(crate) fn is_handout(root: &Path) -> bool {
    let has_derived_data = |path: &std::path::PathBuf| {
        let id = ExerciseId::from_folder_name(&files::name_of(path));
        id.is_some_and(|id| root.join(id.derived_folder()).is_dir())
    };
    root.join(inventory::FILE).exists()
        || files::list(&root.join("fixtures")).is_ok_and(|all| all.iter().any(has_derived_data))
}

/// As opposed to emptied, zeroed, or cut within a line.
fn looks_edited(content: &[u8]) -> bool {
    content.ends_with(b"\n") && !content.contains(&0)
}

/// The folder directly under `fixtures` that holds this file.
fn fixture_folder(name: &str) -> Option<&str> {
    let (_, within) = name.strip_prefix("fixtures/")?.split_once('/')?;
    Some(&name[..name.len() - within.len() - 1])
}

fn missing(name: &str) -> Problem {
    let message = format!("{name} is missing, though {} lists it", inventory::FILE);
    Problem::new(message, CURE)
}

fn changed(name: &str) -> Problem {
    let message = format!(
        "{name} is damaged or was edited: it does not match its digest in {}",
        inventory::FILE
    );
    let holds_cases =
        name.ends_with(".toml") && name != COURSE_FILE && !name.ends_with(SETTINGS_FILE);
    let more = if holds_cases { CURE_FOR_OWN_CASES } else { "" };
    Problem::new(message, format!("{CURE}{more}"))
}
