//! The result types on which an exercise's stub and its solution agree.

use super::exercise::Exercise;
use super::id::ExerciseId;
use super::reference::{Reference, SIGNATURES_FOLDER};
use super::root::Course;
use super::rust::bodies::{Address, Bodies, Body};
use super::rust::result_types::{Version, is_opaque_iterator};
use super::rust::sources::Sources;
use crate::support::files;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// In a handout's derived data, beside a stub that is written by hand. It has only the stub's words.
const AGREEMENTS_FILE: &str = "agreed_results.json";

#[derive(Serialize, Deserialize)]
pub(crate) struct Agreement {
    pub function: Address,
    /// The course's own types in its result, once for each time that they stand there.
    pub own_types: Vec<String>,
}

impl Course {
    pub(crate) fn version(
        &self,
        exercise: &Exercise,
        sources: impl Fn(&ExerciseId) -> Result<Sources>,
    ) -> Result<Version> {
        let read = |id| anyhow::Ok(Bodies::of(&sources(id)?, self.roots(id)));
        Ok(Version {
            own: read(exercise.id())?,
            earlier: Result::from_iter(exercise.prerequisites.iter().map(|unit| read(&unit.id)))?,
        })
    }

    /// The solution, or in a handout the stub. Each has every agreed type, and is quick to read.
    pub(crate) fn model(&self, exercise: &Exercise) -> Result<Version> {
        self.version(exercise, |id| match self.reference(id) {
            Reference::Solution => Ok(self.solution(id)?),
            Reference::Handout(_) => self.stub(id),
        })
    }

    pub(crate) fn agreements(
        &self,
        id: &ExerciseId,
        stub: &Version,
        model: &Version,
    ) -> Result<Vec<Agreement>> {
        if let Reference::Handout(derived) = self.reference(id) {
            let path = derived.join(AGREEMENTS_FILE);
            if path.exists() {
                let stored = serde_json::from_str(&files::read_text(&path)?);
                return stored.with_context(|| format!("cannot read {}", path.display()));
            }
            // An earlier release did not say where the solution differs from such a stub.
            if derived.join(SIGNATURES_FOLDER).is_dir() {
                return Ok(Vec::new());
            }
        }
        let leaves_the_choice = |body: &Body| {
            let result = stub.own.result(body);
            result.iter().any(|token| token.is("impl")) && !is_opaque_iterator(result)
        };
        let agreement = |Body { address, .. }: &Body| {
            let mut types = stub.names_in_result(stub.at(address)).types;
            let is_agreed = model.at(address).next().is_some()
                && types == model.names_in_result(model.at(address)).types
                && !stub.at(address).any(leaves_the_choice);
            types.retain(|name| stub.declares_type(name) || model.declares_type(name));
            is_agreed.then(|| Agreement {
                function: address.clone(),
                own_types: types,
            })
        };
        Ok(stub.own.functions().filter_map(agreement).collect())
    }

    /// The name and content of the file that a handout needs in place of the solution, if any.
    pub(crate) fn agreements_file(&self, exercise: &Exercise) -> Result<Option<(String, Vec<u8>)>> {
        if self.written_stub(exercise.id())?.is_none() {
            return Ok(None);
        }
        let stub = self.version(exercise, |id| self.stub(id))?;
        let all = self.agreements(exercise.id(), &stub, &self.model(exercise)?)?;
        Ok(Some((AGREEMENTS_FILE.into(), serde_json::to_vec(&all)?)))
    }
}
