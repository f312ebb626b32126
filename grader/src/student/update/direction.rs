//! Refuses an update to an earlier handout.
//!
//! An earlier handout is told by its exercises and solutions first, and only then by its edition.
//! The edition is the time of the course's last change, so an unchanged course gives the same
//! handout. But the first week's handout may be written again after the second's, and it then has
//! the later edition. Two handouts with the same exercises, solutions and edition have no order.

use super::numbering::exercise_of;
use crate::course::ExerciseId;
use crate::course::handout::edition::{self, Edition};
use crate::course::handout::inventory::Inventory;
use crate::support::files;
use crate::support::words::join;
use anyhow::{Result, bail};
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::Path;

/// The directions in which the student lets an update go.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Forward,
    Any,
}

/// Exercises are kept by their names, as their numbers may change.
type ExercisesByName = BTreeMap<String, ExerciseId>;

/// What tells how far into the course a handout is.
struct HandoutContents {
    exercises: ExercisesByName,
    solutions: ExercisesByName,
    /// The edition is unknown if damage hides it.
    edition: Option<Edition>,
}

/// What shows that a handout is earlier than the student's copy.
enum StepBack {
    LacksExercises(Vec<ExerciseId>),
    LacksSolutions(Vec<ExerciseId>),
    OlderEdition,
}

pub(super) fn refuse_going_back(
    root: &Path,
    old: &Inventory,
    from: &Path,
    new: &Inventory,
) -> Result<()> {
    let mut own = HandoutContents::of(root, old);
    own.exercises.extend(exercises_on_disk(root));
    let why = match own.step_back_to(&HandoutContents::of(from, new)) {
        Some(StepBack::LacksExercises(ids)) => format!("it lacks {}", join(ids, ", ")),
        Some(StepBack::LacksSolutions(ids)) => {
            format!("it lacks the solution of {}", join(ids, ", "))
        }
        Some(StepBack::OlderEdition) if differ_beyond_edition(old, new) => {
            "it was made from an earlier state of the course".into()
        }
        Some(StepBack::OlderEdition) | None => return Ok(()),
    };
    bail!(
        "{} would take your copy back, as {why}. Nothing was changed. Name the newest handout; \
         if your instructor says that this is the one, add --go-back",
        from.display()
    )
}

/// The exercises that came with a copy, as its folders show. It may have lost its inventory.
fn exercises_on_disk(root: &Path) -> ExercisesByName {
    let folders = files::list(&root.join("fixtures")).unwrap_or_default();
    let ids = folders
        .iter()
        .filter_map(|path| ExerciseId::from_folder_name(&files::name_of(path)));
    by_name(ids.filter(|id| root.join(id.derived_folder()).is_dir()))
}

fn differ_beyond_edition(old: &Inventory, new: &Inventory) -> bool {
    let mut names = old.names().chain(new.names());
    names.any(|name| name != edition::FILE && !old.agrees_with(new, name))
}

impl HandoutContents {
    fn of(folder: &Path, listed: &Inventory) -> Self {
        let exercises_under = |parent: &str| {
            let names = listed.names().filter(|name| name.starts_with(parent));
            by_name(names.filter_map(|name| exercise_of(name)))
        };
        Self {
            exercises: exercises_under("fixtures/"),
            solutions: exercises_under("solutions/"),
            edition: Edition::of(folder, listed),
        }
    }

    fn step_back_to(&self, new: &Self) -> Option<StepBack> {
        let editions = new.edition.zip(self.edition);
        let order = editions.map(|(new, own)| new.cmp(&own));
        let gains_exercises = !lacking(&new.exercises, &self.exercises).is_empty();
        let seems_later = gains_exercises || order == Some(Ordering::Greater);

        let lost_exercises = lacking(&self.exercises, &new.exercises);
        if !lost_exercises.is_empty() && (!seems_later || new.ends_before(self)) {
            return Some(StepBack::LacksExercises(lost_exercises));
        }
        let gains_solutions = !lacking(&new.solutions, &self.solutions).is_empty();
        if seems_later || gains_solutions {
            return None;
        }
        let lost_solutions = lacking(&self.solutions, &new.solutions);
        if !lost_solutions.is_empty() {
            return Some(StepBack::LacksSolutions(lost_solutions));
        }
        (order == Some(Ordering::Less)).then_some(StepBack::OlderEdition)
    }

    /// Whether this handout lacks the last exercise of the other, and stops at a lower number.
    fn ends_before(&self, other: &Self) -> bool {
        let own_last = self.exercises.values().max();
        let others_last = other.exercises.values().max();
        own_last.zip(others_last).is_some_and(|(own, others)| {
            !self.exercises.contains_key(&others.name) && own.number < others.number
        })
    }
}

fn by_name(ids: impl Iterator<Item = ExerciseId>) -> ExercisesByName {
    ids.map(|id| (id.name.clone(), id)).collect()
}

/// The exercises of `wanted` that are not among `present`, in the course's order.
fn lacking(wanted: &ExercisesByName, present: &ExercisesByName) -> Vec<ExerciseId> {
    let absent = wanted.values().filter(|id| !present.contains_key(&id.name));
    let mut ids: Vec<ExerciseId> = absent.cloned().collect();
    ids.sort();
    ids
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A `+` marks an exercise whose solution is there too.
    fn handout(folders: &str, edition: Edition) -> HandoutContents {
        let id = |folder: &str| ExerciseId::from_folder_name(folder.trim_end_matches('+')).unwrap();
        let solved = folders.split(' ').filter(|folder| folder.ends_with('+'));
        HandoutContents {
            exercises: by_name(folders.split(' ').map(id)),
            solutions: by_name(solved.map(id)),
            edition: Some(edition),
        }
    }

    #[test]
    fn exercises_and_then_dates_tell_the_direction() {
        let [first, second] = [1, 2].map(|format| Edition {
            format,
            course_changed_at: None,
        });
        let [early, late] = [1, 2].map(|time| Edition {
            format: edition::FORMAT,
            course_changed_at: Some(time),
        });
        for (own, own_edition, new, new_edition, goes_back) in [
            ("1_a 2_b", second, "1_a", second, true),
            ("1_a 2_b", first, "1_a", late, true),
            ("1_a 2_b", early, "1_a", late, true),
            ("2_b", early, "1_a", late, true),
            ("1_a 2_b 3_c", early, "1_a 3_c", early, true),
            ("1_a+", second, "1_a", second, true),
            ("1_a", late, "1_a", early, true),
            ("1_a", early, "1_a", second, true),
            ("1_a", second, "1_a", first, true),
            ("1_a", early, "1_a", early, false),
            ("1_a", first, "1_a", early, false),
            ("1_a", late, "1_a 2_b", early, false),
            ("1_a", late, "1_a+", early, false),
            ("1_a", early, "2_b", early, false),
            ("1_a 2_b 3_c", early, "1_a 2_c", late, false),
            ("1_a 2_b", early, "1_a 2_renamed", late, false),
        ] {
            let step = handout(own, own_edition).step_back_to(&handout(new, new_edition));
            assert_eq!(step.is_some(), goes_back, "from {own} to {new}");
        }
    }
}
