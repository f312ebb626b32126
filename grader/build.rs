//! Gives the grader's source an id. For the staff's grader, it also lists the package's own files
//! for `include_bytes!`: a handout carries the grader's source, and an installed grader has no
//! checkout to copy it from.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use walkdir::{DirEntry, WalkDir};

/// The files and folders that the grader carries. A handout's copy of the package has only some.
const CARRIED: [&str; 8] = [
    "LICENSE",
    "build.rs",
    "cargo",
    "docs",
    "schema",
    "src",
    "templates",
    "tests/exercises.rs",
];

/// Two more files, each with the paths at which to look for it. `cargo package` rewrites the
/// manifest, and moves the lock file in.
const MOVED_BY_PACKAGING: [(&str, [&str; 2]); 2] = [
    ("Cargo.toml", ["Cargo.toml.orig", "Cargo.toml"]),
    ("Cargo.lock", ["Cargo.lock", "../Cargo.lock"]),
];

/// A handout's copy of the source is not the whole original, so this file holds the original's id.
const SOURCE_ID_FILE: &str = "source-id";

/// The path of each file, by the name that the grader knows it by. Both have forward slashes.
type PathsByName = BTreeMap<String, String>;

fn main() -> Result<(), Box<dyn Error>> {
    let files = own_files()?;
    println!("cargo::rustc-env=GRADER_SOURCE_ID={}", source_id(&files)?);
    if cfg!(feature = "staff") {
        let out = std::env::var("OUT_DIR")?;
        std::fs::write(Path::new(&out).join("own_files.rs"), as_rust(&files)?)?;
    }
    Ok(())
}

fn own_files() -> Result<PathsByName, Box<dyn Error>> {
    let exists = |path: &&str| Path::new(path).exists();
    let mut files = PathsByName::new();
    for start in CARRIED.into_iter().filter(exists) {
        println!("cargo::rerun-if-changed={start}");
        let entries = WalkDir::new(start).follow_links(true);
        for entry in entries.into_iter().filter_entry(is_carried) {
            let entry = entry?;
            if entry.file_type().is_file() {
                let path = entry.path().to_string_lossy().replace('\\', "/");
                files.insert(path.clone(), path);
            }
        }
    }
    for (name, candidates) in MOVED_BY_PACKAGING {
        if let Some(path) = candidates.into_iter().find(exists) {
            files.insert(name.into(), path.into());
        }
    }
    Ok(files)
}

fn is_carried(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    // Pictures are for those who read the manual in a checkout.
    !name.starts_with('.') && !name.ends_with(".png")
}

/// The id is the same on every system, whatever its line ends. The hash FNV-1a will do, as the id
/// only has to reveal mix-ups.
fn source_id(files: &PathsByName) -> Result<String, Box<dyn Error>> {
    if let Ok(id) = std::fs::read_to_string(SOURCE_ID_FILE) {
        println!("cargo::rerun-if-changed={SOURCE_ID_FILE}");
        return Ok(id.trim_start_matches('\u{feff}').trim().into());
    }
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    let mut add = |name: &str, content: &[u8]| {
        let bytes = name.as_bytes().iter().chain(content);
        for &byte in bytes.filter(|&&byte| byte != b'\r') {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    };
    for (name, path) in files.iter().filter(|(name, _)| name.starts_with("src/")) {
        add(name, &std::fs::read(path)?);
    }
    for (name, text) in grader_kit::SOURCES {
        add(name, text.as_bytes());
    }
    Ok(format!("grader-{}+{hash:016x}", env!("CARGO_PKG_VERSION")))
}

/// A slice of each file's name and content, as an expression of Rust.
fn as_rust(files: &PathsByName) -> Result<String, std::fmt::Error> {
    let mut list = String::from("&[\n");
    for (name, path) in files {
        let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?})"#);
        writeln!(list, "({name:?}, include_bytes!({path})),")?;
    }
    Ok(list + "]")
}
