//! Exercises and cases in shapes that the grader no longer gives them.

use crate::course::exercise::Group;
use crate::course::{Api, Case, Course, Exercise, ExerciseId, Function, Problems, TextFile, Value};
use crate::student::own_calls;
use std::collections::BTreeMap;
use std::sync::Arc;

#[doc(hidden)]
#[deprecated]
impl Course {
    /// An exercise whose cases are not loaded.
    pub fn outline(&self, id: &ExerciseId) -> Result<Exercise, Problems> {
        let (outline, reference) = (self.read_outline(id)?, self.reference(id));
        Ok(Exercise::new(
            outline,
            Vec::new(),
            BTreeMap::new(),
            &reference,
        ))
    }
}

#[deprecated]
pub struct CaseReader<'a> {
    pub course: &'a Course,
    pub api: &'a Api,
    pub has_generators: bool,
}

impl CaseReader<'_> {
    pub fn read(&self, file: &Arc<TextFile>, problems: &mut Problems) -> Vec<Case> {
        let reader = self.course.case_reader(self.api, self.has_generators);
        reader.read_all(std::slice::from_ref(file), problems)
    }
}

/// Also adds a group for the case.
#[deprecated]
pub fn own_case(exercise: &mut Exercise, function: Arc<Function>, args: Vec<Value>) -> Case {
    let case = own_calls::own_case(function, args);
    exercise.groups.push(Group {
        name: case.group.clone(),
        hidden: false,
        points: 0,
        limits: exercise.limits_of(&case),
        too_slow: None,
    });
    case
}
