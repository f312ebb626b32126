//! Each stage uses only those before it, and the plumbing uses none.

use grader::support::files;
use proc_macro2::{TokenStream, TokenTree};
use std::path::Path;

const STAGES: [&str; 6] = ["course", "build", "run", "judge", "diagnose", "report"];
const PLUMBING: [&str; 2] = ["support", "confine"];
const ABOVE: [&str; 6] = [
    "checking",
    "authoring",
    "student",
    "class",
    "commands",
    "cargo_test",
];
const MAX_FILES: usize = 1_000;

/// The crate's top modules that paths in `code` lead into. `depth` modules lie between the
/// crate's root and the code, so that many `super`s lead to the root too.
fn top_modules(code: TokenStream, depth: usize) -> Vec<String> {
    let (mut found, mut before) = (Vec::new(), String::new());
    let from_root = ["crate::".to_owned(), "super::".repeat(depth)];
    for token in code {
        let is_at_root = from_root.iter().any(|start| before.ends_with(start));
        match token {
            TokenTree::Ident(name) if is_at_root => found.push(name.to_string()),
            TokenTree::Group(list) if is_at_root => found.extend(first_names(list.stream())),
            TokenTree::Group(group) => found.extend(top_modules(group.stream(), depth)),
            other => {
                before += &other.to_string();
                continue;
            }
        }
        before.clear();
    }
    found
}

/// The `a` and `c` of `a::b, c::{d, e}`.
fn first_names(list: TokenStream) -> Vec<String> {
    let tokens: Vec<String> = list.into_iter().map(|token| token.to_string()).collect();
    let paths = tokens.split(|token| token == ",");
    paths.filter_map(|path| path.first().cloned()).collect()
}

/// A line for each time that a file of `module` names one of the `forbidden`.
fn trespasses(module: &str, forbidden: &[&str]) -> Vec<String> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut found = Vec::new();
    for path in files::walk(&src.join(module), MAX_FILES).unwrap() {
        let name = files::relative(&path, &src);
        let Some(stem) = name.strip_suffix(".rs") else {
            continue;
        };
        let depth = stem.trim_end_matches("/mod").split('/').count();
        let code = files::read_text(&path).unwrap().parse().unwrap();
        for used in top_modules(code, depth) {
            if forbidden.contains(&&*used) {
                found.push(format!("src/{name} names `{used}`"));
            }
        }
    }
    found
}

#[test]
fn nothing_is_named_against_the_direction_of_the_stages() {
    let in_order = [&STAGES[..], &ABOVE].concat();
    let mut found = Vec::new();
    for (position, stage) in STAGES.into_iter().enumerate() {
        found.extend(trespasses(stage, &in_order[position + 1..]));
    }
    for module in PLUMBING {
        found.extend(trespasses(module, &in_order));
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn every_way_to_name_a_module_is_seen() {
    let code = r#"
        use crate::{build::run, judge};
        use super::super::report;
        use super::sibling;
        /// Not [`crate::class`].
        pub(crate) fn call() { crate::marking::mark("crate::student"); }
    "#;
    let found = top_modules(code.parse().unwrap(), 2);
    assert_eq!(found, ["build", "judge", "report", "marking"]);
}
