//! Finds the steps of a recording at which a choice has just been taken back.
//!
//! A backtrack is a cell that is emptied. In a call without any, it is a recursive call that fails,
//! or else a list that gets shorter.

use super::grids::grids_in;
use crate::diagnose::recording::map::SiteKind;
use crate::diagnose::recording::trace::Trace;

/// The first of these signs that a call shows at all is taken for its way to go back.
const SIGNS: [fn(&Trace, usize) -> bool; 3] = [empties_a_cell, fails_in_recursion, shortens_a_list];

/// A variable that a line has changed, with its texts before and after that line.
struct ChangedVariable<'t> {
    name: &'t str,
    old: &'t str,
    new: &'t str,
}

/// The positions of the backtracks among the trace's steps, in order.
pub fn find(trace: &Trace) -> Vec<usize> {
    let showing = |sign: &fn(&Trace, usize) -> bool| -> Vec<usize> {
        (1..trace.steps.len())
            .filter(|&at| sign(trace, at))
            .collect()
    };
    let mut found = SIGNS.iter().map(showing);
    found.find(|steps| !steps.is_empty()).unwrap_or_default()
}

fn empties_a_cell(trace: &Trace, at: usize) -> bool {
    changes(trace, at).any(|ChangedVariable { name, old, new }| {
        let mut grids = grids_in(name, old).into_iter().zip(grids_in(name, new));
        grids.any(|(old, new)| {
            let mut cells = old.rows.iter().flatten().zip(new.rows.iter().flatten());
            cells.any(|(&old, &new)| old != 0 && new == 0)
        })
    })
}

fn fails_in_recursion(trace: &Trace, at: usize) -> bool {
    let step = &trace.steps[at];
    let is_failure =
        |result: &str| matches!(result, "None" | "false") || result.starts_with("Err(");
    let mut callers = step.frame.stack().skip(1);
    step.shown_result().is_some_and(is_failure)
        && callers.any(|caller| caller.function == step.frame.function)
}

fn shortens_a_list(trace: &Trace, at: usize) -> bool {
    changes(trace, at).any(|ChangedVariable { old, new, .. }| {
        let dropped = new
            .strip_suffix(']')
            .and_then(|kept| old.strip_prefix(kept));
        dropped.is_some_and(|dropped| dropped.starts_with(", ") || new == "[]")
    })
}

/// The variables that the line before this step has changed in the same call.
fn changes(trace: &Trace, at: usize) -> impl Iterator<Item = ChangedVariable<'_>> {
    let step = &trace.steps[at];
    let starts_turn = trace.site(&step.frame).kind == SiteKind::Turn;
    let variables = step.frame.variables.iter();
    variables
        .filter(move |variable| variable.since == step.number && !starts_turn)
        .filter_map(move |new| {
            let before = &trace.previous_in_call(at)?.frame;
            let old = before.variable(new.id)?;
            // A variable that is declared anew has taken nothing back.
            let was_in_scope = trace.site(before).scope.contains(&new.id);
            was_in_scope.then(|| ChangedVariable {
                name: trace.name(new),
                old: &old.text,
                new: &new.text,
            })
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::recording::script::Script;
    use crate::run::listening::Heard;

    /// The backtracks of a call whose variables take these texts, with a step after each pair.
    fn backtracks(texts: &[[&str; 2]]) -> Vec<usize> {
        let mut script = Script::of("fn f(grid: Grid, path: Vec<u8>) {\ng();\n}");
        script.enter("f");
        for [grid, path] in texts {
            script.set("grid", grid).set("path", path).step(2);
        }
        find(&script.finish(Heard::Stopped))
    }

    #[test]
    fn a_shorter_list_counts_only_where_no_cell_is_emptied() {
        let mut texts = vec![["[[1]]", "[1, 2]"], ["[[2]]", "[1]"], ["[[2]]", "[12]"]];
        assert_eq!(backtracks(&texts), [1]);
        texts.push(["[[0]]", "[12]"]);
        assert_eq!(backtracks(&texts), [3]);
    }

    #[test]
    fn only_an_inner_call_that_fails_goes_back() {
        let mut script = Script::of("fn f() -> bool {\nf()\n}");
        script.enter("f").step(2).enter("f").step(2);
        script.returns(false).returns(false);
        assert_eq!(find(&script.finish(Heard::Returned)), [2]);
    }
}
