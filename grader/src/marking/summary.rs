//! How an exercise stands, remembered under a key made of everything that could change it.

use super::{Filter, Marker, Work};
use crate::build::toolchain::stamp;
use crate::course::sources::Sources;
use crate::course::step::Step;
use crate::course::{COURSE_FILE, GENERATORS_FOLDER, RULES_FOLDER};
use crate::judge::verdict::{ExerciseStatus, ExerciseVerdict};
use crate::support::{digest::Digest, files};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

const MAX_FIXTURE_FILES: usize = 4_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub status: ExerciseStatus,
    pub score: u32,
    pub max_score: u32,
}

impl Summary {
    pub fn of(verdict: &ExerciseVerdict) -> Self {
        Self {
            status: verdict.status(),
            score: verdict.score(),
            max_score: verdict.max_score(),
        }
    }
}

impl Marker<'_> {
    /// How this code does now; it is checked only if something has changed.
    pub fn summary(&self, step: &Step, work: Work) -> Result<Summary> {
        let key = self.summary_key(step, work)?;
        let path = self.derived_path(key, "summary.json");
        let known = std::fs::read(&path)
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        if let Some(summary) = known {
            return Ok(summary);
        }
        let exercise = self.load_one(step)?;
        let attempt = self.best_attempt(&exercise, work, &Filter::default())?;
        let summary = Summary::of(&attempt.verdict);
        let self_contained = !attempt.built.is_ok_and(|program| program.reads_outside);
        // A file saved meanwhile would put this result under the wrong key.
        if self_contained && self.summary_key(step, work)? == key {
            files::write(&path, serde_json::to_vec(&summary)?)?;
        }
        Ok(summary)
    }

    /// The first exercise that does not pass yet.
    pub fn current_step(&self, work: Work) -> Result<Option<Step>> {
        for step in self.course.select(&[])? {
            if self.summary(&step, work)?.status != ExerciseStatus::Passed {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }

    pub(super) fn summary_key(&self, step: &Step, work: Work) -> Result<Digest> {
        let root = &self.course.root;
        let mut parts = vec![
            self.tools_key(),
            Digest::of((
                step,
                self.generator_seed,
                self.builder.store.sandbox.is_some(),
            )),
        ];
        parts.push(Digest::of(std::fs::read(root.join(COURSE_FILE))?));
        for folder in [RULES_FOLDER, GENERATORS_FOLDER] {
            parts.push(Digest::of(Sources::read(&root.join(folder))?));
        }
        let mut steps = vec![step.clone()];
        while let Some(step) = steps.pop() {
            let code = match work {
                Work::Student => Sources::read(&root.join(step.exercise_folder()))?,
                Work::Solution => Sources::default(),
                Work::Variant(sources) => sources.clone(),
                Work::Submission(code) => code.get(&step).cloned().unwrap_or_default(),
            };
            let solution = Sources::read(&root.join(step.solution_folder()))?;
            let fixtures = files::walk(&root.join(step.fixture_folder()), MAX_FIXTURE_FILES)?;
            let fixtures: Vec<_> = fixtures
                .into_iter()
                .map(|path| (std::fs::read(&path).ok(), path))
                .collect();
            parts.push(Digest::of((
                std::mem::discriminant(&work),
                code,
                solution,
                fixtures,
            )));
            steps.extend(self.course.unit(&step)?.uses_steps);
            steps.sort();
            steps.dedup();
        }
        Ok(Digest::of(parts))
    }

    /// The grader with its kit, the compiler, and the crates.
    pub(super) fn tools_key(&self) -> Digest {
        let grader = std::env::current_exe().ok().and_then(|path| stamp(&path));
        let locks =
            ["solutions/Cargo.lock", "Cargo.lock"].map(|name| stamp(&self.course.root.join(name)));
        Digest::of((
            grader,
            &self.builder.toolchain,
            self.course.settings.crates.to_string(),
            locks,
        ))
    }

    /// Where the cache keeps something that follows from `key`.
    pub(super) fn derived_path(&self, key: Digest, name: &str) -> PathBuf {
        self.course
            .cache()
            .join("derived")
            .join(format!("{key}-{name}"))
    }
}
