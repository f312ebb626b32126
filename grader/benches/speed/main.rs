//! Measures the grader against `cargo test`, side by side. `docs/benchmarks.md` has the method.

mod attempts;
mod baseline;
mod bugs;
mod class;
mod cohort;
mod edit;
mod every_exercise;
mod exercism;
mod grading;
mod imports;
mod install;
mod plain_tests;
mod process;
mod real_code;
mod reports;
mod rustlings;
mod scaling;
mod settings;
mod stepping;
mod student;
mod suspects;
mod table;
mod test_loop;
mod testbed;

// The baseline's tests are made from typed and generated cases, which no command prints. So the
// parts that load a course are compiled in here too. All that is timed is the real binary.
#[allow(dead_code, unused_imports)]
#[path = "../../src/build/mod.rs"]
mod build;
#[allow(dead_code, unused_imports)]
#[path = "../../src/checking/mod.rs"]
mod checking;
#[allow(dead_code, unused_imports)]
#[path = "../../src/confine/mod.rs"]
mod confine;
#[allow(dead_code, unused_imports)]
#[path = "../../src/course/mod.rs"]
mod course;
#[allow(dead_code, unused_imports)]
#[path = "../../src/diagnose/mod.rs"]
mod diagnose;
#[allow(dead_code, unused_imports)]
#[path = "../../src/judge/mod.rs"]
mod judge;
#[allow(dead_code, unused_imports)]
#[path = "../../src/student/plain_test/mod.rs"]
mod plain_test;
#[allow(dead_code, unused_imports)]
#[path = "../../src/run/mod.rs"]
mod run;
#[allow(dead_code, unused_imports)]
#[path = "../../src/support/mod.rs"]
mod support;

use crate::checking::Checker;
use crate::course::Course;
use crate::support::words;
use anyhow::{Context, Result, ensure};
use settings::Settings;
use table::Row;
use testbed::{CourseCopy, Testbed};

type Measure = fn(&Testbed) -> Result<Vec<Row>>;

/// Rows that come from the same runs share an entry.
const MEASUREMENTS: &[(&[&str], Measure)] = &[
    (&["edit"], student::passing_edit),
    (&["fail"], student::failing_edit),
    (&["each"], every_exercise::passing_edit),
    (&["rustlings"], student::against_rustlings),
    (&["install"], install::against_rustlings),
    (&["unchanged"], student::unchanged),
    (&["fail-again"], student::failing_unchanged),
    (&["list"], student::list),
    (&["class", "regrade"], class::grade_and_regrade),
    (&["class-impl"], real_code::with_impls),
    (&["class-broken"], real_code::with_one_broken),
    (&["submissions", "memory", "cache"], scaling::submissions),
    (&["cases"], scaling::cases),
    (&["import"], exercism::coverage),
    (&["import-edit"], exercism::passing_edit),
    (&["bugs", "search"], bugs::measure),
    (&["attempts"], attempts::measure),
    (&["replay"], student::replay),
    (&["step-attempts"], attempts::step_through),
    (&["step-imports"], exercism::step_through),
];

fn main() -> Result<()> {
    let arguments = std::env::args().skip(1);
    let wanted: Vec<String> = arguments.filter(|word| word != "--bench").collect();
    let known = || MEASUREMENTS.iter().flat_map(|(names, _)| *names);
    for name in &wanted {
        ensure!(
            known().any(|known| known == name),
            "there is no row `{name}`; choose from {}",
            words::join(known(), ", ")
        );
    }
    let is_wanted = |name: &&str| wanted.is_empty() || wanted.iter().any(|word| word == name);

    let settings = Settings::from_environment()?;
    let original = Course::find(env!("CARGO_MANIFEST_DIR").as_ref())?;
    // Cases are loaded in a copy of their own, which warms no cache that is timed.
    let reference = CourseCopy::new(&original.root, &settings)?;
    let course = Course::find(reference.root())?;
    let testbed = Testbed {
        settings: &settings,
        checker: Checker::new(&course, None)?,
    };

    let mut rows = Vec::new();
    let mut chosen = MEASUREMENTS
        .iter()
        .filter(|(names, _)| names.iter().any(is_wanted));
    let ending = chosen.try_for_each(|(names, measure)| {
        let names = names.join(", ");
        eprintln!("measuring {names}");
        rows.extend(measure(&testbed).with_context(|| format!("cannot measure {names}"))?);
        Ok(())
    });
    // What was measured before a fault is still worth having.
    print!("{}", table::render(&rows, &settings)?);
    ending
}
