//! Writes the modules that a file declares into that file. The grader runs the tests of a file, and
//! not those of its modules' files.

use crate::course::TextFile;
use crate::course::rust::edits;
use crate::course::rust::modules::{Module, range};
use crate::course::rust::sources::Sources;
use anyhow::Result;
use std::sync::Arc;

/// A file with the bodies of its modules in it.
pub struct Inlined {
    pub code: String,
    /// The names of the files that the bodies came from.
    pub taken_files: Vec<String>,
}

pub fn parse(path: &str, text: String) -> Result<Module> {
    let path = path.into();
    Ok(Module::parse(Arc::new(TextFile { path, text }))?)
}

/// Gives each `mod name;` its body, if `moves` says so of the module's file. `below` is the folder
/// among `all` in which those files lie.
pub fn inline_modules(
    module: &Module,
    below: &str,
    all: &Sources,
    moves: &dyn Fn(&str) -> bool,
) -> Result<Inlined> {
    let mut edits = Vec::new();
    let mut taken_files = Vec::new();
    for item in &module.items {
        let syn::Item::Mod(child) = item else {
            continue;
        };
        let stem = format!("{below}{}", child.ident);
        let names = [format!("{stem}.rs"), format!("{stem}/mod.rs")];
        let found = names
            .into_iter()
            .find_map(|name| Some((all.text(&name)?, name)));
        if let Some(semicolon) = &child.semi
            && let Some((code, name)) = found
            && moves(&name)
        {
            let inner = inline_modules(&parse(&name, code)?, &(stem + "/"), all, &|_| true)?;
            edits.push((
                range(semicolon),
                format!(" {{\n{}\n}}", inner.code.trim_end()),
            ));
            taken_files.extend(inner.taken_files);
            taken_files.push(name);
        }
    }
    let code = edits::apply(&module.file.text, edits);
    Ok(Inlined { code, taken_files })
}
