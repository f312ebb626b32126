//! The grader's own source, templates and schemas, as they were when it was built. An installed
//! grader has no checkout to copy them from.

use crate::support::files;
use crate::support::tree::Tree;
use anyhow::{Context, Result};

/// Each file's path in the package, and its content. `build.rs` writes the list.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/own_files.rs"));

/// The files under `folder`, by their paths within it.
pub fn folder(folder: &str) -> Tree {
    let prefix = format!("{folder}/");
    FILES
        .iter()
        .filter_map(|&(name, content)| Some((name.strip_prefix(&prefix)?.into(), content.into())))
        .collect()
}

pub fn text(name: &str) -> Result<String> {
    let (_, content) = FILES.iter().find(|(known, _)| *known == name).context(
        "this grader was built from a grading service's bundle; for this, use the instructor's",
    )?;
    files::decode(content)
}

/// The text of a template, with each `{key}` replaced by its value.
pub fn template(name: &str, values: &[(&str, &str)]) -> Result<String> {
    let mut filled = text(&format!("templates/{name}"))?;
    for (key, value) in values {
        filled = filled.replace(&format!("{{{key}}}"), value);
    }
    Ok(filled)
}
