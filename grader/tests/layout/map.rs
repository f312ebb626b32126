//! The architecture page is a true map of the source.

use super::LAYERS;
use std::path::{Path, PathBuf};

const PAGE: &str = include_str!("../../docs/architecture.md");

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The paths under `src` that the page names, in its order.
fn named_paths() -> Vec<&'static str> {
    let is_in_a_layer = |code: &&str| {
        let top_folder = code.split_once('/').map(|(folder, _)| folder);
        top_folder.is_some_and(|folder| LAYERS.contains(&folder))
    };
    let pieces_of_code = PAGE
        .lines()
        .flat_map(|line| line.split('`').skip(1).step_by(2));
    pieces_of_code.filter(is_in_a_layer).collect()
}

#[test]
fn every_path_on_the_page_exists() {
    let mut missing = named_paths();
    missing.retain(|path| !source().join(path).exists());
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn the_page_names_every_folder_of_the_first_two_levels() {
    let named: Vec<PathBuf> = named_paths()
        .iter()
        .map(|path| source().join(path))
        .collect();
    let entries = walkdir::WalkDir::new(source()).min_depth(1).max_depth(2);
    let unnamed: Vec<PathBuf> = entries
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.is_dir() && !path.ends_with("tests") && !named.contains(path))
        .collect();
    assert!(unnamed.is_empty(), "{unnamed:?}");
}

#[test]
fn the_page_lists_the_top_folders_in_the_order_of_the_layers() {
    let top_folders = named_paths()
        .into_iter()
        .filter_map(|path| path.strip_suffix('/'));
    let mut listed: Vec<&str> = top_folders.filter(|path| !path.contains('/')).collect();
    listed.push("cargo_test");
    assert_eq!(listed, LAYERS);
}
