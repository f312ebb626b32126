//! Edits within one expression: of its operators, indices and ranges.

use super::confusions;
use super::finder::EditFinder;
use super::types::RoughType;
use crate::course::rust::modules::range;
use crate::diagnose::syntax::{self, spanning};
use crate::judge::suspect::Slip;
use syn::spanned::Spanned;
use syn::{Expr, ExprBinary, Stmt};

/// The weights of the other operators that are tried in place of one, the likeliest first.
const OPERATOR_WEIGHTS: [f32; 5] = [1.0, 0.75, 0.55, 0.4, 0.4];

impl EditFinder<'_> {
    /// Edits the expression itself. The walk comes to its parts later.
    pub(super) fn edit_expression(&mut self, expression: &Expr) {
        self.use_unused_parameters(expression);
        match expression {
            Expr::Lit(literal) => {
                self.edit_literal(&literal.lit);
                self.use_variables_for_literal(literal);
            }
            Expr::Path(_) if self.variable(expression).is_some() => self.edit_variable(expression),
            Expr::Path(named) => self.use_other_names(Slip::Value, &named.path),
            Expr::Binary(binary) => self.edit_binary(binary),
            Expr::Assign(assign) => {
                self.edit_assignment(assign, &assign.left, &assign.eq_token, &assign.right);
            }
            Expr::Unary(unary) if self.written(&unary.op) != "*" => {
                self.replace(Slip::Calculation, 0.9, unary, self.written(&unary.expr));
            }
            Expr::Paren(brackets) if matches!(*brackets.expr, Expr::Binary(_)) => {
                self.replace(
                    Slip::Calculation,
                    0.3,
                    brackets,
                    self.written(&brackets.expr),
                );
            }
            Expr::Range(bounds) => self.edit_range(bounds),
            Expr::Index(indexed) => {
                self.edit_index(indexed);
                // The position may be meant, and not the item there.
                let position = format!("({})", self.written(&indexed.index));
                self.replace(Slip::Variable, 0.3, indexed, position);
            }
            Expr::Field(field) => self.edit_field(field),
            Expr::Tuple(tuple) => self.edit_arguments(&tuple.elems),
            Expr::Struct(value) => {
                let spelled_out = value
                    .fields
                    .iter()
                    .filter(|field| field.colon_token.is_some());
                self.edit_arguments(spelled_out.map(|field| &field.expr));
            }
            Expr::Call(call) => self.edit_call(call, &self.type_of(expression)),
            Expr::MethodCall(call) => self.edit_method_call(call),
            Expr::If(choice) => self.edit_if(choice),
            Expr::While(while_loop) => {
                self.edit_condition(&while_loop.cond);
                self.replace(Slip::Branch, 0.3, &while_loop.while_token, "if");
            }
            Expr::ForLoop(for_loop) => self.edit_for(for_loop),
            Expr::Return(exit) => {
                if let Some(value) = &exit.expr {
                    self.edit_result(value);
                }
                self.use_other_exits(0.4, expression);
            }
            Expr::Break(_) | Expr::Continue(_) => self.use_other_exits(0.8, expression),
            _ => {}
        }
    }

    fn edit_for(&mut self, for_loop: &syn::ExprForLoop) {
        // Two loops may be nested the wrong way round.
        if let [Stmt::Expr(Expr::ForLoop(inner), _)] = &for_loop.body.stmts[..] {
            let outer_head = spanning(&for_loop.pat, &for_loop.expr);
            let inner_head = spanning(&inner.pat, &inner.expr);
            let changes = vec![
                (outer_head.clone(), self.text[inner_head.clone()].into()),
                (inner_head, self.text[outer_head.clone()].into()),
            ];
            self.add(Slip::Nesting, 0.7, outer_head, changes);
        }
        let items = format!("({}).into_iter()", self.written(&for_loop.expr));
        self.replace(
            Slip::Direction,
            0.4,
            &for_loop.expr,
            format!("{items}.rev()"),
        );
        self.replace(
            Slip::Range,
            0.25,
            &for_loop.expr,
            format!("{items}.skip(1)"),
        );
    }

    /// Tries the other ways to leave a turn of a loop.
    fn use_other_exits(&mut self, weight: f32, exit: &Expr) {
        if self.loop_depth == 0 {
            return;
        }
        self.replace(Slip::Exit, weight, exit, "break");
        self.replace(Slip::Exit, weight, exit, "continue");
        for value in self.early_results() {
            self.replace(Slip::Exit, weight / 2.0, exit, format!("return {value}"));
        }
    }

    fn edit_field(&mut self, field: &syn::ExprField) {
        let others = match &field.member {
            syn::Member::Named(name) => self.declarations.relatives(&name.to_string()),
            // This exchanges `.0` with `.1`, and `.2` with `.3`.
            syn::Member::Unnamed(position) => vec![(position.index ^ 1).to_string()],
        };
        for other in others {
            self.replace_part(
                Slip::Variable,
                0.85,
                range(field),
                range(&field.member),
                other,
            );
        }
    }
}

