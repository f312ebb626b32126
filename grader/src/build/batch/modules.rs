//! Compiles several crates as the modules of one. For small crates, most of the compiler's time
//! goes to starting up and to learning the standard library.

use super::grouping::{libraries_among, packages_of};
use super::same_meaning::LIBRARY_PREFIX;
use super::{Record, functions_of};
use crate::build::harness::{self, Position};
use crate::build::libraries::Libraries;
use crate::build::rustc::diagnostic::Diagnostic;
use crate::build::rustc::{Compiled, Job, Target};
use crate::build::{Builder, Built, Package, Recipe};
use crate::course::rust::sources::LIB;
use crate::course::{Function, Sources};
use anyhow::Result;
use std::collections::BTreeMap;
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
        libraries: &mut Libraries,
        folder: &Path,
    ) -> Result<Record> {
        let (mut record, mut left) = (Record::default(), recipes.to_vec());
        // By name, with their warnings.
        let mut beside = BTreeMap::new();
        for package in libraries_among(&packages_of(recipes.iter().copied())) {
            match self.add_library(package, libraries)? {
                Built::Compiled(warnings) => _ = beside.insert(&*package.name, warnings),
                Built::Failed(_) => record.refuse(&mut left, |it| it.name == package.name),
            }
        }
        while !left.is_empty() {
            let mut modules = packages_of(left.iter().copied());
            modules.retain(|package| !beside.contains_key(&*package.name));
            let functions = functions_of(left.iter().copied());
            let compiled = self.compile_as_modules(&modules, &functions, libraries, |name| {
                beside.contains_key(name)
            });
            let (file, said) = compiled.map_or((None, Vec::new()), |it| (it.file, it.diagnostics));
            if let Some(file) = file {
                for Recipe { package, .. } in left {
                    let as_module = said.iter().filter(|it| points_at(it, package)).cloned();
                    let warnings = beside.remove(&*package.name).unwrap_or(as_module.collect());
                    record
                        .packages
                        .insert(package.name.clone(), Built::Compiled(warnings));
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
            record.refuse(&mut left, is_broken);
            // These are built alone, and stay as modules for those that use them.
            left.retain(|recipe| !misfits.contains(&&recipe.package.name));
            if left.len() == count {
                record.refuse(&mut left, |_| true);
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
        is_beside: impl Fn(&str) -> bool,
    ) -> Option<Compiled> {
        let mut root = harness::source(functions, Position::Beside) + &libraries.generics_import();
        let mut linked = libraries.everything();
        for library in linked.iter_mut().filter(|it| is_beside(&it.name)) {
            // Under its own name, it would be in reach of the modules that may not use it.
            let hidden = format!("{LIBRARY_PREFIX}{}", library.name);
            root += &format!("{QUIET} pub use ::{hidden} as {};\n", library.name);
            library.name = hidden;
        }
        let mut sources = Sources::default();
        for package in packages {
            let (name, path) = (&package.name, package.root_file());
            let uses = package.uses.join(", ");
            root += &format!("#[path = {path:?}] pub mod {name};\n");
            root += &format!("{QUIET} mod used_by_{name} {{ pub use crate::{{{uses}}}; }}\n");
            // Like a crate's name, a name from a glob gives way to the code's own.
            let import = format!("\n{QUIET} use crate::used_by_{name}::*;\n");
            let code = [package.sources.0.get(LIB)?, import.as_bytes()].concat();
            sources.insert(path, code);
        }
        sources.insert(ROOT, root);
        let compiled = self.compile(&Job {
            target: Target::Program,
            name: harness::NAME,
            // So that messages and panics name each file as they do when it is built alone.
            folder: "",
            root: ROOT,
            sources: &sources,
            libraries: &linked,
            profile: libraries.profile,
            incremental: false,
        });
        compiled.ok()
    }
}

impl Record {
    /// Moves the recipes with a broken package out of `left`. Only a build as a crate shows whether
    /// code needs the broken one that it may use.
    fn refuse(&mut self, left: &mut Vec<&Recipe>, is_broken: impl Fn(&Package) -> bool) {
        let refused = left.extract_if(.., |recipe| recipe.packages().any(&is_broken));
        (self.refused).extend(refused.map(|recipe| recipe.package.name.clone()));
    }
}

fn points_at(said: &Diagnostic, package: &Package) -> bool {
    (said.locations.first()).is_some_and(|at| at.file == package.root_file())
}
