//! The compiler's arguments and environment for one job.

use super::toolchain::Toolchain;
use super::{Job, Library, OUT, Target, search_folders};
use crate::build::libraries::{MUTE, RECORDER};
use crate::build::{callers, harness};
use crate::confine::Scratch;
use crate::course::Sources;
use crate::course::rust::function::{CALLER_CRATES, TESTS_CRATE, UNIT_TESTS_CRATE};
use crate::course::rust::sources::MAIN;
use crate::support::files;
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// What an exercise's manifest allows, as a stub uses none of its names yet.
const ALLOWED_BY_CARGO: [&str; 3] = ["-Adead_code", "-Aunused_imports", "-Aunused_variables"];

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
    pub(crate) fn flags(&self) -> Vec<&'static str> {
        let mut flags = vec![
            "--edition=2024",
            "--error-format=json",
            "--diagnostic-width=100",
            match (self.profile.listing, self.target) {
                (false, _) => "--emit=link,dep-info",
                (true, Target::Library) => "--emit=link,llvm-ir,dep-info",
                (true, Target::Program) => "--emit=llvm-ir,dep-info",
            },
            "-Coverflow-checks=on",
            "-Cdebug-assertions=on",
            "-Cembed-bitcode=no",
        ];
        flags.extend(match self.target {
            Target::Library => &["--crate-type=rlib"][..],
            // The shared standard library would keep its own allocator.
            Target::Program if self.sources.mentions(&["global_allocator"]) => {
                &["--crate-type=bin"]
            }
            Target::Program => &["--crate-type=bin", "-Cprefer-dynamic"],
        });
        // With more units, threads and object files cost more than the little code that they share.
        flags.push(if self.incremental {
            "-Ccodegen-units=4"
        } else {
            "-Ccodegen-units=1"
        });
        flags.extend(self.profile.optimize.then_some("-Copt-level=2"));
        // Even an unoptimised build would inline some calls.
        flags.extend(self.profile.listing.then_some("-Cno-prepopulate-passes"));
        match self.profile.line_tables {
            true => flags.push("-Cdebuginfo=line-tables-only"),
            false if self.target == Target::Program => flags.push("-Cstrip=symbols"),
            false => {}
        }
        flags.extend((self.name == TESTS_CRATE).then_some("--cfg=test"));
        // What is left out of a caller's file leaves other things unused. A muted, recorded or listed
        // build is of code that has its verdict, and lints would only slow it.
        if self.links(MUTE)
            || self.links(RECORDER)
            || self.profile.listing
            || CALLER_CRATES.contains(&self.name)
        {
            flags.push("--cap-lints=allow");
        } else if self.target == Target::Program
            && self.folder != harness::FOLDER
            && self.root != MAIN
        {
            flags.extend(self.flags_for_a_library_inside());
        } else if raises_lints(self.sources) {
            flags.extend(ALLOWED_BY_CARGO);
            flags.push("--check-cfg=cfg(docsrs,test)");
            flags.push("--check-cfg=cfg(feature,values())");
        }
        flags
    }

    pub(super) fn links(&self, library: &str) -> bool {
        self.libraries.iter().any(|it| it.name == library)
    }

    /// These show what would be wrong with the code as a library of its own.
    fn flags_for_a_library_inside(&self) -> Vec<&'static str> {
        let mut flags = vec!["--force-warn=private_interfaces"];
        if !self.profile.optimize {
            // Some errors show only when a function's machine code is made, and a program would
            // leave out those that it does not call.
            flags.push("-Clink-dead-code");
            flags.extend(cfg!(target_os = "linux").then_some("-Clink-arg=-Wl,--gc-sections"));
        }
        flags
    }

    /// The call, for sources that lie under `here`. The scratch folder is opened to the libraries.
    pub(crate) fn command(
        &self,
        toolchain: &Toolchain,
        here: &Path,
        scratch: &mut Scratch,
    ) -> Result<Command> {
        let mut command = Command::new(&toolchain.rustc);
        let root = format!("{}/{}", self.folder, self.root);
        command.current_dir(here).arg(root.trim_start_matches('/'));
        command.args(self.flags());
        if self.name == UNIT_TESTS_CRATE {
            command.args(callers::inside::renaming(self.sources, self.folder));
        }
        command.args(["--crate-name", self.name, "--out-dir", OUT]);
        command.args(toolchain.linker.iter().map(|it| prefixed("-Clinker=", it)));
        let mut admitted = BTreeMap::new();
        for folder in search_folders(self.libraries) {
            let reached = scratch.admit(&folder)?;
            command.arg(prefixed("-Ldependency=", &reached));
            admitted.insert(folder, reached);
        }
        for Library { name, file, .. } in self.libraries {
            let folder = file.parent().and_then(|folder| admitted.get(folder));
            let reached = folder
                .context("a library has no folder")?
                .join(&*files::name_of(file));
            let option = format!("--extern={name}=");
            command.arg(prefixed(&option, &reached));
            // Nightly Cargo keeps a crate's metadata beside its library.
            if file.with_extension("rmeta").is_file() {
                command.arg(prefixed(&option, &reached.with_extension("rmeta")));
            }
        }
        if let Some(variables) = scratch.linker_variables() {
            // `env!` can read whatever is here.
            command.env_clear().envs(variables).env("TMPDIR", here);
        }
        command
            // It would let code pass at home that uses what only a nightly compiler has.
            .env_remove("RUSTC_BOOTSTRAP")
            .envs(PACKAGE_VARIABLES)
            .envs((self.root == MAIN).then_some(("CARGO_BIN_NAME", self.name)))
            .env("CARGO_PKG_NAME", self.name)
            .env("CARGO_CRATE_NAME", self.name)
            .env("CARGO_MANIFEST_DIR", here.join(self.folder));
        Ok(command)
    }
}

fn prefixed(prefix: &str, path: &Path) -> OsString {
    [prefix.as_ref(), path.as_os_str()].into_iter().collect()
}
