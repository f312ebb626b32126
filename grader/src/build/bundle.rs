//! Compiles several crates as the modules of one. For small crates, most of the compiler's time
//! goes to starting up and to learning the standard library, and this does that once.

use super::harness::{self, Position};
use super::plain_code::is_plain;
use super::rustc::{Compiled, Job, Target};
use super::shelf::Shelf;
use super::{Builder, Package};
use crate::course::api::Function;
use crate::course::sources::{LIB, Sources};
use std::sync::Arc;

const ROOT: &str = "bundle.rs";

impl Builder<'_> {
    /// A crate from the registry would be in reach of every module, so none may be used.
    pub(super) fn can_be_a_module(&self, package: &Package) -> bool {
        let registry = &self.course.settings.crates;
        !package.uses.iter().any(|name| registry.contains_key(name))
            && package
                .sources
                .text(LIB)
                .is_some_and(|code| is_plain(&code))
    }

    /// It only ever confirms: if it gives no program, the crates must be built as crates.
    pub(super) fn bundle(
        &self,
        packages: &[&Package],
        functions: &[Arc<Function>],
        shelf: &Shelf,
    ) -> Option<Compiled> {
        let mut root = harness::source(functions, Position::Beside) + &shelf.generics_import();
        let mut sources = Sources::default();
        for package in packages {
            let path = format!("{}/{LIB}", package.folder);
            root += &format!("#[path = {path:?}] pub mod {};\n", package.name);
            let mut code = package.sources.0.get(LIB)?.clone();
            for name in &package.uses {
                code.extend(format!("\n#[allow(unused_imports)] use crate::{name};").bytes());
            }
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
            libraries: &shelf.everything(),
            profile: shelf.profile,
            incremental: false,
        });
        compiled.ok()
    }
}
