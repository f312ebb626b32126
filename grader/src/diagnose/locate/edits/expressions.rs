//! Edits within one expression: operators, indices and ranges.

use super::kinds::Kind;
use super::{Finder, Slip, names};
use crate::course::rust::modules::range;
use syn::Expr;
use syn::spanned::Spanned;

impl Finder<'_> {
    pub(super) fn edit_expression(&mut self, expression: &Expr) {
        match expression {
            Expr::Lit(it) => {
                self.literal(&it.lit);
                self.variables_for_literal(it);
            }
            Expr::Path(_) if self.variable(expression).is_some() => self.used_variable(expression),
            Expr::Path(it) => self.other_names(Slip::Value, &it.path),
            Expr::Binary(it) => self.binary(it),
            Expr::Assign(it) => self.assignment(it, &it.left, &it.eq_token, &it.right),
            Expr::Unary(it) if self.written(&it.op) != "*" => {
                self.replace(Slip::Calculation, 0.9, it, self.written(&it.expr))
            }
            Expr::Paren(it) if matches!(*it.expr, Expr::Binary(_)) => {
                self.replace(Slip::Calculation, 0.3, it, self.written(&it.expr))
            }
            Expr::Range(it) => self.bounds(it),
            Expr::Index(it) => {
                self.index(it);
                self.replace(
                    Slip::Variable,
                    0.3,
                    it,
                    format!("({})", self.written(&it.index)),
                );
            }
            Expr::Field(it) => self.field(it),
            Expr::Tuple(it) => self.arguments(&it.elems),
            Expr::Struct(it) => {
                let named = it.fields.iter().filter(|field| field.colon_token.is_some());
                self.arguments(named.map(|field| &field.expr));
            }
            Expr::Call(it) => self.call(it, &self.kind_of(expression)),
            Expr::MethodCall(it) => self.method_call(it),
            Expr::If(it) => self.branches(it),
            Expr::While(it) => {
                self.condition(&it.cond);
                self.replace(Slip::Branch, 0.3, &it.while_token, "if");
            }
            Expr::ForLoop(it) => {
                self.exchange_loops(it);
                let items = self.written(&it.expr);
                self.replace(
                    Slip::Direction,
                    0.4,
                    &it.expr,
                    format!("({items}).into_iter().rev()"),
                );
                self.replace(
                    Slip::Range,
                    0.25,
                    &it.expr,
                    format!("({items}).into_iter().skip(1)"),
                );
            }
            Expr::Return(it) => {
                it.expr.iter().for_each(|value| self.result(value));
                self.exit(expression);
            }
            Expr::Break(_) | Expr::Continue(_) => self.exit(expression),
            _ => {}
        }
    }

    fn exit(&mut self, exit: &Expr) {
        if self.loops > 0 {
            let weight = if matches!(exit, Expr::Return(_)) {
                0.4
            } else {
                0.8
            };
            self.replace(Slip::Exit, weight, exit, "break");
            self.replace(Slip::Exit, weight, exit, "continue");
            for value in self.early_results() {
                self.replace(Slip::Exit, weight / 2.0, exit, format!("return {value}"));
            }
        }
    }

    fn operators(
        &mut self,
        slip: Slip,
        whole: &impl Spanned,
        operator: &impl Spanned,
        fits: impl Fn(&str) -> bool,
    ) {
        let others = names::other_operators(self.written(operator)).iter();
        for (other, weight) in others
            .filter(|it| fits(it))
            .zip([1.0, 0.75, 0.55, 0.4, 0.4])
        {
            self.add(
                slip,
                weight,
                range(whole),
                vec![(range(operator), other.to_string())],
            );
        }
    }

    fn binary(&mut self, it: &syn::ExprBinary) {
        let operator = self.written(&it.op);
        let (left, right) = (self.written(&it.left), self.written(&it.right));
        if names::assigns(operator) {
            return self.assignment(it, &it.left, &it.op, &it.right);
        }
        if names::compares(operator) {
            let is_ordered = ![Kind::Bool, Kind::Text].contains(&self.kind_of(&it.left));
            self.operators(Slip::Comparison, it, &it.op, |other| {
                is_ordered || ["==", "!="].contains(&other)
            });
            for side in [&it.left, &it.right] {
                self.off_by_one(Slip::Comparison, 0.35, side);
                if !matches!(**side, Expr::Lit(_)) {
                    for call in names::finishing_calls(&self.kind_of(side)) {
                        self.replace(
                            Slip::Comparison,
                            0.3,
                            side,
                            format!("({}){call}", self.written(side)),
                        );
                    }
                }
            }
            return;
        }
        let is_logic = ["&&", "||"].contains(&operator);
        let slip = if is_logic {
            Slip::Condition
        } else {
            Slip::Calculation
        };
        self.operators(slip, it, &it.op, |_| true);
        for (kept, dropped) in [(&it.left, &it.right), (&it.right, &it.left)] {
            let weight = if matches!(**dropped, Expr::Lit(_)) {
                0.9
            } else {
                0.7
            };
            let gone = match range(kept).start == range(it).start {
                true => range(&it.op).start..range(it).end,
                false => range(it).start..range(kept).start,
            };
            // A chain may run over many lines, so only the part that goes is shown.
            let shown = if is_logic { range(dropped) } else { range(it) };
            self.add(slip, weight, shown, vec![(gone, String::new())]);
            if is_logic {
                self.replace(slip, 0.5, kept, format!("!({})", self.written(kept)));
            } else if !["+", "-"].contains(&operator) {
                self.off_by_one(slip, 0.35, kept);
            }
        }
        if ["-", "/", "%"].contains(&operator) {
            self.replace(
                Slip::Order,
                0.7,
                it,
                format!("({right}) {operator} ({left})"),
            );
        }
        // Brackets that are missing.
        if let Expr::Binary(inner) = &*it.right {
            let (middle, then, last) = (
                self.written(&inner.left),
                self.written(&inner.op),
                self.written(&inner.right),
            );
            self.replace(
                slip,
                0.5,
                it,
                format!("({left} {operator} {middle}) {then} {last}"),
            );
        }
        if let Expr::Binary(inner) = &*it.left {
            let (first, before, middle) = (
                self.written(&inner.left),
                self.written(&inner.op),
                self.written(&inner.right),
            );
            self.replace(
                slip,
                0.5,
                it,
                format!("{first} {before} ({middle} {operator} {right})"),
            );
        }
        match operator {
            "^" => self.replace(slip, 1.0, it, format!("({left}).pow(({right}) as u32)")),
            "%" => self.replace(slip, 0.3, it, format!("({left}).rem_euclid({right})")),
            "/" if self.kind_of(&it.left) == Kind::Int => {
                self.replace(slip, 0.4, it, format!("({left}) / ({right}) * ({right})"))
            }
            "*" | "+" => self.other_index(it),
            _ => {}
        }
    }

    /// A cell's number, made of its row and its column in the wrong way.
    fn other_index(&mut self, it: &syn::ExprBinary) {
        if self.variable(&it.left).is_some() && self.variable(&it.right).is_some() {
            let (row, col) = (self.written(&it.left), self.written(&it.right));
            let mut widths = self.names_of(|it| it.kind == Kind::Int && !it.is_of_a_loop);
            widths.extend(self.lengths());
            for width in widths.iter().take(5) {
                self.replace(
                    Slip::Calculation,
                    0.3,
                    it,
                    format!("({row} * {width} + {col})"),
                );
            }
        }
    }

    fn assignment(
        &mut self,
        whole: &impl Spanned,
        place: &Expr,
        operator: &impl Spanned,
        value: &Expr,
    ) {
        let kind = self.kind_of(place);
        self.operators(Slip::Assignment, whole, operator, |other| match kind {
            Kind::Bool => ["=", "|=", "&=", "^="].contains(&other),
            Kind::Int | Kind::Float => !["|=", "&="].contains(&other),
            Kind::Text => ["=", "+="].contains(&other),
            _ => kind == Kind::Unknown,
        });
        self.result(value);
        // A cell that is emptied, where it should get back what it held.
        if let (Expr::Index(_), Expr::Lit(_)) = (place, value) {
            for held in self
                .names_of(|it| !it.is_of_a_loop && it.kind.fit(&kind) > 0.0)
                .iter()
                .take(4)
            {
                self.replace(Slip::Value, 0.5, value, held);
            }
        }
        if self.written(operator) == "=" && matches!(value, Expr::Path(_) | Expr::Index(_)) {
            self.exchange(0.4, place, value);
        }
    }

    fn bounds(&mut self, it: &syn::ExprRange) {
        self.range_end(it);
        match (&it.start, &it.end) {
            (Some(start), None) => {
                self.replace(Slip::Range, 0.5, it, format!("..{}", self.written(start)))
            }
            (None, Some(end)) => {
                self.replace(Slip::Range, 0.5, it, format!("{}..", self.written(end)))
            }
            _ => {}
        }
        for bound in it.start.iter().chain(&it.end) {
            self.off_by_one(Slip::Range, 0.8, bound);
        }
        let counters = self.names_of(|it| it.is_of_a_loop && it.kind == Kind::Int);
        if let (Some(start), Some(outer)) = (&it.start, counters.first()) {
            self.replace(Slip::Range, 0.5, start, format!("({outer} + 1)"));
            self.replace(Slip::Range, 0.3, start, "0");
        }
        if let Some(end) = &it.end {
            let tables = self.names_of(|it| matches!(it.kind.item(), Kind::List(_)));
            let row = tables.first().zip(counters.first());
            let of_row = row.map(|(table, row)| format!("{table}[{row}].len()"));
            for length in self.lengths().into_iter().chain(of_row) {
                self.replace(Slip::Range, 0.35, end, length);
            }
            let written = self.written(end);
            self.replace(Slip::Range, 0.25, end, format!("({written}) * ({written})"));
        }
    }

    /// Another number for a bound says that the range is wrong. `first` is the first edit in it.
    pub(super) fn blame_range(&mut self, it: &syn::ExprRange, first: usize) {
        let bounds = Vec::from_iter(it.start.iter().chain(&it.end).map(range));
        for edit in &mut self.found[first..] {
            if edit.slip == Slip::Value && bounds.contains(&edit.places[0]) {
                (edit.slip, edit.places) = (Slip::Range, vec![range(it)]);
            }
        }
    }

    pub(super) fn range_end(&mut self, it: &syn::ExprRange) {
        if it.end.is_some() {
            let other = if self.written(&it.limits) == ".." {
                "..="
            } else {
                ".."
            };
            self.add(
                Slip::Range,
                1.0,
                range(it),
                vec![(range(&it.limits), other.into())],
            );
        }
    }

    pub(super) fn index(&mut self, it: &syn::ExprIndex) {
        self.off_by_one(Slip::Index, 0.6, &it.index);
        if let Expr::Index(outer) = &*it.expr {
            self.exchange(0.9, &outer.index, &it.index);
        }
        if !matches!(*it.index, Expr::Range(_)) {
            let (list, index) = (self.written(&it.expr), self.written(&it.index));
            self.replace(
                Slip::Index,
                0.2,
                &it.index,
                format!("{list}.len() - 1 - ({index})"),
            );
        }
    }

    fn field(&mut self, it: &syn::ExprField) {
        let others = match &it.member {
            syn::Member::Named(name) => self.declarations.relatives(&name.to_string()),
            syn::Member::Unnamed(at) => vec![(at.index ^ 1).to_string()],
        };
        for other in others {
            self.add(
                Slip::Variable,
                0.85,
                range(it),
                vec![(range(&it.member), other)],
            );
        }
    }

    pub(super) fn exchange_neighbours<'p>(
        &mut self,
        weight: f32,
        all: impl IntoIterator<Item = &'p syn::Pat>,
    ) {
        for pair in Vec::from_iter(all).windows(2) {
            self.exchange(weight, pair[0], pair[1]);
        }
    }
}
