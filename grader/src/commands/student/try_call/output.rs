//! What `grader try` says besides the call's answer: where its input is from, and its files.

use crate::course::fixtures::case::Files;
use crate::course::values::from_toml::NamedGrids;
use crate::course::{Case, Value};
use crate::report::terminal::page::{Page, clip, pad};
use crate::report::terminal::value;
use crate::student::own_files::{BackedUpFile, WrittenFile};
use crate::support::files;
use crate::support::words::printable;

/// The column for a grid's size, which is shown however narrow the terminal is.
const SIZE_WIDTH: usize = 7;

/// Lists the grids that `@name` can stand for, one to a line.
pub fn named_grids(grids: &NamedGrids, width: usize) -> String {
    let Some(name_width) = grids.keys().map(|name| name.chars().count()).max() else {
        return "This course has no named grids.\n".into();
    };
    let mut text = String::new();
    for (name, rows) in grids {
        let about = match rows {
            Some(rows) => {
                let size = format!("{}×{}", rows.len(), rows.first().map_or(0, Vec::len));
                format!("{size:<SIZE_WIDTH$}{}", Value::grid(rows))
            }
            None => "has an error; `grader check` shows where".into(),
        };
        let name = format!("@{}  ", pad(&printable(name), name_width));
        let room = width.saturating_sub(name.chars().count()).max(SIZE_WIDTH);
        text += &format!("{name}{}\n", clip(&about, room));
    }
    text
}

/// Names the case that a call starts from.
pub fn origin(page: &mut Page, case: &Case) {
    let which = match case.examples.len() {
        0 | 1 => String::new(),
        inputs => format!(", the first of its {inputs} inputs"),
    };
    let sentence = format!("From the case \"{}\"{which}.", case.name);
    page.heading(&printable(&sentence));
}

/// A case's files are not the student's, so they are only shown.
pub fn files_of_case(page: &mut Page, left: &Files) {
    for (name, text) in left {
        value::quoted_lines(page, &format!("the case's file {name} afterwards"), text);
    }
}

pub fn written_files<'w>(page: &mut Page, written: impl Iterator<Item = &'w WrittenFile>) {
    let here = std::env::current_dir().unwrap_or_default();
    page.gap();
    for file in written {
        match file {
            WrittenFile::Kept(BackedUpFile { path, copy }) => {
                let verb = if path.exists() { "wrote" } else { "removed" };
                page.command(&format!("It {verb}"), &path.display().to_string());
                if let Some(copy) = copy {
                    page.command("What that held before is in", &files::relative(copy, &here));
                }
            }
            WrittenFile::NotText(path) => page.paragraph(&format!(
                "What it wrote to {} is not UTF-8 text, and was not kept. \
                 To keep it, give the file's absolute path.",
                path.display()
            )),
        }
    }
}
