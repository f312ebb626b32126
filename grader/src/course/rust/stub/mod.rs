//! Derives what a student starts from out of the solution: what is public, with its bodies blanked,
//! and the private types and modules without which that would not compile.

mod blanking;
mod constants;
mod hidden_type;
mod imports;
mod macros;
mod selection;

pub use blanking::plain_parameters;

use super::built_files::{BuiltFiles, Roots};
use super::edits::{Edit, apply};
use super::modules::{self, Module, range};
use super::sources::Sources;
use crate::course::problem::Problem;
use selection::Selection;
use std::collections::BTreeMap;
use std::ops::Range;
use syn::spanned::Spanned;

pub(crate) const PROVIDED: &str = "// grader: provided";

/// `given` names the crates whose imports stay, as they tell the student what to build on.
pub fn derive(solution: &Sources, folder: &str, given: &[&str]) -> Result<Sources, Problem> {
    Ok(of_modules(
        modules::parse_crate(solution, folder)?,
        solution,
        given,
    ))
}

/// `files` are those of the solution's library, or of its program.
pub(crate) fn of_modules(files: Vec<Module>, solution: &Sources, given: &[&str]) -> Sources {
    let modules = modules::with_inline(files);
    let selection = Selection::of(&modules, given);
    let mut edits: BTreeMap<&str, Vec<Edit>> = BTreeMap::new();
    for module in modules
        .iter()
        .filter(|it| selection.keeps_module(&it.prefix))
    {
        edits
            .entry(&module.file_name)
            .or_default()
            .extend(selection.edits_in(module));
    }
    let mut stub = Sources::default();
    for (name, edits) in edits {
        let text = solution.text(name).unwrap_or_default();
        let is_whole = |it: &Module| it.file_name != name || selection.is_whole(it);
        let text = match modules.iter().all(is_whole) {
            true => text,
            false => tidy(&apply(&text, edits)),
        };
        stub.0.insert(name.into(), text.into());
    }
    // The data that what is left includes. The exercise has a README.md of its own.
    let mut available = solution.clone();
    available
        .0
        .retain(|name, _| !name.ends_with(".rs") && name != "README.md");
    available.0.extend(stub.0.clone());
    stub.0
        .extend(BuiltFiles::among(&available, Roots::Both).sources.0);
    stub
}

/// An item with the plain comments directly above it, in whole lines.
pub(crate) fn with_comments(module: &Module, item: &impl Spanned) -> Range<usize> {
    let (text, Range { start, end }) = (&module.file.text, range(item));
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
    let only_comment = rest_of_line.trim().is_empty() || rest_of_line.trim().starts_with("//");
    above.len()..end + if only_comment { rest_of_line.len() } else { 0 }
}

pub fn is_provided(module: &Module, item: &impl Spanned) -> bool {
    let lines = module.file.text[with_comments(module, item)]
        .lines()
        .map(str::trim);
    let mut head = lines.take_while(|line| line.starts_with("//") || line.starts_with('#'));
    head.any(|line| line == PROVIDED)
}

fn removal(module: &Module, item: &impl Spanned) -> Edit {
    (with_comments(module, item), String::new())
}

/// Closes the gaps that removed items leave.
fn tidy(text: &str) -> String {
    let mut lines: Vec<&str> = Vec::new();
    for line in text.lines() {
        let after_gap = lines
            .last()
            .is_none_or(|last| last.is_empty() || last.ends_with('{'));
        if line.trim() == "}" && lines.last() == Some(&"") {
            lines.pop();
        }
        if !(line.is_empty() && after_gap) {
            lines.push(line);
        }
    }
    lines.join("\n").trim_end().to_owned() + "\n"
}

#[test]
fn an_impl_goes_with_its_private_type_however_it_is_spaced() {
    use super::sources::LIB;
    let code = "struct Own<T>(T);\nimpl<T> Own <T> { pub fn get() {} }\npub fn f() {}\n";
    let stub = derive(&Sources::from_texts([(LIB, code)]), "own", &[]).unwrap();
    assert!(!stub.text(LIB).unwrap().contains("Own"));
}
