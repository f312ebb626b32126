//! Results that are remembered under a key made of everything that could change them.

use super::{Marker, Work};
use crate::build::toolchain::{grader_stamp, stamp};
use crate::course::mistake::MISTAKES_FILE;
use crate::course::sources::Sources;
use crate::course::step::Step;
use crate::course::{COURSE_FILE, GENERATORS_FOLDER, LOCK_FILES, RULES_FOLDER, inventory};
use crate::support::{cached, digest::Digest, files, memo::Memo};
use anyhow::Result;
use serde::{Serialize, de::DeserializeOwned};
use std::collections::BTreeSet;
use std::fs;
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

const MAX_FIXTURE_FILES: usize = 4_000;

/// Digests of the course's own files, each read once.
#[derive(Default)]
pub struct CourseKeys {
    shared: Memo<(), Digest>,
    steps: Memo<Step, StepKey>,
}

struct StepKey {
    /// Of its solution, known mistakes and fixtures.
    digest: Digest,
    uses: Vec<Step>,
}

impl Marker<'_> {
    /// What `make` gave for this `question` when everything that bears on these exercises was as
    /// it is now. `make` also says whether its result is worth keeping.
    pub fn remembered<T: Serialize + DeserializeOwned>(
        &self,
        steps: &[Step],
        work: Work,
        question: impl Hash,
        make: impl FnOnce() -> Result<(T, bool)>,
    ) -> Result<T> {
        let path_from = |known: &CourseKeys| self.memory_path(known, steps, work, &question);
        let path = path_from(&self.course_keys)?;
        if let Some(known) = cached::read_json(&path) {
            return Ok(known);
        }
        let (result, is_worth_keeping) = make()?;
        // A file saved meanwhile would put this result under the wrong key.
        if is_worth_keeping
            && !self.has_read_outside.load(Relaxed)
            && self.are_repeatable(steps)?
            && path_from(&CourseKeys::default())? == path
        {
            // A full disk is no reason to withhold a result.
            let _ = (self.builder.store).keep_derived(&path, &serde_json::to_vec(&result)?);
        }
        Ok(result)
    }

    /// Keeps this run from storing any result of this exercise, or of one that builds on it.
    pub(super) fn never_remember(&self, step: &Step) {
        self.unrepeatable.entries().insert(step.clone(), ().into());
    }

    fn are_repeatable(&self, steps: &[Step]) -> Result<bool> {
        for step in steps {
            let mut involved = self.involved(&self.course_keys, step)?.into_iter();
            if involved.any(|(step, _)| self.unrepeatable.get(&step).is_some()) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Drops what is remembered for this `question`, unless it is what a fresh run has given.
    pub(super) fn forget_unless<T: DeserializeOwned + PartialEq>(
        &self,
        steps: &[Step],
        work: Work,
        question: impl Hash,
        fresh: &T,
    ) -> Result<()> {
        let path = self.memory_path(&self.course_keys, steps, work, question)?;
        if cached::read_json::<T>(&path).is_some_and(|known| known != *fresh) {
            // Another grader may have been quicker.
            let _ = fs::remove_file(path);
        }
        Ok(())
    }

    fn memory_path(
        &self,
        known: &CourseKeys,
        steps: &[Step],
        work: Work,
        question: impl Hash,
    ) -> Result<PathBuf> {
        let keys = steps.iter().map(|step| self.key_from(known, step, work));
        let key = Digest::of((keys.collect::<Result<Vec<_>>>()?, question));
        Ok(self.builder.store.derived_path(key, "remembered.json"))
    }

    /// Changes whenever the verdict on this code could.
    pub(super) fn verdict_key(&self, step: &Step, work: Work) -> Result<Digest> {
        self.key_from(&self.course_keys, step, work)
    }

    fn key_from(&self, known: &CourseKeys, step: &Step, work: Work) -> Result<Digest> {
        let shared = known.shared.get_or_make((), || self.shared_key())?;
        let whose = std::mem::discriminant(&work);
        let mut parts = Vec::new();
        for (step, digest) in self.involved(known, step)? {
            parts.push((digest, self.code_key(&step, work)?));
        }
        let conditions = (*shared, self.generator_seed, self.confinement());
        Ok(Digest::of((conditions, step, whose, parts)))
    }

    /// An exercise and all that it builds on, each with the digest of the course's files for it.
    fn involved(&self, known: &CourseKeys, step: &Step) -> Result<Vec<(Step, Digest)>> {
        let (mut found, mut waiting) = (Vec::new(), BTreeSet::from([step.clone()]));
        while let Some(step) = waiting.pop_last() {
            let key = known
                .steps
                .get_or_make(step.clone(), || self.step_key(&step))?;
            waiting.extend(key.uses.iter().cloned());
            found.push((step, key.digest));
        }
        Ok(found)
    }

    fn shared_key(&self) -> Result<Digest> {
        let root = &self.course.root;
        Ok(Digest::of((
            self.tools_key(),
            files::read(&root.join(COURSE_FILE))?,
            // Loading holds a handout's fixtures against this.
            fs::read(root.join(inventory::FILE)).ok(),
            Sources::read(&root.join(RULES_FOLDER))?,
            Sources::read(&root.join(GENERATORS_FOLDER))?,
        )))
    }

    fn step_key(&self, step: &Step) -> Result<StepKey> {
        let root = &self.course.root;
        let solution = root.join(step.solution_folder());
        let mut paths = files::walk(&root.join(step.fixture_folder()), MAX_FIXTURE_FILES)?;
        paths.push(solution.join(MISTAKES_FILE));
        let contents: Vec<_> = paths.iter().map(|path| fs::read(path).ok()).collect();
        Ok(StepKey {
            digest: Digest::of((Sources::read(&solution)?, paths, contents)),
            uses: self.course.unit(step)?.uses_steps,
        })
    }

    fn code_key(&self, step: &Step, work: Work) -> Result<Digest> {
        Ok(match work {
            Work::Student => Digest::of(self.course.exercise_files(step)?),
            Work::Solution => Digest::of(()),
            Work::Variant(sources) => Digest::of(sources),
            Work::Submission(code) => Digest::of(code.get(step)),
        })
    }

    /// The grader with its kit, the compiler, and the crates.
    pub(super) fn tools_key(&self) -> Digest {
        let locks = LOCK_FILES.map(|name| stamp(&self.course.root.join(name)));
        let crates = self.course.settings.crates.to_string();
        Digest::of((grader_stamp(), &self.builder.toolchain, crates, locks))
    }
}
