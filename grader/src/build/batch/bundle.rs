//! Compiles several crates as the modules of one. For small crates, most of the compiler's time
//! goes to starting up and to learning the standard library, and this does that once.

use crate::build::harness::{self, Position};
use crate::build::libraries::Libraries;
use crate::build::rustc::{Compiled, Job, Target};
use crate::build::{Builder, Package};
use crate::course::rust::api::Function;
use crate::course::rust::sources::{LIB, Sources};
use std::sync::Arc;

const ROOT: &str = "bundle.rs";
const QUIET: &str = "#[allow(unused_imports)]";

impl Builder<'_> {
    /// It only ever confirms: if it gives no program, the crates must be built as crates.
    pub(crate) fn bundle(
        &self,
        packages: &[&Package],
        functions: &[Arc<Function>],
        libraries: &Libraries,
    ) -> Option<Compiled> {
        let mut root = harness::source(functions, Position::Beside) + &libraries.generics_import();
        let mut sources = Sources::default();
        for package in packages {
            let (name, path) = (&package.name, package.root_file());
            let uses = package.uses.join(", ");
            root += &format!("#[path = {path:?}] pub mod {name};\n");
            root += &format!("{QUIET} mod used_by_{name} {{ pub use crate::{{{uses}}}; }}\n");
            // Like a crate's name, a name from a glob gives way to the code's own.
            let import = format!("\n{QUIET} use crate::used_by_{name}::*;\n");
            let code = [package.sources.0.get(LIB)?, import.as_bytes()].concat();
            sources.0.insert(path, code);
        }
        sources.0.insert(ROOT.into(), root.into_bytes());
        let compiled = self.compile(&Job {
            target: Target::Program,
            name: harness::NAME,
            // So that messages and panics name each file as they do when it is built alone.
            folder: "",
            root: ROOT,
            sources: &sources,
            libraries: &libraries.everything(),
            profile: libraries.profile,
            incremental: false,
        });
        compiled.ok()
    }
}
