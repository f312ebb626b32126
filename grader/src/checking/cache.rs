//! Results that are stored under a digest of their [`Inputs`].

use super::staleness::{Basis, Inputs, Setup};
use super::{Work, version};
use crate::build::store::Store;
use crate::course::handout::inventory;
use crate::course::{Course, ExerciseId};
use crate::support::{cached, digest::Digest, parallel::Memo};
use anyhow::Result;
use serde::{Serialize, de::DeserializeOwned};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::hash::Hash;
use std::path::PathBuf;

pub(crate) struct Cache<'c> {
    course: &'c Course,
    /// The hash of what bears on every exercise. This and the next are read once.
    common: Memo<(), String>,
    parts: Memo<ExerciseId, Part>,
    /// Exercises with a result in this run that might not come again.
    distrusted: Memo<ExerciseId, ()>,
}

/// An exercise's share of the course.
struct Part {
    hash: String,
    uses: Vec<ExerciseId>,
}

/// The place for the answer to one question about some code, as all its inputs are now.
pub(crate) struct Entry<'a> {
    pub key: Digest,
    cache: &'a Cache<'a>,
    store: &'a Store,
    setup: Setup,
    ids: &'a [ExerciseId],
    work: Work<'a>,
    question: Digest,
}

impl<'c> Cache<'c> {
    pub fn new(course: &'c Course) -> Self {
        Self {
            course,
            common: Memo::default(),
            parts: Memo::default(),
            distrusted: Memo::default(),
        }
    }

    pub fn entry<'a>(
        &'a self,
        store: &'a Store,
        setup: Setup,
        ids: &'a [ExerciseId],
        work: Work<'a>,
        question: impl Hash,
    ) -> Result<Entry<'a>> {
        let question = Digest::of((ids, std::mem::discriminant(&work), question));
        Ok(Entry {
            key: Digest::of((self.inputs(&setup, ids, work)?, question)),
            cache: self,
            store,
            setup,
            ids,
            work,
            question,
        })
    }

    /// Keeps this run from storing any result of this exercise, or of one that builds on it.
    pub fn distrust(&self, id: &ExerciseId) {
        self.distrusted.entries().insert(id.clone(), ().into());
    }

    fn inputs(&self, setup: &Setup, ids: &[ExerciseId], work: Work) -> Result<Inputs> {
        let common = self.common.get_or_make((), || {
            // Loading holds a handout's fixtures against its inventory.
            let listed = fs::read(self.course.root.join(inventory::FILE)).ok();
            Ok(version::of_common(self.course)? + &Digest::of(listed).to_string())
        })?;
        let involved = self.involved(ids)?;
        let code = involved.keys().map(|id| {
            Ok(match work {
                Work::Student => Digest::of(self.course.exercise_files(id)?),
                Work::Solution => Digest::of(()),
                Work::Variant(sources) => Digest::of(sources),
                Work::Submission(code) => Digest::of(code.get(id)),
            })
        });
        Ok(Inputs {
            basis: Basis {
                code: Digest::of(code.collect::<Result<Vec<_>>>()?).to_string(),
                course: version::of_list(involved.values().chain([&*common])),
            },
            setup: setup.clone(),
        })
    }

    /// These exercises and all that they build on, each with the hash of its part of the course.
    fn involved(&self, ids: &[ExerciseId]) -> Result<BTreeMap<ExerciseId, String>> {
        let (mut found, mut waiting) = (BTreeMap::new(), BTreeSet::from_iter(ids.to_vec()));
        while let Some(id) = waiting.pop_last() {
            let part = self.parts.get_or_make(id.clone(), || {
                Ok(Part {
                    hash: version::of_own_files(self.course, &id)?,
                    uses: self.course.unit(&id)?.uses_exercises,
                })
            })?;
            waiting.extend(part.uses.iter().cloned());
            found.insert(id, part.hash.clone());
        }
        Ok(found)
    }
}

impl Entry<'_> {
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        cached::read_json(&self.path())
    }

    pub fn write(&self, result: &impl Serialize) -> Result<()> {
        // A file saved meanwhile would put this result under the wrong key.
        let now = Cache::new(self.cache.course).inputs(&self.setup, self.ids, self.work)?;
        if Digest::of((now, self.question)) == self.key {
            // A full disk is no reason to withhold a result.
            let _ = (self.store).keep_derived(&self.path(), &serde_json::to_vec(result)?);
        }
        Ok(())
    }

    pub fn write_if_repeatable(&self, result: &impl Serialize) -> Result<()> {
        let involved = self.cache.involved(self.ids)?;
        match involved
            .keys()
            .any(|id| self.cache.distrusted.get(id).is_some())
        {
            true => Ok(()),
            false => self.write(result),
        }
    }

    pub fn remove(&self) {
        // Another grader may have been quicker.
        let _ = fs::remove_file(self.path());
    }

    fn path(&self) -> PathBuf {
        self.store.derived_path(self.key, "result.json")
    }
}
