//! Extra credit that a student cannot leave out, as a required exercise builds on it.

use crate::course::{Course, Exercise, ExerciseId, Problem};

pub fn not_optional(course: &Course, exercises: &[Exercise]) -> Vec<Problem> {
    let is_extra = |id: &ExerciseId| course.rubric(id).extra_credit;
    let mut problems = Vec::new();
    for exercise in exercises.iter().filter(|one| !is_extra(one.id())) {
        let (id, folder) = (exercise.id(), exercise.id().fixture_folder());
        for used in exercise
            .unit
            .uses_exercises
            .iter()
            .filter(|used| is_extra(used))
        {
            problems.push(Problem::new(
                format!("{id} is required, and builds on {used}, which is extra credit"),
                format!(
                    "take it out of `uses` in {folder}/exercise.toml, or give both the same `extra_credit`"
                ),
            ));
        }
    }
    problems
}
