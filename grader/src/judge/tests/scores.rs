//! Groups and their points, objections to how code is written, and what a student sees of it all.

use crate::course::Visibility;
use crate::judge::note::ExerciseNote;
use crate::judge::sample::{CODE, SETTINGS, SampleExercise, TODO, line_of, panics, returns};
use crate::judge::suspect::{Blame, MarkedLine, Slip, Suspect};
use crate::judge::verdict::{
    CaseResult, CaseStatus, CaseVerdict, ExerciseStatus, ExerciseVerdict, Failure, Fault,
    RecognisedMistake, Summary,
};
use crate::judge::{is_open_to_objection, overrule};
use crate::run::Trial;
use crate::run::outcome::{End, Stop};

const SOLUTION: &str = "pub fn first() -> u8 { todo!() }\npub fn second() -> u8 { todo!() }";
const POINTS: &str = "[groups.first]\npoints = 2\nhidden_points = 3\n[groups.second]\npoints = 7";

/// Cases 1 and 2 are worth 2 points, the hidden cases 3 and 4 are worth 3, and case 5 is worth 7.
fn sample() -> SampleExercise {
    let cases = "call = 'first', returns = 1, hint = 'One.'
                 call = 'first', returns = 1
                 call = 'first', returns = 1, hidden = true, hint = 'A secret.'
                 call = 'first', returns = 1, hidden = true
                 call = 'second', returns = 1";
    SampleExercise::with_files(SOLUTION, cases, &[(SETTINGS, POINTS)])
}

/// Each letter says how the case of its position ends: `p` passes, `w` is wrong, `c` crashes, `t`
/// reaches its function's `todo!()`, `n` is not run, and `-` is not checked.
fn trials<'s>(sample: &'s SampleExercise, ends: &str) -> Vec<Trial<'s>> {
    let trial = |(letter, number): (char, u32)| {
        let end = match letter {
            'p' => returns("1"),
            'w' => returns("171"),
            'c' => End::Stopped(Stop::Exited(171)),
            't' => panics(if number < 5 { 1 } else { 2 }, TODO),
            'n' => End::NotRun,
            _ => return None,
        };
        Some(sample.trial(&number.to_string(), [end]))
    };
    ends.chars().zip(1..).filter_map(trial).collect()
}

fn verdict(ends: &str) -> ExerciseVerdict {
    let sample = sample();
    sample.verdict(&trials(&sample, ends))
}

/// The cases that a student sees in place of those that are kept from them.
fn stand_ins(verdict: ExerciseVerdict) -> Vec<CaseVerdict> {
    let mut cases = verdict.without_hidden().cases;
    cases.retain(|case| !case.is_visible());
    cases
}

#[test]
fn a_group_earns_all_its_points_or_none() {
    for (ends, score) in [
        ("ppppp", 12),
        ("wpppp", 10),
        ("pnppp", 10),
        ("pppcp", 9),
        ("ppppw", 5),
        ("wwwww", 0),
    ] {
        let verdict = verdict(ends);
        assert_eq!(verdict.score(), score, "{ends}");
        assert_eq!(verdict.max_score(), 12, "{ends}");
        assert_eq!(verdict.passed(), score == 12, "{ends}");
    }
}

#[test]
fn a_group_counts_only_if_all_its_cases_were_checked() {
    let summary = Summary::of(&verdict("p-pp-"));
    assert_eq!(
        summary,
        Summary {
            status: ExerciseStatus::Passed,
            score: 3,
            max_score: 3
        }
    );
}

#[test]
fn an_exercise_is_not_started_only_if_none_of_its_cases_is() {
    assert_eq!(verdict("ttttt").status(), ExerciseStatus::NotStarted);
    assert_eq!(verdict("ttttp").status(), ExerciseStatus::Failed);
    assert_eq!(verdict("ppppn").status(), ExerciseStatus::Failed);
}

#[test]
fn the_failure_to_work_on_is_visible_and_in_started_code_if_there_is_one() {
    let first = |ends| verdict(ends).first_failure().map(|case| case.name.clone());
    assert_eq!(first("pwwww").unwrap(), "2");
    assert_eq!(first("ttttw").unwrap(), "5");
    assert_eq!(first("ppwpt").unwrap(), "5");
    assert_eq!(first("nppwp").unwrap(), "4");
    assert_eq!(first("ppppn"), None);
}

#[test]
fn statuses_say_whether_the_code_ran_and_misbehaved() {
    let cases = verdict("pwctn").cases;
    let ran = Vec::from_iter(cases.iter().map(|case| case.status().ran()));
    assert_eq!(ran, [true, true, true, false, false]);
    let misbehaved = Vec::from_iter(cases.iter().map(|case| case.status().misbehaved()));
    assert_eq!(misbehaved, [false, true, true, false, false]);
    assert!(!CaseStatus::NotBuilt.ran());
}

