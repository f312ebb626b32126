//! The names of exercises, and how they are found in a course.

use super::problem::{Problem, Problems};
use crate::support::files;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::Path;

/// An exercise's place in the course, as its folders' name gives it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ExerciseId {
    pub number: u32,
    /// The number as written: `07`.
    pub id: String,
    /// This is also the name of its crate.
    pub name: String,
}

impl ExerciseId {
    /// Reads a name such as `07_validation`.
    pub fn from_folder_name(folder: &str) -> Option<Self> {
        let (id, name) = folder.split_once('_')?;
        let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
        let is_crate_name = name.chars().all(plain) && syn::parse_str::<syn::Ident>(name).is_ok();
        // `parse` would take a sign.
        let is_digits = id.chars().all(|c| c.is_ascii_digit());
        let number = id.parse().ok().filter(|_| is_digits && is_crate_name)?;
        Some(Self {
            number,
            id: id.into(),
            name: name.into(),
        })
    }

    /// The number as written: `07`.
    pub(crate) fn digits(&self) -> &str {
        &self.id
    }

    pub fn folder_name(&self) -> String {
        format!("{}_{}", self.id, self.name)
    }
}

impl fmt::Display for ExerciseId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{} {}", self.id, self.name))
    }
}

/// The exercises that have a folder under `fixtures`, in order.
pub(super) fn find_all(root: &Path, problems: &mut Problems) -> Result<Vec<ExerciseId>, Problem> {
    let mut ids: Vec<ExerciseId> = Vec::new();
    for path in files::list(&root.join("fixtures"))? {
        let name = files::name_of(&path);
        if path.is_dir() && name.starts_with(|c: char| c.is_ascii_digit()) {
            match ExerciseId::from_folder_name(&name) {
                Some(id) => ids.push(id),
                None => problems.add(Problem::new(
                    format!("fixtures/{name} is not named like an exercise"),
                    "use a number, `_`, and a crate's name in lower case, as in 07_validation",
                )),
            }
        } else if name.ends_with(".toml") && name != "course.toml" {
            let help = "move it into the folder of the exercise that its cases are for";
            problems.add(Problem::new(
                format!("fixtures/{name} belongs to no exercise"),
                help,
            ));
        }
    }
    ids.sort();
    refuse_twins(&ids, problems);
    Ok(ids)
}

/// Refuses two exercises with one number or one name.
fn refuse_twins(ids: &[ExerciseId], problems: &mut Problems) {
    for (seen, id) in ids.iter().enumerate() {
        let clashes =
            |earlier: &&ExerciseId| earlier.number == id.number || earlier.name == id.name;
        if let Some(twin) = ids[..seen].iter().find(clashes) {
            let (first, second) = (twin.fixture_folder(), id.fixture_folder());
            problems.add(Problem::new(
                format!("{first} and {second} share a number or a name"),
                "merge or rename them",
            ));
        }
    }
}
