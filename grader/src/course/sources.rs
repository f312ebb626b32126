//! A crate's files as they were at one moment. Builds use these and never the disk, so a save
//! during a check cannot put one version's verdict under another's key.

use super::mistake::MISTAKES_FILE;
use crate::support::files;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

pub const MAX_FILES: usize = 200;
const MAX_MIB: u64 = 2;
pub const MAX_BYTES: u64 = MAX_MIB * 1024 * 1024;
pub const LIB: &str = "src/lib.rs";

/// Content by path within the crate's folder.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Sources(pub BTreeMap<String, Vec<u8>>);

impl Sources {
    /// Everything that code could include. A folder that is not there has no files.
    pub fn read(folder: &Path) -> Result<Self> {
        let mut sources = Self::default();
        if !folder.is_dir() {
            return Ok(sources);
        }
        let mut total = 0;
        for path in files::walk(folder, MAX_FILES)? {
            let name = files::relative(&path, folder);
            if ["Cargo.toml", "Cargo.lock", MISTAKES_FILE].contains(&&*name) || name.ends_with('~')
            {
                continue;
            }
            let read = || files::read_limited(File::open(&path)?, MAX_BYTES);
            let content = read().with_context(|| format!("cannot read {}", path.display()))?;
            total += content.len() as u64;
            ensure!(
                total <= MAX_BYTES,
                "{} holds more than {MAX_MIB} MiB; move out the files that the code does not need",
                folder.display()
            );
            sources.0.insert(name, content);
        }
        Ok(sources)
    }

    pub fn from_texts<'a>(texts: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let files = texts
            .into_iter()
            .map(|(name, text)| (name.into(), text.into()));
        Self(files.collect())
    }

    pub fn text(&self, name: &str) -> Option<String> {
        files::decode(self.0.get(name)?).ok()
    }

    /// Only the Rust files under `src`.
    pub fn rust_only(mut self) -> Self {
        self.0
            .retain(|name, _| name.starts_with("src/") && name.ends_with(".rs"));
        self
    }

    /// Whether both hold the same Rust code, whatever its line ends.
    pub fn same_code(&self, other: &Self) -> bool {
        let code = |sources: &Self| -> Vec<_> {
            let names = sources.clone().rust_only().0.into_keys();
            names.map(|name| (sources.text(&name), name)).collect()
        };
        code(self) == code(other)
    }

    pub fn write_to(&self, folder: &Path) -> Result<()> {
        for (name, content) in &self.0 {
            files::write_if_changed(&folder.join(name), content)?;
        }
        Ok(())
    }
}
