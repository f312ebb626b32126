//! Stores results under a digest of their [`Inputs`], so that a result is never found once
//! anything that it follows from has changed.
//!
//! Verdicts are cached, never text, so every format is drawn from the same one.

use super::filter::Filter;
use super::staleness::{Basis, Inputs, Setup};
use super::version;
use super::work::Work;
use crate::build::store::Store;
use crate::course::handout::inventory;
use crate::course::{Course, ExerciseId};
use crate::judge::verdict::RecognisedMistake;
use crate::support::{cached, digest::Digest, parallel::Memo};
use anyhow::Result;
use serde::{Serialize, de::DeserializeOwned};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

pub(super) struct Cache<'c> {
    course: &'c Course,
    /// The hash of what bears on every exercise. This and the shares are read once.
    common: Memo<(), String>,
    shares: Memo<ExerciseId, ExerciseShare>,
    /// The exercises with a result in this run that might not come again.
    distrusted: Memo<ExerciseId, ()>,
}

/// An exercise's share of the course.
struct ExerciseShare {
    hash: String,
    uses: Vec<ExerciseId>,
}

/// Everything that is cached about an exercise.
#[derive(Hash)]
pub(super) enum CacheTopic<'a> {
    /// The verdict on the cases that this filter lets through.
    Verdict(&'a Filter),
    Summary,
    /// What the solution and the known mistakes do.
    ReferenceRuns {
        function: &'a str,
    },
    /// What the search for the faulty line has found.
    Suspects {
        function: &'a str,
        case: &'a str,
        mistake: Option<&'a RecognisedMistake>,
    },
}

/// The place for one result about some code, as all its inputs are at present.
pub(super) struct CacheSlot<'a> {
    pub key: Digest,
    cache: &'a Cache<'a>,
    store: &'a Store,
    setup: Setup,
    exercise: &'a ExerciseId,
    work: Work<'a>,
    /// The part of the key that says what the result is about.
    topic: Digest,
}

impl<'c> Cache<'c> {
    pub fn new(course: &'c Course) -> Self {
        Self {
            course,
            common: Memo::default(),
            shares: Memo::default(),
            distrusted: Memo::default(),
        }
    }

    pub fn slot<'a>(
        &'a self,
        store: &'a Store,
        setup: Setup,
        exercise: &'a ExerciseId,
        work: Work<'a>,
        topic: CacheTopic,
    ) -> Result<CacheSlot<'a>> {
        let topic = Digest::of((exercise, std::mem::discriminant(&work), topic));
        Ok(CacheSlot {
            key: Digest::of((self.inputs(&setup, exercise, work)?, topic)),
            cache: self,
            store,
            setup,
            exercise,
            work,
            topic,
        })
    }

    /// Keeps this run from storing any verdict of this exercise, or of one that builds on it.
    pub fn distrust(&self, exercise: &ExerciseId) {
        self.distrusted
            .entries()
            .insert(exercise.clone(), Arc::new(()));
    }

    fn inputs(&self, setup: &Setup, exercise: &ExerciseId, work: Work) -> Result<Inputs> {
        let common = self.common.get_or_make((), || {
            // Loading holds a handout's fixtures against its inventory.
            let listed = fs::read(self.course.root.join(inventory::FILE)).ok();
            Ok(version::of_common(self.course)? + &Digest::of(listed).to_string())
        })?;
        let involved = self.involved(exercise)?;
        let mut code = Vec::new();
        for id in involved.keys() {
            match work {
                Work::Student => code.push(Digest::of(self.course.exercise_files(id)?)),
                // The solutions are a part of the course.
                Work::Solution => {}
                Work::Variant(sources) => code.push(Digest::of(sources)),
                Work::Submission(submitted) => code.push(Digest::of(submitted.get(id))),
            }
        }
        Ok(Inputs {
            basis: Basis {
                code: Digest::of(code).to_string(),
                course: version::of_list(involved.values().chain([&*common])),
            },
            setup: setup.clone(),
        })
    }

    /// Lists the exercise and all that it builds on, each with the hash of its share of the course.
    fn involved(&self, exercise: &ExerciseId) -> Result<BTreeMap<ExerciseId, String>> {
        let mut found = BTreeMap::new();
        let mut waiting = BTreeSet::from([exercise.clone()]);
        while let Some(id) = waiting.pop_last() {
            let share = self.shares.get_or_make(id.clone(), || {
                Ok(ExerciseShare {
                    hash: version::of_own_files(self.course, &id)?,
                    uses: self.course.unit(&id)?.uses_exercises,
                })
            })?;
            waiting.extend(share.uses.iter().cloned());
            found.insert(id, share.hash.clone());
        }
        Ok(found)
    }
}

impl CacheSlot<'_> {
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        cached::read_json(&self.path())
    }

    pub fn write(&self, result: &impl Serialize) -> Result<()> {
        // A file that was saved meanwhile would put this result under the wrong key.
        let present =
            Cache::new(self.cache.course).inputs(&self.setup, self.exercise, self.work)?;
        if Digest::of((present, self.topic)) == self.key {
            // A full disk is no reason to withhold a result.
            let _ = self
                .store
                .keep_derived(&self.path(), &serde_json::to_vec(result)?);
        }
        Ok(())
    }

    /// Writes the result unless this run distrusts the exercise, or one that it builds on.
    pub fn write_if_repeatable(&self, result: &impl Serialize) -> Result<()> {
        let involved = self.cache.involved(self.exercise)?;
        if involved
            .keys()
            .any(|id| self.cache.distrusted.get(id).is_some())
        {
            return Ok(());
        }
        self.write(result)
    }

    pub fn remove(&self) {
        // Another grader may have been quicker.
        let _ = fs::remove_file(self.path());
    }

    fn path(&self) -> PathBuf {
        self.store.derived_path(self.key, "result.json")
    }
}
