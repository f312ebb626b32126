//! What a case needs of a file of drivers or tests, rewritten to stand inside the student's crate.

use super::indented;
use crate::course::fixtures::test_placement::TestPlacement;
use crate::course::fixtures::test_source::{FileItems, is_test_attribute};
use crate::course::paths::TESTS_FOLDER;
use crate::course::problem::TextFile;
use crate::course::rust::edits::{self, Edit};
use crate::course::rust::modules::{Module, range};
use crate::course::rust::tokens::{Token, Tokens};
use crate::course::{Case, ExerciseId, Function, Sources};
use anyhow::{Context, Result, bail};
use std::collections::BTreeSet;
use std::sync::Arc;
use syn::Item;

/// The driver's code, as the content of `mod driver` within `module`.
pub(super) fn driver(function: &Function, crate_name: &str, module: &str) -> Result<String> {
    let code = needed_by(function, function.place.file.clone(), crate_name)?;
    repathed(&code, crate_name, &format!("crate::{module}::driver"))
}

/// The test's code, as the content of `module`. `shared` holds the modules that the exercise's
/// tests share.
pub(super) fn test(case: &Case, id: &ExerciseId, shared: &Sources, module: &str) -> Result<String> {
    let file = &case.function.place.file;
    let name = &case.function.path.within;
    let placement = TestPlacement::of(file)?;
    if matches!(placement, TestPlacement::CompletedIn(_)) {
        bail!("`{name}` is a test in your own code already. Run it with: cargo test {name}");
    }
    let written = Module::parse(file.clone())?;
    if !FileItems::of(&written)
        .written_tests()
        .any(|test| test.path == *name)
    {
        bail!(
            "a macro makes the test `{name}`, so it cannot be pasted.\n\
             Run it in {} with: cargo test {name}",
            id.exercise_folder()
        );
    }
    let whole = TextFile {
        path: file.path.clone(),
        text: with_modules(&file.text, TESTS_FOLDER, shared),
    };
    let code = needed_by(&case.function, whole.into(), &id.name)?;
    let is_inside = placement != TestPlacement::Outside;
    if !case.files.is_empty() || names_other_files(&code) {
        let tests = format!("{}/tests", id.fixture_folder());
        let folder = id.exercise_folder();
        let copy = match is_inside {
            true => format!(
                "Put {} into a `#[cfg(test)]` module of your code",
                file.path
            ),
            false => format!("Copy the folder {tests} into {folder}"),
        };
        let data = match case.files.is_empty() {
            true => String::new(),
            false => format!(", copy the files in {tests}/files into {folder}"),
        };
        bail!(
            "`{name}` is a test already, and needs files that cannot be pasted.\n\
             {copy}{data}, and run this there: cargo test {name} -- --include-ignored"
        );
    }
    match is_inside {
        true => Ok(code),
        false => repathed(&code, &id.name, &format!("crate::{module}")),
    }
}

/// Puts each module's file, from this folder of `shared`, in place of its `mod name;`.
fn with_modules(code: &str, folder: &str, shared: &Sources) -> String {
    let Some(tokens) = Tokens::exact(code) else {
        return code.into();
    };
    let inlined = tokens.siblings(0).filter_map(|(at, _)| {
        let [keyword, Token::Word(name), Token::Punct(';'), ..] = &tokens.list[at..] else {
            return None;
        };
        let folder = keyword.is("mod").then(|| format!("{folder}/{name}"))?;
        let files = [format!("{folder}/mod.rs"), format!("{folder}.rs")];
        let text = files.iter().find_map(|file| shared.text(file))?;
        let body = indented(&with_modules(&text, &folder, shared));
        Some((tokens.bytes(at + 2), format!(" {{\n{body}\n}}")))
    });
    edits::apply(code, inlined.collect())
}

pub(super) fn tokens_of(code: &str) -> Vec<Token> {
    Tokens::exact(code).map_or(Vec::new(), |tokens| tokens.list)
}

fn names_other_files(code: &str) -> bool {
    tokens_of(code).windows(3).any(|tokens| match tokens {
        [keyword, _, Token::Punct(';')] => keyword.is("mod"),
        [name, Token::Punct('!'), _] => {
            name.is_one_of(&["include", "include_str", "include_bytes"])
        }
        _ => false,
    })
}

