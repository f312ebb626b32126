//! Packs the zip that a student hands in.
//!
//! A student should meet no surprise at grading. So the zip is read back, [`scores`] checks the
//! packed code, and [`sandbox_trial`] runs it as grading will.

pub(crate) mod cautions;
mod other_work;
pub(crate) mod sandbox_trial;
pub(crate) mod scores;

use crate::course::misplaced::Misplaced;
use crate::course::rust::sources::MAX_BYTES;
use crate::course::writing::saved;
use crate::course::{Course, ExerciseId, Sources};
use crate::support::files;
use crate::support::tree::{self, Tree};
use anyhow::{Context, Result, ensure};
use other_work::OtherWork;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use zip::ZipArchive;

pub type PackedCode = BTreeMap<ExerciseId, Sources>;

/// A zip that has been written, and has been found to hold what was put in.
pub struct PackedZip {
    pub code: PackedCode,
    pub file_count: usize,
    /// The copy of another file that had the zip's name.
    pub earlier_zip: Option<PathBuf>,
    pub other_work: OtherWork,
}

/// Misplaced work is packed where an exercise has no other, so that grading leaves that exercise
/// to a person.
pub(crate) fn pack(course: &Course, path: &Path, misplaced: &[Misplaced]) -> Result<PackedZip> {
    let shown = path.display();
    ensure!(
        path.extension().is_some_and(|ending| ending == "zip") && !path.is_dir(),
        "{shown} is no name for a zip; name a file that ends in .zip"
    );
    let mut code = PackedCode::new();
    let mut packed = Tree::new();
    for id in course.select(&[])? {
        let sources = course.exercise_files(&id)?.for_grading(course.roots(&id));
        packed.extend(tree::in_folder(&id.exercise_folder(), sources.0.clone()));
        code.insert(id, sources);
    }
    for file in misplaced.iter().filter(|file| !file.is_beside_work) {
        let content = files::read(&course.root.join(&file.path))?;
        packed.insert(file.path.clone(), content);
    }
    let other_work = other_work::add(course, &mut packed, misplaced, path);
    let earlier_zip = saved::replace(course, path, &tree::zipped(&packed)?)?;
    let read = read_back(path, &packed).with_context(|| format!("cannot read {shown} back"))?;
    ensure!(
        read == packed,
        "{shown} does not hold what was put in; do not hand it in, and try another folder"
    );
    Ok(PackedZip {
        code,
        file_count: packed.len(),
        earlier_zip,
        other_work,
    })
}

fn read_back(path: &Path, packed: &Tree) -> Result<Tree> {
    let mut zip = ZipArchive::new(File::open(path)?)?;
    let mut read = Tree::new();
    for name in packed.keys() {
        let content = files::read_limited(zip.by_name(name)?, MAX_BYTES)?;
        read.insert(name.clone(), content);
    }
    Ok(read)
}
