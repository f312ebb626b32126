//! Builds copies of the code with probes, until the compiler accepts one.

use super::probes::splicing::{CopyPurpose, Probe, ProbePlan, SplicedFile};
use crate::build::rustc::diagnostic::Diagnostic;
use crate::build::{Built, Program, Recipe};
use crate::course::rust::sources::MAIN;
use crate::course::{Function, FunctionKind};
use crate::run::Runner;
use anyhow::Result;

/// Each build shows the errors of only one of the compiler's passes.
const MAX_BUILDS: usize = 5;
/// After this many builds, no variable is read after its last use.
const CAREFUL_BUILDS: usize = 3;

pub struct CopyBuilder<'a> {
    pub runner: &'a Runner<'a>,
    /// It is for the one program that calls `function`.
    pub recipe: Recipe,
    pub function: &'a Function,
}

pub enum ProbedBuild {
    Ready(Program),
    Refused(Vec<Diagnostic>),
}

impl CopyBuilder<'_> {
    /// Learns where variables are moved and lent. A library with questions does not compile, so the
    /// program that uses it is asked afterwards.
    pub fn ask(&self, plan: &mut ProbePlan) -> Result<()> {
        let mut files = plan.spliced(CopyPurpose::Questions);
        let package = &self.recipe.package;
        let may_run_main = matches!(
            self.function.kind,
            FunctionKind::Program | FunctionKind::Test
        );
        while let ProbedBuild::Refused(errors) = self.build_as(&files, false)? {
            plan.learn(&errors, &files, CopyPurpose::Questions);
            let asked = files.len();
            let places = errors.iter().filter_map(|error| error.locations.first());
            files.retain(|file| places.clone().all(|place| place.file != file.path));
            let lacks_main = (files.iter()).any(|file| package.name_of(&file.path) == Some(MAIN));
            if !may_run_main || !lacks_main || files.len() == asked {
                break;
            }
        }
        Ok(())
    }

    /// There is no program if the compiler's errors lead to no probe, or do not come to an end.
    pub fn with_variables(&self, plan: &mut ProbePlan) -> Result<Option<Program>> {
        for builds in 1..=MAX_BUILDS {
            let files = plan.spliced(CopyPurpose::Recording);
            let errors = match self.build(&files)? {
                ProbedBuild::Ready(program) => return Ok(Some(program)),
                ProbedBuild::Refused(errors) => errors,
            };
            // An error at no probe may lie in a caller whose type lacks `Debug`.
            if !plan.learn(&errors, &files, CopyPurpose::Recording)
                && !plan.refused.insert(Probe::DebugBounds)
            {
                break;
            }
            if builds == CAREFUL_BUILDS {
                plan.spend_all();
            }
        }
        Ok(None)
    }

    /// Builds the recipe with these files in place of its own.
    pub fn build(&self, files: &[SplicedFile]) -> Result<ProbedBuild> {
        self.build_as(files, self.recipe.package.being_edited)
    }

    fn build_as(&self, files: &[SplicedFile], being_edited: bool) -> Result<ProbedBuild> {
        let mut recipe = self.recipe.clone();
        recipe.package.being_edited = being_edited;
        for file in files {
            if let Some(name) = recipe.package.name_of(&file.path) {
                let sources = &mut recipe.package.sources;
                sources.0.insert(name.into(), file.text.clone().into());
            }
        }
        Ok(match self.runner.builder.build_recorded(&recipe)? {
            Built::Compiled(program) if program.number_of(self.function).is_some() => {
                ProbedBuild::Ready(program)
            }
            // The course's code may pass the function a type that has no `Debug`.
            Built::Compiled(_) => ProbedBuild::Refused(Vec::new()),
            Built::Failed(failure) => ProbedBuild::Refused(failure.errors),
        })
    }
}
