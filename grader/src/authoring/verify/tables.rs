//! Groups that a table of the handout's inputs and answers would pass.

use crate::course::{Case, Exercise, FunctionKind, Problem};
use crate::support::words::join;
use std::collections::HashSet;

/// One warning for each exercise that has such groups. Tests and functions without input are left
/// out, as no generated case could help them.
pub fn open_groups(exercise: &Exercise) -> Option<Problem> {
    let visible = exercise.cases.iter().filter(|case| case.is_visible());
    let known: HashSet<_> = visible.flat_map(calls).collect();
    let is_open = |number: &usize| {
        let group = &exercise.groups[*number];
        let mut cases = (exercise.cases.iter()).filter(|case| exercise.group_of(case) == *number);
        let takes_input = |case: &Case| {
            case.function.kind != FunctionKind::Test && !case.function.params.is_empty()
        };
        !group.hidden
            && group.points > 0
            && cases.clone().any(takes_input)
            && cases.all(|case| calls(case).all(|call| known.contains(&call)))
    };
    let open = (0..exercise.groups.len()).filter(is_open);
    let names = join(
        open.map(|number| format!("`{}`", exercise.groups[number].name)),
        ", ",
    );
    (!names.is_empty()).then(|| {
        Problem::new(
            format!(
                "in {}, a table of the handout's answers would pass {names}",
                exercise.id()
            ),
            "give each a generated case with many possible inputs, and grading adds private ones",
        )
    })
}

fn calls(case: &Case) -> impl Iterator<Item = impl Eq + std::hash::Hash> {
    (case.examples.iter()).map(|example| (&case.function.name, &example.args))
}
