//! A crate's test files, changed as little as the grader needs.

use super::inlining::{Inlined, inline_modules, parse};
use super::manifest;
use super::notes::ImportNote;
use super::original::OriginalCrate;
use crate::course::fixtures::plain_tests::is_plain;
use crate::course::fixtures::test_file::holds_a_test;
use crate::course::fixtures::test_source::FileItems;
use crate::course::paths::TESTS_FOLDER;
use crate::course::rust::edits::{self, Edit};
use crate::course::rust::modules::{Module, range};
use crate::course::rust::sources::Sources;
use crate::course::rust::tokens::{Token, Tokens};
use anyhow::Result;

/// Reads what lies in `tests`: a file for each of Cargo's test programs, and what they share.
pub fn read(original: &OriginalCrate, notes: &mut Vec<ImportNote>) -> Result<Sources> {
    let mut all = original.files_in(&original.folder.join(TESTS_FOLDER))?;
    let names = Vec::from_iter(all.0.keys().cloned());
    let crates = names
        .iter()
        .filter_map(|name| name.strip_suffix(manifest::NAME));
    for folder in crates.filter(|folder| folder.ends_with('/')) {
        all.0.retain(|name, _| !name.starts_with(folder));
        notes.push(ImportNote::LeftOut(format!(
            "{TESTS_FOLDER}/{folder}, a crate of its own"
        )));
    }
    let targets = &original.manifest.tests;
    for path in targets.iter().filter_map(|target| target.path.as_ref()) {
        let within = path.strip_prefix("tests/");
        if within.and_then(program_of).is_none() {
            notes.push(ImportNote::LeftOut(format!(
                "{path}; only tests/*.rs is read"
            )));
        }
    }

    let mut files = Sources::default();
    let mut inlined = Vec::new();
    let mut empty = Vec::new();
    for name in all.0.keys() {
        let (Some((stem, below)), Some(code)) = (program_of(name), all.text(name)) else {
            continue;
        };
        let own = targets
            .iter()
            .filter(|target| target.name.as_deref() == Some(stem));
        let mut required = own.flat_map(|target| &target.required_features);
        if let Some(feature) =
            required.find(|feature| !original.manifest.features.contains(*feature))
        {
            notes.push(ImportNote::LeftOut(format!(
                "{TESTS_FOLDER}/{name}, which needs the feature `{feature}`"
            )));
            continue;
        }
        // A module can stay where it is if it is only shared.
        let moves =
            |name: &str| !below.is_empty() || !name.contains('/') || holds_tests_below(&all, name);
        let module = parse(&format!("{TESTS_FOLDER}/{name}"), code)?;
        let Inlined { code, taken_files } = inline_modules(&module, below, &all, &moves)?;
        inlined.extend(taken_files);
        if holds_a_test(&code) || !is_plain(&module) {
            files.0.insert(format!("{stem}.rs"), code.into());
        } else {
            empty.push(name);
        }
    }
    for name in empty.into_iter().filter(|name| !inlined.contains(name)) {
        notes.push(ImportNote::LeftOut(format!(
            "{TESTS_FOLDER}/{name}, which has no `#[test]`"
        )));
    }
    all.0.retain(|name, code| {
        let is_unused = name.ends_with(".rs") && holds_a_test(&String::from_utf8_lossy(code));
        program_of(name).is_none() && !inlined.contains(name) && !is_unused
    });
    files.0.extend(all.0);
    Ok(files)
}

/// If this is the first file of a test program, gives the program's name, and the folder in which
/// its modules lie.
fn program_of(name: &str) -> Option<(&str, &str)> {
    match name.split_once('/') {
        None => Some((name.strip_suffix(".rs")?, "")),
        Some((folder, "main.rs")) => Some((folder, &name[..=folder.len()])),
        _ => None,
    }
}

fn holds_tests_below(all: &Sources, module: &str) -> bool {
    let folder = module.trim_end_matches("mod.rs");
    let names = all.0.keys().filter(|name| name.starts_with(folder));
    (names.filter_map(|name| all.text(name))).any(|code| holds_a_test(&code))
}

/// Makes each file one that the grader can run.
pub fn adapt(tests: &mut Sources, notes: &mut Vec<ImportNote>) -> Result<()> {
    for name in Vec::from_iter(tests.0.keys().cloned()) {
        let Some(code) = tests.text(&name).filter(|_| name.ends_with(".rs")) else {
            continue;
        };
        let mut code = edits::apply(&code, pretty_imports(&code));
        if !name.contains('/') {
            let path = format!("{TESTS_FOLDER}/{name}");
            code = without_builds(&parse(&path, code)?, notes);
        }
        tests.0.insert(name, code.into());
    }
    Ok(())
}

/// Removes the imports from `pretty_assertions`. The standard macros mean the same, and the grader
/// draws the difference itself.
fn pretty_imports(code: &str) -> Vec<Edit> {
    let Some(tokens) = Tokens::exact(code) else {
        return Vec::new();
    };
    let removal = |at: usize| {
        let [keyword, name, ..] = &tokens.list[at..] else {
            return None;
        };
        (keyword.is("use") && name.is("pretty_assertions")).then_some(())?;
        let (end, _) = (tokens.siblings(at)).find(|(_, token)| **token == Token::Punct(';'))?;
        let is_standard =
            |token: &Token| token.word().is_none() || token.is_one_of(&["assert_eq", "assert_ne"]);
        let stands_alone = at == 0 || !tokens.list[at - 1].is("pub");
        (stands_alone && tokens.list[at + 2..end].iter().all(is_standard))
            .then(|| (tokens.bytes(at).start..tokens.bytes(end).end, String::new()))
    };
    (0..tokens.list.len()).filter_map(removal).collect()
}

/// Whether the code starts programs. A type of the exercise's may be called `Command` too.
pub fn has_commands(code: &str) -> bool {
    code.contains("process::") && code.contains("Command::new(")
}

/// Removes the tests that run Cargo or the compiler, for which a sandbox has no room.
fn without_builds(module: &Module, notes: &mut Vec<ImportNote>) -> String {
    let text = &module.file.text;
    let names_a_tool = ["\"cargo\"", "\"CARGO\"", "\"rustc\"", "\"RUSTC\""];
    if !has_commands(text) || !names_a_tool.iter().any(|name| text.contains(name)) {
        return text.clone();
    }
    let mut functions = FileItems::of(module).functions;
    let says = |function: &syn::ItemFn, words: &[String]| {
        let words = Vec::from_iter(words.iter().map(String::as_str));
        Sources::from_texts([("", module.text(&function.block))]).mentions(&words)
    };
    let mut starters = vec!["Command".to_owned()];
    let mut edits = Vec::new();
    let mut names = Vec::new();
    while let Some(at) = functions
        .iter()
        .position(|function| says(function.item, &starters))
    {
        let function = functions.remove(at);
        let name = function.item.sig.ident.to_string();
        let lines = module.text(function.item).matches('\n').collect();
        edits.push((range(function.item), lines));
        match function.is_some_test() {
            true => names.push(name),
            false => starters.push(name),
        }
    }
    if !names.is_empty() {
        notes.push(ImportNote::TestsLeftOut {
            file: module.file.path.clone(),
            why: "a test may not run Cargo or the compiler",
            names,
        });
    }
    edits::apply(text, edits)
}
