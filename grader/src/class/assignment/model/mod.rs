//! Plays random sequences of staff steps against a plain model of the grades. Nothing is compiled:
//! a piece of work is a number, and its scores follow from that.

mod folder;
mod plain;
mod staff;

use crate::class::output::grades;
use crate::class::results::StudentResult;
use crate::class::results::grade::Grade;
use crate::course::Course;
use crate::support::parallel;
use crate::support::words::join;
use plain::{Due, Model};
use staff::Staff;
use std::cell::LazyCell;
use std::path::Path;

/// These play each kind of step hundreds of times. `GRADER_SEQUENCES` asks for more.
const SEQUENCES: u64 = 600;
const STEPS: usize = 10;

/// How many grades were compared, and how many of those had to be given.
#[derive(Default)]
struct ComparedGrades {
    compared: usize,
    given: usize,
}

#[test]
fn after_every_step_each_grade_is_the_models_or_is_empty_with_a_reason() {
    let toy = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/toy");
    let course = Course::find(&toy).unwrap();
    let sequences = std::env::var("GRADER_SEQUENCES").map_or(SEQUENCES, |n| n.parse().unwrap());
    let outcomes = parallel::map(&Vec::from_iter(0..sequences), |&seed| {
        // Telling the story takes time, so only a sequence that fails is played again for it.
        play(seed, &course, None)
            .map_err(|why| play(seed, &course, Some(Vec::new())).err().unwrap_or(why))
    });
    let failures = Vec::from_iter(outcomes.iter().filter_map(|outcome| outcome.as_ref().err()));
    if let Some(shortest) = failures.iter().min_by_key(|story| story.len()) {
        panic!("{} sequences fail, such as:\n{shortest}", failures.len());
    }
    let sum =
        |count: fn(&ComparedGrades) -> usize| outcomes.iter().flatten().map(count).sum::<usize>();
    let compared = sum(|counts| counts.compared);
    let given = sum(|counts| counts.given);
    assert!(given * 3 > compared, "only {given} of {compared} were due");
}

fn play(seed: u64, course: &Course, story: Option<Vec<String>>) -> Result<ComparedGrades, String> {
    let mut staff = Staff::new(seed, course, story);
    let mut counts = ComparedGrades::default();
    for _ in 0..STEPS {
        let step = staff.step().map_err(|error| format!("{error:#}"));
        let compared =
            step.and_then(|()| compare(&staff.folder.results(), &staff.model, &mut counts));
        compared.map_err(|why| {
            format!(
                "seed {seed}\n{}\n{why}",
                join(staff.story.iter().flatten(), "\n")
            )
        })?;
    }
    Ok(counts)
}

fn compare(
    results: &[StudentResult],
    model: &Model,
    counts: &mut ComparedGrades,
) -> Result<(), String> {
    let names = Vec::from_iter(results.iter().map(|result| &*result.student));
    if names != model.class() {
        return Err(format!("the class is {names:?}, not {:?}", model.class()));
    }
    for result in results {
        let student = &result.student;
        let note = LazyCell::new(|| grades::note(result));
        let of_exercises = result.exercises.iter().enumerate();
        let of_exercises =
            of_exercises.map(|(at, exercise)| (exercise.grade(), model.grade(student, at)));
        let total = result.total_grade();
        for (at, (grade, due)) in of_exercises
            .chain([(total, model.total(student))])
            .enumerate()
        {
            let is_right = match (grade, due) {
                (Grade::Pending, Due::Empty) => true,
                (Grade::Pending, _) => model.may_be_empty(student),
                (Grade::Excused, Due::Excused) => true,
                (Grade::Points(points), Due::Points(due)) => (points.as_f64() - due).abs() < 1e-9,
                _ => false,
            };
            let has_reason = grade != Grade::Pending || !note.is_empty();
            if !is_right || !has_reason {
                return Err(format!(
                    "{student}, cell {at}: {grade:?}, not {due:?} ({})",
                    *note
                ));
            }
            counts.compared += 1;
            counts.given += usize::from(due != Due::Empty && !model.may_be_empty(student));
        }
        if total != Grade::Pending && result.max().as_f64() != model.max(student) {
            return Err(format!("{student}: the maximum is {}", result.max()));
        }
    }
    Ok(())
}
