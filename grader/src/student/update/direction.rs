//! Refuses an update to an earlier handout.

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

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Forward,
    Any,
}

/// By name, as numbers may change.
type Exercises = BTreeMap<String, ExerciseId>;

struct Contents {
    exercises: Exercises,
    solutions: Exercises,
    edition: Option<Edition>,
}

enum StepBack {
    LacksExercises(Vec<ExerciseId>),
    LacksSolutions(Vec<ExerciseId>),
    Older,
}

pub(super) fn refuse_going_back(
    root: &Path,
    old: &Inventory,
    from: &Path,
    new: &Inventory,
) -> Result<()> {
    let mut own = Contents::of(root, old);
    // A copy may have lost its inventory.
    let folders = files::list(&root.join("fixtures")).unwrap_or_default();
    let on_disk = folders.iter().filter_map(|path| {
        let id = ExerciseId::from_folder_name(&files::name_of(path))?;
        root.join(id.derived_folder()).is_dir().then_some(id)
    });
    own.exercises.extend(by_name(on_disk));
    let mut names = old.names().chain(new.names());
    let differ = names.any(|name| name != edition::FILE && !old.agrees_with(new, name));
    let why = match own.step_back_to(&Contents::of(from, new)) {
        Some(StepBack::LacksExercises(ids)) => format!("it lacks {}", join(ids, ", ")),
        Some(StepBack::LacksSolutions(ids)) => {
            format!("it lacks the solution of {}", join(ids, ", "))
        }
        Some(StepBack::Older) if differ => "it was made from an earlier state of the course".into(),
        Some(StepBack::Older) | None => return Ok(()),
    };
    bail!(
        "{} would take your copy back, as {why}. Nothing was changed. Name the newest handout; \
         if your instructor says that this is the one, add --go-back",
        from.display()
    )
}

impl Contents {
    fn of(folder: &Path, listed: &Inventory) -> Self {
        let under = |parent: &str| {
            let names = listed.names().filter(|name| name.starts_with(parent));
            by_name(names.filter_map(|name| exercise_of(name)))
        };
        Self {
            exercises: under("fixtures/"),
            solutions: under("solutions/"),
            edition: Edition::of(folder, listed),
        }
    }

    /// Exercises say more than dates: earlier releases wrote none, and the first week's handout
    /// may be written again after the second's.
    fn step_back_to(&self, new: &Self) -> Option<StepBack> {
        let age = (new.edition.zip(self.edition)).map(|(new, own)| new.cmp(&own));
        let is_later = age == Some(Ordering::Greater);
        let lost = lacking(&self.exercises, &new.exercises);
        let gains = !lacking(&new.exercises, &self.exercises).is_empty();
        let (own_last, new_last) = (self.exercises.values().max(), new.exercises.values().max());
        let ends_sooner = own_last
            .zip(new_last)
            .is_some_and(|(own, new)| lost.contains(own) && new.number < own.number);
        if ends_sooner || (!lost.is_empty() && !gains && !is_later) {
            return Some(StepBack::LacksExercises(lost));
        }
        if gains || is_later || !lacking(&new.solutions, &self.solutions).is_empty() {
            return None;
        }
        let lost = lacking(&self.solutions, &new.solutions);
        match lost.is_empty() {
            true => (age == Some(Ordering::Less)).then_some(StepBack::Older),
            false => Some(StepBack::LacksSolutions(lost)),
        }
    }
}

fn by_name(ids: impl Iterator<Item = ExerciseId>) -> Exercises {
    ids.map(|id| (id.name.clone(), id)).collect()
}

/// Those of `wanted` that are not among `present`, in order.
fn lacking(wanted: &Exercises, present: &Exercises) -> Vec<ExerciseId> {
    let absent = wanted.values().filter(|id| !present.contains_key(&id.name));
    let mut ids = Vec::from_iter(absent.cloned());
    ids.sort();
    ids
}

#[cfg(test)]
mod tests {
    use super::*;
    use Edition::{FirstRelease, SecondRelease};

    /// A `+` marks an exercise whose solution is there too.
    fn handout(folders: &str, edition: Edition) -> Contents {
        let id = |folder: &str| ExerciseId::from_folder_name(folder.trim_end_matches('+')).unwrap();
        let solved = folders.split(' ').filter(|folder| folder.ends_with('+'));
        Contents {
            exercises: by_name(folders.split(' ').map(id)),
            solutions: by_name(solved.map(id)),
            edition: Some(edition),
        }
    }

    #[test]
    fn exercises_and_then_dates_tell_the_direction() {
        let [early, late] = [1, 2].map(|milliseconds| Edition::Dated { milliseconds });
        for (own, own_edition, new, new_edition, goes_back) in [
            ("1_a 2_b", SecondRelease, "1_a", SecondRelease, true),
            ("1_a 2_b", FirstRelease, "1_a", late, true),
            ("1_a 2_b", early, "1_a", late, true),
            ("2_b", early, "1_a", late, true),
            ("1_a 2_b 3_c", early, "1_a 3_c", early, true),
            ("1_a+", SecondRelease, "1_a", SecondRelease, true),
            ("1_a", late, "1_a", early, true),
            ("1_a", early, "1_a", SecondRelease, true),
            ("1_a", SecondRelease, "1_a", FirstRelease, true),
            ("1_a", early, "1_a", early, false),
            ("1_a", FirstRelease, "1_a", early, false),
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
