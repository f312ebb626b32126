//! Each stage uses only those before it, and the plumbing uses none. So do the parts of `course`.

#[path = "cli/files.rs"]
mod files;

use proc_macro2::{TokenStream, TokenTree};
use std::path::{Path, PathBuf};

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
const COURSE_PARTS: [&str; 23] = [
    "paths",
    "problem",
    "id",
    "document",
    "settings",
    "rubric",
    "reference",
    "values",
    "rust",
    "fixtures",
    "exercise",
    "handout",
    "root",
    "callers",
    "programs",
    "constraints",
    "outline",
    "agreements",
    "loading",
    "selection",
    "misplaced",
    "writing",
    "schema",
];

/// The items of the module `parent` that paths in `code` lead into. `depth` modules lie between
/// that and the code, so that many `super`s lead there too.
fn named_in(parent: &str, code: TokenStream, depth: usize) -> Vec<String> {
    let (mut found, mut before) = (Vec::new(), String::new());
    let from_root = [format!("{parent}::"), "super::".repeat(depth)];
    for token in code {
        let is_at_root = from_root.iter().any(|start| before.ends_with(start));
        match token {
            TokenTree::Ident(name) if is_at_root => found.push(name.to_string()),
            TokenTree::Group(list) if is_at_root => found.extend(first_names(list.stream())),
            TokenTree::Group(group) => found.extend(named_in(parent, group.stream(), depth)),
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

/// A line for each time that a file of `module` names an item of `parent` that is forbidden.
fn trespasses(parent: &str, module: &str, is_forbidden: impl Fn(&str) -> bool) -> Vec<String> {
    let folder = folder_of(parent);
    let mut found = Vec::new();
    for path in files::walk(&folder).unwrap() {
        let name = files::relative(&path, &folder);
        let Some(stem) = name.strip_suffix(".rs") else {
            continue;
        };
        let modules = Vec::from_iter(stem.trim_end_matches("/mod").split('/'));
        if modules[0] == module {
            let code = std::fs::read_to_string(&path).unwrap().parse().unwrap();
            let mut used = named_in(parent, code, modules.len());
            used.retain(|used| is_forbidden(used));
            found.extend(used.iter().map(|used| format!("{name} names `{used}`")));
        }
    }
    found
}

fn folder_of(module: &str) -> PathBuf {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    src.join(PathBuf::from_iter(module.split("::").skip(1)))
}

#[test]
fn each_part_of_course_uses_only_those_before_it() {
    let mut found = Vec::new();
    for path in files::list(&folder_of("crate::course")).unwrap() {
        let name = files::name_of(&path);
        let part = name.trim_end_matches(".rs");
        match COURSE_PARTS.iter().position(|known| *known == part) {
            // What `mod.rs` passes on is forbidden too, as it would hide where a name is from.
            Some(position) => found.extend(trespasses("crate::course", part, |used| {
                !COURSE_PARTS[..=position].contains(&used)
            })),
            None if part == "mod" => {}
            None => found.push(format!("{name} has no place in the order")),
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn checking_and_grading_do_not_use_authoring() {
    let found = ["checking", "student", "class"]
        .map(|module| trespasses("crate", module, |used| used == "authoring"));
    assert_eq!(found.concat(), [""; 0]);
}

#[test]
fn nothing_is_named_against_the_direction_of_the_stages() {
    let in_order = [&STAGES[..], &ABOVE].concat();
    let mut found = Vec::new();
    for (position, stage) in STAGES.into_iter().enumerate() {
        found.extend(trespasses("crate", stage, |used| {
            in_order[position + 1..].contains(&used)
        }));
    }
    for module in PLUMBING {
        found.extend(trespasses("crate", module, |used| in_order.contains(&used)));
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
    let found = named_in("crate", code.parse().unwrap(), 2);
    assert_eq!(found, ["build", "judge", "report", "marking"]);
}
