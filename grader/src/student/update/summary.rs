//! Sums up the files that an update has changed, exercise by exercise, in a student's words.

use super::numbering::{Numbering, exercise_of};
use crate::course::ExerciseId;
use crate::course::handout::edition;
use crate::support::words::join;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};

#[derive(Default)]
pub(crate) struct UpdateSummary {
    /// What was refreshed outside the exercises.
    course: RefreshedParts,
    exercises: BTreeMap<ExerciseId, ExerciseChange>,
}

/// What a student would call the files that were written or removed, such as "lesson".
#[derive(Default)]
struct RefreshedParts(BTreeSet<String>);

enum ExerciseChange {
    Added,
    Dropped,
    Refreshed(RefreshedParts),
    Renumbered {
        from: ExerciseId,
        refreshed: Option<RefreshedParts>,
    },
}

impl UpdateSummary {
    /// The student is told of `newer_stubs` apart, so those alone are no change here.
    pub(super) fn of(
        numbering: &Numbering,
        changed_files: &[String],
        newer_stubs: &[ExerciseId],
    ) -> Self {
        let mut summary = Self::default();
        let mut refreshed: BTreeMap<ExerciseId, RefreshedParts> = BTreeMap::new();
        for name in changed_files {
            let Some(part) = part_of_course(name) else {
                continue;
            };
            let parts = match exercise_of(name) {
                Some(id) => refreshed.entry(id).or_default(),
                None => &mut summary.course,
            };
            parts.0.insert(part.into());
        }
        // A stored stub that changed while nothing else did was damaged, and has been restored.
        for id in changed_files.iter().filter_map(|name| exercise_of(name)) {
            if !newer_stubs.contains(&id) {
                let fixtures = RefreshedParts(["fixtures".into()].into());
                refreshed.entry(id).or_insert(fixtures);
            }
        }

        let exercises = &mut summary.exercises;
        for renumbered in numbering.renumbered() {
            let change = ExerciseChange::Renumbered {
                from: renumbered.from.clone(),
                refreshed: refreshed.remove(renumbered.to),
            };
            exercises.insert(renumbered.to.clone(), change);
        }
        for (id, parts) in refreshed {
            exercises.insert(id, ExerciseChange::Refreshed(parts));
        }
        for id in numbering.added() {
            exercises.insert(id.clone(), ExerciseChange::Added);
        }
        for id in numbering.dropped() {
            exercises.insert(id.clone(), ExerciseChange::Dropped);
        }
        summary
    }

    /// One line for the course as a whole and one for each exercise, as far as they changed.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if !self.course.0.is_empty() {
            lines.push(format!("the course: {}", self.course));
        }
        for (id, change) in &self.exercises {
            lines.push(format!("{id}: {change}"));
        }
        lines
    }
}

impl Display for RefreshedParts {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "refreshed {}", join(&self.0, ", "))
    }
}

impl Display for ExerciseChange {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Added => f.write_str("new"),
            Self::Dropped => f.write_str(
                "not in this handout; any code that you wrote stays in its folder, and is handed in",
            ),
            Self::Refreshed(parts) => parts.fmt(f),
            Self::Renumbered { from, refreshed } => {
                write!(f, "was {}, and your work moved with it", from.digits())?;
                match refreshed {
                    Some(parts) => write!(f, "; {parts}"),
                    None => Ok(()),
                }
            }
        }
    }
}

/// What a student would call this file, if it is worth a mention.
fn part_of_course(name: &str) -> Option<&str> {
    let components: Vec<&str> = name.split('/').collect();
    Some(match components[..] {
        [.., "Cargo.toml" | "Cargo.lock"] => "Cargo's files",
        ["exercises", _, "src", ..] => "stub",
        ["exercises", ..] => "lesson",
        ["fixtures", _, "derived", "stub", ..] => return None,
        _ if name == edition::FILE => return None,
        ["fixtures", ..] => "fixtures",
        ["solutions", ..] => "solution",
        ["grader", "ready", ..] => "the ready graders",
        ["grader", ..] => "the grader's source",
        _ => name,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ids(folders: &[&str]) -> BTreeSet<ExerciseId> {
        let id = |folder: &&str| ExerciseId::from_folder_name(folder).unwrap();
        folders.iter().map(id).collect()
    }

    #[test]
    fn each_exercise_that_changed_has_one_line() {
        let numbering = Numbering {
            old: ids(&["01_same", "02_moved", "03_both", "06_gone", "07_mended"]),
            new: ids(&["01_same", "02_fresh", "03_moved", "04_both", "07_mended"]),
        };
        let changed_files = [
            "grader/src/lib.rs",
            "exercises/02_fresh/README.md",
            "exercises/04_both/README.md",
            "exercises/04_both/src/lib.rs",
            "fixtures/07_mended/derived/stub/src/lib.rs",
        ];
        let summary = UpdateSummary::of(&numbering, &changed_files.map(String::from), &[]);
        assert_eq!(
            summary.lines(),
            [
                "the course: refreshed the grader's source",
                "02 fresh: new",
                "03 moved: was 02, and your work moved with it",
                "04 both: was 03, and your work moved with it; refreshed lesson, stub",
                "06 gone: not in this handout; any code that you wrote stays in its folder, and is handed in",
                "07 mended: refreshed fixtures",
            ]
        );
    }
}
