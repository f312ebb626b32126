//! `tests/zips/verdicts-by-6c750f1.json` has what that release stored for one student with many
//! kinds of fault: each exercise's verdict, and the report that the release drew from it. The
//! reports lack their `failure` fields, which need the course's types.

use super::from_format_2;
use crate::course::{ExpectedPanic, Tolerance, Value};
use crate::judge::note::ExerciseNote;
use crate::judge::suspect::Slip;
use crate::judge::verdict::{
    Difference, Discrepancy, ExerciseVerdict, Failure, Fault, Invocation, Subject, TestFailure,
};
use crate::report::ci::json::ExerciseReport;
use crate::run::outcome::Stop;
use serde_json::{Value as Json, json};

fn stored() -> Vec<Json> {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/zips/verdicts-by-6c750f1.json"
    );
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn stored_verdict(exercise: &str) -> Json {
    let mut verdicts = stored()
        .into_iter()
        .map(|mut result| result["verdict"].take());
    verdicts
        .find(|verdict| verdict["step"]["name"] == exercise)
        .unwrap()
}

fn converted(stored: Json) -> ExerciseVerdict {
    serde_json::from_value(from_format_2(stored).unwrap()).unwrap()
}

/// The failure of the first case of this function.
fn failure_of<'v>(verdict: &'v ExerciseVerdict, function: &str) -> &'v Failure {
    let case = verdict.cases.iter().find(|case| case.function == function);
    case.unwrap().failure().unwrap()
}

#[track_caller]
fn first_difference(failure: &Failure) -> &Difference {
    match &failure.fault {
        Fault::WrongAnswer(differences) => &differences[0],
        other => panic!("{other:?} is no wrong answer"),
    }
}

#[test]
fn a_converted_verdict_gives_the_report_that_the_release_drew() {
    for result in stored() {
        let verdict = converted(result["verdict"].clone());
        let drawn = serde_json::to_value(ExerciseReport::of(&verdict, None)).unwrap();
        // Reports explain one difference more closely than that release did.
        let then = result["report"].to_string().replace(
            "They differ only in the spaces or line ends after the last visible character.",
            "Yours also has a line end, at the start of line 2.",
        );
        let then: Json = serde_json::from_str(&then).unwrap();
        for field in [
            "status",
            "score",
            "max_score",
            "groups",
            "notes",
            "compile_errors",
        ] {
            assert_eq!(drawn[field], then[field], "{field} of {}", verdict.exercise);
        }
        assert_eq!(verdict.cases.len(), then["cases"].as_array().unwrap().len());
        for number in 0..verdict.cases.len() {
            assert_eq!(drawn["cases"][number], then["cases"][number]);
        }
    }
}

#[test]
fn faults_of_calls_get_their_own_variants() {
    let verdict = converted(stored_verdict("calls"));
    let failure = |function| failure_of(&verdict, function);
    assert!(
        matches!(&failure("root").fault, Fault::MissingPanic { wanted, .. } if wanted.text() == "negative")
    );
    assert!(
        matches!(&failure("half").fault, Fault::WrongPanic { message, .. } if message == "uneven")
    );
    assert!(matches!(failure("sign").fault, Fault::Unfinished));
    assert!(matches!(failure("total").fault, Fault::BrokenConstraint));
    assert!(failure("total").input.is_none());
    assert!(failure("absent").input.is_none());
}

#[test]
fn signs_nulls_and_magic_names_become_variants() {
    let mut stored = stored_verdict("calls");
    let mut cases = stored["cases"].as_array_mut().unwrap().iter_mut();
    let spin = cases.find(|case| case["function"] == "spin").unwrap();
    spin["failure"]["fault"]["stopped"]["stop"]["out_of_time"]["memory_mb"] = json!(0);
    let verdict = converted(stored);
    let failure = |function| failure_of(&verdict, function);
    let unknown_memory = Stop::OutOfTime { memory_mb: None };
    assert!(
        matches!(&failure("spin").fault, Fault::Stopped { stop, .. } if *stop == unknown_memory)
    );

    let tolerance = |function| failure(function).input.as_ref().unwrap().tolerance;
    assert_eq!(tolerance("third"), Tolerance::Absolute(0.01));
    assert_eq!(tolerance("sum_to"), Tolerance::RelativeOrAbsolute(1e-6));

    let difference = |function| first_difference(failure(function));
    assert_eq!(difference("parse").expected(), Some(&Value::any_err()));
    assert!(matches!(
        difference("light").discrepancy,
        Discrepancy::Rejected { .. }
    ));
    assert_eq!(
        failure("light").findings[0].cells_in(&Subject::Result),
        [(0, 0)]
    );
    assert!(matches!(
        difference("save").discrepancy,
        Discrepancy::MissingFile { .. }
    ));

    let recognised = verdict.cases.iter().find_map(|case| case.mistake.as_ref());
    assert_eq!(recognised.unwrap().name, "squares");
}

#[test]
fn a_programs_result_becomes_its_output() {
    let verdicts = stored()
        .into_iter()
        .map(|mut result| converted(result["verdict"].take()));
    let mut subjects = Vec::new();
    for case in verdicts.flat_map(|verdict| verdict.cases) {
        if let (true, Some(Fault::WrongAnswer(differences))) = (case.is_program(), case.fault()) {
            subjects.extend(differences.iter().map(|wrong| wrong.subject.clone()));
        }
    }
    assert_eq!(subjects, [Subject::Stdout, Subject::ExitCode]);
}

