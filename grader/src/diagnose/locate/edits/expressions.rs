//! Edits within one expression: operators, calls, indices and ranges.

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
            for value in self.plain_results() {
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
        if self.written(operator) == "=" && matches!(value, Expr::Path(_) | Expr::Index(_)) {
            self.exchange(0.4, place, value);
        }
    }

    fn bounds(&mut self, it: &syn::ExprRange) {
        self.range_end(it);
        for bound in it.start.iter().chain(&it.end) {
            self.off_by_one(Slip::Range, 0.8, bound);
        }
        let counters = self.names_of(|it| it.is_of_a_loop && it.kind == Kind::Int);
        if let (Some(start), Some(outer)) = (&it.start, counters.first()) {
            self.replace(Slip::Range, 0.5, start, format!("({outer} + 1)"));
            self.replace(Slip::Range, 0.3, start, "0");
        }
        if let Some(end) = &it.end {
            for length in self.lengths() {
                self.replace(Slip::Range, 0.35, end, length);
            }
            let written = self.written(end);
            self.replace(Slip::Range, 0.25, end, format!("({written}) * ({written})"));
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

    fn other_names(&mut self, slip: Slip, path: &syn::Path) {
        if let Some(last) = path.segments.last() {
            for other in self.declarations.relatives(&last.ident.to_string()) {
                self.replace(slip, 0.7, &last.ident, other);
            }
        }
    }

    fn call(&mut self, it: &syn::ExprCall, kind: &Kind) {
        self.arguments(&it.args);
        if let Expr::Path(callee) = &*it.func {
            self.other_names(Slip::Call, &callee.path);
        }
        for argument in it.args.iter().filter(|_| it.args.len() <= 2) {
            let weight = 0.4 * kind.fit(&self.kind_of(argument));
            if weight > 0.0 {
                self.replace(
                    Slip::Call,
                    weight,
                    it,
                    format!("({})", self.written(argument)),
                );
            }
        }
    }

    fn method_call(&mut self, it: &syn::ExprMethodCall) {
        self.arguments(&it.args);
        let name = it.method.to_string();
        let call = range(&it.method).start..range(it).end;
        for other in self.declarations.relatives(&name) {
            self.add(
                Slip::Call,
                0.8,
                call.clone(),
                vec![(range(&it.method), other)],
            );
        }
        if names::can_be_dropped(&name) {
            let gone = range(&it.dot_token).start..call.end;
            self.add(Slip::Call, 0.65, call.clone(), vec![(gone, String::new())]);
        }
        let written = &self.text[call.clone()];
        let mut change = |weight, new: String| {
            self.add(Slip::Call, weight, call.clone(), vec![(call.clone(), new)])
        };
        match &*name {
            "iter" | "into_iter" | "chars" | "bytes" | "enumerate" => {
                change(0.3, format!("{written}.rev()"))
            }
            "len" => change(0.25, "chars().count()".into()),
            "push" => change(0.3, written.replacen("push(", "insert(0, ", 1)),
            "pop" => change(0.3, "remove(0)".into()),
            _ => {}
        }
        if ["chars", "is_empty", "parse", "split"].contains(&&*name) {
            for first in ["trim()", "to_lowercase()"] {
                change(0.3, format!("{first}.{written}"));
            }
        }
        if let (Some(only), 1) = (it.args.first(), it.args.len())
            && ["cmp", "partial_cmp", "total_cmp"].contains(&&*name)
        {
            self.replace(
                Slip::Order,
                0.8,
                it,
                format!(
                    "({}).{name}(&({}))",
                    self.written(only).trim_start_matches('&'),
                    self.written(&it.receiver)
                ),
            );
        }
    }

    pub(super) fn arguments<'e>(&mut self, all: impl IntoIterator<Item = &'e Expr>) {
        let all = Vec::from_iter(all);
        // A long list is data.
        if all.len() > 6 {
            return;
        }
        for pair in all.windows(2) {
            let fit = self.kind_of(pair[0]).fit(&self.kind_of(pair[1]));
            if fit > 0.0
                && !pair.iter().any(
                    |it| matches!(it, Expr::Lit(it) if Kind::of_literal(&it.lit) == Kind::Text),
                )
            {
                self.exchange(0.8 * fit, pair[0], pair[1]);
            }
        }
        all.into_iter().for_each(|argument| self.result(argument));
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
