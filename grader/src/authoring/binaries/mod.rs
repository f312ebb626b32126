//! Reads a release's ready graders, for a handout or a pipeline to carry.

#[cfg(feature = "binaries")]
mod executable;

use crate::course::handout::ready::{SOURCE_ID, SYSTEMS, System};
use crate::support::tree::Tree;
use crate::support::{files, words};
use anyhow::{Context, Result, ensure};
#[cfg(feature = "binaries")]
use executable::require_program;
use sha2::{Digest, Sha256};
use std::path::Path;

const CHECKSUMS: &str = "SHA256SUMS";
/// `grader update` takes no larger file.
const MAX_BYTES: u64 = 64 * 1024 * 1024;

/// Those in `folder`, by their paths in a handout.
pub(crate) fn read(folder: Option<&Path>) -> Result<Tree> {
    read_for(folder, &Vec::from_iter(&SYSTEMS))
}

/// The same, for a service that grades on Linux.
pub(crate) fn read_for_linux(folder: Option<&Path>) -> Result<Tree> {
    let systems = SYSTEMS.iter().filter(|system| system.os == "linux");
    read_for(folder, &Vec::from_iter(systems))
}

fn read_for(folder: Option<&Path>, systems: &[&System]) -> Result<Tree> {
    let mut tree = Tree::new();
    let Some(folder) = folder else {
        return Ok(tree);
    };
    let sums = Some(folder.join(CHECKSUMS)).filter(|path| path.exists());
    let sums = sums.map(|path| files::read_text(&path)).transpose()?;
    for system in systems {
        let path = folder.join(system.file);
        if path.is_file() {
            tree.insert(system.path(), checked(&path, system, sums.as_deref())?);
        }
    }
    ensure!(
        !tree.is_empty(),
        "{} holds no ready grader; name a folder with at least one of {}",
        folder.display(),
        words::join(systems.iter().map(|system| system.file), ", ")
    );
    Ok(tree)
}

fn checked(path: &Path, system: &System, sums: Option<&str>) -> Result<Vec<u8>> {
    let (shown, name) = (path.display(), files::name_of(path));
    let content = files::read_if_within(path, MAX_BYTES).with_context(|| {
        let mib = MAX_BYTES >> 20;
        format!("{shown} cannot be read, or is over {mib} MiB; download it again")
    })?;
    if let Some(sums) = sums {
        let bytes = Sha256::digest(&content);
        let sum: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        let fits = |line: &str| line.starts_with(&sum) && line.ends_with(&*name);
        ensure!(
            sums.lines().any(fits),
            "{shown} does not match {CHECKSUMS} beside it; download both again"
        );
    }
    require_program(&content, system).with_context(|| format!("cannot take {shown}"))?;
    // Another system's program cannot be asked, but every grader holds its id as text.
    let id = std::hint::black_box(SOURCE_ID);
    ensure!(
        memchr::memmem::find(&content, id.as_bytes()).is_some(),
        "{shown} was not built from the same source as this grader, {id}; \
         run this with a grader of the same release"
    );
    Ok(content)
}

#[cfg(not(feature = "binaries"))]
fn require_program(_: &[u8], _: &System) -> Result<()> {
    anyhow::bail!("this grader was built from a students' handout; for this, use the instructor's")
}