/// The function's file, without the functions that it does not reach.
fn needed_by(function: &Function, file: Arc<TextFile>, crate_name: &str) -> Result<String> {
    let file = Module::parse(file)?;
    let mut items = Vec::new();
    let mut removed: Vec<Edit> = Vec::new();
    flatten(&file.items, "", &mut items);
    let words = |item: &Item| names_in(file.text(item));
    let mut named = BTreeSet::new();
    let mut unreached = Vec::new();
    for (prefix, item) in items {
        match item {
            Item::Fn(wanted) if format!("{prefix}{}", wanted.sig.ident) == function.path.within => {
                let attributes = wanted.attrs.iter();
                let ignores = attributes.filter(|attribute| attribute.path().is_ident("ignore"));
                removed.extend(ignores.map(|ignore| removal_of(&file, range(ignore))));
                named.extend(words(item));
            }
            Item::Fn(helper) if !helper.attrs.iter().any(is_test_attribute) => {
                unreached.push((helper.sig.ident.to_string(), item));
            }
            Item::Fn(_) => removed.push(removal_of(&file, range(item))),
            // A crate cannot import itself.
            Item::ExternCrate(import) if import.ident == crate_name => {
                let alias = import
                    .rename
                    .as_ref()
                    .map(|(_, name)| format!("use crate as {name};"));
                removed.push((range(item), alias.unwrap_or_default()));
            }
            Item::Use(syn::ItemUse {
                tree: syn::UseTree::Name(used),
                ..
            }) if used.ident == crate_name => {
                removed.push(removal_of(&file, range(item)));
            }
            _ => named.extend(words(item)),
        }
    }
    while let Some(at) = unreached.iter().position(|(name, _)| named.contains(name)) {
        named.extend(words(unreached.remove(at).1));
    }
    removed.extend((unreached.into_iter()).map(|(_, item)| removal_of(&file, range(item))));
    Ok(edits::apply(&file.file.text, removed).trim().to_owned() + "\n")
}

/// The words of the code, but for those of methods and fields.
fn names_in(code: &str) -> Vec<String> {
    let tokens = tokens_of(code);
    let dot = Token::Punct('.');
    let name = |(at, token): (usize, &Token)| match &tokens[..at] {
        [.., before, last] if *last == dot && *before != dot => None,
        _ => token.word().map(String::from),
    };
    tokens.iter().enumerate().filter_map(name).collect()
}

/// Adds the items, those of inline modules too, each with the path of its module.
fn flatten<'a>(items: &'a [Item], prefix: &str, all: &mut Vec<(String, &'a Item)>) {
    for item in items {
        match item {
            Item::Mod(child) if let Some((_, items)) = &child.content => {
                flatten(items, &format!("{prefix}{}::", child.ident), all);
            }
            _ => all.push((prefix.into(), item)),
        }
    }
}

/// The edit that removes these bytes, and the blank space after them.
fn removal_of(file: &Module, bytes: std::ops::Range<usize>) -> Edit {
    let text = &file.file.text;
    let end = text.len() - text[bytes.end..].trim_start().len();
    (bytes.start..end, String::new())
}

/// Rewrites paths, so that the student's crate becomes `crate`, and `crate` becomes `root`.
fn repathed(code: &str, crate_name: &str, root: &str) -> Result<String> {
    let tokens = Tokens::exact(code).context("the course's code is not Rust")?;
    let list = &tokens.list;
    let colons = [Token::Punct(':'), Token::Punct(':')];
    // Only a name or `>` can stand before the `::` in the middle of a path.
    let goes_on = |token: &Token| {
        let is_name = |word| syn::parse_str::<syn::Ident>(word).is_ok();
        token.word().is_some_and(is_name) || token.is_one_of(&["crate", "self", "super", "Self"])
    };
    let mut renamed = Vec::new();
    for (at, token) in list.iter().enumerate() {
        let before = &list[..at];
        let after = &list[at + 1..];
        let is_path =
            after.starts_with(&colons) || before.last().is_some_and(|word| word.is("use"));
        let mut bytes = tokens.bytes(at);
        if token.is("crate") && after.starts_with(&colons) {
            renamed.push((bytes, root.into()));
        } else if token.is(crate_name) && is_path && before.last() != Some(&Token::Punct('.')) {
            match before.strip_suffix(&colons) {
                Some([.., last]) if goes_on(last) => continue,
                Some(_) => bytes.start = tokens.bytes(at - colons.len()).start,
                None => {}
            }
            renamed.push((bytes, "crate".into()));
        }
    }
    Ok(edits::apply(code, renamed))
}
