//! Assertions that agree with `Value::matches`, and need no derive on the course's types.

use super::literal::{Literals, field_types, float, tuple};
use crate::course::values::tolerance::Tolerance;
use crate::course::values::types::DataOrigin;
use crate::course::{Type, Value};

/// The standard library compares and prints no tuples that are longer.
const LONGEST_TUPLE: usize = 12;

/// Writes the assertions of one test.
pub(super) struct Assertions<'a> {
    literals: Literals<'a>,
    tolerance: Tolerance,
    /// How many variables have been declared for parts of an answer.
    variables: usize,
}

impl<'a> Assertions<'a> {
    pub fn new(literals: Literals<'a>, tolerance: Tolerance) -> Self {
        Self {
            literals,
            tolerance,
            variables: 0,
        }
    }

    /// Statements that fail unless the expression `place` holds the value.
    pub fn check(&mut self, place: &str, ty: &Type, value: &Value) -> String {
        if *value == Value::AnyError {
            return String::new();
        }
        if has_equality(ty) && !has_wildcard(value) {
            let value = self.literals.value(ty, value);
            let ty = self.literals.ty(ty);
            return format!("let expected: {ty} = {value};\nassert_eq!({place}, expected);\n");
        }
        if let Some(pattern) = self.pattern(ty, value) {
            return format!("assert!(matches!({place}, {pattern}));\n");
        }
        let parts = value.parts();
        let length = |length: usize| format!("assert_eq!({place}.len(), {length});\n");
        let mut code = String::new();
        match (ty, value) {
            (Type::Pointer(_, target), _) => {
                code = self.check(&format!("(*{place})"), target, value);
            }
            (_, Value::Float(bits)) => code = self.near(place, ty, f64::from_bits(*bits)),
            (Type::Tuple(types), _) => {
                for (at, (ty, part)) in types.iter().zip(parts).enumerate() {
                    code += &self.check(&format!("{place}.{at}"), ty, part);
                }
            }
            (Type::List(kind, item), _) if kind.is_set() => {
                code = length(parts.len());
                for part in parts.into_iter().filter(|part| !has_wildcard(part)) {
                    let part = self.literals.value(item, part);
                    code += &format!("assert!({place}.contains(&{part}));\n");
                }
            }
            (Type::List(_, item), _) => {
                code = length(parts.len());
                for (at, part) in parts.into_iter().enumerate() {
                    code += &self.check(&format!("{place}[{at}]"), item, part);
                }
            }
            (Type::Map(_, key_type, item), Value::Map(pairs)) => {
                code = length(pairs.len());
                for (key, part) in pairs.iter().filter(|(key, _)| !has_wildcard(key)) {
                    let key = self.literals.value(key_type, key);
                    let name = self.variable();
                    code += &format!("let {name} = &{place}[&{key}];\n");
                    code += &self.check(&format!("(*{name})"), item, part);
                }
            }
            (Type::Data(data), Value::Data(tag, _)) => {
                let names = Vec::from_iter(parts.iter().map(|_| self.variable()));
                let pattern = self.literals.variant(data, tag, names.clone());
                let complaint = format!("expected {}", tag.name);
                code = format!("let {pattern} = &{place} else {{ panic!({complaint:?}) }};\n");
                for ((name, ty), part) in names.iter().zip(field_types(data, tag)).zip(parts) {
                    code += &self.check(&format!("(*{name})"), ty, part);
                }
            }
            _ => {}
        }
        code
    }

    fn variable(&mut self) -> String {
        self.variables += 1;
        format!("inner_{}", self.variables)
    }

    /// A pattern for just this value, if Rust has one.
    fn pattern(&self, ty: &Type, value: &Value) -> Option<String> {
        let all = |types: &[Type]| -> Option<Vec<String>> {
            let parts = types.iter().zip(value.parts());
            parts.map(|(ty, part)| self.pattern(ty, part)).collect()
        };
        match (ty, value) {
            (_, Value::AnyError) => Some("_".into()),
            (Type::Bool | Type::Char | Type::Int(_), _) => Some(self.literals.value(ty, value)),
            (Type::Tuple(types), _) => all(types).map(tuple),
            (Type::Data(data), Value::Data(tag, _)) => {
                let fields = all(field_types(data, tag))?;
                Some(self.literals.variant(data, tag, fields))
            }
            _ => None,
        }
    }

    fn near(&self, place: &str, ty: &Type, expected: f64) -> String {
        let number = float(ty, expected);
        let room = self.tolerance.around(expected);
        let condition = match expected {
            _ if expected.is_nan() => format!("{place}.is_nan()"),
            _ if expected.is_infinite() => format!("{place} == {number}"),
            _ => format!("({place} - {number}).abs() <= {}", float(ty, room)),
        };
        format!("assert!({condition}, \"got {{}}, expected {number}\", {place});\n")
    }
}

/// Whether `assert_eq!` surely takes this type, and compares it as the grader does.
fn has_equality(ty: &Type) -> bool {
    match ty {
        Type::Bool | Type::Char | Type::Int(_) | Type::Text(_) => true,
        Type::F32 | Type::F64 | Type::Rng | Type::OpaqueError(_) => false,
        Type::List(_, inner) | Type::Pointer(_, inner) => has_equality(inner),
        Type::Tuple(items) => items.len() <= LONGEST_TUPLE && items.iter().all(has_equality),
        Type::Map(_, key, value) => has_equality(key) && has_equality(value),
        Type::Data(data) => {
            let mut fields = data.variants().iter().flat_map(|variant| &variant.fields);
            matches!(data.origin, DataOrigin::Option | DataOrigin::Result)
                && fields.all(has_equality)
        }
    }
}

fn has_wildcard(value: &Value) -> bool {
    *value == Value::AnyError || value.parts().into_iter().any(has_wildcard)
}
