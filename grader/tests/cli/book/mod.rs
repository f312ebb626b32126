//! The manual is true: its commands print what it shows, and its links lead somewhere.
//! `CONTRIBUTING.md` says how a page marks what is to be run.

mod flags;
mod links;
#[cfg(target_os = "linux")]
mod outputs;
#[cfg(target_os = "linux")]
mod scenes;
#[cfg(target_os = "linux")]
mod steps;

use pulldown_cmark::{Options, Parser};
use std::path::{Path, PathBuf};

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn book() -> PathBuf {
    repository().join("grader/docs")
}

/// The Markdown files in a folder, at any depth.
fn pages_in(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name();
    let entries = entries.into_iter();
    entries
        .filter_entry(|entry| entry.file_name() != "target")
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .collect()
}

/// The book, and the pages that stand beside it.
fn manual() -> Vec<PathBuf> {
    let beside = ["README.md", "grader/CONTRIBUTING.md", "grader/CHANGELOG.md"];
    let mut pages = pages_in(&book());
    pages.extend(beside.map(|page| repository().join(page)));
    pages
}

fn read(page: &Path) -> String {
    std::fs::read_to_string(page).unwrap()
}

fn parse(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES)
}

#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
