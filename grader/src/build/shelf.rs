//! The libraries that a build starts with: the kit, and crates from the registry.

use super::rustc::{Compiled, Job, Library, Profile, Target};
use super::{Builder, CompileFailure, Flavor, Package, mute};
use crate::course::sources::{LIB, Sources};
use anyhow::{Context, Result};
use std::collections::BTreeSet;

/// The libraries that packages can use, and the prerequisites that gave none.
pub struct Shelf {
    pub always: Vec<Library>,
    pub by_name: Vec<Library>,
    pub failures: Vec<(String, CompileFailure)>,
    pub reads_outside: bool,
}

impl Shelf {
    pub fn for_package(&self, package: &Package) -> Vec<Library> {
        let is_used = |library: &&Library| {
            package
                .uses
                .iter()
                .any(|name| name.replace('-', "_") == library.name)
        };
        self.always
            .iter()
            .chain(self.by_name.iter().filter(is_used))
            .cloned()
            .collect()
    }
}

impl Builder<'_> {
    pub(super) fn shelf<'p>(
        &self,
        packages: impl Iterator<Item = &'p Package>,
        flavor: Flavor,
    ) -> Result<Shelf> {
        let mut always = vec![self.own_library("grader_kit", grader_kit::SOURCES)?];
        if flavor == Flavor::Muted {
            always.push(self.own_library(mute::NAME, &[(LIB, &mute::source())])?);
        }
        let used = packages.flat_map(|package| &package.uses);
        let registry: BTreeSet<&String> = used
            .filter(|name| self.course.settings.crates.contains_key(*name))
            .collect();
        Ok(Shelf {
            always,
            by_name: self.registry_crates(&registry)?,
            failures: Vec::new(),
            reads_outside: false,
        })
    }

    fn own_library(&self, name: &str, texts: &[(&str, &str)]) -> Result<Library> {
        let job = Job {
            target: Target::Library,
            name,
            folder: name,
            sources: &Sources::from_texts(texts.iter().copied()),
            libraries: &[],
            profile: Profile {
                optimize: true,
                line_tables: false,
            },
            incremental: false,
        };
        let Compiled {
            file, diagnostics, ..
        } = self.compile(&job)?;
        let said = diagnostics.first().map_or("", |error| &error.rendered);
        let version = self.toolchain.version();
        let file = file.with_context(|| {
            format!("{version} cannot compile the kit; run `rustup update`\n{said}")
        })?;
        Ok(job.library(file))
    }
}
