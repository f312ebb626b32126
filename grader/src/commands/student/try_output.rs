//! What `grader try` says besides the call's answer: where its input is from, and its files.

use crate::course::fixtures::case::Files;
use crate::course::values::from_toml::NamedGrids;
use crate::course::{Case, Value};
use crate::report::terminal::page::{Page, clip, pad};
use crate::report::terminal::value;
use crate::student::own_files::Written;
use crate::support::files;
use crate::support::words::printable;

pub(super) fn named_grids(grids: &NamedGrids, width: usize) -> String {
    if grids.is_empty() {
        return "This course has no named grids.\n".into();
    }
    let longest = grids.keys().map(|name| name.chars().count()).max();
    let line = |(name, rows): (&String, &Option<Vec<Vec<i128>>>)| {
        let about = match rows {
            Some(rows) => {
                let size = format!("{}×{}", rows.len(), rows.first().map_or(0, Vec::len));
                format!("{size:<7}{}", Value::grid(rows))
            }
            None => "has an error; `grader check` shows where".into(),
        };
        let name = format!("@{}  ", pad(&printable(name), longest.unwrap_or(0)));
        let room = width.saturating_sub(name.chars().count()).max(7);
        name + &clip(&about, room) + "\n"
    };
    grids.iter().map(line).collect()
}

pub(super) fn origin(page: &mut Page, case: &Case) {
    let which = match case.examples.len() {
        0 | 1 => String::new(),
        inputs => format!(", the first of its {inputs} inputs"),
    };
    page.heading(&printable(&format!(
        "From the case \"{}\"{which}.",
        case.name
    )));
}

/// They are not the student's, so they are only shown.
pub(super) fn files_of_case(page: &mut Page, left: &Files) {
    for (name, text) in left {
        value::quoted_lines(page, &format!("the case's file {name} afterwards"), text);
    }
}

pub(super) fn written<'w>(page: &mut Page, all: impl Iterator<Item = &'w Written>) {
    let here = std::env::current_dir().unwrap_or_default();
    page.gap();
    for written in all {
        match written {
            Written::Kept { path, copy } => {
                let verb = if path.exists() { "wrote" } else { "removed" };
                page.command(&format!("It {verb}"), &path.display().to_string());
                if let Some(copy) = copy {
                    page.command("What that held before is in", &files::relative(copy, &here));
                }
            }
            Written::NotText(path) => page.paragraph(&format!(
                "What it wrote to {} is not UTF-8 text, and was not kept. \
                 To keep it, give the file's absolute path.",
                path.display()
            )),
        }
    }
}