/// Operators.
impl EditFinder<'_> {
    fn edit_binary(&mut self, binary: &ExprBinary) {
        match self.written(&binary.op) {
            "&&" | "||" => self.edit_logic(binary),
            operator if syntax::compares(operator) => self.edit_comparison(binary),
            operator if syntax::assigns(operator) => {
                self.edit_assignment(binary, &binary.left, &binary.op, &binary.right);
            }
            _ => self.edit_arithmetic(binary),
        }
    }

    /// Tries those of the related operators that `fit` the operands.
    fn use_other_operators(
        &mut self,
        slip: Slip,
        whole: &impl Spanned,
        operator: &impl Spanned,
        fit: impl Fn(&str) -> bool,
    ) {
        let others = confusions::other_operators(self.written(operator));
        for (other, weight) in others
            .iter()
            .filter(|other| fit(other))
            .zip(OPERATOR_WEIGHTS)
        {
            self.replace_part(slip, weight, range(whole), range(operator), *other);
        }
    }

    fn edit_comparison(&mut self, comparison: &ExprBinary) {
        let slip = Slip::Comparison;
        let is_ordered = !matches!(
            self.type_of(&comparison.left),
            RoughType::Bool | RoughType::Text
        );
        self.use_other_operators(slip, comparison, &comparison.op, |other| {
            is_ordered || ["==", "!="].contains(&other)
        });
        for side in [&*comparison.left, &*comparison.right] {
            if matches!(side, Expr::Lit(_)) {
                continue;
            }
            self.shift_by_one(slip, 0.35, side);
            for call in confusions::finishing_calls(&self.type_of(side)) {
                self.replace(slip, 0.3, side, format!("({}){call}", self.written(side)));
            }
        }
    }

    fn edit_logic(&mut self, logic: &ExprBinary) {
        let slip = Slip::Condition;
        self.use_other_operators(slip, logic, &logic.op, |_| true);
        for half in halves_of(logic) {
            // A chain may run over many lines, so only the part that goes is underlined.
            self.replace_part(slip, half.weight(), range(half.dropped), half.removed, "");
            self.replace(
                slip,
                0.5,
                half.kept,
                format!("!({})", self.written(half.kept)),
            );
        }
        self.add_brackets(slip, logic);
    }

    fn edit_arithmetic(&mut self, binary: &ExprBinary) {
        let slip = Slip::Calculation;
        let operator = self.written(&binary.op);
        let left = self.written(&binary.left);
        let right = self.written(&binary.right);
        self.use_other_operators(slip, binary, &binary.op, |_| true);
        for half in halves_of(binary) {
            self.replace_part(slip, half.weight(), range(binary), half.removed, "");
            if !["+", "-"].contains(&operator) {
                self.shift_by_one(slip, 0.35, half.kept);
            }
        }
        if ["-", "/", "%"].contains(&operator) {
            self.replace(
                Slip::Order,
                0.7,
                binary,
                format!("({right}) {operator} ({left})"),
            );
        }
        self.add_brackets(slip, binary);
        match operator {
            "^" => self.replace(slip, 1.0, binary, format!("({left}).pow(({right}) as u32)")),
            "%" => self.replace(slip, 0.3, binary, format!("({left}).rem_euclid({right})")),
            "/" if self.type_of(&binary.left) == RoughType::Int => {
                self.replace(
                    slip,
                    0.4,
                    binary,
                    format!("({left}) / ({right}) * ({right})"),
                );
            }
            "*" | "+" => self.number_cell(binary),
            _ => {}
        }
    }

    /// Tries brackets that make the operators bind the other way round.
    fn add_brackets(&mut self, slip: Slip, outer: &ExprBinary) {
        let operator = self.written(&outer.op);
        if let Expr::Binary(inner) = &*outer.right {
            let regrouped = format!(
                "({} {operator} {}) {} {}",
                self.written(&outer.left),
                self.written(&inner.left),
                self.written(&inner.op),
                self.written(&inner.right),
            );
            self.replace(slip, 0.5, outer, regrouped);
        }
        if let Expr::Binary(inner) = &*outer.left {
            let regrouped = format!(
                "{} {} ({} {operator} {})",
                self.written(&inner.left),
                self.written(&inner.op),
                self.written(&inner.right),
                self.written(&outer.right),
            );
            self.replace(slip, 0.5, outer, regrouped);
        }
    }

    /// Two variables may be a row and a column that are made into a cell's number in the wrong way.
    fn number_cell(&mut self, binary: &ExprBinary) {
        if self.variable(&binary.left).is_none() || self.variable(&binary.right).is_none() {
            return;
        }
        let row = self.written(&binary.left);
        let col = self.written(&binary.right);
        let mut widths =
            self.names_where(|width| width.value_type == RoughType::Int && !width.is_loop_variable);
        widths.extend(self.lengths());
        for width in widths.iter().take(5) {
            self.replace(
                Slip::Calculation,
                0.3,
                binary,
                format!("({row} * {width} + {col})"),
            );
        }
    }

    fn edit_assignment(
        &mut self,
        whole: &impl Spanned,
        place: &Expr,
        operator: &impl Spanned,
        value: &Expr,
    ) {
        let place_type = self.type_of(place);
        self.use_other_operators(
            Slip::Assignment,
            whole,
            operator,
            |other| match place_type {
                RoughType::Bool => ["=", "|=", "&=", "^="].contains(&other),
                RoughType::Int | RoughType::Float => !["|=", "&="].contains(&other),
                RoughType::Text => ["=", "+="].contains(&other),
                _ => place_type == RoughType::Unknown,
            },
        );
        self.edit_result(value);
        // A cell may be emptied where it should get back what it held.
        if let (Expr::Index(_), Expr::Lit(_)) = (place, value) {
            for held in self.possible_keepers(&place_type).iter().take(4) {
                self.replace(Slip::Value, 0.5, value, held);
            }
        }
        if self.written(operator) == "=" && matches!(value, Expr::Path(_) | Expr::Index(_)) {
            self.exchange(0.4, place, value);
        }
    }
}

