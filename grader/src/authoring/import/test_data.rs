//! Cargo runs a test in its crate's folder. Here it gets a copy of the files that it seems to open.

use super::notes::ImportNote;
use super::original::OriginalCrate;
use crate::course::paths::{TEST_DATA_FOLDER, TESTS_FOLDER};
use crate::course::rust::sources::Sources;
use crate::course::rust::tokens::{Token, Tokens};
use crate::support::files;
use crate::support::tree::{Tree, in_folder};
use anyhow::Result;
use std::path::{Component, Path};

const OPENERS: [&str; 4] = ["fs", "File", "Path", "PathBuf"];
const INCLUDERS: [&str; 3] = ["include", "include_bytes", "include_str"];

/// Moves the data among `tests`, and adds the crate's other files that their strings name.
pub fn arrange(
    original: &OriginalCrate,
    tests: &mut Sources,
    notes: &mut Vec<ImportNote>,
) -> Result<()> {
    let data = tests.0.extract_if(.., |name, _| !name.ends_with(".rs"));
    let beside = data.collect::<Sources>().to_tree();
    let opens_files = tests.mentions(&OPENERS);
    let mut opened = Tree::new();
    if opens_files {
        opened = in_folder(TESTS_FOLDER, beside.clone());
    }
    opened.extend(named_by(tests, original)?);
    let mut unfit =
        Vec::from_iter(opened.extract_if(.., |_, content| str::from_utf8(content).is_err()));
    if tests.mentions(&INCLUDERS) {
        unfit.clear();
        // Such a file would be read as cases.
        tests.extend(
            beside
                .into_iter()
                .filter(|(name, _)| !name.ends_with(".toml")),
        );
    }
    if !unfit.is_empty() {
        let names = unfit.into_iter().map(|(name, _)| name).collect();
        notes.push(ImportNote::BinaryDataLeftOut { names });
    }
    let folder = &TEST_DATA_FOLDER[TESTS_FOLDER.len() + 1..];
    tests.extend(in_folder(folder, opened));
    Ok(())
}

/// The crate's files that the strings in this code name, by their paths in the crate.
pub fn named_by(code: &Sources, original: &OriginalCrate) -> Result<Tree> {
    let opens_files = code.mentions(&OPENERS);
    let mut opened = Tree::new();
    for text in code.0.keys().filter_map(|name| code.text(name)) {
        // The student's code may open a file that the test only names.
        let strings = strings(&text);
        let starts_at_the_crate = text.contains("CARGO_MANIFEST_DIR");
        let paths = strings.iter().map(|path| match starts_at_the_crate {
            true => path.trim_start_matches("{}").trim_start_matches('/'),
            false => path,
        });
        for name in paths.filter_map(named_path) {
            let path = original.folder.join(name);
            if path.is_file() {
                opened.insert(name.into(), files::read(&path)?);
            } else if (opens_files || name.contains('/'))
                && ![TESTS_FOLDER, "src", "target"].contains(&name)
            {
                let all = original.files_in(&path)?.0.into_iter();
                let data = all.filter(|(name, _)| !name.ends_with(".rs"));
                opened.extend(in_folder(name, data.collect::<Sources>().0));
            }
        }
    }
    Ok(opened)
}

/// Gives the strings in the code that are no argument of an `include!` or its like.
fn strings(code: &str) -> Vec<String> {
    let tokens = Tokens::exact(code)
        .map(|tokens| tokens.list)
        .unwrap_or_default();
    let value = |four: &[Token]| match four {
        [name, _, _, Token::Text(text)] if !name.is_one_of(&INCLUDERS) => Some(text.clone()),
        _ => None,
    };
    tokens.windows(4).filter_map(value).collect()
}

/// Reads a string as a path that stays within the crate, and is not hidden. `data/{n}.txt` gives
/// `data`.
fn named_path(text: &str) -> Option<&str> {
    let text = text.trim_start_matches("./");
    let path = match text.split_once('{') {
        Some((start, _)) => start.rsplit_once('/')?.0,
        None => text.trim_end_matches('/'),
    };
    let is_plain = |part: Component| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."));
    (!path.is_empty() && Path::new(path).components().all(is_plain)).then_some(path)
}
