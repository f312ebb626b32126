//! Imports go one way: from stage to stage, and among the files of every folder.

mod imports;
mod map;

use imports::{Modules, Names};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each of the top folders may use only those before it.
const LAYERS: [&str; 15] = [
    "support",
    "confine",
    "migration",
    "course",
    "build",
    "run",
    "judge",
    "diagnose",
    "report",
    "checking",
    "student",
    "class",
    "authoring",
    "commands",
    "cargo_test",
];

fn grader() -> Modules {
    Modules::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lib.rs"))
}

/// For each file or folder, the others in the same folder that it uses.
fn used_siblings(modules: &Modules) -> BTreeMap<Names, BTreeSet<Names>> {
    let mut siblings: BTreeMap<Names, BTreeSet<Names>> = BTreeMap::new();
    for (user, used) in modules.uses() {
        if let Some(fork) = user.iter().zip(&used).position(|(one, other)| one != other) {
            let known = siblings.entry(user[..=fork].to_vec()).or_default();
            known.insert(used[..=fork].to_vec());
        }
    }
    siblings
}

/// The shortest way from `start` back to itself, if there is one.
fn circle(start: &Names, siblings: &BTreeMap<Names, BTreeSet<Names>>) -> Option<Vec<Names>> {
    let mut ways = std::collections::VecDeque::from([vec![start.clone()]]);
    let mut seen = BTreeSet::new();
    while let Some(way) = ways.pop_front() {
        for next in siblings.get(way.last()?).into_iter().flatten() {
            if next == start {
                return Some(way);
            }
            if seen.insert(next) {
                ways.push_back([&way[..], std::slice::from_ref(next)].concat());
            }
        }
    }
    None
}

fn circles(modules: &Modules) -> BTreeSet<String> {
    let siblings = used_siblings(modules);
    let found = siblings.keys().filter_map(|start| circle(start, &siblings));
    found
        .map(|mut way| {
            // The same circle is found from each of its modules.
            let first = (0..way.len()).min_by_key(|&position| &way[position]);
            way.rotate_left(first.unwrap());
            let names: Vec<String> = way.iter().map(|module| module.join("::")).collect();
            names.join(" -> ")
        })
        .collect()
}

#[test]
fn no_folder_has_a_circle_of_imports() {
    let found: Vec<String> = circles(&grader()).into_iter().collect();
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn each_layer_uses_only_those_before_it() {
    let rank = |module: &Names| {
        let folder = module.first()?;
        let rank = LAYERS.iter().position(|layer| layer == folder);
        Some(rank.unwrap_or_else(|| panic!("{folder} is not among the layers")))
    };
    let mut found = Vec::new();
    for (user, used) in grader().uses() {
        if rank(&user)
            .zip(rank(&used))
            .is_some_and(|(own, other)| own < other)
        {
            found.push(format!("{} uses {}", user.join("::"), used.join("::")));
        }
    }
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn a_circle_is_seen_through_reexports_and_macros_but_not_through_tests() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("shapes")).unwrap();
    for (name, code) in [
        ("lib.rs", "mod shapes;"),
        (
            "shapes/mod.rs",
            "mod dot; mod line; mod ring; mod tested; pub use line::Line as Stroke;",
        ),
        ("shapes/dot.rs", "use crate::shapes::{Stroke, tested};"),
        ("shapes/line.rs", "fn f() { vec![super::ring::Ring]; }"),
        ("shapes/ring.rs", "use super::dot::{self, Dot};"),
        ("shapes/tested.rs", "#[cfg(test)] use super::dot::Dot;"),
    ] {
        fs::write(folder.path().join(name), code).unwrap();
    }
    let found = circles(&Modules::read(&folder.path().join("lib.rs")));
    let circle = "shapes::dot -> shapes::line -> shapes::ring";
    assert_eq!(found, BTreeSet::from([circle.to_owned()]));
}