/// An operation with one of its operands dropped.
struct Half<'s> {
    kept: &'s Expr,
    dropped: &'s Expr,
    /// The bytes of the dropped operand and the operator.
    removed: std::ops::Range<usize>,
}

impl Half<'_> {
    fn weight(&self) -> f32 {
        if matches!(self.dropped, Expr::Lit(_)) {
            0.9
        } else {
            0.7
        }
    }
}

fn halves_of(binary: &ExprBinary) -> [Half<'_>; 2] {
    [
        Half {
            kept: &binary.left,
            dropped: &binary.right,
            removed: spanning(&binary.op, binary),
        },
        Half {
            kept: &binary.right,
            dropped: &binary.left,
            removed: range(binary).start..range(&binary.right).start,
        },
    ]
}

/// Ranges and indices.
impl EditFinder<'_> {
    fn edit_range(&mut self, bounds: &syn::ExprRange) {
        self.toggle_range_end(bounds);
        // A slice may take the wrong side of its one bound.
        match (&bounds.start, &bounds.end) {
            (Some(start), None) => self.replace(
                Slip::Range,
                0.5,
                bounds,
                format!("..{}", self.written(start)),
            ),
            (None, Some(end)) => {
                self.replace(Slip::Range, 0.5, bounds, format!("{}..", self.written(end)))
            }
            _ => {}
        }
        for bound in bounds.start.iter().chain(&bounds.end) {
            self.shift_by_one(Slip::Range, 0.8, bound);
        }
        let outer_counter = self.loop_counters().into_iter().next();
        if let (Some(start), Some(counter)) = (&bounds.start, &outer_counter) {
            self.replace(Slip::Range, 0.5, start, format!("({counter} + 1)"));
            self.replace(Slip::Range, 0.3, start, "0");
        }
        if let Some(end) = &bounds.end {
            let mut lengths = self.lengths();
            let grids = self.names_where(|grid| grid.value_type.item().is_list());
            if let (Some(grid), Some(row)) = (grids.first(), &outer_counter) {
                lengths.push(format!("{grid}[{row}].len()"));
            }
            for length in lengths {
                self.replace(Slip::Range, 0.35, end, length);
            }
            // A grid's side may stand where the number of its cells is meant.
            let side = self.written(end);
            self.replace(Slip::Range, 0.25, end, format!("({side}) * ({side})"));
        }
    }

    /// Makes the edits that give a bound another number say that the range is wrong. Those within
    /// the range start at `first_edit`.
    pub(super) fn blame_range(&mut self, bounds: &syn::ExprRange, first_edit: usize) {
        let bound_bytes: Vec<_> = bounds.start.iter().chain(&bounds.end).map(range).collect();
        for edit in &mut self.found[first_edit..] {
            if edit.slip == Slip::Value && bound_bytes.contains(&edit.places[0]) {
                edit.slip = Slip::Range;
                edit.places = vec![range(bounds)];
            }
        }
    }

    /// Exchanges `..` and `..=`.
    pub(super) fn toggle_range_end(&mut self, bounds: &syn::ExprRange) {
        if bounds.end.is_some() {
            let other = match bounds.limits {
                syn::RangeLimits::HalfOpen(_) => "..=",
                syn::RangeLimits::Closed(_) => "..",
            };
            self.replace_part(
                Slip::Range,
                1.0,
                range(bounds),
                range(&bounds.limits),
                other,
            );
        }
    }

    pub(super) fn edit_index(&mut self, indexed: &syn::ExprIndex) {
        self.shift_by_one(Slip::Index, 0.6, &indexed.index);
        if let Expr::Index(row) = &*indexed.expr {
            self.exchange(0.9, &row.index, &indexed.index);
        }
        if !matches!(*indexed.index, Expr::Range(_)) {
            let list = self.written(&indexed.expr);
            let index = self.written(&indexed.index);
            let from_the_end = format!("{list}.len() - 1 - ({index})");
            self.replace(Slip::Index, 0.2, &indexed.index, from_the_end);
        }
    }
}
