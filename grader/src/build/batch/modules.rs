//! Compiles several crates as the modules of one. For small crates, most of the compiler's time
//! goes to starting up and to learning the standard library.

use super::grouping::packages_of;
use super::{Record, functions_of};
use crate::build::harness::{self, Position};
use crate::build::libraries::Libraries;
use crate::build::rustc::diagnostic::Diagnostic;
use crate::build::rustc::{Compiled, Job, Target};
use crate::build::{Builder, Package, Recipe};
use crate::course::rust::sources::LIB;
use crate::course::{Function, Sources};
use anyhow::Result;
use std::path::Path;
use std::sync::Arc;

/// By this name, [`harness::function_inside_at`] knows the errors in it.
const ROOT: &str = "grader_harness.rs";
const QUIET: &str = "#[allow(unused_imports)]";

impl Builder<'_> {
    /// Leaves the program, if there is one, in `folder`. Errors only say whom to leave out of the
    /// next try, and are never shown: they may be wrong of the code as a crate.
    pub(super) fn join_modules(
        &self,
        recipes: &[&Recipe],
        libraries: &Libraries,
        folder: &Path,
    ) -> Result<Record> {
        let (mut record, mut left) = (Record::default(), recipes.to_vec());
        while !left.is_empty() {
            let packages = packages_of(left.iter().copied());
            let functions = functions_of(left.iter().copied());
            let compiled = self.compile_as_modules(&packages, &functions, libraries);
            let (file, said) = compiled.map_or((None, Vec::new()), |it| (it.file, it.diagnostics));
            if let Some(file) = file {
                for Recipe { package, .. } in left {
                    let warnings = said.iter().filter(|it| points_at(it, package)).cloned();
                    (record.packages).insert(package.name.clone(), Ok(warnings.collect()));
                }
                record.keep_program(&file, folder, "modules")?;
                break;
            }
            let errors = Vec::from_iter(said.iter().filter(|it| it.is_error));
            let is_broken = |package: &Package| errors.iter().any(|it| points_at(it, package));
            let misfits =
                (errors.iter()).filter_map(|error| harness::function_inside_at(error, &functions));
            let misfits = Vec::from_iter(misfits.map(|function| &function.path.crate_name));
            let count = left.len();
            // Only a build as a crate shows whether code needs the broken one that it may use.
            let refused = left.extract_if(.., |recipe| recipe.packages().any(is_broken));
            (record.refused).extend(refused.map(|recipe| recipe.package.name.clone()));
            // These are built alone, and stay as modules for those that use them.
            left.retain(|recipe| !misfits.contains(&&recipe.package.name));
            if left.len() == count {
                (record.refused).extend(left.drain(..).map(|it| it.package.name.clone()));
            }
        }
        Ok(record)
    }

    /// It only ever confirms: if it gives no program, the crates must be built as crates.
    fn compile_as_modules(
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

fn points_at(said: &Diagnostic, package: &Package) -> bool {
    (said.locations.first()).is_some_and(|at| at.file == package.root_file())
}
