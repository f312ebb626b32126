//! Links a program's objects again with another build of one library, and so spares the compiler.

use super::invocation::{self, Ending};
use super::{Library, OUT};
use crate::confine::Scratch;
use crate::support::digest::Digest;
use crate::support::files;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::process::Command;

const PRINTED: &str = "link.txt";
const RECORD: &str = "link.json";
/// They keep the objects, and write the linker's command to `PRINTED`.
pub const FLAGS: [&str; 2] = ["-Csave-temps", "--print=link-args=out/link.txt"];

/// A library whose builds fit the same objects, as long as `key` stays the same.
pub struct Exchangeable<'a> {
    pub library: &'a Library,
    pub key: Digest,
}

/// It lies in the workplace, with the objects.
#[derive(Serialize, Deserialize)]
struct Link {
    key: String,
    library: PathBuf,
    variables: Vec<(String, String)>,
    words: Vec<String>,
}

impl Exchangeable<'_> {
    /// After a build with `FLAGS` in `workplace`.
    pub fn remember(&self, workplace: &Path) -> Result<()> {
        let out = workplace.join(OUT);
        // Nothing reads the bitcode, and every check would hash it.
        for file in files::list(&out)? {
            if file.extension().is_some_and(|it| it == "bc") {
                files::remove(&file)?;
            }
        }
        let printed = files::read_text(&out.join(PRINTED))?;
        // Without escapes, every second piece is a string.
        if printed.contains('\\') {
            return Ok(());
        }
        let (mut variables, mut words) = (Vec::new(), Vec::new());
        for pair in Vec::from_iter(printed.split('"')).chunks_exact(2) {
            match pair[0].trim().strip_suffix('=') {
                Some(name) => variables.push((name.into(), pair[1].into())),
                None => words.push(pair[1].into()),
            }
        }
        let link = Link {
            key: self.key.to_string(),
            library: self.library.file.clone(),
            variables,
            words,
        };
        files::write_unsynced(&out.join(RECORD), serde_json::to_vec(&link)?)
    }

    /// Says whether it has made `program`. It only ever confirms: an object may need generic code
    /// that only the old library had.
    pub fn link(&self, workplace: &Path, program: &Path, scratch: &Scratch) -> Result<bool> {
        let link = files::recall::<Link>(&workplace.join(OUT).join(RECORD));
        let Some(link) = link.filter(|it| it.key == self.key.to_string()) else {
            return Ok(false);
        };
        let mut words = Vec::from_iter(link.words.iter().map(Path::new));
        let position = |word: &Path| words.iter().position(|it| *it == word);
        let (Some(library), Some(output)) = (position(&link.library), position(Path::new("-o")))
        else {
            return Ok(false);
        };
        (words[library], words[output + 1]) = (&self.library.file, program);
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).envs(link.variables);
        command.current_dir(workplace);
        let ending = invocation::finish(command, scratch);
        Ok(matches!(
            ending,
            Ok(Ending::Decided {
                succeeded: true,
                ..
            })
        ))
    }
}
