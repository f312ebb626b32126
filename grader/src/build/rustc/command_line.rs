//! The compiler's arguments and environment for one job.
//!
//! They are the grader's own. The user's Cargo profiles and flags are overruled, so the same code
//! gets the same verdict everywhere.

use super::job::{Job, Library, Strictness, Target, library_folders};
use super::toolchain::Toolchain;
use super::{CLIPPY, OUT};
use crate::confine::Scratch;
use crate::course::Sources;
use crate::course::rust::sources::MAIN;
use crate::support::files;
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// What Cargo passes for an exercise's manifest. A stub uses none of its names yet.
const LINTS_UNDER_CARGO: [&str; 5] = [
    "-Adead_code",
    "-Aunused_imports",
    "-Aunused_variables",
    "--check-cfg=cfg(docsrs,test)",
    "--check-cfg=cfg(feature,values())",
];

/// What Cargo sets for every exercise alike.
const PACKAGE_VARIABLES: [(&str, &str); 13] = [
    ("CARGO_PKG_VERSION", "0.1.0"),
    ("CARGO_PKG_VERSION_MAJOR", "0"),
    ("CARGO_PKG_VERSION_MINOR", "1"),
    ("CARGO_PKG_VERSION_PATCH", "0"),
    ("CARGO_PKG_VERSION_PRE", ""),
    ("CARGO_PKG_AUTHORS", ""),
    ("CARGO_PKG_DESCRIPTION", ""),
    ("CARGO_PKG_HOMEPAGE", ""),
    ("CARGO_PKG_LICENSE", ""),
    ("CARGO_PKG_LICENSE_FILE", ""),
    ("CARGO_PKG_README", "README.md"),
    ("CARGO_PKG_REPOSITORY", ""),
    ("CARGO_PKG_RUST_VERSION", ""),
];

/// Whether a warning can be an error in this code. Then its lints must be just as under Cargo.
pub fn raises_lints(sources: &Sources) -> bool {
    sources.mentions(&["deny", "forbid"])
}

