//! Functions and drivers that cannot be called.

use super::sentences;
use crate::build::rustc::diagnostic::Diagnostic;
use crate::build::{Built, CompileFailure, Misfit, SignatureError};
use crate::judge::sample::{CODE, FOLDER, SampleExercise, line_of, returns};
use crate::judge::verdict::{CaseStatus, Failure, Fault};

const SOLUTION: &str = "pub fn count_lit(n: u8) -> u8 { n }\npub fn count_dim(n: u8) -> u8 { n }";
const CASES: &str = "call = 'count_lit', args = { n = 1 }, returns = 1, hint = 'Count.'
                     call = 'count_dim', args = { n = 1 }, returns = 1";
const DRIVERS: &str = "fixtures/01_sample/drivers.rs";

fn error_at(places: &[(&str, u32)]) -> Diagnostic {
    Diagnostic {
        locations: places
            .iter()
            .filter_map(|&(file, line)| line_of(file, line))
            .collect(),
        ..Diagnostic::error("mismatched types".into())
    }
}

/// Judges the first case, whose function the compiler has refused to call.
fn refused(
    sample: &mut SampleExercise,
    error: SignatureError,
    cause: Option<Diagnostic>,
) -> Failure {
    let function = sample.case("1").function.key().to_owned();
    sample
        .program()
        .misfits
        .insert(function, Misfit { error, cause });
    let case = sample.verdict(&[sample.trial("1", [])]).cases.remove(0);
    assert_eq!(case.status(), CaseStatus::NotBuilt);
    assert_eq!(case.hint, None);
    case.failure().unwrap().clone()
}

fn misfit(code: &str, error: SignatureError, cause: Option<Diagnostic>) -> Failure {
    let mut sample = SampleExercise::new(SOLUTION, CASES);
    sample.write_code(code);
    let failure = refused(&mut sample, error, cause);
    assert!(sample.judge("2", returns("1")).passed());
    failure
}

#[track_caller]
fn found_signature(failure: &Failure) -> Option<&str> {
    match &failure.fault {
        Fault::Misfit { signatures, .. } => signatures.found.as_deref(),
        other => panic!("{other:?} is no misfit"),
    }
}

#[test]
fn code_that_does_not_compile_fails_at_its_first_error() {
    let mut sample = SampleExercise::new(SOLUTION, CASES);
    sample.build.built = Built::Failed(CompileFailure {
        folder: FOLDER.into(),
        errors: vec![error_at(&[(CODE, 4), (CODE, 1)]), error_at(&[(CODE, 9)])],
    });
    let mut verdict = sample.verdict(&[sample.trial("1", [])]);
    let failure = verdict.cases[0].failure().unwrap();
    assert!(matches!(failure.fault, Fault::DoesNotCompile));
    assert_eq!(failure.location, line_of(CODE, 4));
    assert_eq!(failure.example(), 0);
    assert!(!verdict.is_doubtful());
    verdict.compile_failure.as_mut().unwrap().errors[1].is_doubtful = true;
    assert!(verdict.is_doubtful());
}

#[test]
fn a_missing_function_is_taken_for_a_misspelt_one_that_the_exercise_does_not_ask_for() {
    let missing = |code| misfit(code, SignatureError::Missing, None);
    let misspelt = missing("pub fn count_dim() {}\npub fn count_lti() {}");
    assert_eq!(found_signature(&misspelt), Some("pub fn count_lti()"));
    assert_eq!(misspelt.location, line_of(CODE, 2));
    assert!(misspelt.findings.is_empty());
    assert_eq!(
        found_signature(&missing("pub fn count_dim() {}\nfn helper() {}")),
        None
    );
    assert_eq!(
        found_signature(&missing("mod inner { pub fn count_lit() {} }")),
        Some("pub fn count_lit()")
    );

    // Two of five letters differ, which is just too many.
    let mut short = SampleExercise::new("pub fn total() {}", "call = 'total', panics = true");
    short.write_code("pub fn totxy() {}");
    assert_eq!(
        found_signature(&refused(&mut short, SignatureError::Missing, None)),
        None
    );
}

#[test]
fn a_missing_function_names_its_module_and_is_not_taken_for_the_stubs_namesake() {
    let solution = "pub mod board { pub fn fill() {} }\npub mod row { pub fn fill() {} }";
    let mut sample = SampleExercise::new(solution, "call = 'board::fill', panics = true");
    sample.write_code("pub mod row { pub fn fill() {} }");
    let failure = refused(&mut sample, SignatureError::Missing, None);
    assert_eq!(found_signature(&failure), None);
    assert_eq!(sentences(&failure), ["It belongs in `pub mod board`."]);

    sample.write_code("mod board { pub fn fill() {} }");
    let failure = refused(&mut sample, SignatureError::Missing, None);
    assert_eq!(found_signature(&failure), Some("pub fn fill()"));
}

#[test]
fn a_private_function_is_shown_as_it_is() {
    let failure = misfit(
        "\nfn count_lit(n: u8) -> u8 { n }",
        SignatureError::Private,
        None,
    );
    assert_eq!(found_signature(&failure), Some("fn count_lit(n: u8) -> u8"));
    assert_eq!(failure.location, line_of(CODE, 2));
}

#[test]
fn a_wrong_type_gets_a_finding_only_if_the_signatures_would_not_show_it() {
    let wrong_type = |code, cause| misfit(code, SignatureError::WrongType, cause);
    assert!(
        wrong_type("pub fn count_lit(n: i8) -> u8 { 0 }", None)
            .findings
            .is_empty()
    );

    let aliased = "pub fn count_lit(n:u8,) -> u8 { 0 }\ntype u8 = i8;";
    assert_eq!(
        sentences(&wrong_type(aliased, None)),
        ["a type in its signature is not as in the stub"]
    );
    let caused = wrong_type(aliased, Some(error_at(&[("harness.rs", 30), (CODE, 2)])));
    assert_eq!(sentences(&caused), ["mismatched types"]);
    assert_eq!(caused.location, line_of(CODE, 2));
}

#[test]
fn a_driver_that_does_not_compile_has_its_error_at_the_students_line() {
    let driver = "pub fn lit_once() -> u8 { sample::count_lit(1) }";
    let mut sample = SampleExercise::with_files(
        SOLUTION,
        "call = 'lit_once', returns = 1",
        &[(DRIVERS, driver)],
    );
    assert!(sample.judge("1", returns("1")).passed());
    let error = error_at(&[(DRIVERS, 1), (CODE, 2)]);
    let failure = refused(&mut sample, SignatureError::WrongType, Some(error));
    assert!(matches!(
        failure.fault,
        Fault::CallerDoesNotCompile {
            error: Some(_),
            cause: None
        }
    ));
    assert_eq!(failure.location, line_of(CODE, 2));
    assert_eq!(sentences(&failure), ["mismatched types"]);
}
