//! Builds one exercise into a program of its own.

use super::harness::{self, Position};
use super::misfit::{find_misfits, unlinkable};
use super::rustc::Target;
use super::shelf::Shelf;
use super::{Builder, Built, Flavor, Program, Recipe};
use crate::course::sources::LIB;
use anyhow::Result;
use std::collections::BTreeMap;

const HARNESS_FILE: &str = "grader_harness.rs";

impl Builder<'_> {
    pub(super) fn build_alone(&self, recipe: &Recipe, flavor: Flavor) -> Result<Built> {
        let mut shelf = self.shelf(recipe.packages(), recipe.profile(flavor), flavor)?;
        for package in &recipe.prerequisites {
            // One that does not compile matters only if it is asked for.
            let _ = self.shelve(package, &mut shelf)?;
        }
        match self.in_one_call(recipe, &shelf) {
            Some(program) => Ok(Ok(program)),
            None => self.crate_then_harness(recipe, shelf),
        }
    }

    /// The quick way: the harness is added to the crate itself, which saves a compiler call.
    /// It only ever confirms. Whatever goes wrong here is looked at again with the crate alone.
    fn in_one_call(&self, recipe: &Recipe, shelf: &Shelf) -> Option<Program> {
        let (package, functions) = (&recipe.package, &recipe.functions);
        let mut sources = shelf.sources_of(package);
        let root = sources.0.get_mut(LIB)?;
        let suitable = str::from_utf8(root).is_ok_and(ends_with_an_item)
            && functions.iter().all(|f| harness::can_stand_inside(f));
        if !suitable {
            return None;
        }
        root.extend(format!("\n::core::include!({HARNESS_FILE:?});\n").bytes());
        let harness = harness::source(functions, Position::Inside) + &shelf.generics_import();
        sources
            .0
            .insert(format!("src/{HARNESS_FILE}"), harness.into_bytes());
        let libraries = shelf.for_package(package);
        let job = package.job(Target::Program, &sources, &libraries, shelf.profile);
        let compiled = self.compile(&job).ok()?;
        Some(Program {
            executable: compiled.file?,
            std_folder: self.std_folder(),
            functions: functions.clone(),
            misfits: BTreeMap::new(),
            warnings: compiled.diagnostics,
            flavor: shelf.flavor,
            reads_outside: shelf.reads_outside || compiled.reads_outside,
        })
    }

    /// The crate alone gives messages that are free of the harness. The harness then leaves out
    /// the functions that do not fit.
    fn crate_then_harness(&self, recipe: &Recipe, mut shelf: Shelf) -> Result<Built> {
        let warnings = match self.shelve(&recipe.package, &mut shelf)? {
            Ok(warnings) => warnings,
            Err(failure) => return Ok(Err(failure)),
        };
        let (mut functions, mut misfits) = (recipe.functions.clone(), BTreeMap::new());
        // The compiler stops after its first failing pass, so one round may not find every misfit.
        loop {
            let linked = self.link_harness(&functions, &shelf.everything(), shelf.profile)?;
            if let Some(executable) = linked.file {
                return Ok(Ok(Program {
                    executable,
                    std_folder: self.std_folder(),
                    functions,
                    misfits,
                    warnings,
                    flavor: shelf.flavor,
                    reads_outside: shelf.reads_outside,
                }));
            }
            let found = find_misfits(&functions, &linked.diagnostics);
            if found.is_empty() {
                return unlinkable(&recipe.package, linked.diagnostics).map(Err);
            }
            functions.retain(|function| !found.contains_key(&function.name));
            misfits.extend(found);
        }
    }
}

/// Whether text can be added safely. A doc comment or attribute left dangling at the end is an
/// error, which what follows would hide. In doubt the answer is no, and costs only time.
fn ends_with_an_item(code: &str) -> bool {
    let last_line = code.trim_end().lines().next_back().unwrap_or_default();
    last_line.ends_with(['}', ';']) && !last_line.contains("//")
}
