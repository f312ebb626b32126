//! Other values in place of a literal, a variable or a whole expression.

use super::kinds::Kind;
use super::{Expressions, Finder, Slip, names};
use crate::course::rust::modules::range;
use syn::{Expr, Lit};

const MAX_LITERALS: usize = 8;
const MAX_VARIABLES: usize = 10;

pub fn literals_in(text: &str, body: &syn::Block) -> Vec<(Kind, String)> {
    let mut found = Vec::new();
    for expression in Expressions::in_block(body) {
        if let Expr::Lit(it) = expression {
            let literal = (Kind::of_literal(&it.lit), text[range(it)].to_owned());
            if found.len() < MAX_LITERALS && literal.0 != Kind::Text && !found.contains(&literal) {
                found.push(literal);
            }
        }
    }
    found
}

fn near_numbers(number: i128) -> Vec<(i128, f32)> {
    let mut near = vec![
        (number + 1, 1.0),
        (number - 1, 1.0),
        (0, 0.5),
        (1, 0.5),
        (2, 0.4),
    ];
    near.extend([(number + 2, 0.25), (number - 2, 0.25)]);
    if number > 1 {
        near.extend([(10, 0.2), (number * 2, 0.15), (number / 2, 0.15)]);
    }
    if number % 10 == 0 {
        near.extend([(number * 10, 0.25), (number / 10, 0.25)]);
    }
    near
}

