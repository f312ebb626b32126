//! Tells the steps of a recording at which a choice has just been taken back.
//!
//! A backtrack is a cell that is emptied. In a call without any, it is a recursive call that fails,
//! or else a list that gets shorter.

use super::grids::grids_in;
use crate::diagnose::recording::map::{CodeMap, SiteKind};
use crate::diagnose::recording::trace::{Step, Trace};

/// A sign of going back.
pub type BacktrackSign = fn(&CodeMap, &Step) -> bool;

/// The first of these signs that a call shows at all is taken for its way to go back.
const SIGNS: [BacktrackSign; 3] = [empties_a_cell, fails_in_recursion, shortens_a_list];

/// A variable that a line has changed, with its texts before and after that line.
struct ChangedVariable<'t> {
    old: &'t str,
    new: &'t str,
}

pub fn sign_in(trace: &Trace) -> BacktrackSign {
    let is_shown = |sign: &BacktrackSign| trace.steps.iter().any(|step| sign(&trace.map, step));
    SIGNS.into_iter().find(is_shown).unwrap_or(SIGNS[0])
}

pub fn empties_a_cell(map: &CodeMap, step: &Step) -> bool {
    changes(map, step).any(|ChangedVariable { old, new }| {
        let mut grids = grids_in("", old).into_iter().zip(grids_in("", new));
        grids.any(|(old, new)| {
            let mut cells = old.rows.iter().flatten().zip(new.rows.iter().flatten());
            cells.any(|(&old, &new)| old != 0 && new == 0)
        })
    })
}

fn fails_in_recursion(_: &CodeMap, step: &Step) -> bool {
    let is_failure =
        |result: &str| matches!(result, "None" | "false") || result.starts_with("Err(");
    let mut callers = step.frame.stack().skip(1);
    step.shown_result().is_some_and(is_failure)
        && callers.any(|caller| caller.function == step.frame.function)
}

fn shortens_a_list(map: &CodeMap, step: &Step) -> bool {
    changes(map, step).any(|ChangedVariable { old, new }| {
        let dropped = new
            .strip_suffix(']')
            .and_then(|kept| old.strip_prefix(kept));
        dropped.is_some_and(|dropped| dropped.starts_with(", ") || new == "[]")
    })
}

/// The variables that the line before this step has changed in the same call. One that is declared
/// anew has taken nothing back.
fn changes<'s>(map: &'s CodeMap, step: &'s Step) -> impl Iterator<Item = ChangedVariable<'s>> {
    let variables = step.frame.variables.iter();
    let changed = variables.filter(|variable| variable.since == step.number);
    changed.filter_map(|new| {
        let before = step.earlier.as_ref()?;
        map.sites[before.read_at?].variable(new.id)?;
        let site = &map.sites[step.frame.site?];
        let own_loop = site.loops.last().filter(|_| site.kind == SiteKind::Turn);
        let is_bound_anew = own_loop.is_some_and(|&own| map.loops[own].variables.contains(&new.id));
        (!is_bound_anew).then_some(ChangedVariable {
            old: &before.last_text_of(new.id)?.text,
            new: &new.text,
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::recording::script::Script;
    use crate::run::listening::Heard;

    fn find(trace: &Trace) -> Vec<usize> {
        let sign = sign_in(trace);
        let positions = 0..trace.steps.len();
        positions
            .filter(|&at| sign(&trace.map, &trace.steps[at]))
            .collect()
    }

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
