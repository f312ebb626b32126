//! Decides which files an update writes and which it removes. Nothing here changes a file.

use super::numbering::Numbering;
use crate::course::handout::inventory::Inventory;
use crate::course::rust::built_files::Roots;
use crate::course::rust::sources::LESSON;
use crate::course::{ExerciseId, Sources};
use crate::support::tree::{self, Tree};
use anyhow::Result;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// The most files that are looked at in one folder of fixtures or of the grader's source.
const MAX_FILES_IN_FOLDER: usize = 4_000;
const GRADER_SOURCE_FOLDERS: [&str; 2] = ["grader/src", "grader/kit/src"];

/// The student's copy, the handout that it came from, and the new handout. All three have the new
/// handout's numbers for their exercises.
pub(super) struct ThreeVersions<'a> {
    pub root: &'a Path,
    pub old: Inventory,
    pub new: Inventory,
}

pub(super) struct UpdatePlan {
    pub to_write: Tree,
    pub to_remove: Vec<String>,
    /// The exercises whose code the student has edited, and whose stub the new handout changes.
    pub newer_stubs: Vec<ExerciseId>,
}

impl UpdatePlan {
    pub fn changed_files(&self) -> impl Iterator<Item = &String> {
        self.to_write.keys().chain(&self.to_remove)
    }

    /// Takes files out of the plan, so that they stay as the student has them.
    fn spare(&mut self, is_spared: impl Fn(&String) -> bool) {
        self.to_write.retain(|name, _| !is_spared(name));
        self.to_remove.retain(|name| !is_spared(name));
    }
}

impl ThreeVersions<'_> {
    pub fn plan(&self, numbering: &Numbering, mut new_files: Tree) -> Result<UpdatePlan> {
        new_files.retain(|name, _| self.needs_refreshing(name));
        let mut plan = UpdatePlan {
            to_write: new_files,
            to_remove: self.obsolete_files(numbering)?.into_iter().collect(),
            newer_stubs: Vec::new(),
        };
        for id in numbering.new.iter().chain(numbering.dropped()) {
            let edited = self.edited_code(id)?;
            if edited.is_empty() {
                continue;
            }
            // One edit spares all of the exercise's code, as its files must fit each other.
            let source_folder = id.exercise_folder() + "/src/";
            plan.spare(|name| name.starts_with(&source_folder) || edited.contains(name));
            if numbering.new.contains(id) && self.handouts_differ_in(&source_folder) {
                plan.newer_stubs.push(id.clone());
            }
        }
        Ok(plan)
    }

    pub fn handouts_differ_in(&self, folder: &str) -> bool {
        let mut names = self.old.names().chain(self.new.names());
        names.any(|name| name.starts_with(folder) && !self.old.agrees_with(&self.new, name))
    }

    /// Whether the student's copy has this file in a form that neither handout has.
    pub fn is_edited(&self, name: &str) -> bool {
        let path = self.root.join(name);
        let is_handed_out = |content: Vec<u8>| {
            self.old.came_with(name, &content) || self.new.came_with(name, &content)
        };
        path.is_file() && !fs::read(path).is_ok_and(is_handed_out)
    }

    /// The files that the student has changed among an exercise's code and the data it includes.
    fn edited_code(&self, id: &ExerciseId) -> Result<Vec<String>> {
        let folder = id.exercise_folder();
        let code = Sources::read(&self.root.join(&folder))?.for_grading(Roots::Both);
        let names = code.0.keys().filter(|name| *name != LESSON);
        let names = names.map(|name| format!("{folder}/{name}"));
        Ok(names.filter(|name| self.is_edited(name)).collect())
    }

    fn needs_refreshing(&self, name: &str) -> bool {
        let Ok(content) = fs::read(self.root.join(name)) else {
            return true;
        };
        if self.new.came_with(name, &content) {
            return false;
        }
        // Notes in a lesson may stay until the lesson changes, but what decides a verdict may not.
        let decides_verdicts = name.starts_with("fixtures/") || name.starts_with("grader/");
        decides_verdicts || !self.old.agrees_with(&self.new, name)
    }

    /// The files in the student's copy that the new handout has no place for.
    fn obsolete_files(&self, numbering: &Numbering) -> Result<BTreeSet<String>> {
        let files_in = |folder: &str| tree::names_in(self.root, folder, MAX_FILES_IN_FOLDER);
        let mut names: BTreeSet<String> = self.old.names().cloned().collect();
        // A damaged inventory may not list the grader's source. A stale `a.rs` beside the new
        // `a/mod.rs` would then keep the grader from compiling.
        for folder in GRADER_SOURCE_FOLDERS {
            let sources = files_in(folder)?.into_iter();
            names.extend(sources.filter(|name| name.ends_with(".rs")));
        }
        names.retain(|name| !self.new.lists(name) && self.root.join(name).is_file());
        // A case file that was left behind would still count as an exercise.
        for id in numbering.dropped() {
            names.extend(files_in(&id.fixture_folder())?);
        }
        Ok(names)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::handout::inventory;
    use crate::support::files;

    type NamedTexts<'a> = &'a [(&'a str, &'a str)];

    fn tree_of(texts: NamedTexts) -> Tree {
        tree::of_texts(texts.iter().map(|&(name, text)| (name, text.to_owned())))
    }

    fn inventory_of(texts: NamedTexts) -> Inventory {
        let folder = tempfile::tempdir().unwrap();
        let listed = inventory::spell(&tree_of(texts));
        files::write(&folder.path().join(inventory::FILE), listed).unwrap();
        Inventory::read(folder.path())
    }

    fn plan_for(own_copy: NamedTexts, old: NamedTexts, new: NamedTexts) -> UpdatePlan {
        let root = tempfile::tempdir().unwrap();
        tree::write(root.path(), &tree_of(own_copy)).unwrap();
        let versions = ThreeVersions {
            root: root.path(),
            old: inventory_of(old),
            new: inventory_of(new),
        };
        let numbering = Numbering::between(&versions.old, &versions.new);
        versions.plan(&numbering, tree_of(new)).unwrap()
    }

    #[test]
    fn stale_source_of_the_grader_goes_whether_or_not_the_inventory_lists_it() {
        let own_copy = [
            ("grader/src/lib.rs", "old"),
            ("grader/src/listed.rs", ""),
            ("grader/src/notes.txt", ""),
            ("grader/src/unlisted.rs", ""),
        ];
        let new = [
            ("grader/src/lib.rs", "new"),
            ("grader/src/unlisted/mod.rs", ""),
        ];
        let plan = plan_for(&own_copy, &own_copy[..2], &new);
        assert_eq!(
            plan.to_remove,
            ["grader/src/listed.rs", "grader/src/unlisted.rs"]
        );
        assert_eq!(plan.to_write, tree_of(&new));
    }

    #[test]
    fn one_edit_spares_all_the_code_of_its_exercise() {
        const ROOT: &str = "exercises/01_a/src/lib.rs";
        const MODULE: &str = "exercises/01_a/src/part.rs";
        const OTHER: &str = "exercises/02_b/src/lib.rs";
        let plan = plan_for(
            &[(ROOT, "mod part; // mine"), (MODULE, ""), (OTHER, "// old")],
            &[(ROOT, "mod part;"), (MODULE, ""), (OTHER, "// old")],
            &[(ROOT, "// new"), (OTHER, "// new")],
        );
        assert_eq!(plan.changed_files().collect::<Vec<_>>(), [OTHER]);
        assert_eq!(
            plan.newer_stubs,
            [ExerciseId::from_folder_name("01_a").unwrap()]
        );
    }
}
