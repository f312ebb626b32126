//! Writes the code that reads a function's arguments, calls it, and writes what it gave.
//!
//! In that code, `r` is the kit's `Reader`, `w` is its `Writer`, and `v` is the value at hand.

use super::Position;
use crate::course::values::types::{
    DataOrigin, DataType, ItemPath, ListKind, PointerKind, TextKind, TypeName, Variant,
};
use crate::course::{Function, Type};
use crate::support::words::join;
use std::collections::BTreeMap;

/// Gives one line, with the helpers that the function's types need and then the call.
pub fn of(function: &Function, position: Position) -> String {
    let mut writer = CodeWriter {
        position,
        crate_name: &function.path.crate_name,
        helpers: BTreeMap::new(),
    };
    let call = writer.call(function);
    format!("{} {call}", join(writer.helpers.values(), " "))
}

struct CodeWriter<'a> {
    position: Position,
    /// The crate of the function that is called.
    crate_name: &'a str,
    /// Functions that read and write the course's own types, which may be recursive, by name.
    helpers: BTreeMap<String, String>,
}

/// How a function that reads or writes one of the course's types is named, declared and called.
struct Helper {
    verb: &'static str,
    signature: String,
    arguments: &'static str,
}

impl CodeWriter<'_> {
    fn path(&self, name: TypeName) -> String {
        match name {
            TypeName::Std(module, name) => format!("::std::{module}::{name}"),
            TypeName::Rng => "::grader_kit::Rng".into(),
            // Its type is left to the compiler.
            TypeName::OpaqueError(_) => "_".into(),
            TypeName::Course(ItemPath { crate_name, within }) => match self.position {
                Position::Inside if crate_name == self.crate_name => format!("crate::{within}"),
                Position::Inside | Position::Outside => format!("::{crate_name}::{within}"),
                Position::Beside => format!("crate::{crate_name}::{within}"),
            },
        }
    }

    fn spelled(&self, ty: &Type) -> String {
        ty.spelled(&|name| self.path(name))
    }

    fn call(&mut self, function: &Function) -> String {
        let mut before = String::new();
        let mut passed = Vec::new();
        let mut after = String::new();
        for (position, param) in function.params.iter().enumerate() {
            let (borrow, owned) = match &param.ty {
                Type::Pointer(PointerKind::Shared, target) => ("&", &**target),
                Type::Pointer(PointerKind::Mutable, target) => ("&mut ", &**target),
                owned => ("", owned),
            };
            before += &format!("let mut a{position} = {};", self.read(owned));
            passed.push(format!("{borrow}a{position}"));
            if param.is_changeable() {
                after += &format!("{{ let v = &a{position}; {} }}", self.write(owned));
            }
        }
        let returns = self.spelled(&function.returns);
        let callee = self.path(TypeName::Course(&function.path));
        let result = self.write(&function.returns);
        let passed = passed.join(", ");
        format!(
            "{before} {{ let result: {returns} = {callee}({passed}); let v = &result; {result} }} {after}"
        )
    }

    /// An expression that reads an owned value from `r`.
    fn read(&mut self, ty: &Type) -> String {
        match ty {
            _ if let Some(method) = kit_method(ty) => format!("r.{method}()"),
            Type::Bool => "(r.number() == 1)".into(),
            Type::Char => "r.char()".into(),
            Type::Int(int) => format!("(r.number() as {})", int.name),
            Type::F32 | Type::F64 => format!("(r.float() as {ty})"),
            Type::Text(TextKind::String | TextKind::Str) => "r.text()".into(),
            Type::Text(TextKind::PathBuf | TextKind::Path) => "r.path()".into(),
            Type::Rng => "r.rng()".into(),
            Type::OpaqueError(_) => unreachable!("only a result holds an opaque error"),
            Type::Tuple(items) if items.is_empty() => "{ r.number(); }".into(),
            Type::Tuple(items) => format!(
                "({},)",
                join(items.iter().map(|item| self.read(item)), ", ")
            ),
            Type::List(ListKind::Array(_), item) => {
                let array = self.spelled(ty);
                let item = self.read(item);
                format!("{{ r.count(); let v: {array} = ::std::array::from_fn(|_| {item}); v }}")
            }
            Type::List(kind, item) => {
                let (owned, add) = match kind {
                    ListKind::VecDeque => (ty.clone(), "push_back"),
                    ListKind::HashSet | ListKind::BTreeSet => (ty.clone(), "insert"),
                    ListKind::Vec | ListKind::Slice | ListKind::Array(_) => {
                        (Type::List(ListKind::Vec, item.clone()), "push")
                    }
                };
                let item = self.read(item);
                self.collection(&owned, &format!("v.{add}({item});"))
            }
            Type::Map(_, key, value) => {
                let add = format!("v.insert({}, {});", self.read(key), self.read(value));
                self.collection(ty, &add)
            }
            Type::Pointer(PointerKind::Box, target) => format!("Box::new({})", self.read(target)),
            Type::Pointer(_, target) => {
                let reference = self.spelled(ty);
                format!(
                    "{{ let v: {reference} = Box::leak(Box::new({})); v }}",
                    self.read(target)
                )
            }
            Type::Data(data) => {
                let owned = self.spelled(ty);
                let helper = Helper {
                    verb: "read",
                    signature: format!("(r: &mut Reader) -> {owned}"),
                    arguments: "(r)",
                };
                self.through_helper(data, helper, |writer| writer.read_variants(data, &owned))
            }
        }
    }

    /// An expression that reads the number of a variant, and then its fields.
    fn read_variants(&mut self, data: &DataType, spelled_type: &str) -> String {
        let mut arms = Vec::new();
        for (number, variant) in data.variants().iter().enumerate() {
            let fields = variant
                .fields
                .iter()
                .map(|field| self.read(field))
                .collect();
            let value = self.construct(data, variant, fields);
            arms.push(if number + 1 == data.variants().len() {
                format!("_ => {value},")
            } else {
                format!("{number} => {value},")
            });
        }
        let arms = arms.join(" ");
        format!("{{ let v: {spelled_type} = match r.number() {{ {arms} }}; v }}")
    }

    /// An expression that reads a count, and fills a collection by that many times `add`.
    fn collection(&self, owned: &Type, add: &str) -> String {
        let owned = self.spelled(owned);
        format!(
            "{{ let mut v = <{owned}>::new(); let mut n = r.count(); while n > 0 {{ n -= 1; {add} }} v }}"
        )
    }

    /// Statements that write to `w` the value that `v` refers to.
    fn write(&mut self, ty: &Type) -> String {
        match ty {
            _ if let Some(method) = kit_method(ty) => format!("w.{method}(v);"),
            Type::OpaqueError(_) => "{ use ::grader_kit::harness::error_text::*; \
                w.number(0); w.text(&(&Error(v)).text()); }"
                .into(),
            Type::Bool | Type::Char | Type::Int(_) => "w.number(*v as u128);".into(),
            Type::F32 | Type::F64 => "w.float(*v as f64);".into(),
            Type::Text(TextKind::String | TextKind::Str) => "w.text(v);".into(),
            Type::Text(TextKind::PathBuf | TextKind::Path) => "w.path(v);".into(),
            Type::Rng => String::new(),
            Type::Tuple(items) if items.is_empty() => "w.number(0);".into(),
            Type::Tuple(items) => {
                let item =
                    |(position, item)| format!("{{ let v = &v.{position}; {} }}", self.write(item));
                join(items.iter().enumerate().map(item), " ")
            }
            Type::List(_, item) => {
                format!(
                    "w.count(v.len()); for v in v.iter() {{ if w.is_full() {{ break; }} {} }}",
                    self.write(item)
                )
            }
            Type::Map(_, key, value) => {
                let key = self.write(key);
                let value = self.write(value);
                format!(
                    "w.count(v.len()); for (k, v) in v.iter() {{ {{ let v = k; {key} }} {value} }}"
                )
            }
            Type::Pointer(_, target) => format!("{{ let v = &**v; {} }}", self.write(target)),
            Type::Data(data) => {
                let helper = Helper {
                    verb: "write",
                    signature: format!("(v: &{}, w: &mut Writer)", self.spelled(ty)),
                    arguments: "(v, w)",
                };
                self.through_helper(data, helper, |writer| writer.write_variants(data)) + ";"
            }
        }
    }

    /// A block that writes the number of the variant that `v` refers to, and then its fields.
    fn write_variants(&mut self, data: &DataType) -> String {
        let mut arms = Vec::new();
        for (number, variant) in data.variants().iter().enumerate() {
            let positions = 0..variant.fields.len();
            let names = Vec::from_iter(positions.map(|position| format!("f{position}")));
            let field = |(name, ty)| format!("{{ let v = {name}; {} }}", self.write(ty));
            let fields = join(names.iter().zip(&variant.fields).map(field), " ");
            let pattern = self.construct(data, variant, names);
            arms.push(format!("{pattern} => {{ w.number({number}); {fields} }}"));
        }
        format!("{{ match v {{ {} }} }}", arms.join(" "))
    }

    /// Gives `body` itself for `Option` and `Result`. For a type of the course's, it makes `body`
    /// a helper, and gives a call of that.
    fn through_helper(
        &mut self,
        data: &DataType,
        helper: Helper,
        body: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let (DataOrigin::Struct(item) | DataOrigin::Enum(item)) = &data.origin else {
            return body(self);
        };
        let within = item.within.replace("::", "_");
        let name = format!("{}_{}_{within}", helper.verb, item.crate_name);
        if !self.helpers.contains_key(&name) {
            // The name is taken first, so that a recursive type ends here the second time.
            self.helpers.insert(name.clone(), String::new());
            let code = format!("fn {name}{} {}", helper.signature, body(self));
            self.helpers.insert(name.clone(), code);
        }
        format!("{name}{}", helper.arguments)
    }

    /// A variant with these fields, as an expression or a pattern. Braces suit every kind.
    fn construct(&self, data: &DataType, variant: &Variant, fields: Vec<String>) -> String {
        let path = match &data.origin {
            DataOrigin::Option | DataOrigin::Result => variant.tag.name.clone(),
            DataOrigin::Struct(item) => self.path(TypeName::Course(item)),
            DataOrigin::Enum(item) => {
                format!(
                    "{}::{}",
                    self.path(TypeName::Course(item)),
                    variant.tag.name
                )
            }
        };
        let field =
            |(position, value): (usize, &String)| match variant.tag.field_names.get(position) {
                Some(name) => format!("{name}: {value}"),
                None => format!("{position}: {value}"),
            };
        format!(
            "{path} {{ {} }}",
            join(fields.iter().enumerate().map(field), ", ")
        )
    }
}

/// The kit has ready code for the commonest types.
fn kit_method(ty: &Type) -> Option<&'static str> {
    match &*ty.to_string() {
        "Vec<u8>" | "[u8]" => Some("row"),
        "Vec<usize>" | "[usize]" => Some("indices"),
        "Vec<Vec<u8>>" | "[Vec<u8>]" => Some("grid"),
        _ => None,
    }
}
