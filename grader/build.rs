//! Lists this package's own files for `include_bytes!`. A handout carries the grader's source,
//! and an installed grader has no checkout to copy it from.

use std::fmt::Write;
use std::path::{Path, PathBuf};

fn collect(path: &Path, found: &mut Vec<PathBuf>) -> std::io::Result<()> {
    if path.is_dir() {
        for entry in path.read_dir()? {
            let entry = entry?;
            if !entry.file_name().to_string_lossy().starts_with('.') {
                collect(&entry.path(), found)?;
            }
        }
    } else {
        found.push(path.to_owned());
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let existing =
        |names: &[&'static str]| names.iter().copied().find(|name| Path::new(name).exists());
    let mut files: Vec<(String, PathBuf)> = Vec::new();
    for name in ["build.rs", "docs", "schema", "src", "templates"]
        .into_iter()
        .filter_map(|name| existing(&[name]))
    {
        println!("cargo::rerun-if-changed={name}");
        let mut found = Vec::new();
        collect(name.as_ref(), &mut found)?;
        files.extend(
            found
                .into_iter()
                .map(|path| (path.to_string_lossy().replace('\\', "/"), path)),
        );
    }
    // `cargo package` rewrites the manifest, and moves the lock file into the package.
    let moved = [
        ("Cargo.toml", ["Cargo.toml.orig", "Cargo.toml"]),
        ("Cargo.lock", ["Cargo.lock", "../Cargo.lock"]),
    ];
    files.extend(
        moved
            .iter()
            .filter_map(|(name, places)| Some((name.to_string(), existing(places)?.into()))),
    );
    files.sort();

    let mut list = String::from("&[\n");
    for (name, path) in files {
        let path = format!("/{}", path.display());
        writeln!(
            list,
            "({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),"
        )?;
    }
    Ok(std::fs::write(
        Path::new(&std::env::var("OUT_DIR")?).join("own_files.rs"),
        list + "]",
    )?)
}
