//! Edits that put another value in place of a literal, a variable or a whole expression.

use super::confusions;
use super::finder::{EditFinder, Proposal};
use super::types::RoughType;
use crate::judge::suspect::Slip;
use syn::{Expr, Lit};

/// How many variables are tried in place of one value.
const MAX_VARIABLES: usize = 10;
/// How many variables are tried as a missing operand.
const MAX_OPERANDS: usize = 4;
/// A longer text is a message or data, and has too many neighbours to try.
const MAX_EDITED_CHARS: usize = 12;

impl EditFinder<'_> {
    /// Tries near values, and the function's other literals.
    pub(super) fn edit_literal(&mut self, literal: &Lit) {
        let mut others = near_literals(literal);
        let own_type = RoughType::of_literal(literal);
        for (value_type, written) in &self.literals {
            if *value_type == own_type {
                others.push(Proposal::new(0.45, *written));
            }
        }
        for other in others {
            self.replace(Slip::Value, other.weight, literal, other.code);
        }
    }

    /// A fixed number may stand where the input should decide, as in `0..9`.
    pub(super) fn use_variables_for_literal(&mut self, literal: &syn::ExprLit) {
        let value_type = RoughType::of_literal(&literal.lit);
        if value_type == RoughType::Text {
            return;
        }
        let mut others = self.names_of_type(&value_type);
        if value_type == RoughType::Int {
            others.extend(self.lengths());
        }
        for other in others.into_iter().take(MAX_VARIABLES) {
            self.replace(Slip::Value, 0.25, literal, other);
        }
    }

    /// Tries the values that a search for the least or the greatest may have to start from.
    pub(super) fn edit_start_value(&mut self, value: &Expr) {
        let value_type = self.type_of(value);
        let constants: &[&str] = match (value, &value_type) {
            (Expr::Lit(_), RoughType::Int) => &["255", "1_000_000", "-1_000_000"],
            (Expr::Lit(_), RoughType::Float) => &["1e30", "-1e30"],
            (Expr::Index(_) | Expr::Path(_), RoughType::Int) => &["0", "1"],
            _ => return,
        };
        for constant in constants {
            self.replace(Slip::Start, 0.5, value, *constant);
        }
        for list in self.names_where(|list| list.value_type.item() == value_type) {
            self.replace(Slip::Start, 0.5, value, format!("{list}[0]"));
        }
    }

    /// Tries other variables of a fitting type. The nearer one is declared, the more it weighs.
    pub(super) fn use_other_variables(&mut self, used: &Expr) {
        let Some(own) = self.variable(used) else {
            return;
        };
        let others: Vec<_> = self
            .scope
            .in_view()
            .filter(|other| other.name != own.name && own.value_type.may_fit(&other.value_type))
            .take(MAX_VARIABLES)
            .zip(0..)
            .map(|(other, distance)| {
                let fit = own.value_type.fit(&other.value_type);
                Proposal::new(0.8 * fit * 0.93_f32.powi(distance), &other.name)
            })
            .collect();
        for other in others {
            self.replace(Slip::Variable, other.weight, used, other.code);
        }
    }

    /// A parameter that is never used most likely belongs in the place of some other value.
    pub(super) fn use_unused_parameters(&mut self, value: &Expr) {
        let is_plain = matches!(value, Expr::Lit(_) | Expr::Path(_) | Expr::MethodCall(_));
        if !is_plain || self.unused_parameters.is_empty() {
            return;
        }
        let wanted = self.type_of(value);
        for (name, given) in self.unused_parameters.clone() {
            match given {
                _ if given != wanted => continue,
                RoughType::Int => {
                    self.replace(Slip::Value, 0.6, value, format!("({name} as usize)"));
                }
                _ => {}
            }
            self.replace(Slip::Value, 0.7, value, name);
        }
    }

    /// Edits a variable that is read.
    pub(super) fn edit_variable(&mut self, used: &Expr) {
        self.use_other_variables(used);
        if self.type_of(used) != RoughType::Int {
            return;
        }
        // A position may stand where the item at that position is meant.
        if self
            .variable(used)
            .is_some_and(|variable| variable.is_loop_variable)
        {
            let position = self.written(used);
            let lists = self.names_where(|list| {
                list.value_type.is_list() && list.value_type.item().may_fit(&RoughType::Int)
            });
            for list in lists {
                self.replace(Slip::Variable, 0.45, used, format!("{list}[{position}]"));
            }
        }
        for constant in ["0", "1"] {
            self.replace(Slip::Variable, 0.15, used, constant);
        }
    }

    /// Adds and subtracts one from a number that is used whole, such as an index or a bound.
    pub(super) fn shift_by_one(&mut self, slip: Slip, weight: f32, value: &Expr) {
        let one = match (value, self.type_of(value)) {
            (Expr::Lit(_) | Expr::Range(_) | Expr::Reference(_), _) => return,
            (_, RoughType::Int) => "1",
            (_, RoughType::Float) => "1.0",
            (_, RoughType::Unknown) if matches!(slip, Slip::Index | Slip::Range) => "1",
            _ => return,
        };
        let written = self.written(value);
        for sign in ['+', '-'] {
            self.replace(slip, weight, value, format!("(({written}) {sign} {one})"));
        }
    }

    /// Edits a value that is stored, passed on or returned, as its last step may be missing.
    pub(super) fn edit_result(&mut self, value: &Expr) {
        if matches!(
            value,
            Expr::Lit(_) | Expr::Block(_) | Expr::If(_) | Expr::Match(_)
        ) {
            return;
        }
        self.shift_by_one(Slip::Calculation, 0.4, value);
        let value_type = self.type_of(value);
        let written = self.written(value);
        for call in confusions::finishing_calls(&value_type) {
            self.replace(Slip::Calculation, 0.35, value, format!("({written}){call}"));
        }
        if value_type == RoughType::Bool {
            return self.edit_condition(value);
        }
        for Proposal { code, weight } in self.last_operations(&value_type) {
            self.replace(
                Slip::Calculation,
                weight,
                value,
                format!("(({written}) {code})"),
            );
        }
    }

    /// The operations, such as `* 2`, that a number of this type may lack at its end.
    fn last_operations(&self, value_type: &RoughType) -> Vec<Proposal> {
        let with_constants: &[&str] = match value_type {
            RoughType::Int => &["* 2", "/ 2", "* -1", "% 10"],
            RoughType::Float => &["* 2.0", "/ 2.0", "* -1.0"],
            _ => return Vec::new(),
        };
        let mut operations: Vec<_> = with_constants
            .iter()
            .map(|code| Proposal::new(0.15, *code))
            .collect();
        for operand in self.names_of_type(value_type).iter().take(MAX_OPERANDS) {
            for operator in ['+', '-', '*', '/', '%'] {
                operations.push(Proposal::new(0.12, format!("{operator} {operand}")));
            }
        }
        // A sum may stand where a mean is meant.
        if *value_type == RoughType::Float {
            for length in self.lengths() {
                operations.push(Proposal::new(0.15, format!("/ {length} as f64")));
                operations.push(Proposal::new(0.15, format!("/ {length} as f32")));
            }
        }
        operations
    }
}

