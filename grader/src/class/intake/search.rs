//! Goes through one submission, and sorts its files by their paths. It reads no source.

use super::errors::ReadError;
use super::found::{AtStake, FoundFiles, RefusedFile};
use super::item::{
    FolderItem, NamedItem, NamedItems, SubmittedFile, SubmittedFolder, extension, has_extension,
    is_other_archive,
};
use super::unzipping::{self, MAX_DEPTH, STUDENT, ZipCost};
use crate::course::rust::sources::{LIB, MAIN};
use crate::course::{Course, ExerciseId};
use crate::support::files::BUILD_TAG;
use std::io;

/// The folders that are passed over do not count towards this.
const MAX_FILES: usize = 10_000;
/// A large course allows two for each exercise.
const MAX_ZIPS: usize = 50;
const MAX_NESTED_ZIPS: usize = 3;
/// These two limits hold for all of a submission's zips together.
const MAX_ZIP_ENTRIES: usize = 4 * STUDENT.entries;
const MAX_ZIP_BYTES: u64 = 2 * STUDENT.bytes;

struct SubmissionSearch<'c> {
    course: &'c Course,
    found: FoundFiles,
    path: Vec<String>,
    open_zips: usize,
    files: usize,
    zips: usize,
    zips_cost: ZipCost,
}

/// The exercise whose `src` a path leads into.
struct EnclosingExercise<'c> {
    id: &'c ExerciseId,
    /// The number of names in the path to the exercise's folder.
    depth: usize,
}

/// A part without a name is the submission's own folder.
pub fn search(parts: &[NamedItem], course: &Course) -> io::Result<FoundFiles> {
    let mut search = SubmissionSearch {
        course,
        found: FoundFiles::default(),
        path: Vec::new(),
        open_zips: 0,
        files: 0,
        zips: 0,
        zips_cost: ZipCost::default(),
    };
    search.visit_all(parts.to_vec())?;
    search.found.settle_crates();
    Ok(search.found)
}

pub fn finds_exercises(part: &NamedItem, course: &Course) -> bool {
    search(std::slice::from_ref(part), course).is_ok_and(|found| found.has_sources)
}

/// Says whether it is the folder that marks a copy of the course.
pub fn is_fixtures((name, item): &NamedItem) -> bool {
    name == "fixtures" && item.holds("course.toml")
}

/// Finds the exercise that a folder or a zip is named after. The name decides, as a course's numbers
/// can change.
pub fn exercise_named<'c>(folder: &str, course: &'c Course) -> Option<&'c ExerciseId> {
    let folder = folder.to_lowercase().replace(['-', ' '], "_");
    let is_number = |c: char| c.is_ascii_digit() || c == '_';
    let name = folder.trim_start_matches(is_number);
    let named = |name: &str| course.exercise_ids.iter().find(|id| id.name == name);
    let Some(stem) = name.strip_suffix(".zip") else {
        return named(name);
    };
    // Canvas adds a counter to a file that is handed in again.
    let (before, counter) = stem.rsplit_once('_').unwrap_or((stem, ""));
    named(stem).or_else(|| named(before).filter(|_| counter.chars().all(is_number)))
}

impl<'c> SubmissionSearch<'c> {
    fn visit_all(&mut self, children: NamedItems) -> io::Result<()> {
        let is_course = self.exercise().is_none()
            && children
                .iter()
                .any(|child| child.0 == "exercises" || is_fixtures(child));
        for (name, item) in children {
            // A copy of the course may itself be called `grader`.
            let is_the_courses = is_course
                && ["solutions", "grader", "fixtures"].contains(&&*name)
                && !item.holds("exercises");
            let is_stored_stub =
                name == "derived" && matches!(&self.path[..], [.., up, _] if up == "fixtures");
            if self.is_build_folder(&name, &item) || is_the_courses || is_stored_stub {
                continue;
            }
            self.files += 1;
            if self.files > MAX_FILES {
                self.give_up(format!("{MAX_FILES} files"));
            }
            if self.found.gave_up.is_some() {
                break;
            }
            let depth = self.path.len();
            self.path.extend((!name.is_empty()).then(|| name.clone()));
            match self.visit(&name, &item) {
                Ok(()) => {}
                Err(ReadError::Refused(why)) => self.refuse(&name, &item, why),
                Err(ReadError::Machine(error)) => return Err(error),
            }
            self.path.truncate(depth);
        }
        Ok(())
    }

    /// Tells Cargo's `target` from a module, or a folder that wraps the work. A submission may
    /// lack its manifests, so they cannot decide.
    fn is_build_folder(&self, name: &str, item: &FolderItem) -> bool {
        let is_module =
            || self.exercise().is_some() || self.path.last().is_some_and(|up| up == "src");
        let wraps_work = || {
            let mut folders = self.course.exercise_ids.iter().map(ExerciseId::folder_name);
            item.holds("exercises") || item.holds("src") || folders.any(|name| item.holds(&name))
        };
        name == "target" && (item.holds(BUILD_TAG) || !(is_module() || wraps_work()))
    }

