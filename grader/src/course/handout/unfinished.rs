//! Tells that a command began to write a course's files, and has not ended.
//!
//! A command that writes many files writes them aside and renames them, under a journal that marks
//! the folder as unfinished. `writing::transaction` does that. Other commands refuse such a folder.

use anyhow::{Result, bail};
use std::path::{Path, PathBuf};

/// This folder is in the course's root while a command writes there.
pub const FOLDER: &str = ".grader-unfinished";

/// The commands that write many files, which are of use only together.
#[derive(Clone, Copy, PartialEq)]
pub enum WritingCommand {
    Handout,
    Import,
    Init,
    New,
    Update,
}

impl WritingCommand {
    /// The command that has left `root` half written.
    pub fn of(root: &Path) -> Option<Self> {
        let all = [
            Self::Handout,
            Self::Import,
            Self::Init,
            Self::New,
            Self::Update,
        ];
        all.into_iter()
            .find(|command| command.journal(root).exists())
    }

    /// The file that lists what the command has added. It is there from before the first change
    /// until after the last.
    pub fn journal(self, root: &Path) -> PathBuf {
        root.join(FOLDER).join(self.command())
    }

    fn command(self) -> &'static str {
        match self {
            Self::Handout => "handout",
            Self::Import => "import",
            Self::Init => "init",
            Self::New => "new",
            Self::Update => "update",
        }
    }
}

/// Fails if a command has left `root` half written.
pub fn refuse(root: &Path) -> Result<()> {
    let Some(writer) = WritingCommand::of(root) else {
        return Ok(());
    };
    bail!(
        "`grader {}` has not finished writing {}; if it was stopped, run it again",
        writer.command(),
        root.display()
    )
}
