//! Finds the student's editor, and writes the command that opens a file there.
//!
//! No shell is started, so nothing in a path can be taken for a command.

use crate::support::files;
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Tried in this order if the student has named none. A beginner could not leave `vi`.
const USUAL_EDITORS: [&str; 4] = ["code", "zed", "nano", "notepad"];

pub struct Editor {
    program: PathBuf,
    /// The arguments that the student has given with its name.
    arguments: Vec<String>,
    line_syntax: Option<LineSyntax>,
    pub surface: Surface,
}

/// Where an editor shows its text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Surface {
    /// It needs the terminal until it ends, or it may.
    Terminal,
    Window,
}

/// How an editor is told the line.
#[derive(Clone, Copy)]
enum LineSyntax {
    /// `+7 FILE`
    Plus,
    /// `FILE:7`
    Colon,
    /// `--goto FILE:7`
    Goto,
    /// `--line 7 FILE`
    Flag,
    /// `-n7 FILE`
    DashN,
}

impl Editor {
    /// Takes `VISUAL` or `EDITOR`, then the editor whose terminal this is, then a usual one.
    pub fn find() -> Result<Self> {
        let variable = |name| {
            std::env::var(name)
                .ok()
                .filter(|text| !text.trim().is_empty())
        };
        for name in ["VISUAL", "EDITOR"] {
            if let Some(setting) = variable(name) {
                return Self::named(&setting).with_context(|| format!("mend the quotes in {name}"));
            }
        }
        let around = match variable("TERM_PROGRAM").as_deref() {
            Some("vscode") => Some("code"),
            Some("zed") => Some("zed"),
            _ => None,
        };
        let mut names = around.into_iter().chain(USUAL_EDITORS);
        let name = names.find(|name| installed(name).is_some());
        Self::named(name.context("no editor was found; name yours in the variable EDITOR")?)
    }

    /// Reads a program and its arguments, quoted as for a shell.
    fn named(setting: &str) -> Result<Self> {
        let words = if Path::new(setting).is_file() {
            vec![setting.into()]
        } else if cfg!(windows) {
            // There, a backslash divides folders.
            shell_words::split(&setting.replace('\\', r"\\"))?
        } else {
            shell_words::split(setting)?
        };
        let (program, arguments) = words.split_first().context("it names no program")?;
        let name = Path::new(program).file_stem().unwrap_or_default();
        let (line_syntax, surface) = habits(&name.to_string_lossy().to_lowercase());
        Ok(Self {
            program: installed(program).unwrap_or_else(|| program.into()),
            arguments: arguments.into(),
            line_syntax,
            surface,
        })
    }

    pub fn takes_a_line(&self) -> bool {
        self.line_syntax.is_some()
    }

    /// `file` must be absolute, so that it cannot be taken for an option.
    pub fn command(&self, file: &Path, line: Option<u32>) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        let Some((syntax, line)) = self.line_syntax.zip(line) else {
            command.arg(file);
            return command;
        };
        let mut with_line = OsString::from(file);
        with_line.push(format!(":{line}"));
        match syntax {
            LineSyntax::Plus => command.arg(format!("+{line}")).arg(file),
            LineSyntax::Colon => command.arg(with_line),
            LineSyntax::Goto => command.arg("--goto").arg(with_line),
            LineSyntax::Flag => command.args(["--line", &line.to_string()]).arg(file),
            LineSyntax::DashN => command.arg(format!("-n{line}")).arg(file),
        };
        command
    }
}

/// An unknown editor is told no line, as it might take that for a file to make.
fn habits(name: &str) -> (Option<LineSyntax>, Surface) {
    use LineSyntax::{Colon, DashN, Flag, Goto, Plus};
    use Surface::{Terminal, Window};
    match name {
        "vi" | "vim" | "nvim" | "nano" | "pico" | "micro" | "kak" | "joe" | "emacs"
        | "emacsclient" => (Some(Plus), Terminal),
        "hx" | "helix" => (Some(Colon), Terminal),
        "code" | "code-insiders" | "codium" | "cursor" => (Some(Goto), Window),
        "zed" | "zeditor" | "subl" | "sublime_text" => (Some(Colon), Window),
        "gvim" | "mvim" | "gedit" => (Some(Plus), Window),
        "idea" | "idea64" | "clion" | "clion64" | "rustrover" | "rustrover64" | "kate" | "mate" => {
            (Some(Flag), Window)
        }
        "notepad++" => (Some(DashN), Window),
        "notepad" => (None, Window),
        _ => (None, Terminal),
    }
}

/// On Windows, `code` is a batch file, which lies beside a script for other systems.
fn installed(name: &str) -> Option<PathBuf> {
    let batch_file = cfg!(windows).then(|| files::on_path(format!("{name}.cmd").as_ref()));
    batch_file
        .flatten()
        .or_else(|| files::on_path(name.as_ref()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_editor_gets_its_own_arguments_then_the_line_as_it_takes_it() {
        const FILE: &str = "/a b/$(c);.rs";
        let at_line = format!("{FILE}:7");
        for (setting, expected, surface) in [
            (
                "vim -u 'my rc'",
                &["-u", "my rc", "+7", FILE][..],
                Surface::Terminal,
            ),
            ("hx", &[&*at_line], Surface::Terminal),
            (
                "\"/my apps/Code.exe\" -r",
                &["-r", "--goto", &at_line],
                Surface::Window,
            ),
            ("kate", &["--line", "7", FILE], Surface::Window),
            ("unheard-of", &[FILE], Surface::Terminal),
        ] {
            let editor = Editor::named(setting).unwrap();
            let command = editor.command(FILE.as_ref(), Some(7));
            assert_eq!(Vec::from_iter(command.get_args()), expected, "{setting}");
            assert_eq!(editor.surface, surface, "{setting}");
        }
        assert!(Editor::named("vim 'open").is_err());
    }
}