    fn visit(&mut self, name: &str, item: &FolderItem) -> Result<(), ReadError> {
        let refused = |why: &str| Err(ReadError::Refused(why.into()));
        if let FolderItem::File(file) = item {
            // Code can include a file of any kind.
            let path = self.path.join("/");
            self.found.unbuilt.insert(path.clone());
            self.found.files.entry(path).or_default().push(file.clone());
        }
        match item {
            FolderItem::Unreadable(why) => refused(why),
            FolderItem::Folder(_) if self.path.len() >= MAX_DEPTH => {
                refused(&format!("lies more than {MAX_DEPTH} folders deep"))
            }
            FolderItem::Folder(folder) => self.enter(folder),
            FolderItem::File(zip) if has_extension(name, "zip") => self.enter_zip(zip),
            FolderItem::File(_) if is_other_archive(name) => {
                refused("is not a zip, and other archives are not opened; unpack it")
            }
            FolderItem::File(_) => {
                self.sort(name);
                Ok(())
            }
        }
    }

    fn enter(&mut self, folder: &SubmittedFolder) -> Result<(), ReadError> {
        self.visit_all(folder.children()?)
            .map_err(ReadError::Machine)
    }

    fn enter_zip(&mut self, zip: &SubmittedFile) -> Result<(), ReadError> {
        if self.open_zips == MAX_NESTED_ZIPS {
            let why = format!("lies inside {MAX_NESTED_ZIPS} other zips, which is the limit");
            return Err(ReadError::Refused(why));
        }
        self.zips += 1;
        let opened = unzipping::open(zip, STUDENT, &mut self.zips_cost);
        let max_zips = MAX_ZIPS.max(2 * self.course.exercise_ids.len());
        if self.zips > max_zips {
            self.give_up(format!("{max_zips} zips"));
        } else if self.zips_cost.bytes > MAX_ZIP_BYTES {
            self.give_up(format!("{} MiB of zips", MAX_ZIP_BYTES >> 20));
        } else if self.zips_cost.entries > MAX_ZIP_ENTRIES {
            self.give_up(format!("{MAX_ZIP_ENTRIES} files in zips"));
        }
        let folder = opened?;
        self.open_zips += 1;
        let entered = self.enter(&folder);
        self.open_zips -= 1;
        entered
    }

    fn give_up(&mut self, limit: String) {
        self.found.gave_up.get_or_insert(limit);
    }

    fn exercise(&self) -> Option<EnclosingExercise<'c>> {
        let mut pairs = self.path.windows(2).enumerate().rev();
        pairs.find_map(|(at, pair)| match pair[1] == "src" {
            true => Some(EnclosingExercise {
                id: exercise_named(&pair[0], self.course)?,
                depth: at + 1,
            }),
            false => None,
        })
    }

    fn sort(&mut self, name: &str) {
        let path = self.path.join("/");
        let is_usual = ["Cargo.toml", "Cargo.lock", "README.md", "build.rs"].contains(&name);
        let in_exercise_folder =
            (self.path.iter()).any(|part| exercise_named(part, self.course).is_some());
        match self.exercise() {
            Some(EnclosingExercise { id, depth }) if name.ends_with(".rs") => {
                self.found.has_sources = true;
                let within = self.path[depth..].join("/");
                if within == LIB || (within == MAIN && self.course.roots(id).has_program()) {
                    let folders = self.found.crates.entry(id.clone()).or_default();
                    folders.insert(self.path[..depth].join("/"));
                }
                self.found.loose.insert(path);
            }
            _ if is_usual || name.ends_with('~') => {}
            _ if has_extension(name, "rs") => _ = self.found.loose.insert(path),
            // A lesson's pictures.
            None if in_exercise_folder && self.path.len() > 1 => {}
            _ => _ = self.found.others.insert(path),
        }
    }

    fn refuse(&mut self, name: &str, item: &FolderItem, why: String) {
        let extension = extension(name);
        let may_be_source = item.is_folder() || ["", "rs"].contains(&&*extension);
        let may_hold_code =
            may_be_source || self.path.len() == 1 || extension == "zip" || is_other_archive(name);
        let costs = match (self.exercise(), exercise_named(name, self.course)) {
            (Some(EnclosingExercise { id, .. }), _) if may_be_source => {
                AtStake::Exercise(id.clone())
            }
            (None, Some(id)) => AtStake::Exercise(id.clone()),
            _ if may_hold_code => AtStake::Anything,
            _ => AtStake::Nothing,
        };
        let path = match self.path.is_empty() {
            true => "the folder".into(),
            false => self.path.join("/"),
        };
        if !matches!(item, FolderItem::File(_)) {
            self.found.unreadable.insert(path.clone(), why.clone());
        }
        self.found.refusals.insert(path, RefusedFile { why, costs });
    }
}
