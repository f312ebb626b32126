//! The wrappers do what the functions that they stand for did.

use grader::build::Flavor;
use grader::course::Course;
use grader::judge::Judge;
use grader::judge::marks::Marks;
use grader::judge::verdict::CaseStatus;
use grader::marking::{Filter, Marker, Work};
use grader::report::json::{self, Report};
use grader::report::terminal::footer;
use grader::run::Recording;
use grader::student::calls::{self, Caller};
use grader::support::files;
use std::path::Path;

fn toy_in(folder: &Path) -> Course {
    let toy = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/toy");
    for path in files::walk(&toy, 100).unwrap() {
        let copy = folder.join(path.strip_prefix(&toy).unwrap());
        files::write(&copy, files::read(&path).unwrap()).unwrap();
    }
    Course::find(folder).unwrap()
}

#[test]
fn a_program_can_still_take_a_mistake_through_the_stages() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let course = toy_in(folder.path());
    let (marker, all) = (Marker::new(&course, None)?, Filter::default());
    assert_eq!(
        marker.current_step(Work::Student)?.as_ref(),
        course.steps.first()
    );
    let exercise = marker.load_one(&course.select_one("02")?)?;
    let mistake = course.mistakes(&exercise)?.remove(0);
    let work = Work::Variant(&mistake.sources);

    let recipe = work.recipe(&course, &exercise)?;
    let built = marker.builder.build(&recipe, Flavor::Plain)?;
    let trials = marker.run_cases(&exercise, &recipe, &built, &Vec::from_iter(&exercise.cases))?;
    let judge = Judge {
        exercise: &exercise,
        recipe: &recipe,
        built: &built,
        ask: &|questions| marker.ask(&exercise, questions),
    };
    let mut cases = judge.decide(&trials)?;
    judge.explain(&trials, &mut cases)?;
    let wrong = cases
        .iter()
        .find(|case| case.status == CaseStatus::Wrong)
        .unwrap();
    assert!(
        wrong.failure.as_ref().unwrap().findings[0]
            .sentence
            .contains("lopsided")
    );

    let function = calls::function(&exercise, "is_symmetric")?;
    let clues = marker.clues(&exercise, &function)?;
    let marks = Marks::of(&function, &trials, &cases);
    assert_eq!(
        marks.recognise(&clues.mistakes, true).unwrap().name,
        mistake.name
    );

    let mut attempt = marker.attempt(&exercise, recipe.clone(), &all)?;
    marker.diagnose(&exercise, &mut attempt)?;
    let verdict = marker.mark(&exercise, work, &all)?;
    let text = json::render(Ok(&[verdict]));
    assert_eq!(text, json::render(Ok(&[attempt.verdict])));
    let report: Report = serde_json::from_str(&text)?;
    assert_eq!((report.score, report.max_score), (1, 2));

    let caller = Caller {
        marker: &marker,
        exercise: &exercise,
        recipe,
    };
    let call = calls::first_call(&exercise.cases[0]).unwrap();
    let watched = caller.watch(vec![call], Recording::Nothing)?;
    assert!(caller.judge(&watched[0])?.passed());

    let steps = [exercise.step().clone()];
    let remember = |number: u8| marker.remembered(&steps, work, "number", || Ok((number, true)));
    assert_eq!((remember(1)?, remember(2)?), (1, 1));

    let solved = marker.mark(&exercise, Work::Solution, &all)?;
    assert!(footer::render(&course.steps, &[exercise], &[solved], 80).contains("grader lesson 03"));
    Ok(())
}
