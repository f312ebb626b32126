//! Finds the result types on which an exercise's stub and its solution agree. A student may not put
//! a type of their own in place of one of those.
//!
//! A handout lacks the solution. A derived stub agrees with it everywhere, and beside a stub that
//! is written by hand, the handout lists the agreements. That list has only the stub's words.

use super::exercise::Exercise;
use super::id::ExerciseId;
use super::reference::Reference;
use super::root::Course;
use super::rust::bodies::{Address, Bodies, Body};
use super::rust::result_types::{ExerciseVersion, is_opaque_iterator};
use super::rust::sources::Sources;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// The list's name in a handout's derived data.
const AGREEMENTS_FILE: &str = "agreed_results.json";

#[derive(Serialize, Deserialize)]
pub(crate) struct Agreement {
    pub function: Address,
    /// The course's own types in the result, once for each time that they stand there.
    pub own_types: Vec<String>,
}

impl Agreement {
    fn about(function: &Address, stub: &ExerciseVersion, model: &ExerciseVersion) -> Option<Self> {
        let leaves_the_choice = |body: &Body| {
            let result = stub.own.result(body);
            result.iter().any(|token| token.is("impl")) && !is_opaque_iterator(result)
        };
        let mut types = stub.names_in_result(function).types;
        let is_agreed = model.functions_at(function).next().is_some()
            && types == model.names_in_result(function).types
            && !stub.functions_at(function).any(leaves_the_choice);
        types.retain(|name| stub.declares_type(name) || model.declares_type(name));
        is_agreed.then(|| Self {
            function: function.clone(),
            own_types: types,
        })
    }
}

impl Course {
    /// Reads the exercise and those that it builds on, from the code that `sources` gives for each.
    pub(crate) fn exercise_version(
        &self,
        exercise: &Exercise,
        sources: impl Fn(&ExerciseId) -> Result<Sources>,
    ) -> Result<ExerciseVersion> {
        let read = |id| anyhow::Ok(Bodies::of(&sources(id)?, self.roots(id)));
        let earlier = exercise.prerequisites.iter();
        Ok(ExerciseVersion {
            own: read(exercise.id())?,
            earlier: earlier
                .map(|earlier| read(&earlier.id))
                .collect::<Result<_>>()?,
        })
    }

    /// Reads the solution, or in a handout the stub. Each has every agreed type, and is quick to
    /// read.
    pub(crate) fn model_version(&self, exercise: &Exercise) -> Result<ExerciseVersion> {
        self.exercise_version(exercise, |id| match self.reference(id) {
            Reference::Solution => Ok(self.solution(id)?),
            Reference::Handout(_) => self.stub(id),
        })
    }

    pub(crate) fn agreements(
        &self,
        id: &ExerciseId,
        stub: &ExerciseVersion,
        model: &ExerciseVersion,
    ) -> Result<Vec<Agreement>> {
        if let Some(stored) = self.derived_text(id, AGREEMENTS_FILE)? {
            let folder = id.derived_folder();
            return serde_json::from_str(&stored)
                .with_context(|| format!("cannot read {folder}/{AGREEMENTS_FILE}"));
        }
        let agreement = |body: &Body| Agreement::about(&body.address, stub, model);
        Ok(stub.own.functions().filter_map(agreement).collect())
    }

    /// The name and content of the file that a handout needs in place of the solution, if any.
    pub(crate) fn agreements_file(&self, exercise: &Exercise) -> Result<Option<(String, Vec<u8>)>> {
        if self.written_stub(exercise.id())?.is_none() {
            return Ok(None);
        }
        let stub = self.exercise_version(exercise, |id| self.stub(id))?;
        let all = self.agreements(exercise.id(), &stub, &self.model_version(exercise)?)?;
        Ok(Some((AGREEMENTS_FILE.into(), serde_json::to_vec(&all)?)))
    }
}
