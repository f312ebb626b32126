//! Derives what a student starts from out of the solution: what is public, with its bodies blanked,
//! and the private types and modules without which that would not compile.
//!
//! `selection` chooses the items that stay. `blanking`, `macros` and `hidden_type` take the solution
//! out of those, and `constants` and `imports` mend what would then not compile.

mod blanking;
mod constants;
mod hidden_type;
mod imports;
mod macros;
mod selection;
#[cfg(test)]
mod tests;

pub use blanking::plain_parameters;

use super::built_files::{BuiltFiles, Roots};
use super::edits::{Edit, apply};
use super::modules::{self, Module, range};
use super::sources::{LESSON, Sources};
use crate::course::problem::Problem;
use selection::Selection;
use std::collections::BTreeMap;
use std::ops::Range;
use syn::spanned::Spanned;

/// The comment above an item that the stub keeps whole.
pub(crate) const PROVIDED: &str = "// grader: provided";

/// Derives the stub of a library. `given` names the crates whose imports stay, as they tell the
/// student what to build on.
pub fn derive(solution: &Sources, folder: &str, given: &[&str]) -> Result<Sources, Problem> {
    let files = modules::parse_crate(solution, folder)?;
    Ok(of_modules(files, solution, given))
}

/// Derives the stub of the solution's library or of its program, whichever `files` belong to.
pub(crate) fn of_modules(files: Vec<Module>, solution: &Sources, given: &[&str]) -> Sources {
    let modules = modules::with_inline(files);
    let selection = Selection::of(&modules);
    let mut kept_by_file: BTreeMap<&str, Vec<&Module>> = BTreeMap::new();
    for module in modules
        .iter()
        .filter(|module| selection.keeps_module(module))
    {
        kept_by_file
            .entry(&module.file_name)
            .or_default()
            .push(module);
    }
    let mut stub = Sources::default();
    for (file_name, kept) in kept_by_file {
        let text = &kept[0].file.text;
        if kept.iter().all(|module| selection.is_whole(module)) {
            stub.insert(file_name, text.as_str());
        } else {
            let edits = kept
                .iter()
                .flat_map(|module| edits_in(module, &selection, given));
            stub.insert(file_name, close_gaps(&apply(text, edits.collect())));
        }
    }
    add_included_data(&mut stub, solution);
    stub
}

fn edits_in(module: &Module, selection: &Selection, given: &[&str]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for item in selection.items_of(module).filter(|item| !item.is_provided) {
        match (item.syntax, &item.kept) {
            (syn::Item::Use(used), _) => edits.extend(imports::edit(selection, item, used, given)),
            (_, None) => edits.push(removal(module, item.syntax)),
            (_, Some(kept)) => {
                edits.extend(kept.blanking.clone());
                edits.extend(constants::edits(selection, item));
            }
        }
    }
    edits
}

/// Adds the data that the stub's code includes. The exercise has a lesson of its own.
fn add_included_data(stub: &mut Sources, solution: &Sources) {
    let mut available = solution.clone();
    available
        .0
        .retain(|name, _| !name.ends_with(".rs") && name != LESSON);
    available.extend(stub.0.clone());
    stub.extend(BuiltFiles::among(&available, Roots::Both).sources.0);
}

/// The bytes of an item and of the plain comments directly above it, in whole lines.
pub(crate) fn with_comments(module: &Module, item: &impl Spanned) -> Range<usize> {
    let text = &module.file.text;
    let Range { start, mut end } = range(item);
    let mut above = text[..start].trim_end_matches([' ', '\t']);
    while let Some(line) = above
        .strip_suffix('\n')
        .and_then(|above| above.rsplit('\n').next())
        && line.trim_start().starts_with("//")
        && !line.starts_with("//!")
    {
        above = &above[..above.len() - line.len() - 1];
    }
    let rest_of_line = text[end..].split_inclusive('\n').next().unwrap_or_default();
    if rest_of_line.trim().is_empty() || rest_of_line.trim().starts_with("//") {
        end += rest_of_line.len();
    }
    above.len()..end
}

/// Whether [`PROVIDED`] stands among the comments and attributes above an item.
pub fn is_provided(module: &Module, item: &impl Spanned) -> bool {
    module.file.text[with_comments(module, item)]
        .lines()
        .map(str::trim)
        .take_while(|line| line.starts_with("//") || line.starts_with('#'))
        .any(|line| line == PROVIDED)
}

fn removal(module: &Module, item: &impl Spanned) -> Edit {
    (with_comments(module, item), String::new())
}

/// Drops the empty lines that removed items leave.
fn close_gaps(text: &str) -> String {
    let mut lines: Vec<&str> = Vec::new();
    for line in text.lines() {
        let needs_no_gap = lines
            .last()
            .is_none_or(|last| last.is_empty() || last.ends_with('{'));
        if line.trim() == "}" {
            lines.pop_if(|last| last.is_empty());
        }
        if !(line.is_empty() && needs_no_gap) {
            lines.push(line);
        }
    }
    lines.join("\n").trim_end().to_owned() + "\n"
}
