//! Compiles each of several exercises as a library, and links one harness for all of them.

use super::grouping::packages_of;
use super::{JointRecord, keep_program};
use crate::build::libraries::Libraries;
use crate::build::{Builder, CompileFailure, Recipe, harness};
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::Path;

impl Builder<'_> {
    /// Leaves the program at `program`, unless no exercise compiles.
    pub(super) fn join_libraries(
        &self,
        recipes: &[&Recipe],
        mut libraries: Libraries,
        program: &Path,
    ) -> Result<JointRecord> {
        let mut record = JointRecord::default();
        for package in packages_of(recipes) {
            let outcome = self.add_library(package, &mut libraries)?;
            // The record outlasts the run, and a doubtful failure must not.
            if outcome.failure().is_some_and(CompileFailure::is_doubtful) {
                return Ok(JointRecord::default());
            }
            record.packages.insert(package.name.clone(), outcome);
        }
        let used = libraries.everything();
        loop {
            let functions = record.callable(recipes);
            if functions.is_empty() {
                record.leave_out_compiled(|_| true);
                return Ok(record);
            }
            let sources = harness::as_a_crate(&functions);
            let compiled = self
                .compiler()
                .compile(&libraries.harness_job(&sources, &used))?;
            if let Some(file) = compiled.file {
                keep_program(&file, program)?;
                return Ok(record);
            }
            let errors = compiled.into_errors();
            let with_misfits: BTreeSet<&String> = errors
                .iter()
                .filter_map(|error| harness::function_at(error, &functions))
                .map(|function| &function.path.crate_name)
                .collect();
            // If no function is to blame, all exercises are built alone.
            record
                .leave_out_compiled(|name| with_misfits.is_empty() || with_misfits.contains(name));
        }
    }
}

impl JointRecord {
    /// Leaves the chosen packages to be built alone. One that does not compile keeps its errors.
    fn leave_out_compiled(&mut self, is_chosen: impl Fn(&String) -> bool) {
        self.packages
            .retain(|name, outcome| outcome.failure().is_some() || !is_chosen(name));
    }
}
