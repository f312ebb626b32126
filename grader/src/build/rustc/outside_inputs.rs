//! What a build has read beside its own sources, through `include!` or `env!`. No key covers
//! these inputs, so a stored build holds only while they are unchanged.

use crate::build::store::Stamp;
use crate::support::files;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

/// Files and environment variables, each as it was at the time of the build.
#[derive(Default, Serialize, Deserialize)]
pub struct OutsideInputs {
    files: BTreeMap<PathBuf, Option<Stamp>>,
    variables: BTreeMap<String, Option<String>>,
}

impl OutsideInputs {
    /// Reads the compiler's `.d` file, for a build whose sources lay under `own_folder`.
    pub fn listed_in(dep_info: &Path, own_folder: &Path) -> Self {
        let mut inputs = Self::default();
        for line in files::read_text(dep_info).unwrap_or_default().lines() {
            if let Some(variable) = line.strip_prefix("# env-dep:") {
                let name = variable.split_once('=').map_or(variable, |(name, _)| name);
                if !name.starts_with("CARGO_") {
                    inputs.variables.insert(name.into(), env::var(name).ok());
                }
            } else if let Some(file) = line.strip_suffix(':') {
                let file = PathBuf::from(file.replace("\\ ", " "));
                if file.is_absolute() && !file.starts_with(own_folder) {
                    inputs.files.insert(file.clone(), Stamp::of(&file));
                }
            }
        }
        inputs
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.variables.is_empty()
    }

    pub fn are_unchanged(&self) -> bool {
        let mut files = self.files.iter();
        let mut variables = self.variables.iter();
        files.all(|(path, stamp)| Stamp::of(path) == *stamp)
            && variables.all(|(name, value)| env::var(name).ok() == *value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn only_what_lies_outside_the_sources_is_watched() {
        let folder = tempfile::tempdir().unwrap();
        let own = folder.path().join("own");
        let listed = |text: String| {
            let dep_info = folder.path().join("crate.d");
            fs::write(&dep_info, text).unwrap();
            OutsideInputs::listed_in(&dep_info, &own)
        };
        let inside = format!("src/lib.rs:\n{}:\n", own.join("data.txt").display());
        assert!(listed(inside + "# env-dep:CARGO_PKG_NAME=a").is_empty());
        assert!(!listed("# env-dep:HOME=/home/ada".into()).is_empty());

        let outside = folder.path().join("my data.txt");
        let inputs = listed(format!("{}:", outside.display()).replace(' ', "\\ "));
        assert!(inputs.are_unchanged());
        fs::write(outside, "new").unwrap();
        assert!(!inputs.are_unchanged());
    }
}
