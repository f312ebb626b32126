//! Lists this package's own files for `include_bytes!`. A handout carries the grader's source,
//! and an installed grader has no checkout to copy it from. Also gives that source an id.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::Path;

/// A handout's copy of the package has only some of these.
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

/// With the places to look: `cargo package` rewrites the manifest, and moves the lock file in.
const MOVED_BY_PACKAGING: [(&str, [&str; 2]); 2] = [
    ("Cargo.toml", ["Cargo.toml.orig", "Cargo.toml"]),
    ("Cargo.lock", ["Cargo.lock", "../Cargo.lock"]),
];

/// A handout's copy of the source is not quite the original, so it carries the original's id.
const SOURCE_ID: &str = "source-id";

/// Where each file is now, by the name that the grader knows it by. Both have forward slashes.
type Places = BTreeMap<String, String>;

fn main() -> Result<(), Box<dyn Error>> {
    let exists = |path: &&str| Path::new(path).exists();
    let mut places = Places::new();
    for path in CARRIED.into_iter().filter(exists) {
        println!("cargo::rerun-if-changed={path}");
        collect(path, &mut places)?;
    }
    for (name, candidates) in MOVED_BY_PACKAGING {
        if let Some(path) = candidates.into_iter().find(exists) {
            places.insert(name.into(), path.into());
        }
    }

    println!("cargo::rustc-env=GRADER_SOURCE_ID={}", source_id(&places)?);

    let mut list = String::from("&[\n");
    for (name, path) in places {
        let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?})"#);
        writeln!(list, "({name:?}, include_bytes!({path})),")?;
    }
    let out = std::env::var("OUT_DIR")?;
    std::fs::write(Path::new(&out).join("own_files.rs"), list + "]")?;
    Ok(())
}

/// The same on every system, whatever its line ends. FNV-1a will do, as it only tells mix-ups.
fn source_id(places: &Places) -> Result<String, Box<dyn Error>> {
    if let Ok(id) = std::fs::read_to_string(SOURCE_ID) {
        println!("cargo::rerun-if-changed={SOURCE_ID}");
        return Ok(id.trim_start_matches('\u{feff}').trim().into());
    }
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    let mut add = |name: &str, content: &[u8]| {
        let bytes = name.as_bytes().iter().chain(content);
        for &byte in bytes.filter(|&&byte| byte != b'\r') {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    };
    for (name, path) in places.iter().filter(|(name, _)| name.starts_with("src/")) {
        add(name, &std::fs::read(path)?);
    }
    for (name, text) in grader_kit::SOURCES {
        add(name, text.as_bytes());
    }
    Ok(format!("grader-{}+{hash:016x}", env!("CARGO_PKG_VERSION")))
}

fn collect(path: &str, places: &mut Places) -> std::io::Result<()> {
    if !Path::new(path).is_dir() {
        places.insert(path.into(), path.into());
        return Ok(());
    }
    for entry in std::fs::read_dir(path)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        // Pictures are for those who read the manual in a checkout.
        if !name.starts_with('.') && !name.ends_with(".png") {
            collect(&format!("{path}/{name}"), places)?;
        }
    }
    Ok(())
}
