//! Finds the gaps and warnings that show from reading a course, without running any of its code.

use crate::authoring::derived_files;
use crate::course::{Case, Course, Exercise, ExerciseId, FunctionKind, Problem};
use crate::support::words::join;
use anyhow::Result;
use std::collections::HashSet;
use std::hash::Hash;

/// Gives a gap for each stub or manifest that does not follow from its solution.
pub fn outdated_files(course: &Course, ids: &[ExerciseId]) -> Result<Vec<Problem>> {
    let gap = |name| {
        let message = format!("{name} is not what the solution and exercise.toml give");
        Problem::new(message, "run `grader stub`")
    };
    Ok(derived_files::faulty(course, ids)?
        .into_iter()
        .map(gap)
        .collect())
}

/// Gives a gap for what an exercise lacks: a lesson, cases, or a visible case for some function.
pub fn omissions(course: &Course, exercise: &Exercise) -> Vec<Problem> {
    let id = exercise.id();
    let mut gaps = Vec::new();
    let lesson = format!("{}/README.md", id.exercise_folder());
    if !course.root.join(&lesson).is_file() {
        let help = format!("write {lesson}");
        gaps.push(Problem::new(format!("{id} has no lesson"), help));
    }
    if exercise.cases.is_empty() {
        let help = format!("run `grader add {} FUNCTION NAME=VALUE …`", id.digits());
        gaps.push(Problem::new(format!("{id} has no cases"), help));
    }
    gaps.extend(uncalled_functions(exercise));
    gaps
}

fn uncalled_functions(exercise: &Exercise) -> Vec<Problem> {
    let id = exercise.id();
    // Tests, drivers and a program may reach the solution's functions in any way.
    let callers = [
        FunctionKind::Test,
        FunctionKind::Driver,
        FunctionKind::Program,
    ];
    let has_other_callers = callers.into_iter().any(|kind| exercise.calls(kind));

    let mut gaps = Vec::new();
    for declared in &exercise.api.declared {
        let name = &declared.name;
        let mut visible = exercise.cases.iter().filter(|case| case.is_visible());
        let is_called = visible.any(|case| case.function.name == *name);
        let is_own = declared.place.file.path.starts_with(&id.solution_folder());
        let is_program = declared
            .callable
            .as_ref()
            .is_ok_and(|function| function.is_program());
        let may_be_reached =
            is_own && has_other_callers && (!is_program || exercise.calls(FunctionKind::Test));
        if !declared.provided && !is_called && !may_be_reached {
            let help = format!(
                "run `grader add {} {name} NAME=VALUE …`; or make it private, or mark it \
                 `// grader: provided`",
                id.digits()
            );
            gaps.push(
                declared
                    .place
                    .problem(format!("no visible case calls `{name}`"), help),
            );
        }
    }
    gaps
}

/// Warns of extra credit that a student cannot leave out, as a required exercise builds on it.
pub fn required_extra_credit(course: &Course, exercises: &[Exercise]) -> Vec<Problem> {
    let is_extra = |id: &ExerciseId| course.rubric(id).extra_credit;
    let mut warnings = Vec::new();
    for exercise in exercises.iter().filter(|exercise| !is_extra(exercise.id())) {
        let id = exercise.id();
        for used in exercise
            .unit
            .uses_exercises
            .iter()
            .filter(|used| is_extra(used))
        {
            warnings.push(Problem::new(
                format!("{id} is required, and builds on {used}, which is extra credit"),
                format!(
                    "take it out of `uses` in {}/exercise.toml, or give both the same `extra_credit`",
                    id.fixture_folder()
                ),
            ));
        }
    }
    warnings
}

/// Warns of the groups that a table of the handout's inputs and answers would pass. Tests and
/// functions without input are left out, as no generated case could help them.
pub fn groups_open_to_a_table(exercise: &Exercise) -> Option<Problem> {
    let visible = exercise.cases.iter().filter(|case| case.is_visible());
    let known_calls: HashSet<_> = visible.flat_map(calls).collect();
    let is_known = |case| calls(case).all(|call| known_calls.contains(&call));
    let takes_input = |case: &Case| case.takes_input();

    let mut open = Vec::new();
    for (number, group) in exercise.groups.iter().enumerate() {
        let cases = || {
            exercise
                .cases
                .iter()
                .filter(move |case| exercise.group_of(case) == number)
        };
        if !group.hidden && group.points > 0 && cases().any(takes_input) && cases().all(is_known) {
            open.push(format!("`{}`", group.name));
        }
    }
    if open.is_empty() {
        return None;
    }
    Some(Problem::new(
        format!(
            "in {}, a table of the handout's answers would pass {}",
            exercise.id(),
            join(open, ", ")
        ),
        "give each a generated case with many possible inputs, and grading adds private ones",
    ))
}

/// Tells each call of a case by its function and its arguments.
fn calls(case: &Case) -> impl Iterator<Item = impl Eq + Hash> {
    case.examples
        .iter()
        .map(|example| (&case.function.name, &example.args))
}
