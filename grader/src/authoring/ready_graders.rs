//! Reads the ready-built graders of a release, for a handout or a pipeline to carry.
//!
//! Another system's grader cannot be run here. So its headers are read, to tell that it is whole and
//! for the right system, and the id of this grader's source is looked for among its bytes.
//!
//! The crate that reads the headers is behind the feature `staff`, so students do not build it.

use crate::course::handout::ready::{SOURCE_ID, SYSTEMS, System};
use crate::support::tree::Tree;
use crate::support::{files, words};
use anyhow::{Context, Result, bail, ensure};
use object::{Architecture, BinaryFormat, File, Object, ObjectKind, ObjectSection, ObjectSegment};
use sha2::{Digest, Sha256};
use std::path::Path;

const CHECKSUMS: &str = "SHA256SUMS";
/// `grader update` takes no larger file.
const MAX_BYTES: u64 = 64 * 1024 * 1024;

/// Reads the ready graders in `folder`, if one is given, and names them by their paths in a handout.
pub fn read(folder: Option<&Path>) -> Result<Tree> {
    read_for(folder, &Vec::from_iter(&SYSTEMS))
}

/// Does what [`read`] does, for a service that grades on Linux.
pub fn read_for_linux(folder: Option<&Path>) -> Result<Tree> {
    let systems = SYSTEMS.iter().filter(|system| system.os == "linux");
    read_for(folder, &Vec::from_iter(systems))
}

fn read_for(folder: Option<&Path>, systems: &[&System]) -> Result<Tree> {
    let mut graders = Tree::new();
    let Some(folder) = folder else {
        return Ok(graders);
    };
    let checksums = Some(folder.join(CHECKSUMS)).filter(|path| path.exists());
    let checksums = checksums.map(|path| files::read_text(&path)).transpose()?;
    for system in systems {
        let path = folder.join(system.file);
        if path.is_file() {
            let content = read_checked(&path, system, checksums.as_deref())?;
            graders.insert(system.path(), content);
        }
    }
    ensure!(
        !graders.is_empty(),
        "{} holds no ready grader; name a folder with at least one of {}",
        folder.display(),
        words::join(systems.iter().map(|system| system.file), ", ")
    );
    Ok(graders)
}

fn read_checked(path: &Path, system: &System, checksums: Option<&str>) -> Result<Vec<u8>> {
    let shown = path.display();
    let content = files::read_if_within(path, MAX_BYTES).with_context(|| {
        let mib = MAX_BYTES >> 20;
        format!("{shown} cannot be read, or is over {mib} MiB; download it again")
    })?;
    ensure!(
        checksums.is_none_or(|checksums| is_listed(&content, system, checksums)),
        "{shown} does not match {CHECKSUMS} beside it; download both again"
    );
    require_program(&content, system).with_context(|| format!("cannot take {shown}"))?;
    // Every grader must hold its id as plain text, whatever the optimiser would make of it.
    let id = std::hint::black_box(SOURCE_ID);
    ensure!(
        memchr::memmem::find(&content, id.as_bytes()).is_some(),
        "{shown} was not built from the same source as this grader, {id}; \
         run this with a grader of the same release"
    );
    Ok(content)
}

fn is_listed(content: &[u8], system: &System, checksums: &str) -> bool {
    let bytes = Sha256::digest(content);
    let checksum: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    let mut lines = checksums.lines();
    lines.any(|line| line.starts_with(&checksum) && line.ends_with(system.file))
}

fn require_program(content: &[u8], system: &System) -> Result<()> {
    let Some(file) = File::parse(content).ok().filter(is_whole_program) else {
        bail!("it is damaged, or is no program; download it again");
    };
    let Some(found) = SYSTEMS.iter().find(|system| runs_on(&file, system)) else {
        bail!("it is not for the system that its name says; download it again");
    };
    ensure!(
        found.file == system.file,
        "it is for {}, and its name says {}; rename it to {}, or download it again",
        found.title,
        system.title,
        found.file
    );
    Ok(())
}

/// Each format has a table or a segment at its very end, so a download that broke off shows.
fn is_whole_program(file: &File) -> bool {
    // On Linux, a program that can lie at any address is of the same kind as a library.
    let may_start = file.kind() == ObjectKind::Executable
        || (file.kind() == ObjectKind::Dynamic && file.format() == BinaryFormat::Elf);
    let lacks_padding = matches!(file, File::Pe64(program)
        if program.section_table().max_section_file_offset() > program.data().len() as u64);
    // Some downloaders fill the file with zeros first.
    let is_blank = |data: &[u8]| !data.is_empty() && data.iter().all(|&byte| byte == 0);
    let last = file.segments().max_by_key(|segment| segment.file_range().0);
    may_start
        && !lacks_padding
        && file.entry() != 0
        && file.segments().all(|segment| segment.data().is_ok())
        && file.sections().all(|section| section.data().is_ok())
        && last.is_some_and(|segment| !segment.data().is_ok_and(is_blank))
}

fn runs_on(file: &File, system: &System) -> bool {
    let os = match file.format() {
        BinaryFormat::Elf => "linux",
        BinaryFormat::MachO => "macos",
        BinaryFormat::Pe => "windows",
        _ => return false,
    };
    let arch = match file.architecture() {
        Architecture::X86_64 => "x86_64",
        Architecture::Aarch64 => "aarch64",
        _ => return false,
    };
    system.os == os && system.arch == arch
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::env::consts::{ARCH, OS};

    #[test]
    fn a_program_is_taken_only_whole_and_for_its_own_system() {
        let mut program = std::fs::read(std::env::current_exe().unwrap()).unwrap();
        for system in &SYSTEMS {
            let is_own = system.os == OS && system.arch == ARCH;
            assert_eq!(require_program(&program, system).is_ok(), is_own);
            for length in [0, 64, program.len() / 2, program.len() - 1] {
                let refusal = require_program(&program[..length], system).unwrap_err();
                assert!(refusal.to_string().contains("damaged"));
            }
        }
        let half = program.len() / 2;
        program[half..].fill(0);
        for system in &SYSTEMS {
            assert!(require_program(&program, system).is_err());
        }
    }
}
