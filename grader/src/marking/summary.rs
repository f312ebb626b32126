//! How an exercise stands, remembered under a key made of everything that could change it.

use super::{Filter, Marker, Work};
use crate::build::toolchain::stamp;
use crate::course::sources::Sources;
use crate::course::step::Step;
use crate::course::{COURSE_FILE, GENERATORS_FOLDER, RULES_FOLDER};
use crate::judge::verdict::{ExerciseStatus, ExerciseVerdict};
use crate::support::{digest::Digest, files, memo::Memo};
use anyhow::Result;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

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

/// Digests of the course's own files, each read once.
#[derive(Default)]
pub struct CourseKeys {
    shared: Memo<(), Digest>,
    /// With the exercises that each uses.
    steps: Memo<Step, (Digest, Vec<Step>)>,
}

impl Marker<'_> {
    /// How this code does now; it is checked only if something has changed.
    pub fn summary(&self, step: &Step, work: Work) -> Result<Summary> {
        self.remembered(std::slice::from_ref(step), work, "summary", || {
            let exercise = self
                .loaded
                .get_or_make(step.clone(), || self.load_one(step))?;
            let attempt = self.best_attempt(&exercise, work, &Filter::default())?;
            Ok((Summary::of(&attempt.verdict), true))
        })
    }

    /// What `make` gave for this `question` when everything that bears on these exercises was as
    /// it is now. `make` also says whether its result is worth keeping.
    pub fn remembered<T: Serialize + DeserializeOwned>(
        &self,
        steps: &[Step],
        work: Work,
        question: impl Hash,
        make: impl FnOnce() -> Result<(T, bool)>,
    ) -> Result<T> {
        let key = |known: &CourseKeys| -> Result<Digest> {
            let keys = steps.iter().map(|step| self.key_from(known, step, work));
            Ok(Digest::of((keys.collect::<Result<Vec<_>>>()?, &question)))
        };
        let before = key(&self.course_keys)?;
        let path = self.derived_path(before, "remembered.json");
        let stored = std::fs::read(&path).ok();
        if let Some(known) = stored.and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            return Ok(known);
        }
        let (result, is_worth_keeping) = make()?;
        // A file saved meanwhile would put this result under the wrong key.
        if is_worth_keeping
            && !self.has_read_outside.load(Relaxed)
            && key(&CourseKeys::default())? == before
        {
            files::write(&path, serde_json::to_vec(&result)?)?;
        }
        Ok(result)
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
        self.key_from(&self.course_keys, step, work)
    }

    fn key_from(&self, known: &CourseKeys, step: &Step, work: Work) -> Result<Digest> {
        let root = &self.course.root;
        let shared = known.shared.get_or_make((), || {
            let crates =
                [RULES_FOLDER, GENERATORS_FOLDER].map(|folder| Sources::read(&root.join(folder)));
            let crates = crates.into_iter().collect::<Result<Vec<_>>>()?;
            Ok(Digest::of((
                self.tools_key(),
                std::fs::read(root.join(COURSE_FILE))?,
                crates,
            )))
        })?;
        let mut parts = vec![Digest::of((
            *shared,
            step,
            self.generator_seed,
            self.builder.store.sandbox.is_some(),
        ))];
        let mut steps = vec![step.clone()];
        while let Some(step) = steps.pop() {
            let code = match work {
                Work::Student => Digest::of(Sources::read(&root.join(step.exercise_folder()))?),
                Work::Solution => Digest::of(()),
                Work::Variant(sources) => Digest::of(sources),
                Work::Submission(code) => Digest::of(code.get(&step)),
            };
            let (instructors, uses) = &*known.steps.get_or_make(step.clone(), || {
                let solution = Sources::read(&root.join(step.solution_folder()))?;
                let fixtures = files::walk(&root.join(step.fixture_folder()), MAX_FIXTURE_FILES)?;
                let fixtures: Vec<_> = fixtures
                    .into_iter()
                    .map(|path| (std::fs::read(&path).ok(), path))
                    .collect();
                Ok((
                    Digest::of((solution, fixtures)),
                    self.course.unit(&step)?.uses_steps,
                ))
            })?;
            parts.push(Digest::of((
                std::mem::discriminant(&work),
                code,
                instructors,
            )));
            steps.extend_from_slice(uses);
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