fn near_literals(literal: &Lit) -> Vec<Proposal> {
    match literal {
        Lit::Bool(flag) => vec![Proposal::new(1.0, (!flag.value).to_string())],
        Lit::Int(int) if let Ok(number) = int.base10_parse::<i64>() => {
            near_integers(number.into(), int.suffix())
        }
        Lit::Float(float) if let Ok(number) = float.base10_parse::<f64>() => {
            near_floats(number, float.suffix())
        }
        Lit::Char(character) => near_characters(character.value()),
        Lit::Byte(byte) => {
            let byte = byte.value();
            let other_case = byte ^ 32;
            [byte.wrapping_add(1), byte.wrapping_sub(1), other_case]
                .map(|other| Proposal::new(0.6, format!("{other}u8")))
                .into()
        }
        Lit::Str(text) => near_texts(&text.value()),
        _ => Vec::new(),
    }
}

/// A short text may have a character too many, or lack a space.
fn near_texts(text: &str) -> Vec<Proposal> {
    if text.chars().count() > MAX_EDITED_CHARS {
        return Vec::new();
    }
    let without = |(at, dropped): (usize, char)| {
        format!("{}{}", &text[..at], &text[at + dropped.len_utf8()..])
    };
    // A brace belongs to a placeholder.
    let plain = text.char_indices().filter(|(_, c)| !"{}".contains(*c));
    (plain.map(without))
        .chain([format!("{text} "), format!(" {text}")])
        .map(|other| Proposal::new(0.3, format!("{other:?}")))
        .collect()
}

fn near_integers(number: i128, suffix: &str) -> Vec<Proposal> {
    let mut near = vec![
        (number + 1, 1.0),
        (number - 1, 1.0),
        (0, 0.5),
        (1, 0.5),
        (2, 0.4),
        (number + 2, 0.25),
        (number - 2, 0.25),
    ];
    if number > 1 {
        near.extend([(10, 0.2), (number * 2, 0.15), (number / 2, 0.15)]);
    }
    if number % 10 == 0 {
        near.extend([(number * 10, 0.25), (number / 10, 0.25)]);
    }
    let proposal = |(other, weight): (i128, f32)| {
        if other < 0 {
            // Most numbers in exercises are unsigned.
            Proposal::new(weight / 3.0, format!("({other}{suffix})"))
        } else {
            Proposal::new(weight, format!("{other}{suffix}"))
        }
    };
    near.into_iter().map(proposal).collect()
}

fn near_floats(number: f64, suffix: &str) -> Vec<Proposal> {
    let near = [
        number + 1.0,
        number - 1.0,
        number * 2.0,
        number / 2.0,
        0.0,
        1.0,
        2.0,
        number * 10.0,
        number / 10.0,
    ];
    near.map(|other| Proposal::new(0.6, format!("({other:?}{suffix})")))
        .into()
}

fn near_characters(character: char) -> Vec<Proposal> {
    let code = u32::from(character);
    let brackets = ["([{<", ")]}>"].into_iter();
    let like_brackets = brackets.filter(|alike| alike.contains(character));
    [code + 1, code.saturating_sub(1)]
        .into_iter()
        .filter_map(char::from_u32)
        .chain([
            character.to_ascii_lowercase(),
            character.to_ascii_uppercase(),
        ])
        .chain(like_brackets.flat_map(str::chars))
        .map(|other| Proposal::new(0.4, format!("{other:?}")))
        .collect()
}
