//! Edits of a whole condition, and of the branches that it chooses between.

use super::finder::{EditFinder, Proposal};
use super::types::RoughType;
use crate::course::rust::modules::range;
use crate::diagnose::syntax::{expressions_within, spanning};
use crate::judge::suspect::Slip;
use syn::Expr;

/// How many of the numbers in a condition are asked about again.
const MAX_NUMBERS: usize = 3;

impl EditFinder<'_> {
    /// Tries the opposite of a condition, and one more thing for it to ask.
    pub(super) fn edit_condition(&mut self, condition: &Expr) {
        let parts = expressions_within(condition);
        if parts.iter().any(|part| matches!(part, Expr::Let(_))) {
            return;
        }
        let written = self.written(condition);
        self.replace(Slip::Condition, 0.75, condition, format!("!({written})"));

        let mut questions = self.questions_about_numbers(&parts);
        questions.extend(self.questions_about_counters());
        questions.extend(self.questions_about_flags());
        questions.extend(self.questions_about_lengths(&parts));
        for Proposal { code, weight } in questions {
            // The new question comes first, as it may be what keeps the rest from a panic.
            let both = format!("(({code}) && ({written}))");
            self.replace(Slip::ConditionLacks, weight, condition, both);
            let either = format!("(!({code}) || ({written}))");
            self.replace(Slip::ConditionLacks, weight * 0.8, condition, either);
        }
    }

    /// Asks whether a number in the condition is zero, positive, even or odd.
    fn questions_about_numbers(&self, parts: &[&Expr]) -> Vec<Proposal> {
        let mut numbers = Vec::new();
        for part in parts {
            let is_plain = matches!(part, Expr::Path(_) | Expr::Index(_) | Expr::Unary(_));
            let written = self.written(part);
            if is_plain
                && self.type_of(part).may_fit(&RoughType::Int)
                && !numbers.contains(&written)
            {
                numbers.push(written);
            }
        }
        let mut questions = Vec::new();
        for number in numbers.iter().take(MAX_NUMBERS) {
            questions.push(Proposal::new(0.3, format!("{number} != 0")));
            questions.push(Proposal::new(0.15, format!("{number} > 0")));
            questions.push(Proposal::new(0.1, format!("{number} % 2 == 0")));
            questions.push(Proposal::new(0.1, format!("{number} % 2 != 0")));
        }
        questions
    }

    /// Asks whether the loops are at another position than the one that they compare with, as an
    /// item is often compared with itself.
    fn questions_about_counters(&self) -> Vec<Proposal> {
        let counters = self.loop_counters();
        let numbers = self.names_of_type(&RoughType::Int);
        let mut questions = Vec::new();
        for (index, counter) in counters.iter().enumerate().take(2) {
            let already_asked = &counters[..=index];
            for other in numbers
                .iter()
                .filter(|other| !already_asked.contains(other))
                .take(4)
            {
                let weight = if counters.contains(other) { 0.35 } else { 0.2 };
                questions.push(Proposal::new(weight, format!("{counter} != {other}")));
            }
        }
        // The other cell is given by the function's first two numbers, or by the two that are
        // declared just before the counters.
        if let [col, row, ..] = &counters[..]
            && let [.., first_col, first_row] = &numbers[..]
            && let [_, _, near_col, near_row, ..] = &numbers[..]
        {
            for (other_row, other_col) in [(first_row, first_col), (near_row, near_col)] {
                let is_apart = format!("({row}, {col}) != ({other_row}, {other_col})");
                questions.push(Proposal::new(0.3, is_apart));
            }
        }
        questions
    }

    fn questions_about_flags(&self) -> Vec<Proposal> {
        let mut questions = Vec::new();
        for flag in self.names_of_type(&RoughType::Bool) {
            questions.push(Proposal::new(0.25, format!("!{flag}")));
            questions.push(Proposal::new(0.25, flag));
        }
        questions
    }

    /// Asks whether an index in the condition is within its list, and whether a list has items.
    fn questions_about_lengths(&self, parts: &[&Expr]) -> Vec<Proposal> {
        let mut questions = Vec::new();
        for part in parts {
            if let Expr::Index(indexed) = part {
                let list = self.written(&indexed.expr);
                let index = self.written(&indexed.index);
                questions.push(Proposal::new(0.2, format!("({index}) < {list}.len()")));
            }
        }
        for length in self.lengths().iter().take(2) {
            questions.push(Proposal::new(0.2, format!("{length} != 0")));
        }
        questions
    }

    pub(super) fn edit_if(&mut self, choice: &syn::ExprIf) {
        self.edit_condition(&choice.cond);
        self.replace(Slip::Condition, 0.3, &choice.cond, "true");
        let Some((else_token, otherwise)) = &choice.else_branch else {
            let head = spanning(&choice.if_token, &choice.cond);
            return self.replace_part(Slip::Branch, 0.5, head, range(&choice.if_token), "while");
        };
        self.replace(Slip::Condition, 0.25, &choice.cond, "false");
        // A single statement inside says more than the `else` does.
        let shown = match &**otherwise {
            Expr::Block(branch) if let [only] = &branch.block.stmts[..] => range(only),
            _ => range(else_token),
        };
        self.replace_part(
            Slip::Branch,
            0.7,
            shown,
            spanning(else_token, otherwise),
            "",
        );
        self.replace(Slip::Branch, 0.5, else_token, "");
    }
}
