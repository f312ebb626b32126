//! Programs made of the course's rules or generators, built when they are first needed.

use super::Marker;
use crate::build::{Package, Program, Recipe};
use crate::course::exercise::Exercise;
use crate::course::settings::Limits;
use crate::course::support_crate::SupportCrate;
use crate::judge::rules::{self, Question, Reply};
use crate::support::{digest::Digest, files};
use anyhow::{Context, Result};
use std::sync::Arc;

impl Marker<'_> {
    pub fn ask(&self, exercise: &Exercise, questions: &[Question]) -> Result<Vec<Reply>> {
        if questions.is_empty() {
            return Ok(Vec::new());
        }
        let names = questions.iter().map(|question| &*question.rule.rule.name);
        let program = self.support_program(&self.course.rules, names, exercise)?;
        let replies = rules::ask(&program, &self.builder.store, questions)?;
        if replies.iter().any(|it| matches!(it, Reply::Failed(_))) {
            self.check_running(Limits::DEFAULT)?;
        }
        Ok(replies)
    }

    /// A program that can call these functions. It is optimised only for an exercise that is,
    /// as that takes seconds and the first failure of a student waits for it.
    pub(super) fn support_program<'a>(
        &self,
        of: &SupportCrate,
        names: impl IntoIterator<Item = &'a str>,
        exercise: &Exercise,
    ) -> Result<Arc<Program>> {
        let (functions, optimize) = (of.with_neighbours(names)?, exercise.settings.optimize);
        let key = Digest::of((
            functions
                .iter()
                .map(|function| &function.path)
                .collect::<Vec<_>>(),
            optimize,
        ));
        let known = self.support_programs.get(&key);
        if known.is_some_and(|program| !self.builder.is_intact(&program)) {
            self.support_programs.entries().remove(&key);
        }
        self.support_programs.get_or_make(key, || {
            let package = Package {
                name: of.name.into(),
                folder: of.folder.into(),
                sources: of.sources()?.clone(),
                uses: self.dependencies(of)?,
                being_edited: false,
            };
            self.builder.build_trusted(&Recipe {
                package,
                prerequisites: Vec::new(),
                functions,
                optimize,
            })
        })
    }

    fn dependencies(&self, of: &SupportCrate) -> Result<Vec<String>> {
        let name = format!("{}/Cargo.toml", of.folder);
        let path = self.course.root.join(&name);
        if !path.exists() {
            return Ok(Vec::new());
        }
        let manifest: toml::Table = files::read_text(&path)?
            .parse()
            .with_context(|| format!("cannot read {name}"))?;
        let listed = manifest.get("dependencies").and_then(toml::Value::as_table);
        Ok(listed
            .into_iter()
            .flat_map(toml::Table::keys)
            .cloned()
            .collect())
    }
}
