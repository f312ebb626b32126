//! Measures the grader against `cargo test`, side by side. `docs/benchmarks.md` has the method.
//!
//! It knows the grader only by its command line, as a user does.

mod attempts;
mod baseline;
mod bugs;
mod class;
mod cohort;
mod course;
mod coverage;
mod edit;
mod every_exercise;
mod exercism;
mod files;
mod first_failure;
mod grading;
mod imports;
mod install;
mod packing;
mod plain_tests;
mod process;
mod real_code;
mod reports;
mod rustlings;
mod scaling;
mod settings;
mod several_faults;
mod stepping;
mod student;
mod suspects;
mod table;
mod test_loop;
mod testbed;
mod verifying;

use anyhow::{Context, Result, ensure};
use settings::Settings;
use table::Row;
use testbed::Testbed;

type Measure = fn(&Testbed) -> Result<Vec<Row>>;

/// Rows that come from the same runs share an entry.
const MEASUREMENTS: &[(&[&str], Measure)] = &[
    (&["edit"], student::passing_edit),
    (&["fail"], student::failing_edit),
    (&["each"], every_exercise::passing_edit),
    (&["rustlings"], student::against_rustlings),
    (&["install"], install::against_rustlings),
    (&["verify"], verifying::against_the_release),
    (&["first-failure"], first_failure::measure),
    (&["unchanged"], student::unchanged),
    (&["fail-again"], student::failing_unchanged),
    (&["list"], student::list),
    (&["class", "regrade"], class::grade_and_regrade),
    (&["class-impl"], real_code::with_impls),
    (&["class-broken"], real_code::with_one_broken),
    (&["submissions", "memory", "cache"], scaling::submissions),
    (&["cases"], scaling::cases),
    (&["import"], coverage::measure),
    (&["import-edit"], exercism::passing_edit),
    (&["bugs", "search"], bugs::measure),
    (&["attempts"], attempts::measure),
    (&["several"], several_faults::with_mistakes),
    (&["several-bare"], several_faults::without_mistakes),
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
            Vec::from_iter(known().copied()).join(", ")
        );
    }
    let is_wanted = |name: &&str| wanted.is_empty() || wanted.iter().any(|word| word == name);

    let testbed = Testbed::new(Settings::from_environment()?)?;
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
    print!("{}", table::render(&rows, &testbed.settings)?);
    ending
}
