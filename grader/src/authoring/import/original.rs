//! Reads the files of the crate that is imported, as they are with its default features.

use super::manifest::CrateManifest;
use crate::course::rust::built_files::{BuiltFiles, Roots};
use crate::course::rust::sources::{LIB, MAIN, MAX_BYTES, MAX_FILES, Sources};
use crate::course::rust::{cfg, edits};
use crate::support::files;
use anyhow::{Context, Result, ensure};
use std::path::Path;

/// What Cargo builds besides a library and its tests.
pub const OTHER_TARGETS: [&str; 5] = ["src/main.rs", "src/bin", "examples", "benches", "build.rs"];

/// The crate, in the folder where its author keeps it.
pub struct OriginalCrate<'a> {
    pub folder: &'a Path,
    pub manifest: &'a CrateManifest,
}

impl OriginalCrate<'_> {
    pub fn has_library(&self) -> bool {
        self.folder.join(&self.manifest.root).is_file()
    }

    pub fn has_program(&self) -> bool {
        self.folder.join(&self.manifest.program_root).is_file()
    }

    /// Reads the code with the files that it includes. Its first files get their usual names.
    pub fn code(&self, roots: Roots) -> Result<Sources> {
        let original_name = |root: &str| match root {
            LIB => &self.manifest.root,
            _ => &self.manifest.program_root,
        };
        let firsts = Vec::from_iter(
            roots
                .handed_out()
                .iter()
                .map(|root| self.folder.join(original_name(root))),
        );
        for (root, path) in roots.handed_out().iter().zip(&firsts) {
            let name = original_name(root);
            ensure!(
                path.is_file(),
                "it has no {name}; move the code that is to be tested there"
            );
        }
        let src = firsts[0].parent().unwrap_or(self.folder);
        let built = BuiltFiles::read(roots, |name, so_far| {
            let path = match name.strip_prefix("src/") {
                _ if [LIB, MAIN].contains(&name) => self.folder.join(original_name(name)),
                Some(within) => src.join(within),
                None => src.with_file_name(name),
            };
            path.is_file()
                .then(|| self.read(name, &path, so_far))
                .transpose()
        })?;
        let mut code = built.sources;
        // The other Rust files may be test modules, or modules that only Exercism's example names.
        if src.ends_with("src") {
            for (name, content) in self.files_in(src)?.0 {
                let name = format!("src/{name}");
                let is_other = OTHER_TARGETS.iter().any(|target| name.starts_with(target));
                if name.ends_with(".rs") && !is_other && !firsts.contains(&self.folder.join(&name))
                {
                    code.0.entry(name).or_insert(content);
                }
            }
        }
        Ok(code)
    }

    /// Reads the files in a folder, by their paths from there. A folder that is absent has none.
    pub fn files_in(&self, folder: &Path) -> Result<Sources> {
        let mut all = Sources::default();
        if folder.is_dir() {
            for path in files::walk(folder, MAX_FILES)? {
                let name = files::relative(&path, folder);
                let content = self.read(&name, &path, &all)?;
                all.insert(name, content);
            }
        }
        Ok(all)
    }

    /// Reads one file, within the room that the files `so_far` leave.
    pub fn read(&self, name: &str, path: &Path, so_far: &Sources) -> Result<Vec<u8>> {
        let content = files::read_if_within(path, MAX_BYTES.saturating_sub(so_far.size()));
        let content = content.with_context(|| {
            let path = path.display();
            format!("{path} cannot be read, or brings the files over {MAX_BYTES} bytes")
        })?;
        self.settled(name, content)
    }

    /// Writes the default features into the code, as an exercise has no features.
    pub fn settled(&self, name: &str, content: Vec<u8>) -> Result<Vec<u8>> {
        if !name.ends_with(".rs") {
            return Ok(content);
        }
        let code = files::decode(&content).with_context(|| format!("cannot read {name}"))?;
        let features = self.manifest.features.iter();
        let options = Vec::from_iter(features.map(|feature| format!("feature={feature:?}")));
        Ok(edits::apply(&code, cfg::switch_on(&code, &options)).into())
    }
}