impl Finder<'_> {
    pub(super) fn literal(&mut self, literal: &Lit) {
        let mut others: Vec<(String, f32)> = Vec::new();
        match literal {
            Lit::Bool(it) => others.push(((!it.value).to_string(), 1.0)),
            Lit::Int(it) if let Ok(number) = it.base10_parse::<i64>() => {
                let written = |(number, weight): (i128, f32)| match number {
                    // Most numbers here are unsigned.
                    ..0 => (format!("({number}{})", it.suffix()), weight / 3.0),
                    _ => (format!("{number}{}", it.suffix()), weight),
                };
                others.extend(near_numbers(number.into()).into_iter().map(written));
            }
            Lit::Float(it) if let Ok(number) = it.base10_parse::<f64>() => {
                let near = [number + 1.0, number - 1.0, number * 2.0, number / 2.0];
                let near = near
                    .into_iter()
                    .chain([0.0, 1.0, 2.0, number * 10.0, number / 10.0]);
                others.extend(near.map(|number| (format!("({number:?}{})", it.suffix()), 0.6)));
            }
            Lit::Char(it) => {
                let near = [it.value() as u32 + 1, (it.value() as u32).saturating_sub(1)];
                let near = near.into_iter().filter_map(char::from_u32);
                let near = near.chain([
                    it.value().to_ascii_lowercase(),
                    it.value().to_ascii_uppercase(),
                ]);
                others.extend(near.map(|other| (format!("{other:?}"), 0.4)));
            }
            Lit::Byte(it) => {
                let near = [
                    it.value().wrapping_add(1),
                    it.value().wrapping_sub(1),
                    it.value() ^ 32,
                ];
                others.extend(near.map(|other| (format!("{other}u8"), 0.6)));
            }
            _ => {}
        }
        let kind = Kind::of_literal(literal);
        let used = self.literals.iter().filter(|(other, _)| *other == kind);
        others.extend(used.map(|(_, written)| (written.clone(), 0.45)));
        for (other, weight) in others {
            self.replace(Slip::Value, weight, literal, other);
        }
    }

    /// A fixed number where the input should decide, as in `0..9`.
    pub(super) fn variables_for_literal(&mut self, literal: &syn::ExprLit) {
        let kind = Kind::of_literal(&literal.lit);
        if kind == Kind::Text {
            return;
        }
        let mut others = self.names_of(|it| it.kind == kind);
        if kind == Kind::Int {
            others.extend(self.lengths());
        }
        for other in others.into_iter().take(MAX_VARIABLES) {
            self.replace(Slip::Value, 0.25, literal, other);
        }
    }

    /// What a search for the least or the most may start from.
    pub(super) fn start(&mut self, value: &Expr) {
        let mut others: Vec<String> = match (value, self.kind_of(value)) {
            (Expr::Lit(_), Kind::Int) => {
                ["255", "1_000_000", "-1_000_000"].map(String::from).into()
            }
            (Expr::Lit(_), Kind::Float) => ["1e30", "-1e30"].map(String::from).into(),
            (Expr::Index(_) | Expr::Path(_), Kind::Int) => ["0", "1"].map(String::from).into(),
            _ => return,
        };
        let kind = self.kind_of(value);
        let lists = self.names_of(|list| list.kind.item() == kind);
        others.extend(lists.iter().map(|list| format!("{list}[0]")));
        for other in others {
            self.replace(Slip::Start, 0.5, value, other);
        }
    }

    pub(super) fn other_variables(&mut self, used: &Expr, weight: f32) {
        let Some(own) = self.variable(used) else {
            return;
        };
        let others = self.scope.in_view().filter(|it| it.name != own.name);
        let fitting = others.map(|it| (it.name.clone(), own.kind.fit(&it.kind)));
        let fitting = Vec::from_iter(fitting.filter(|(_, fit)| *fit > 0.0).take(MAX_VARIABLES));
        for (distance, (other, fit)) in fitting.into_iter().enumerate() {
            let weight = weight * fit * 0.93_f32.powi(distance as i32);
            self.replace(Slip::Variable, weight, used, other);
        }
    }

    pub(super) fn used_variable(&mut self, used: &Expr) {
        self.other_variables(used, 0.8);
        if self.kind_of(used) != Kind::Int {
            return;
        }
        if self.variable(used).is_some_and(|it| it.is_of_a_loop) {
            // A position, where the item there is meant.
            for list in self.names_of(|it| {
                it.kind.item().fit(&Kind::Int) > 0.0 && matches!(it.kind, Kind::List(_))
            }) {
                self.replace(
                    Slip::Variable,
                    0.45,
                    used,
                    format!("{list}[{}]", self.written(used)),
                );
            }
        }
        for constant in ["0", "1"] {
            self.replace(Slip::Variable, 0.15, used, constant);
        }
    }

    /// A number that is used whole: an index, a bound, an argument or a result.
    pub(super) fn off_by_one(&mut self, slip: Slip, weight: f32, value: &Expr) {
        let one = match (value, self.kind_of(value)) {
            (Expr::Lit(_) | Expr::Range(_) | Expr::Reference(_), _) => return,
            (_, Kind::Int) => "1",
            (_, Kind::Float) => "1.0",
            (_, Kind::Unknown) if matches!(slip, Slip::Index | Slip::Range) => "1",
            _ => return,
        };
        for sign in ['+', '-'] {
            self.replace(
                slip,
                weight,
                value,
                format!("(({}) {sign} {one})", self.written(value)),
            );
        }
    }

    /// A value that is stored, passed on or returned.
    pub(super) fn result(&mut self, value: &Expr) {
        if matches!(
            value,
            Expr::Lit(_) | Expr::Block(_) | Expr::If(_) | Expr::Match(_)
        ) {
            return;
        }
        self.off_by_one(Slip::Calculation, 0.4, value);
        let (kind, written) = (self.kind_of(value), self.written(value));
        let slip = Slip::Calculation;
        for call in names::finishing_calls(&kind) {
            self.replace(slip, 0.35, value, format!("({written}){call}"));
        }
        let steps: &[&str] = match kind {
            Kind::Bool => return self.condition(value),
            Kind::Int => &["* 2", "/ 2", "* -1", "% 10"],
            Kind::Float => &["* 2.0", "/ 2.0", "* -1.0"],
            _ => return,
        };
        for step in steps {
            self.replace(slip, 0.15, value, format!("(({written}) {step})"));
        }
        let mut operands = self.names_of(|it| it.kind == kind);
        operands.truncate(4);
        for operand in operands {
            for operator in ['+', '-', '*', '/', '%'] {
                self.replace(
                    slip,
                    0.12,
                    value,
                    format!("(({written}) {operator} {operand})"),
                );
            }
        }
        if kind == Kind::Float {
            for list in self.lengths() {
                self.replace(slip, 0.15, value, format!("(({written}) / {list} as f64)"));
                self.replace(slip, 0.15, value, format!("(({written}) / {list} as f32)"));
            }
        }
    }

    pub(super) fn lengths(&self) -> Vec<String> {
        let lists = self.names_of(|it| matches!(it.kind, Kind::List(_) | Kind::Text));
        lists
            .iter()
            .take(4)
            .map(|list| format!("{list}.len()"))
            .collect()
    }
}