#[test]
fn a_panic_without_words_allows_any_message() {
    let stored = stored_verdict("calls")
        .to_string()
        .replace(r#"["negative"]"#, "[]");
    let verdict = converted(serde_json::from_str(&stored).unwrap());
    let fault = &failure_of(&verdict, "root").fault;
    assert!(matches!(
        fault,
        Fault::MissingPanic {
            wanted: ExpectedPanic::AnyMessage,
            ..
        }
    ));
}

#[test]
fn suspects_and_panic_lines_are_taken_out_of_the_warnings() {
    let verdict = converted(stored_verdict("sign"));
    let suspect = &failure_of(&verdict, "sign").suspects[0];
    assert_eq!(suspect.slip, Slip::Unfinished);
    assert_eq!(&suspect.line.text[suspect.line.marked.clone()], "todo");

    let verdict = converted(stored_verdict("calls"));
    let failure = |function| failure_of(&verdict, function);
    assert!(failure("sum_to").warnings.is_empty());
    assert_eq!(failure("sum_to").suspects.len(), 1);
    assert_eq!(failure("root").warnings.len(), 1);
    assert!(failure("last").warnings.is_empty());
    let panic_line = failure("last").panic_line.as_ref().unwrap();
    assert!(panic_line.text.starts_with("\tlet größe"));
    assert_eq!(panic_line.marked, 1..panic_line.text.len());
}

#[test]
fn faults_of_tests_and_programs_get_their_own_variants() {
    let verdict = converted(stored_verdict("stack"));
    let fault = |name: &str| {
        let case = verdict.cases.iter().find(|case| case.name == name);
        case.unwrap().fault().unwrap()
    };
    assert!(matches!(
        fault("keeps_items"),
        Fault::FailedTest(TestFailure::UnequalSides { .. })
    ));
    assert!(matches!(
        fault("starts_empty"),
        Fault::FailedTest(TestFailure::Panicked)
    ));
    assert!(matches!(
        fault("is_sound"),
        Fault::FailedTest(TestFailure::ReturnedError)
    ));
    assert!(matches!(fault("has_no_top"), Fault::MissingPanic { .. }));
    assert!(matches!(
        fault("is_flat"),
        Fault::CallerDoesNotCompile {
            error: Some(_),
            cause: Some(_)
        }
    ));
    assert!(
        matches!(fault("clears"), Fault::NotStarted { signature, .. } if signature == "pub fn clear(&mut self)")
    );

    let verdict = converted(stored_verdict("echo"));
    assert!(verdict.cases.iter().all(|case| case.is_program()));
    let run = Invocation::Program {
        args: vec!["a b".into()],
        stdin: "x\n".into(),
    };
    assert_eq!(verdict.cases[1].failure().unwrap().invocation(), Some(&run));
}

#[test]
fn private_inputs_refusals_and_stand_in_types_are_kept() {
    let mut stored = stored_verdict("stack");
    stored["inherits_faults"] = json!(true);
    let driver = &mut stored["cases"][0];
    driver["hidden"] = json!(true);
    driver["is_private"] = json!(true);
    driver["failure"]["refusal"] = json!("socket");
    // The compiler refuses nothing where a type stands in for another.
    driver["failure"]["warnings"] = json!([]);
    let verdict = converted(stored);
    assert!(verdict.inherits_faults);
    assert!(verdict.cases[0].is_private());
    assert!(verdict.refusal().is_some());
    assert!(matches!(
        verdict.cases[0].fault(),
        Some(Fault::StandInType(_))
    ));
}

#[test]
fn every_kind_of_note_keeps_its_words() {
    let sentences = [
        "This exercise builds on 01 a_b, 02 c, which do not pass yet. The fault may be there: start with `grader check 01`.",
        "The result stands, but the search for its cause failed.",
        "The result stands, but the search for its cause failed: the disk is full.",
        "The search for the faulty line stopped at its limit, after 720 small changes.",
        "The search for the faulty line was skipped, as this code or its tests can use files, processes, the network, a crate or `unsafe`, and there is no sandbox.",
        "The search for the faulty line was skipped, as the code is too large, or too deeply nested.",
        "The search for the faulty line was skipped, as the failing cases take too many steps.",
        "The search for the faulty line was skipped, as the grader cannot rewrite this code.",
        "The search for the faulty line was skipped, as this machine could not build or run the changed code.",
    ];
    let mut stored = stored_verdict("sign");
    stored["notes"] = json!(sentences);
    let notes: Vec<String> = converted(stored)
        .notes
        .iter()
        .map(ExerciseNote::to_string)
        .collect();
    assert_eq!(notes, sentences);
}

#[test]
fn what_no_release_wrote_is_refused() {
    assert!(from_format_2(json!({ "step": 1 })).is_err());
    let mut stored = stored_verdict("sign");
    stored["notes"] = json!(["Well done."]);
    assert!(from_format_2(stored).is_err());
    let mut stored = stored_verdict("sign");
    stored["cases"][0]["failure"] = Json::Null;
    assert!(from_format_2(stored).is_err());
}
