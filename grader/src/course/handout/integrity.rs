//! Refuses a handout whose fixtures are not what it came with, as they would give a wrong verdict.
//!
//! Opening a course checks only its settings. The other fixtures are held against the inventory
//! when an exercise is loaded. A cached verdict needs no check, as it is kept under a digest of the
//! same files.

use super::edition::{self, Edition};
use super::inventory::{self, Inventory};
use crate::course::id::ExerciseId;
use crate::course::paths::{COURSE_FILE, SETTINGS_FILE};
use crate::course::problem::{Problem, Problems};
use crate::migration;
use crate::support::files;
use crate::support::parallel::Memo;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// Tells students that the fixtures must not be edited.
pub(crate) const NO_EDITS_NOTICE: &str = "fixtures/README.md";

const CURE: &str = "unpack a fresh copy of the handout beside yours, and run `grader update` \
                    with its folder; that restores the file, and keeps your code";
const CURE_FOR_OWN_CASES: &str =
    ". Put cases of your own at the end of a file, or in a new one beside it";

/// Checks the files of one course. The staff's copy has no inventory, and always passes. So does a
/// handout that was copied without its hidden files.
pub(crate) struct Integrity {
    root: PathBuf,
    listed: Inventory,
    edition: Edition,
    /// What is wrong in each folder that has been checked.
    checked: Memo<String, Problems>,
}

impl Integrity {
    /// Checks the format, the inventory, the settings, and that no exercise is missing.
    pub fn of(root: &Path) -> Result<Self, Problems> {
        // The format comes first, since a newer one could look like damage.
        let stated = Edition::stated(root);
        if let Some(edition) = stated {
            edition.refuse_newer(root)?;
        }
        let listed = if root.join(inventory::FILE).exists() {
            Inventory::read_whole(root).map_err(|error| Problem::new(format!("{error:#}"), CURE))?
        } else {
            Inventory(Default::default())
        };
        let integrity = Self {
            root: root.to_owned(),
            edition: stated.unwrap_or_else(|| Edition::unstated(&listed)),
            listed,
            checked: Memo::default(),
        };
        Problems(integrity.damaged_settings()).or(integrity)
    }

    pub fn has_inventory(&self) -> bool {
        !self.listed.is_empty()
    }

    /// The format of the handout's derived data.
    pub fn format(&self) -> u32 {
        self.edition.format
    }

    /// Checks every file that came in this folder, which lies directly under `fixtures`.
    pub fn check_folder(&self, folder: &str) -> Result<(), Problems> {
        // The rules' manifest is for Cargo alone.
        let manifest = format!("{folder}/Cargo.toml");
        let check = || {
            let damage = (self.listed.names())
                .filter(|name| fixture_folder(name) == Some(folder) && **name != manifest)
                .filter_map(|name| self.damage(name));
            Ok(Problems(damage.collect()))
        };
        let problems = self.checked.get_or_make(folder.into(), check)?;
        Problems::clone(&problems).or(())
    }

    fn damaged_settings(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        problems.extend(self.damage(COURSE_FILE));
        problems.extend(self.damage(edition::FILE));
        let names = self.listed.names();
        let mut folders: Vec<&str> = names.filter_map(|name| fixture_folder(name)).collect();
        folders.dedup();
        for folder in folders {
            if self.root.join(folder).is_dir() {
                problems.extend(self.damage(&format!("{folder}/{SETTINGS_FILE}")));
            } else {
                problems.push(missing(folder));
            }
        }
        problems
    }

    fn damage(&self, name: &str) -> Option<Problem> {
        if !self.listed.lists(name) {
            return None;
        }
        match fs::read(self.root.join(name)) {
            Ok(content) if self.is_intact(name, &content) => None,
            Ok(_) => Some(changed(name)),
            Err(error) if error.kind() == ErrorKind::NotFound => Some(missing(name)),
            Err(error) => Some(Problem::new(format!("cannot read {name}: {error}"), CURE)),
        }
    }

    fn is_intact(&self, name: &str, content: &[u8]) -> bool {
        if self.listed.came_with(name, content) {
            return true;
        }
        let is_derived = name == edition::FILE || name.split('/').nth(2) == Some("derived");
        if is_derived {
            // An editor may add or drop the last line end.
            let came_ending_in = |end: &str| {
                let text = [content.trim_ascii_end(), end.as_bytes()].concat();
                self.listed.came_with(name, &text)
            };
            return !inventory::is_binary(name) && (came_ending_in("") || came_ending_in("\n"));
        }
        // Students may add to what a person wrote.
        self.listed.came_with_start_of(name, content)
            || migration::handout::is_permitted_edit(self.format(), content)
    }
}

/// Whether the course came as a handout, even if it has lost its inventory.
pub(crate) fn is_handout(root: &Path) -> bool {
    let has_derived_data = |folder: &PathBuf| {
        let id = ExerciseId::from_folder_name(&files::name_of(folder));
        id.is_some_and(|id| root.join(id.derived_folder()).is_dir())
    };
    root.join(inventory::FILE).exists()
        || files::list(&root.join("fixtures")).is_ok_and(|all| all.iter().any(has_derived_data))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::tree;

    fn handout(edition: &str) -> tempfile::TempDir {
        let mut files = tree::of_texts([
            (COURSE_FILE, String::new()),
            (edition::FILE, edition.into()),
            (inventory::LAST_OF_GRADER, String::new()),
        ]);
        files.insert(inventory::FILE.into(), inventory::spell(&files).into());
        let folder = tempfile::tempdir().unwrap();
        tree::write(folder.path(), &files).unwrap();
        folder
    }

    fn refusal(folder: &Path) -> String {
        Integrity::of(folder).err().unwrap().to_string()
    }

    #[test]
    fn a_newer_format_is_refused_whatever_else_has_changed() {
        let newer = edition::FORMAT + 1;
        let folder = handout(&format!(r#"{{"format": {newer}, "new_key": []}}"#));
        fs::write(folder.path().join(inventory::FILE), "another form").unwrap();
        let refusal = refusal(folder.path());
        assert!(refusal.starts_with(&format!("this handout has format {newer}, and")));
        assert!(refusal.contains("cargo install --path"), "{refusal}");
    }

    #[test]
    fn a_damaged_edition_is_not_taken_for_an_earlier_format() {
        let folder = handout("{\"format\": 3}\n");
        assert_eq!(Integrity::of(folder.path()).ok().unwrap().format(), 3);
        let path = folder.path().join(edition::FILE);
        fs::write(&path, "{\"format\": 3}\nmore\n").unwrap();
        assert!(refusal(folder.path()).contains("is damaged"));
        fs::remove_file(&path).unwrap();
        assert!(refusal(folder.path()).contains("is missing"));
    }
}