impl Job<'_> {
    /// The call, for sources that lie under `folder`. It opens `scratch` to the libraries.
    pub(super) fn command(
        &self,
        toolchain: &Toolchain,
        folder: &Path,
        scratch: &mut Scratch,
    ) -> Result<Command> {
        let mut command = Command::new(match self.strictness {
            Strictness::Clippy => toolchain.tool(CLIPPY),
            _ => toolchain.rustc.clone(),
        });
        let root = format!("{}/{}", self.folder, self.root);
        command
            .current_dir(folder)
            .arg(root.trim_start_matches('/'))
            .args(self.flags())
            .args(self.extra_flags)
            .args(["--crate-name", self.name, "--out-dir", OUT]);
        if let Some(linker) = &toolchain.linker {
            command.arg(prefixed("-Clinker=", linker));
        }
        command.args(self.library_arguments(scratch)?);
        if let Some(variables) = scratch.linker_variables() {
            // `env!` can read whatever is left in the environment.
            command.env_clear().envs(variables).env("TMPDIR", folder);
        }
        command
            // It would let code pass at home that uses what only a nightly compiler has.
            .env_remove("RUSTC_BOOTSTRAP")
            // With it, a macro would ask Cargo for a workspace around the build's folder.
            .env_remove("CARGO")
            .env_remove("CLIPPY_ARGS")
            .env_remove("CLIPPY_CONF_DIR")
            .envs(PACKAGE_VARIABLES)
            .envs((self.root == MAIN).then_some(("CARGO_BIN_NAME", self.name)))
            .env("CARGO_PKG_NAME", self.name)
            .env("CARGO_CRATE_NAME", self.name)
            .env("CARGO_MANIFEST_DIR", folder.join(self.folder));
        Ok(command)
    }

    /// The flags that follow from the job's target, profile and strictness.
    pub(super) fn flags(&self) -> Vec<&'static str> {
        let mut flags = vec![
            "--edition",
            self.edition.year(),
            "--error-format=json",
            "--diagnostic-width=100",
            "-Coverflow-checks=on",
            "-Cdebug-assertions=on",
            "-Cembed-bitcode=no",
        ];
        flags.extend(self.output_flags());
        flags.extend(self.machine_code_flags());
        flags.extend(self.strictness_flags());
        flags
    }

    fn output_flags(&self) -> [&'static str; 2] {
        match (self.target, self.profile.listing) {
            (Target::Library, false) => ["--crate-type=rlib", "--emit=link,dep-info"],
            (Target::Library, true) => ["--crate-type=rlib", "--emit=link,llvm-ir,dep-info"],
            (Target::Program, false) => ["--crate-type=bin", "--emit=link,dep-info"],
            (Target::Program, true) => ["--crate-type=bin", "--emit=llvm-ir,dep-info"],
            (Target::Tests, false) => ["--test", "--emit=link,dep-info"],
            (Target::Tests, true) => ["--test", "--emit=llvm-ir,dep-info"],
        }
    }

    fn machine_code_flags(&self) -> Vec<&'static str> {
        let is_program = self.target != Target::Library;
        let mut flags = Vec::new();
        // The shared standard library is quicker to link, but would keep its own allocator.
        if is_program && !self.sources.mentions(&["global_allocator"]) {
            flags.push("-Cprefer-dynamic");
        }
        // With more units, threads and object files cost more than the little code that they share.
        flags.push(if self.incremental {
            "-Ccodegen-units=4"
        } else {
            "-Ccodegen-units=1"
        });
        if self.profile.optimize {
            flags.push("-Copt-level=2");
        }
        if self.profile.listing {
            // Even an unoptimised build would inline some calls.
            flags.push("-Cno-prepopulate-passes");
        }
        if self.profile.line_tables {
            flags.push("-Cdebuginfo=line-tables-only");
        } else if is_program {
            flags.push("-Cstrip=symbols");
        }
        flags
    }

    fn strictness_flags(&self) -> Vec<&'static str> {
        match self.strictness {
            Strictness::WithoutLints => vec!["--cap-lints=allow"],
            Strictness::Clippy => vec!["--cap-lints=warn", "--force-warn=clippy::all"],
            Strictness::AsUnderCargo if raises_lints(self.sources) => LINTS_UNDER_CARGO.into(),
            // Warnings such as an unused variable may explain a failure.
            Strictness::AsUnderCargo => Vec::new(),
            Strictness::AsALibrary => {
                let mut flags = vec!["--force-warn=private_interfaces"];
                if !self.profile.optimize {
                    // Some errors show only when a function's machine code is made, and a program
                    // would leave out the functions that it does not call.
                    flags.push("-Clink-dead-code");
                    if cfg!(target_os = "linux") {
                        flags.push("-Clink-arg=-Wl,--gc-sections");
                    }
                }
                flags
            }
        }
    }

    /// Names each library by the path at which a process in `scratch` reaches it.
    fn library_arguments(&self, scratch: &mut Scratch) -> Result<Vec<OsString>> {
        let mut arguments = Vec::new();
        let mut admitted = BTreeMap::new();
        for folder in library_folders(self.libraries) {
            let reached = scratch.admit(&folder)?;
            arguments.push(prefixed("-Ldependency=", &reached));
            admitted.insert(folder, reached);
        }
        for Library { name, file, .. } in self.libraries {
            let folder = file.parent().and_then(|folder| admitted.get(folder));
            let folder = folder.context("a library has no folder")?;
            let reached = folder.join(&*files::name_of(file));
            let option = format!("--extern={name}=");
            arguments.push(prefixed(&option, &reached));
            // Nightly Cargo keeps a crate's metadata beside its library.
            if file.with_extension("rmeta").is_file() {
                arguments.push(prefixed(&option, &reached.with_extension("rmeta")));
            }
        }
        Ok(arguments)
    }
}

fn prefixed(prefix: &str, path: &Path) -> OsString {
    [prefix.as_ref(), path.as_os_str()].into_iter().collect()
}
