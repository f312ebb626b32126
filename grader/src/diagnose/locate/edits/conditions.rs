//! Edits of a whole condition: its opposite, and one more thing to ask.

use super::kinds::Kind;
use super::{Expressions, Finder, Slip};
use crate::course::rust::modules::range;
use syn::Expr;

const MAX_NUMBERS: usize = 3;

impl Finder<'_> {
    pub(super) fn condition(&mut self, condition: &Expr) {
        let parts = Expressions::within(condition);
        if parts.iter().any(|part| matches!(part, Expr::Let(_))) {
            return;
        }
        let written = self.written(condition);
        self.replace(Slip::Condition, 0.75, condition, format!("!({written})"));
        for (also, weight) in self.further_questions(&parts) {
            // It comes first, as it may be what keeps the rest from a panic.
            let both = format!("(({also}) && ({written}))");
            self.replace(Slip::ConditionLacks, weight, condition, both);
            let either = format!("(!({also}) || ({written}))");
            self.replace(Slip::ConditionLacks, weight * 0.8, condition, either);
        }
    }

    /// What else a condition with these parts may have to ask.
    fn further_questions(&self, parts: &[&Expr]) -> Vec<(String, f32)> {
        let mut questions = Vec::new();
        let mut numbers: Vec<&str> = Vec::new();
        for part in parts {
            let is_plain = matches!(part, Expr::Path(_) | Expr::Index(_) | Expr::Unary(_));
            let written = self.written(part);
            if is_plain && self.kind_of(part).fit(&Kind::Int) > 0.0 && !numbers.contains(&written) {
                numbers.push(written);
            }
        }
        for number in numbers.iter().take(MAX_NUMBERS) {
            questions.push((format!("{number} != 0"), 0.3));
            questions.push((format!("{number} > 0"), 0.15));
            questions.push((format!("{number} % 2 == 0"), 0.1));
            questions.push((format!("{number} % 2 != 0"), 0.1));
        }
        let counters = self.names_of(|it| it.is_of_a_loop && it.kind == Kind::Int);
        let others = self.names_of(|it| it.kind == Kind::Int);
        for (number, counter) in counters.iter().enumerate().take(2) {
            for other in others
                .iter()
                .filter(|it| !counters[..=number].contains(it))
                .take(4)
            {
                let weight = if counters.contains(other) { 0.35 } else { 0.2 };
                questions.push((format!("{counter} != {other}"), weight));
            }
        }
        // A cell that is compared with itself.
        if let ([col, row, ..], [.., other_col, other_row]) = (&counters[..], &others[..])
            && others.len() >= 4
        {
            let pairs = [(other_row, other_col), (&others[3], &others[2])];
            let apart = |(a, b)| (format!("({row}, {col}) != ({a}, {b})"), 0.3);
            questions.extend(pairs.map(apart));
        }
        for flag in self.names_of(|it| it.kind == Kind::Bool) {
            questions.extend([(format!("!{flag}"), 0.25), (flag, 0.25)]);
        }
        for part in parts {
            if let Expr::Index(it) = part {
                let (list, index) = (self.written(&it.expr), self.written(&it.index));
                questions.push((format!("({index}) < {list}.len()"), 0.2));
            }
        }
        for length in self.lengths().iter().take(2) {
            questions.push((format!("{length} != 0"), 0.2));
        }
        questions
    }

    pub(super) fn branches(&mut self, choice: &syn::ExprIf) {
        self.condition(&choice.cond);
        self.replace(Slip::Condition, 0.3, &choice.cond, "true");
        let head = range(&choice.if_token).start..range(&choice.cond).end;
        let Some((keyword, otherwise)) = &choice.else_branch else {
            let repeated = vec![(range(&choice.if_token), "while".into())];
            return self.add(Slip::Branch, 0.5, head, repeated);
        };
        self.replace(Slip::Condition, 0.25, &choice.cond, "false");
        let whole = range(keyword).start..range(otherwise).end;
        // The statement inside says more than the `else` does.
        let shown = match &**otherwise {
            Expr::Block(it) if let [only] = &it.block.stmts[..] => range(only),
            _ => range(keyword),
        };
        self.add(Slip::Branch, 0.7, shown, vec![(whole, String::new())]);
        self.replace(Slip::Branch, 0.5, keyword, "");
    }
}
