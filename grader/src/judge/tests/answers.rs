//! Calls that return or are stopped: each expectation fails a case by itself, and only when it
//! should.

use super::sentences;
use crate::build::rustc::diagnostic::Diagnostic;
use crate::confine::Refusal;
use crate::course::{Example, Expectation, Tolerance, Value};
use crate::judge::differences::is_right;
use crate::judge::sample::{
    CODE, SETTINGS, SampleExercise, TODO, answer, line_of, panics, returns, value,
};
use crate::judge::verdict::{
    Argument, CaseStatus, CaseVerdict, Difference, Discrepancy, Fault, Finding, Invocation, Subject,
};
use crate::run::outcome::{Answer, End, Stop};
use crate::run::rules::RuleReply;
use std::time::Duration;

const DOUBLE: &str = "\npub fn double(n: i32) -> i32 {\n    n * 2\n}\n";
const DOUBLE_3: &str = "call = 'double', args = { n = 3 }, returns = 6, hint = 'Twice.'";
const BOTH: &str = "pub fn both(a: &mut u8, b: &mut u8) -> u8 { 0 }";

#[track_caller]
fn differences(case: &CaseVerdict) -> Vec<Difference> {
    match case.fault() {
        Some(Fault::WrongAnswer(differences)) => differences.clone(),
        None if case.passed() => Vec::new(),
        other => panic!("{other:?} is no wrong answer"),
    }
}

fn unequal(subject: Subject, expected: &str, actual: &str) -> Difference {
    Difference::unequal(subject, value(expected), value(actual))
}

fn rejected(subject: Subject, actual: &str) -> Difference {
    let actual = value(actual);
    Difference {
        subject,
        discrepancy: Discrepancy::Rejected { actual },
    }
}

fn after(name: &str) -> Subject {
    Subject::After(name.into())
}

/// The call returns `returned`, and leaves these values in its first parameters.
fn leaves(returned: &str, arguments: &[&str]) -> End {
    End::Returned(Answer {
        after: arguments
            .iter()
            .map(|debug| value(debug))
            .enumerate()
            .collect(),
        ..answer(returned)
    })
}

fn judge_after_rule(
    sample: &SampleExercise,
    name: &str,
    end: End,
    reply: RuleReply,
) -> CaseVerdict {
    let trial = sample.trial(name, [end]);
    sample
        .verdict_after(&[trial], &[vec![reply]])
        .cases
        .remove(0)
}

#[test]
fn a_right_answer_passes_without_a_hint() {
    let case = SampleExercise::new(DOUBLE, DOUBLE_3).judge("1", returns("6"));
    assert_eq!(case.status(), CaseStatus::Passed);
    assert!(case.failure().is_none());
    assert_eq!(case.hint, None);
}

#[test]
fn a_call_is_right_just_where_its_case_passes() {
    let cases = format!("{DOUBLE_3}\ncall = 'double', args = {{ n = 0 }}, panics = true");
    let sample = SampleExercise::new(DOUBLE, &cases);
    let ends = [
        returns("6"),
        returns("7"),
        panics(3, "zero"),
        panics(3, TODO),
        End::Stopped(Stop::StackOverflow),
    ];
    for (name, right_end) in [("1", 0), ("2", 2)] {
        let case = sample.case(name);
        for (position, end) in ends.iter().enumerate() {
            let is_right = is_right(case, &case.examples[0], end);
            assert_eq!(is_right, position == right_end, "{name}: {end:?}");
            assert_eq!(is_right, sample.judge(name, end.clone()).passed());
        }
    }
}

#[test]
fn a_wrong_answer_has_its_call_both_values_the_functions_line_and_the_hint() {
    let case = SampleExercise::new(DOUBLE, DOUBLE_3).judge("1", returns("5"));
    assert_eq!(case.status(), CaseStatus::Wrong);
    assert_eq!(differences(&case), [unequal(Subject::Result, "6", "5")]);
    assert_eq!(case.hint.as_deref(), Some("Twice."));
    let failure = case.failure().unwrap();
    assert_eq!(failure.location, line_of(CODE, 2));
    let arguments = Vec::from_iter(failure.invocation().unwrap().values());
    assert_eq!(arguments, [("n", &value("3"))]);
    assert_eq!(failure.input.as_ref().unwrap().generated, None);
}

