//! Writes an assignment's autograder for Classroom 50. That service gives the autograder's folder
//! to anyone, so it holds no hidden case and no solution.

use super::scripts::filled;
use crate::authoring::grader_package::Recipient;
use crate::authoring::handout::Contents;
use crate::checking::Checker;
use crate::course::ExerciseId;
use crate::course::handout::ready::SYSTEMS;
use crate::support::tree::{self, Tree};
use anyhow::{Context, Result, bail};
use std::path::Path;

const SCRIPT: &str = "autograder.py";
const HANDOUT: &str = "handout.zip";
/// The service refuses a folder whose archive is larger.
const MAX_BYTES: u64 = 10 << 20;
/// The room that is left for that archive's own structure.
const SPARE_BYTES: u64 = 64 << 10;
const MAX_OTHER_FILES: usize = 1_000;

pub struct Classroom50Bundle {
    pub files: Tree,
    /// The ready graders that there was no room for.
    pub left_out: Vec<&'static str>,
}

/// Gives the files for `folder`. They include a handout of their own, so that a student's edits to
/// the cases or the grader do not count.
pub fn classroom50(
    checker: &Checker,
    ids: &[ExerciseId],
    ready_graders: Tree,
    folder: &Path,
) -> Result<Classroom50Bundle> {
    let contents = Contents::new(
        checker.course,
        ids,
        ready_graders,
        Recipient::GradingService,
    )?;
    let mut handout = contents.assemble(checker, |_, _| {})?.files;
    // Nobody reads the lessons there, and their pictures can be large.
    handout.retain(|name, _| {
        !name.starts_with("exercises/") || name.ends_with(".rs") || name.ends_with(".toml")
    });
    let script = filled(SCRIPT, checker.course, ids, &[])?;
    let taken = SPARE_BYTES + script.len() as u64 + size_of_others(folder)?;
    let mut bundle = fitted(handout, MAX_BYTES.saturating_sub(taken)).with_context(|| {
        let folder = folder.display();
        format!("{folder} would pass the 10 MiB that Classroom 50 takes, so nothing is written")
    })?;
    bundle.files.insert(SCRIPT.into(), script);
    Ok(bundle)
}

/// The size of the files that are in the folder already. The service packs them too.
fn size_of_others(folder: &Path) -> Result<u64> {
    let mut bytes = 0;
    for name in tree::names_in(folder, "", MAX_OTHER_FILES)? {
        if ![SCRIPT, HANDOUT].contains(&&*name) {
            bytes += folder.join(name).metadata()?.len();
        }
    }
    Ok(bytes)
}

/// Leaves out ready graders until the zip fits. The first stays, as GitHub's usual runners need it.
fn fitted(mut handout: Tree, room: u64) -> Result<Classroom50Bundle> {
    let mut ready = Vec::from_iter(&SYSTEMS);
    ready.retain(|system| handout.contains_key(&system.path()));
    let mut left_out = Vec::new();
    loop {
        let zip = tree::zipped(&handout)?;
        if zip.len() as u64 <= room {
            let files = Tree::from([(HANDOUT.into(), zip)]);
            return Ok(Classroom50Bundle { files, left_out });
        }
        let cure = match ready[..] {
            [] => "name fewer exercises with --only",
            [_] => "leave out --binaries",
            [.., last] => {
                ready.pop();
                handout.remove(&last.path());
                left_out.push(last.file);
                continue;
            }
        };
        let largest = handout.iter().max_by_key(|(_, content)| content.len());
        let (largest, _) = largest.context("the handout is empty")?;
        bail!(
            "{HANDOUT} has {} KiB, and the folder has room for {}; its largest file is {largest}; \
             {cure}, or move other files out of the folder",
            zip.len().div_ceil(1024),
            room / 1024,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use sha2::{Digest, Sha256};

    /// Two ready graders of 32,000 bytes that do not compress.
    fn handout() -> Tree {
        let noise = (0..1_000_u32).flat_map(|number| Sha256::digest(number.to_le_bytes()));
        let noise = Vec::from_iter(noise);
        Tree::from_iter(
            SYSTEMS[..2]
                .iter()
                .map(|system| (system.path(), noise.clone())),
        )
    }

    #[test]
    fn a_bundle_is_cut_down_to_its_room_or_refused() {
        assert_eq!(fitted(handout(), 70_000).unwrap().left_out, [""; 0]);
        let cut = fitted(handout(), 40_000).unwrap();
        assert_eq!(cut.left_out, ["grader-aarch64-unknown-linux-gnu"]);
        assert!(cut.files[HANDOUT].len() <= 40_000);
        let refusal = fitted(handout(), 30_000).err().unwrap().to_string();
        assert!(refusal.contains("x86_64-unknown-linux-gnu; leave out --binaries"));
    }
}
