//! What a review needs of the toolchain: clippy's warnings, rustfmt's text, and a program of the
//! student's own tests. The tools are confined as the compiler is, and read no settings.

use super::rustc::diagnostic::Diagnostic;
use super::rustc::{self, Job, Profile, Strictness, Target};
use super::{Builder, Built, Flavor, Program, Recipe, harness};
use crate::course::Sources;
use crate::course::rust::built_files::Roots;
use crate::course::rust::edition::RustEdition;
use crate::course::rust::function::TESTS_CRATE;
use crate::course::rust::sources::LIB;
use crate::course::rust::{cfg, edits};
use anyhow::{Result, bail, ensure};

impl Builder<'_> {
    /// What clippy says of the recipe's own package, which compiles.
    pub(crate) fn clippy(&self, recipe: &Recipe, roots: Roots) -> Result<Vec<Diagnostic>> {
        self.require_tool(rustc::CLIPPY, "clippy")?;
        let mut libraries = self.prerequisites_of(recipe, Flavor::Plain)?;
        let mut package = recipe.package.clone();
        let mut sources = package.sources.clone();
        for (name, _) in package.sources.rust_files() {
            let code = package.sources.text(name).unwrap_or_default();
            let hiding = cfg::switch_off(&code, &["clippy".into()]);
            sources.insert(name, edits::apply(&code, hiding));
        }
        // Clippy takes the nearest settings that it finds.
        sources.insert("clippy.toml", "");
        let mut warnings = Vec::new();
        for &root in roots
            .built()
            .iter()
            .filter(|root| sources.0.contains_key(**root))
        {
            let target = if root == LIB {
                Target::Library
            } else {
                Target::Program
            };
            let used = libraries.for_package(&package);
            let compiled = self.compiler().compile(&Job {
                root,
                profile: Profile::default(),
                strictness: Strictness::Clippy,
                incremental: false,
                ..libraries.job(target, &package, &sources, &used)
            })?;
            let is_doubtful = compiled.diagnostics.iter().any(|error| error.is_doubtful);
            ensure!(
                !is_doubtful,
                "clippy could not finish with {}; try again",
                package.folder
            );
            warnings.extend(compiled.diagnostics);
            if root == LIB && roots.has_program() {
                let _ = self.add_library(&package, &mut libraries)?;
                package = package.using_itself();
            }
        }
        Ok(warnings)
    }

    /// The code as rustfmt would have it. There is none if rustfmt refuses it.
    pub(crate) fn formatted(&self, code: &str, edition: RustEdition) -> Result<Option<String>> {
        self.require_tool(rustc::RUSTFMT, "rustfmt")?;
        let format = |code| rustc::format(code, edition, &self.toolchain, &self.store);
        let formatted = format(code)?;
        ensure!(
            formatted.is_some() || format("fn main() {}\n")?.is_some(),
            "rustfmt does not work here, even on right code"
        );
        Ok(formatted)
    }

    /// Builds `tests` as a crate that uses the recipe's package, which is the course's own code.
    /// There is no program if they do not compile.
    pub(crate) fn build_own_tests(&self, recipe: &Recipe, tests: &str) -> Result<Option<Program>> {
        let package = &recipe.package;
        let mut libraries = self.prerequisites_of(recipe, Flavor::Plain)?;
        if let Built::Failed(_) = self.add_library(package, &mut libraries)? {
            bail!(
                "the solution of {}, or a known mistake, does not compile; `grader verify` says why",
                package.name
            );
        }
        let mut sources = Sources::from_texts([(LIB, tests)]);
        harness::append(&mut sources, LIB, harness::around_tests());
        let compiled = self.compiler().compile(&Job {
            edition: package.edition,
            libraries: &libraries.for_program_of(&package.using_itself()),
            profile: libraries.profile,
            strictness: Strictness::WithoutLints,
            ..Job::new(Target::Tests, TESTS_CRATE, TESTS_CRATE, &sources)
        })?;
        Ok((compiled.file).map(|file| self.program(file, Vec::new(), &libraries)))
    }

    fn require_tool(&self, program: &str, component: &str) -> Result<()> {
        ensure!(
            self.toolchain.tool(program).is_absolute(),
            "this exercise gives points for {component}, which is not installed beside the \
             compiler; run `rustup component add {component}`"
        );
        Ok(())
    }
}
