//! The edits that the search may try, the likeliest first, and how many of them fit into a round.

use super::baseline::{Baseline, RequiredCase};
use super::code::{EditableFunction, FunctionNumber, SearchedCode};
use super::edits::{CodeEdit, edits_of_function};
use crate::course::rust::modules::range;
use crate::judge::verdict::CaseStatus;
use crate::support::digest::Digest;
use std::borrow::Borrow;
use std::collections::{BTreeMap, BTreeSet};

/// A longer function gets fewer edits in a round.
const BYTES_FOR_EACH_EDIT: usize = 1_000;
/// The rounds of the edits that every failing call runs.
pub const ROUNDS: [RoundSize; 4] = [
    RoundSize { edits: 50 },
    RoundSize { edits: 110 },
    RoundSize { edits: 240 },
    RoundSize { edits: 320 },
];
/// The round of the edits that only some failing calls run.
pub const ROUND_OF_PARTIAL_EDITS: RoundSize = RoundSize { edits: 160 };
/// No round gets further among one function's edits that can mend all calls, nor among its others.
/// The last one that is kept shows that the search was cut.
const MAX_KEPT: usize = ROUNDS[0].edits + ROUNDS[1].edits + ROUNDS[2].edits + ROUNDS[3].edits + 1;

/// The share of its weight that an edit keeps in a function which passes cases of its own.
const TRUSTED_SHARE: f32 = 0.25;

#[derive(Clone)]
pub struct Candidate {
    pub function: FunctionNumber,
    pub edit: CodeEdit,
    /// Whether every failing call runs the edited code.
    pub can_mend_all: bool,
}

/// The compiler gets a copy of a function for each edit, so a round also has a budget of code.
#[derive(Clone, Copy)]
pub struct RoundSize {
    edits: usize,
}

/// The edits of every function that a failing call runs.
pub fn likeliest_first(
    code: &SearchedCode,
    baseline: &Baseline,
    cases: &[RequiredCase],
) -> Vec<Candidate> {
    let mut all = Vec::new();
    for (number, function) in code.functions.iter().enumerate() {
        let share_at = |byte| baseline.share_of_failures_at(function.file, byte);
        let mut statements = function.body.stmts.iter();
        let is_run = statements.any(|statement| share_at(range(statement).start) > 0.0);
        if !is_run || !function.can_be_copied() {
            continue;
        }
        let is_trusted = passes_its_own_cases(function, cases);
        let text = function.file_text;
        for mut edit in
            edits_of_function(text, function.signature, function.body, &code.declarations)
        {
            if is_trusted {
                edit.weight *= TRUSTED_SHARE;
            }
            // Each call may run another of the edit's places.
            let further_places = edit.places.iter().skip(1).map(|place| place.start);
            let share: f32 = further_places
                .chain([edit.statement_start])
                .map(share_at)
                .sum();
            if share > 0.0 {
                all.push(Candidate {
                    function: number,
                    edit,
                    can_mend_all: share >= 1.0,
                });
            }
        }
    }
    all.sort_by(|left, right| right.edit.weight.total_cmp(&left.edit.weight));
    without_repeats(code, all)
}

fn passes_its_own_cases(function: &EditableFunction, cases: &[RequiredCase]) -> bool {
    let mut own = cases
        .iter()
        .filter(|required| function.signature.ident == required.case.function.name)
        .peekable();
    own.peek().is_some() && own.all(|required| required.status == CaseStatus::Passed)
}

/// Drops each edit that gives the same code as an earlier one. Telling that takes a copy of the
/// function, so the edits that no round could reach are dropped unseen.
fn without_repeats(code: &SearchedCode, mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    let mut seen = BTreeSet::new();
    let mut kept_by_kind = BTreeMap::new();
    candidates.retain(|candidate| {
        let kind = (candidate.function, candidate.can_mend_all);
        let kept: &mut usize = kept_by_kind.entry(kind).or_default();
        if *kept == MAX_KEPT {
            return false;
        }
        let edited = code.functions[candidate.function].edited(candidate.edit.changes.clone());
        let is_new = seen.insert(Digest::of((candidate.function, edited)));
        *kept += usize::from(is_new);
        is_new
    });
    candidates
}

impl RoundSize {
    /// Takes as many of the waiting candidates as fit into a round.
    pub fn take<C: Borrow<Candidate>>(
        self,
        code: &SearchedCode,
        mut waiting: impl Iterator<Item = C>,
    ) -> Vec<C> {
        let mut round = Vec::new();
        let mut bytes = 0;
        while round.len() < self.edits
            && bytes < self.edits * BYTES_FOR_EACH_EDIT
            && let Some(next) = waiting.next()
        {
            bytes += code.functions[next.borrow().function].bytes.len();
            round.push(next);
        }
        round
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::locate::code::one_module;
    use crate::judge::suspect::Slip;

    /// Replaces the `0` of `fn f() { 0 }`.
    fn replacing_with(new: &str) -> Candidate {
        let edit = CodeEdit {
            slip: Slip::Value,
            weight: 1.0,
            changes: vec![(9..10, new.into())],
            places: Vec::new(),
            statement_start: 9,
        };
        Candidate {
            function: 0,
            edit,
            can_mend_all: true,
        }
    }

    #[test]
    fn a_long_function_gets_fewer_edits_in_a_round() {
        let first_round = |bytes: usize| {
            let modules = one_module(&format!("fn f() {{ 0 {}}}", " ".repeat(bytes - 12)));
            let waiting = std::iter::repeat(replacing_with("1"));
            ROUNDS[0].take(&SearchedCode::of(&modules), waiting).len()
        };
        assert_eq!([100, 1_000, 4_000].map(first_round), [50, 50, 13]);
    }

    #[test]
    fn edits_that_give_the_same_code_are_tried_once() {
        let modules = one_module("fn f() { 0 }");
        let candidates = ["1", "2", "1"].map(replacing_with).into();
        let kept = without_repeats(&SearchedCode::of(&modules), candidates);
        let texts: Vec<&str> = kept.iter().map(|kept| &*kept.edit.changes[0].1).collect();
        assert_eq!(texts, ["1", "2"]);
    }
}
