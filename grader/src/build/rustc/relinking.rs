//! Links a program's objects again with another build of one library, and so spares the compiler.
//!
//! This is done at home on Linux, after an edit that leaves the library's [`Interface`] as it was.
//! A link that fails gives way to the compiler.

use super::OUT;
use super::job::Library;
use super::process;
use crate::confine::Scratch;
use crate::support::digest::Digest;
use crate::support::files;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::process::Command;

const PRINTED: &str = "link.txt";
const RECORD: &str = "link.json";
/// These flags keep the objects, and write the linker's command to [`PRINTED`].
pub const FLAGS: [&str; 2] = ["-Csave-temps", "--print=link-args=out/link.txt"];

/// All of a library that its callers' machine code can depend on.
pub struct Interface<'a> {
    /// The library's name.
    pub library: &'a str,
    pub digest: Digest,
}

/// A library whose builds all fit the same objects, as long as `key` stays the same.
pub struct Relinking<'a> {
    pub library: &'a Library,
    pub key: Digest,
}

/// How the compiler last called the linker. It is stored in the workplace, with the objects.
#[derive(Serialize, Deserialize)]
struct LinkCommand {
    key: String,
    library: PathBuf,
    variables: Vec<(String, String)>,
    words: Vec<String>,
}

impl Relinking<'_> {
    /// Stores the linker's command after a build with [`FLAGS`] in `workplace`.
    pub fn remember(&self, workplace: &Path) -> Result<()> {
        let out = workplace.join(OUT);
        // Nothing reads the bitcode, and every check would hash it.
        for file in files::list(&out)? {
            if file.extension().is_some_and(|extension| extension == "bc") {
                files::remove(&file)?;
            }
        }
        let printed = files::read_text(&out.join(PRINTED))?;
        // Without escapes, every second piece between quotes is a string.
        if printed.contains('\\') {
            return Ok(());
        }
        let mut link = LinkCommand {
            key: self.key.to_string(),
            library: self.library.file.clone(),
            variables: Vec::new(),
            words: Vec::new(),
        };
        for pair in Vec::from_iter(printed.split('"')).chunks_exact(2) {
            match pair[0].trim().strip_suffix('=') {
                Some(name) => link.variables.push((name.into(), pair[1].into())),
                None => link.words.push(pair[1].into()),
            }
        }
        files::write_unsynced(&out.join(RECORD), serde_json::to_vec(&link)?)
    }

    /// Tries to make `program`, and says whether it has. A failure shows nothing about the code,
    /// as an object may need generic code that only the old library had.
    pub fn link(&self, workplace: &Path, program: &Path, scratch: &Scratch) -> bool {
        self.command(workplace, program).is_some_and(|command| {
            process::run(command, scratch).is_ok_and(|ending| ending.is_success())
        })
    }

    /// The stored command, with the new library and the new program in place of the old.
    fn command(&self, workplace: &Path, program: &Path) -> Option<Command> {
        let link: LinkCommand = files::recall(&workplace.join(OUT).join(RECORD))?;
        if link.key != self.key.to_string() {
            return None;
        }
        let mut words = Vec::from_iter(link.words.iter().map(Path::new));
        let position = |wanted: &Path| words.iter().position(|word| *word == wanted);
        let library = position(&link.library)?;
        let output = position(Path::new("-o"))? + 1;
        words[library] = &self.library.file;
        words[output] = program;
        let mut command = Command::new(words[0]);
        command
            .args(&words[1..])
            .envs(link.variables)
            .current_dir(workplace);
        Some(command)
    }
}
