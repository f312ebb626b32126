//! Finds the visible case that has the input of a student's own call.

use crate::checking::Checker;
use crate::course::{Case, Example, Exercise, FunctionKind, Tolerance};

/// Gives that case, with only the example that has this input. Of several, the one that the call
/// started from comes first, and then one that knows the whole answer.
pub fn case_with_input_of(checker: &Checker, exercise: &Exercise, call: &Case) -> Option<Case> {
    if matches!(
        call.function.kind,
        FunctionKind::Test | FunctionKind::Review
    ) {
        return None;
    }
    let is_ungenerated = |case: &Case| is_comparable(case, call) && case.examples.is_empty();
    // The call's own answer is shown even if the examples cannot be made.
    let loaded = (exercise.cases.iter().any(is_ungenerated))
        .then(|| checker.load_one(exercise.id()).ok())
        .flatten();
    let cases = loaded.as_ref().unwrap_or(exercise).cases.iter();
    let input = &call.examples[0].args;
    let has_input = |example: &&Example| {
        let mut pairs = input.iter().zip(&example.args);
        pairs.all(|(own, given)| own.matches(given, Tolerance::EXACT))
    };
    let (case, example) = cases
        .filter(|case| is_comparable(case, call))
        .filter_map(|case| Some((case, case.examples.iter().find(has_input)?)))
        .min_by_key(|(case, _)| (case.name != call.name, case.has_rules()))?;
    Some(Case {
        examples: vec![example.clone()],
        ..case.clone()
    })
}

/// Files are input too, and those that the case expects must have been read back.
fn is_comparable(case: &Case, call: &Case) -> bool {
    case.is_visible()
        && case.expects_something()
        && case.function.name == call.function.name
        && case.function.kind == call.function.kind
        && case.files == call.files
        && (case.files_after()).all(|(name, _)| call.files_to_show.contains(name))
}
