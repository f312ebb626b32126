//! What a build read beside its own sources, through `include!` or `env!`. No key covers that.

use super::toolchain::{Stamp, stamp};
use crate::support::files;
use serde::{Deserialize, Serialize};
use std::env;
use std::path::{Path, PathBuf};

/// Each as it was at the time of the build.
#[derive(Default, Serialize, Deserialize)]
pub struct OutsideInputs {
    outside_files: Vec<(PathBuf, Option<Stamp>)>,
    variables: Vec<(String, Option<String>)>,
}

impl OutsideInputs {
    /// From the compiler's `.d` file, for a build whose sources lay under `own_folder`.
    pub fn listed_in(dep_info: &Path, own_folder: &Path) -> Self {
        let mut inputs = Self::default();
        for line in files::read_text(dep_info).unwrap_or_default().lines() {
            if let Some(variable) = line.strip_prefix("# env-dep:") {
                let name = variable.split_once('=').map_or(variable, |(name, _)| name);
                if !name.starts_with("CARGO_") {
                    inputs.variables.push((name.into(), env::var(name).ok()));
                }
            } else if let Some(file) = line.strip_suffix(':') {
                let file = PathBuf::from(file.replace("\\ ", " "));
                if file.is_absolute() && !file.starts_with(own_folder) {
                    let then = stamp(&file);
                    inputs.outside_files.push((file, then));
                }
            }
        }
        inputs
    }

    pub fn is_empty(&self) -> bool {
        self.outside_files.is_empty() && self.variables.is_empty()
    }

    pub fn are_unchanged(&self) -> bool {
        let (mut files, mut variables) = (self.outside_files.iter(), self.variables.iter());
        files.all(|(path, then)| stamp(path) == *then)
            && variables.all(|(name, then)| env::var(name).ok() == *then)
    }
}