#[test]
fn an_objection_fails_the_started_cases_of_its_function_and_costs_their_points() {
    let sample = sample();
    let trials = trials(&sample, "wtppp");
    let mut verdict = sample.verdict(&trials);
    assert_eq!(verdict.score(), 10);
    let objection = (
        &*sample.case("1").function,
        Failure::new(Fault::BrokenConstraint),
    );
    overrule(&mut verdict, &sample.exercise, &trials, &[objection]);
    let overruled = Vec::from_iter(verdict.cases.iter().map(CaseVerdict::breaks_constraint));
    assert_eq!(overruled, [true, false, true, true, false]);
    assert_eq!(verdict.cases[0].hint, None);
    assert_eq!(verdict.score(), 7);
}

#[test]
fn nothing_objects_to_a_call_that_is_only_looked_at() {
    let mut sample = SampleExercise::new(SOLUTION, "call = 'first', returns = 1");
    sample.exercise.cases[0].examples[0].expectations.clear();
    let trials = trials(&sample, "p");
    assert!(!is_open_to_objection(
        &trials[0],
        &sample.verdict(&trials).cases[0]
    ));
}

#[test]
fn a_hidden_group_becomes_one_case_that_says_only_whether_it_passed() {
    for (ends, status) in [
        ("ppppp", CaseStatus::Passed),
        ("ppwpp", CaseStatus::Wrong),
        ("ccccp", CaseStatus::Wrong),
        ("pppcp", CaseStatus::Wrong),
    ] {
        let whole = verdict(ends);
        let shown = whole.clone().without_hidden();
        let names = Vec::from_iter(shown.cases.iter().map(|case| &case.name));
        assert_eq!(names, ["1", "2", "5", "hidden cases of first"]);
        assert_eq!(shown.cases[3].status(), status, "{ends}");
        assert_eq!(shown.score(), whole.score());
        let stored = serde_json::to_string(&shown.cases[3]).unwrap();
        assert!(
            !stored.contains("171") && !stored.contains("secret"),
            "{stored}"
        );
    }
}

#[test]
fn hidden_cases_are_called_not_started_or_not_built_only_if_the_visible_ones_show_that() {
    let status = |verdict| stand_ins(verdict)[0].status();
    assert_eq!(status(verdict("ttttp")), CaseStatus::NotStarted);
    assert_eq!(status(verdict("ptttt")), CaseStatus::Wrong);
    let unbuilt_from = |first: usize| {
        let mut verdict = verdict("wwwwp");
        for case in &mut verdict.cases[first..4] {
            case.result = CaseResult::Failed(Box::new(Failure::new(Fault::DoesNotCompile)));
        }
        verdict
    };
    assert_eq!(status(unbuilt_from(0)), CaseStatus::NotBuilt);
    assert_eq!(status(unbuilt_from(1)), CaseStatus::Wrong);
}

#[test]
fn private_inputs_are_mentioned_only_where_they_alone_cost_the_points() {
    let mut sample = sample();
    let twin = sample
        .exercise
        .cases
        .iter_mut()
        .find(|case| case.name == "2");
    twin.unwrap().visibility = Visibility::Private;
    let shown = |ends| stand_ins(sample.verdict(&trials(&sample, ends)));
    assert!(shown("pp--p").is_empty());
    assert!(shown("ww--p").is_empty());
    let alone = shown("pw--w");
    assert_eq!(alone.len(), 1);
    assert_eq!(
        alone[0].name,
        "first, on inputs that the handout does not have"
    );
    assert!(alone[0].is_private() && !alone[0].is_in_hidden_group());
    assert!(alone[0].failure().is_none() && !alone[0].passed());
}

#[test]
fn what_diagnosis_adds_goes_first_and_changes_no_score() {
    let mut verdict = verdict("wpppp");
    let case = &mut verdict.cases[0];
    case.mistake = Some(RecognisedMistake {
        name: "zero".into(),
        hint: "Not zero.".into(),
    });
    assert_eq!(Vec::from_iter(case.hints()), ["Not zero.", "One."]);
    let failure = case.failure_mut().unwrap();
    assert_eq!(failure.best_location().cloned(), line_of(CODE, 1));
    let line = MarkedLine {
        location: line_of(CODE, 9).unwrap(),
        text: "0".into(),
        marked: 0..1,
    };
    failure.suspects.push(Suspect {
        blame: Blame::Whole,
        setting: None,
        line,
        slip: Slip::Value,
    });
    assert_eq!(failure.best_location().cloned(), line_of(CODE, 9));

    assert!(!verdict.is_doubtful());
    verdict
        .notes
        .push(ExerciseNote::DiagnosisFailed { reason: None });
    assert!(verdict.is_doubtful());
    assert_eq!(verdict.score(), 10);
}