#[test]
fn a_right_result_does_not_excuse_any_wrong_argument() {
    let case = "call = 'both', args = { a = 0, b = 0 }, returns = 0, after = { a = 1, b = 2 }";
    let sample = SampleExercise::new(BOTH, case);
    let found = |returned, arguments: [&str; 2]| {
        differences(&sample.judge("1", leaves(returned, &arguments)))
    };
    assert_eq!(found("0", ["1", "2"]), []);
    assert_eq!(found("0", ["9", "2"]), [unequal(after("a"), "1", "9")]);
    assert_eq!(found("0", ["1", "9"]), [unequal(after("b"), "2", "9")]);
    assert_eq!(
        found("9", ["1", "9"]),
        [
            unequal(Subject::Result, "0", "9"),
            unequal(after("b"), "2", "9")
        ]
    );
}

#[test]
fn files_must_be_there_with_their_exact_text() {
    let case = r#"call = 'save', files_after = { a = "1\n", empty = "" }"#;
    let sample = SampleExercise::new("pub fn save() {}", case);
    let found = |files: &[(&str, &str)]| {
        let files = files
            .iter()
            .map(|&(name, text)| (name.into(), text.into()))
            .collect();
        differences(&sample.judge(
            "1",
            End::Returned(Answer {
                files,
                ..answer("()")
            }),
        ))
    };
    assert_eq!(found(&[("a", "1\n"), ("empty", "")]), []);
    let without_line_end = unequal(Subject::File("a".into()), r#""1\n""#, r#""1""#);
    assert_eq!(found(&[("a", "1"), ("empty", "")]), [without_line_end]);
    let missing = found(&[("a", "1\n")]);
    assert_eq!(missing.len(), 1);
    assert_eq!(missing[0].subject, Subject::File("empty".into()));
    assert_eq!(missing[0].expected(), Some(&value(r#""""#)));
    assert_eq!(missing[0].actual(), None);
}

#[test]
fn a_tolerance_is_absolute_or_a_share_and_no_wider() {
    let sample = SampleExercise::new(
        "pub fn float() -> f64 { 0.0 }",
        "call = 'float', returns = 1.0
         call = 'float', returns = 0.0, tolerance = 0.1
         call = 'float', returns = -100.0, tolerance = 0.1
         call = 'float', returns = -100.0, abs_tolerance = 0.1
         call = 'float', returns = inf
         call = 'float', returns = nan",
    );
    let float = |number| {
        End::Returned(Answer {
            returned: Value::from_f64(number),
            ..answer("()")
        })
    };
    for (case, right, wrong) in [
        ("1", 1.000_000_9, 1.000_001_1),
        ("1", 0.999_999_1, 0.999_998_9),
        ("1", 1.0, f64::NAN),
        ("2", 0.09, 0.11),
        ("3", -109.0, -111.0),
        ("4", -100.09, -100.11),
        ("5", f64::INFINITY, 1.0),
        ("6", f64::NAN, 1.0),
    ] {
        assert!(
            sample.judge(case, float(right)).passed(),
            "{right} fails {case}"
        );
        assert!(
            !sample.judge(case, float(wrong)).passed(),
            "{wrong} passes {case}"
        );
    }
    let input = sample.failure("4", float(0.0)).input.unwrap();
    assert_eq!(input.tolerance, Tolerance::Absolute(0.1));
}

#[test]
fn a_star_stands_for_any_error_unless_it_is_meant_exactly() {
    let sample = SampleExercise::new(
        "pub fn parse() -> Result<u8, String> { Ok(0) }",
        "call = 'parse', returns = { Err = '*' }
         call = 'parse', returns = { Err = { exactly = '*' } }",
    );
    let passes = |case, debug| sample.judge(case, returns(debug)).passed();
    assert!(passes("1", r#"Err("odd")"#));
    assert!(!passes("1", "Ok(0)"));
    assert!(passes("2", r#"Err("*")"#));
    assert!(!passes("2", r#"Err("odd")"#));
}

#[test]
fn a_program_must_print_its_text_and_end_with_its_code() {
    let main = ("solutions/01_sample/src/main.rs", "\nfn main() {}");
    let case = "run = { args = ['a b'], stdin = 'x' }, stdout = 'sum', exit_code = 3";
    let sample = SampleExercise::with_files("", case, &[main]);
    let ends = |stdout, code| {
        let after = [(
            crate::course::rust::function::EXIT_CODE_POSITION,
            value(code),
        )]
        .into();
        sample.judge(
            "1",
            End::Returned(Answer {
                after,
                ..answer(stdout)
            }),
        )
    };
    assert!(ends(r#""sum""#, "3").passed());
    assert_eq!(
        differences(&ends(r#""sum""#, "0")),
        [unequal(Subject::ExitCode, "3", "0")]
    );
    let case = ends(r#""sum ""#, "3");
    assert_eq!(
        differences(&case),
        [unequal(Subject::Stdout, r#""sum""#, r#""sum ""#)]
    );
    assert!(case.is_program() && !case.is_test());
    let failure = case.failure().unwrap();
    assert_eq!(
        failure.location,
        line_of("exercises/01_sample/src/main.rs", 2)
    );
    let run = Invocation::Program {
        args: vec!["a b".into()],
        stdin: "x".into(),
    };
    assert_eq!(failure.invocation(), Some(&run));
}

#[test]
fn a_rule_fails_a_case_whose_values_are_right() {
    let sample = SampleExercise::new(DOUBLE, DOUBLE_3);
    let case = judge_after_rule(
        &sample,
        "1",
        returns("6"),
        RuleReply::Found(Finding::saying("No.")),
    );
    assert_eq!(case.status(), CaseStatus::Wrong);
    assert_eq!(differences(&case), []);
    assert_eq!(sentences(case.failure().unwrap()), ["No."]);

    let case = judge_after_rule(
        &sample,
        "1",
        returns("6"),
        RuleReply::NoContent(value("None")),
    );
    assert_eq!(
        sentences(case.failure().unwrap()),
        ["There is an answer here, and yours is `None`."]
    );
}

#[test]
fn a_rejected_answer_shows_the_parts_of_which_no_value_is_expected_in_their_order() {
    let sample = SampleExercise::new(
        &format!("{BOTH}\npub fn bump(a: &mut u8) {{}}"),
        "call = 'both', args = { a = 0, b = 0 }, after = { b = 2 }, files_after = { f = '' }
         call = 'bump', args = { a = 0 }, files_after = { f = '' }",
    );
    let objection = || RuleReply::Found(Finding::saying("No."));
    let shown = differences(&judge_after_rule(
        &sample,
        "1",
        leaves("7", &["8", "9"]),
        objection(),
    ));
    let wanted = [
        rejected(Subject::Result, "7"),
        rejected(after("a"), "8"),
        unequal(after("b"), "2", "9"),
    ];
    assert_eq!(shown[..3], wanted);
    assert_eq!(shown[3].subject, Subject::File("f".into()));
    assert_eq!(shown[0].expected(), None);
    assert_eq!(shown[0].actual(), Some(&value("7")));

    let unit = judge_after_rule(&sample, "2", leaves("()", &["8"]), objection());
    let subjects = differences(&unit)
        .into_iter()
        .map(|difference| difference.subject);
    assert_eq!(
        Vec::from_iter(subjects),
        [after("a"), Subject::File("f".into())]
    );
}

#[test]
fn lists_of_numbers_are_shown_by_the_type_of_their_own_part() {
    let sample = SampleExercise::new(
        "pub fn fill(rows: &mut Vec<Vec<i64>>) -> u8 { 0 }\npub fn rows() -> Vec<Vec<i64>> { vec![] }",
        "call = 'fill', args = { rows = [[0]] }, after = { rows = [[1]] }
         call = 'rows', returns = [[1]]",
    );
    for case in [
        sample.judge("1", leaves("0", &["[[2]]"])),
        sample.judge("2", returns("[[2]]")),
    ] {
        let difference = differences(&case).remove(0);
        assert!(difference.expected().unwrap().is_plain_rows());
        assert!(difference.actual().unwrap().is_plain_rows());
    }
}

#[test]
fn a_generated_case_fails_at_its_first_wrong_example_and_passes_only_if_all_were_run() {
    let mut sample = SampleExercise::new(
        "use grader_kit::Rng;\npub fn roll(rng: &mut Rng) -> u8 { 4 }",
        "call = 'roll', generate = { count = 3 }",
    );
    let case = &mut sample.exercise.cases[0];
    let four = Expectation::of_result(&case.function, value("4"), Tolerance::EXACT);
    let seeded = |seed| Example {
        args: vec![value(seed)],
        expectations: vec![four.clone()],
    };
    case.examples = ["10", "11", "12"].map(seeded).into();
    let judge = |ends: &[End]| {
        sample
            .verdict(&[sample.trial("1", ends.to_vec())])
            .cases
            .remove(0)
    };

    let case = judge(&["4", "5", "6"].map(returns));
    assert_eq!(differences(&case), [unequal(Subject::Result, "4", "5")]);
    let failure = case.failure().unwrap();
    assert_eq!(failure.example(), 1);
    assert_eq!(failure.input.as_ref().unwrap().generated, Some(3));
    let arguments = vec![Argument::Rng { name: "rng".into() }];
    assert_eq!(
        failure.invocation(),
        Some(&Invocation::Function {
            arguments,
            seed: Some(11)
        })
    );

    assert!(judge(&["4"; 3].map(returns)).passed());
    for ends in [
        &[returns("4"), returns("4"), End::NotRun][..],
        &["4"; 2].map(returns),
        &[],
    ] {
        assert_eq!(judge(ends).status(), CaseStatus::NotRun);
    }

    let mut trial = sample.trial("1", ["4"; 3].map(returns));
    for (outcome, millis) in trial.outcomes.iter_mut().zip([1, 7, 2]) {
        outcome.cpu_time = Duration::from_millis(millis);
    }
    assert_eq!(
        sample.verdict(&[trial]).cases[0].cpu_time,
        Duration::from_millis(7)
    );
}

#[test]
fn a_stopped_call_has_its_groups_limits_and_words_but_not_the_cases_hint() {
    let settings = "[groups.double]\ntime_ms = 77\ntoo_slow = 'Shift.'";
    let sample = SampleExercise::with_files(DOUBLE, DOUBLE_3, &[(SETTINGS, settings)]);
    let case = sample.judge("1", End::Stopped(Stop::Waited));
    assert_eq!(case.hint, None);
    let Some(Fault::Stopped {
        limits, too_slow, ..
    }) = case.fault()
    else {
        panic!("{case:?}");
    };
    assert_eq!(limits.time, Duration::from_millis(77));
    assert_eq!(too_slow.as_deref(), Some("Shift."));
    for (stop, status) in [
        (Stop::OutOfTime { memory_mb: None }, CaseStatus::TimedOut),
        (Stop::Flooded, CaseStatus::TimedOut),
        (Stop::TooLarge, CaseStatus::Wrong),
        (Stop::OutOfMemory, CaseStatus::OutOfMemory),
        (Stop::Exited(0), CaseStatus::Crashed),
    ] {
        assert_eq!(sample.judge("1", End::Stopped(stop)).status(), status);
    }
}

#[test]
fn what_the_sandbox_refused_is_told_only_if_finished_code_then_fails() {
    let mut sample = SampleExercise::new(DOUBLE, DOUBLE_3);
    let refused = |sample: &SampleExercise, end| {
        let mut trial = sample.trial("1", [end]);
        trial.outcomes[0].refusal = Some(Refusal::Socket);
        sample.verdict(&[trial])
    };
    let wrong = refused(&sample, returns("5"));
    assert!(matches!(wrong.refusal(), Some(Refusal::Socket)));
    assert!(sentences(wrong.cases[0].failure().unwrap())[0].starts_with("The code opens a socket"));
    assert!(refused(&sample, returns("6")).refusal().is_none());
    assert!(refused(&sample, panics(3, TODO)).refusal().is_none());
    sample.write_code("pub fn double(n: i32) -> i32 { todo!() }");
    assert!(refused(&sample, panics(1, TODO)).refusal().is_none());
}

#[test]
fn a_failure_has_the_warnings_of_its_own_function_and_of_helpers() {
    let solution = "pub fn double(n: i32) -> i32 { 0 }\npub fn other() {}\nfn helper() {}";
    let mut sample = SampleExercise::new(solution, DOUBLE_3);
    let warning = |line| Diagnostic {
        is_error: false,
        code: Some("unused_variables".into()),
        locations: Vec::from_iter(line_of(CODE, line)),
        ..Diagnostic::error(format!("on line {line}"))
    };
    sample.program().warnings = [1, 2, 3].map(warning).into();
    let warnings = sample.failure("1", returns("0")).warnings;
    let messages = Vec::from_iter(warnings.iter().map(|warning| &warning.message));
    assert_eq!(messages, ["on line 1", "on line 3"]);
}
