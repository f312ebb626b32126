//! A crate's test files, changed as little as the grader needs.

use super::inlining::{Inlined, inline_modules, parse};
use super::manifest::{self, CrateManifest};
use super::notes::ImportNote;
use super::original::OriginalCrate;
use super::{macros, unit_tests};
use crate::course::fixtures::test_file::{holds_a_test, is_test_attribute};
use crate::course::paths::TESTS_FOLDER;
use crate::course::rust::edits::{self, Edit};
use crate::course::rust::modules::{Module, range};
use crate::course::rust::sources::Sources;
use crate::course::rust::tokens::{Token, Tokens};
use anyhow::Result;
use std::path::Path;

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
        if holds_a_test(&code) {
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
pub fn adapt(
    tests: &mut Sources,
    manifest: &CrateManifest,
    notes: &mut Vec<ImportNote>,
) -> Result<()> {
    for name in Vec::from_iter(tests.0.keys().cloned()) {
        let Some(code) = tests.text(&name).filter(|_| name.ends_with(".rs")) else {
            continue;
        };
        let mut code = edits::apply(&code, pretty_imports(&code));
        if !name.contains('/') {
            let path = format!("{TESTS_FOLDER}/{name}");
            code = macros::expand_tests(&path, code, notes)?;
            code = without_commands(&parse(&path, code)?, notes);
            for helper in manifest
                .dependencies
                .iter()
                .filter(|dependency| dependency.is_for_tests)
            {
                let helper_name = helper.name.replace('-', "_");
                if let Some(folder) = &helper.folder
                    && Sources::from_texts([(&*name, &*code)]).mentions(&[&helper_name])
                {
                    add_helper(tests, &helper_name, folder)?;
                    code = with_module(&parse(&path, code)?, &helper_name);
                }
            }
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

/// Removes the tests that start another program, such as Cargo, which `grade` would not allow.
fn without_commands(module: &Module, notes: &mut Vec<ImportNote>) -> String {
    let mut functions = Vec::new();
    add_functions(&module.items, &mut functions);
    let says = |function: &syn::ItemFn, words: &[String]| {
        let words = Vec::from_iter(words.iter().map(String::as_str));
        Sources::from_texts([("", module.text(&function.block))]).mentions(&words)
    };
    let mut starters = vec!["Command".to_owned()];
    let mut edits = Vec::new();
    let mut names = Vec::new();
    // A type of the exercise's may have that name too.
    let text = &module.file.text;
    if !text.contains("process::") || !text.contains("Command::new(") {
        return text.clone();
    }
    while let Some(at) = functions
        .iter()
        .position(|function| says(function, &starters))
    {
        let function = functions.remove(at);
        match function.attrs.iter().any(is_test_attribute) {
            true => {
                let lines = module.text(function).matches('\n').collect();
                edits.push((range(function), lines));
                names.push(function.sig.ident.to_string());
            }
            false => starters.push(function.sig.ident.to_string()),
        }
    }
    if !names.is_empty() {
        notes.push(ImportNote::TestsLeftOut {
            file: module.file.path.clone(),
            why: "a test may not start another program",
            names,
        });
    }
    edits::apply(text, edits)
}

fn add_functions<'i>(items: &'i [syn::Item], found: &mut Vec<&'i syn::ItemFn>) {
    for item in items {
        match item {
            syn::Item::Fn(function) => found.push(function),
            syn::Item::Mod(child) if let Some((_, items)) = &child.content => {
                add_functions(items, found);
            }
            _ => {}
        }
    }
}

/// A crate that only the tests use, and that no registry has, becomes a module that they share.
fn add_helper(tests: &mut Sources, name: &str, folder: &Path) -> Result<()> {
    let manifest = &CrateManifest::read(folder, &folder.join(manifest::NAME))?;
    let mut library = OriginalCrate { folder, manifest }.library()?;
    unit_tests::take(&mut library)?;
    for (file, content) in library.rust_in_src().0 {
        let file = match &file["src/".len()..] {
            "lib.rs" => "mod.rs",
            other => other,
        };
        tests.0.insert(format!("{name}/{file}"), content);
    }
    Ok(())
}

/// Declares a module, and lets each module of the file name it as it would a crate.
fn with_module(module: &Module, name: &str) -> String {
    fn import(items: &[syn::Item], name: &str, edits: &mut Vec<Edit>) {
        for item in items {
            if let syn::Item::Mod(child) = item
                && let Some((braces, items)) = &child.content
            {
                let end = braces.span.close().byte_range().start;
                edits.push((end..end, format!("\n    use super::{name};\n")));
                import(items, name, edits);
            }
        }
    }
    let mut edits = Vec::new();
    import(&module.items, name, &mut edits);
    edits::apply(&module.file.text, edits) + &format!("\nmod {name};\n")
}
