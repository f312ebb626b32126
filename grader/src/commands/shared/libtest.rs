//! Runs cases as tests, with the flags and the output of `cargo test`.
//!
//! Each exercise is checked once, by whichever of its tests runs first, and its other tests take
//! their results from that verdict.

use super::output::describe;
use crate::checking::{CaseId, Checker, Filter, Work, listing};
use crate::course::{Case, Course, Exercise, ExerciseId, FunctionKind};
use crate::judge::verdict::{CaseVerdict, ExerciseVerdict};
use crate::report::ci::plain_text::WIDTH;
use crate::report::terminal::{self, Layout};
use crate::support::words::join;
use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Conclusion, Failed, Trial};
use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

/// Runs the cases of a whole course, under names such as `07_validation::grid_valid::a_repeat`.
pub fn run_course(
    course: Course,
    work: Work<'static>,
    mut arguments: Arguments,
) -> Result<Conclusion> {
    let ids = chosen_exercises(&course, &mut arguments)?;
    let trials = trials(course, &ids, work, &arguments, name_in_course)?;
    Ok(libtest_mimic::run(&arguments, trials))
}

/// Runs one exercise's cases on the student's code. A `#[test]` has the name that Cargo gives it.
pub fn run_exercise(course: Course, id: ExerciseId, arguments: &Arguments) -> Result<Conclusion> {
    let trials = trials(course, &[id], Work::Student, arguments, name_in_exercise)?;
    Ok(libtest_mimic::run(arguments, trials))
}

/// Names the test that holds a case, and is reported under this id.
type Naming = fn(&ExerciseId, &Case, &CaseId) -> String;

/// One test: a case, or for a student all the hidden cases of a group.
struct CargoTest {
    name: String,
    cases: BTreeSet<CaseId>,
    /// The case of the verdict that has its result.
    reported_as: CaseId,
}

/// Makes the tests of these exercises. Nothing is checked until one of them runs.
fn trials(
    course: Course,
    ids: &[ExerciseId],
    work: Work<'static>,
    arguments: &Arguments,
    naming: Naming,
) -> Result<Vec<Trial>> {
    let course = Arc::new(course);
    let mut trials = Vec::new();
    for mut exercise in course.exercises(ids)? {
        let id = exercise.id().clone();
        if !exercise.unlisted_tests.is_empty() {
            exercise = listing::read(&course, &id)?;
        }
        ensure!(!exercise.cases.is_empty(), "{id} has no cases");
        let tests = tests_of(&exercise, work, naming);
        let is_wanted =
            |test: &&CargoTest| !arguments.is_filtered_out(&Trial::test(&test.name, || Ok(())));
        let wanted_tests = tests.iter().filter(is_wanted);
        let wanted_cases = wanted_tests.flat_map(|test| test.cases.clone()).collect();
        let course = course.clone();
        let verdict = Arc::new(LazyLock::new(move || {
            check(&course, &id, work, wanted_cases)
                .map_err(|error| terminal::plain(&describe(&error)))
        }));
        for test in tests {
            let verdict = verdict.clone();
            trials.push(Trial::test(test.name, move || {
                conclude((**verdict).as_ref()?, &test.reported_as)
            }));
        }
    }
    Ok(trials)
}

/// A filter that names exercises by their numbers is taken out of `arguments`.
fn chosen_exercises(course: &Course, arguments: &mut Arguments) -> Result<Vec<ExerciseId>> {
    let mut ids = course.select(&[])?;
    // cargo-nextest starts a process for each test, so that must not read the whole course.
    if let Some(name) = arguments.filter.as_ref().filter(|_| arguments.exact) {
        ids.retain(|id| name.starts_with(&id.folder_name()));
    } else if let Some(numbers) = arguments.filter.take_if(|filter| is_numbers(filter)) {
        // As a part of a name, 16 would also choose every case about 16 of something.
        ids = course.select(&[numbers])?;
    }
    Ok(ids)
}

/// Whether the filter is one such as `07`, `7` or `01-08`.
fn is_numbers(filter: &str) -> bool {
    filter
        .split(['-', ','])
        .all(|number| number.parse::<u32>().is_ok())
}

fn tests_of(exercise: &Exercise, work: Work, naming: Naming) -> Vec<CargoTest> {
    let mut tests: Vec<CargoTest> = Vec::new();
    for case in &exercise.cases {
        let reported_as = reported_as(exercise, case, work);
        match tests
            .iter_mut()
            .find(|test| test.reported_as == reported_as)
        {
            Some(test) => test.cases.extend([CaseId::of(case)]),
            None => tests.push(CargoTest {
                name: free_name(naming(exercise.id(), case, &reported_as), &tests),
                cases: [CaseId::of(case)].into(),
                reported_as,
            }),
        }
    }
    tests
}

/// A student sees the hidden cases of a group as one, under the function of the first.
fn reported_as(exercise: &Exercise, case: &Case, work: Work) -> CaseId {
    if case.is_visible() || !matches!(work, Work::Student) {
        return CaseId::of(case);
    }
    let mut hidden = exercise.cases.iter().filter(|other| !other.is_visible());
    let first = hidden.find(|other| other.group == case.group);
    CaseId {
        name: CaseVerdict::name_for_hidden(&case.group),
        ..CaseId::of(first.unwrap_or(case))
    }
}

fn name_in_course(id: &ExerciseId, _: &Case, case_id: &CaseId) -> String {
    format!("{}::{}", id.folder_name(), name_by_function(case_id))
}

fn name_in_exercise(_: &ExerciseId, case: &Case, case_id: &CaseId) -> String {
    if case.function.kind == FunctionKind::Test && case.is_visible() {
        case.name.clone()
    } else {
        name_by_function(case_id)
    }
}

fn name_by_function(case_id: &CaseId) -> String {
    let words = case_id
        .name
        .split(|character: char| !character.is_alphanumeric());
    let slug = join(words.filter(|word| !word.is_empty()), "_").to_lowercase();
    format!("{}::{slug}", case_id.function)
}

/// Makes a name that no other test has.
fn free_name(mut name: String, taken: &[CargoTest]) -> String {
    while taken.iter().any(|test| test.name == name) {
        name.push('_');
    }
    name
}

fn check(
    course: &Course,
    id: &ExerciseId,
    work: Work,
    cases: BTreeSet<CaseId>,
) -> Result<ExerciseVerdict> {
    let checker = Checker::new(course, None)?;
    let exercise = checker.load_one(id)?;
    let filter = Filter {
        among: Some(cases),
        ..Filter::default()
    };
    let verdict = checker.check(&exercise, work, &filter)?;
    Ok(if matches!(work, Work::Student) {
        verdict.without_hidden()
    } else {
        verdict
    })
}

/// Passes or fails one test, by what the verdict says of its case.
fn conclude(verdict: &ExerciseVerdict, case_id: &CaseId) -> Result<(), Failed> {
    let case = verdict
        .cases
        .iter()
        .find(|case| case.name == case_id.name && case.function == case_id.function);
    let case = case.ok_or("the fixtures changed while the tests ran")?;
    if case.passed() {
        return Ok(());
    }
    let layout = Layout {
        width: WIDTH,
        blocks: verdict.blocks,
    };
    let report = terminal::plain(&terminal::failure::render(case, layout));
    Err(format!(
        "{report}\n  grader check {} says more.",
        verdict.exercise.digits()
    )
    .into())
}
