//! Measures how often a known mistake, written in another style, gets its own hint.
//! The versions in `restyled/` were written from each mistake's name and hint alone.
// The library is reached here by its released paths.
#![allow(deprecated)]

use grader::course::{Course, document};
use grader::marking::{Filter, Marker, Work};
use grader::support::parallel;

/// Versions with this before their name make a mistake that the course does not know.
const UNKNOWN: &str = "other-";

#[derive(Default)]
struct Tally {
    right: usize,
    none: usize,
    wrong: usize,
}

fn main() -> anyhow::Result<()> {
    let course = Course::find(env!("CARGO_MANIFEST_DIR").as_ref())?;
    let marker = Marker::new(&course, None)?;
    let (mut known, mut unknown) = (Tally::default(), Tally::default());
    for step in &course.steps {
        let path = course
            .root
            .join(format!("grader/tests/restyled/{}.toml", step.folder_name()));
        if !path.exists() {
            continue;
        }
        let exercise = marker.load_one(step)?;
        let versions = course.read_mistakes(&exercise, &document::open(&course.root, &path)?)?;
        let filter = Filter {
            visible_only: true,
            ..Filter::default()
        };
        let verdicts = parallel::map(&versions, |version| {
            marker.mark(&exercise, Work::Variant(&version.sources), &filter)
        });
        for (version, verdict) in versions.iter().zip(verdicts) {
            let (verdict, name) = (verdict?, &version.name);
            assert!(
                !verdict.passed() && verdict.compile_failure.is_none(),
                "{step}: {name} must compile and fail"
            );
            // What counts is the hint that the student is shown first.
            let given = verdict
                .first_failure()
                .and_then(|case| case.mistake.as_ref());
            let tally = if name.starts_with(UNKNOWN) {
                &mut unknown
            } else {
                &mut known
            };
            match given {
                Some(given) if given == name => tally.right += 1,
                Some(given) => {
                    println!("{step}: {name} is taken for {given}");
                    tally.wrong += 1;
                }
                None => tally.none += 1,
            }
        }
    }
    let Tally { right, none, wrong } = known;
    let total = right + none + wrong;
    println!(
        "known mistakes: {right} of {total} get the right hint, {none} none, {wrong} a wrong one"
    );
    println!(
        "other mistakes: {} get no hint, {} get one",
        unknown.none, unknown.wrong
    );
    assert!(
        total > 0 && right * 100 >= total * 80,
        "under 80% get the right hint"
    );
    assert!(wrong * 100 < total * 5, "5% or more get a wrong hint");
    Ok(())
}
