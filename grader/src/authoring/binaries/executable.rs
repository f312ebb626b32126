//! Tells from a program's headers which system it is for, and whether it is whole.

use crate::course::handout::ready::{SYSTEMS, System};
use anyhow::{Result, bail, ensure};
use object::{Architecture, BinaryFormat, File, Object, ObjectKind, ObjectSection, ObjectSegment};

pub fn require_program(content: &[u8], system: &System) -> Result<()> {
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

/// Each format has a table or a part at its very end, so a download that broke off shows.
fn is_whole_program(file: &File) -> bool {
    // On Linux, a program that can lie at any address is of the same kind as a library.
    let may_start = file.kind() == ObjectKind::Executable
        || (file.kind(), file.format()) == (ObjectKind::Dynamic, BinaryFormat::Elf);
    // Some downloaders fill the file with zeros first.
    let is_blank = |data: &[u8]| !data.is_empty() && data.iter().all(|&byte| byte == 0);
    let last = file.segments().max_by_key(|part| part.file_range().0);
    let lacks_padding = matches!(file, File::Pe64(program)
        if program.section_table().max_section_file_offset() > program.data().len() as u64);
    may_start
        && !lacks_padding
        && file.entry() != 0
        && file.segments().all(|part| part.data().is_ok())
        && file.sections().all(|part| part.data().is_ok())
        && last.is_some_and(|part| !part.data().is_ok_and(is_blank))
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
    (system.os, system.arch) == (os, arch)
}

#[test]
fn a_program_is_taken_only_whole_and_for_its_own_system() {
    use std::env::consts::{ARCH, OS};
    let mut program = std::fs::read(std::env::current_exe().unwrap()).unwrap();
    for system in &SYSTEMS {
        let is_own = (system.os, system.arch) == (OS, ARCH);
        assert_eq!(require_program(&program, system).is_ok(), is_own);
        for length in [0, 64, program.len() / 2, program.len() - 1] {
            let refusal = require_program(&program[..length], system).unwrap_err();
            assert!(refusal.to_string().contains("damaged"));
        }
    }
    let half = program.len() / 2;
    program[half..].fill(0);
    assert!(
        SYSTEMS
            .iter()
            .all(|system| require_program(&program, system).is_err())
    );
}
