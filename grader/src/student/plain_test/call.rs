//! The statements of a test: the arguments, the call, and what must hold afterwards.

use super::literal::{Literals, owned};
use crate::course::values::types::{PointerKind, TypeName};
use crate::course::{Example, Function, Type, Value};
use anyhow::Result;

/// How values get into a test. Each method is given one value for each of the test's examples.
pub trait Spelling {
    /// An expression of this type.
    fn argument(&mut self, ty: &Type, values: &[&Value]) -> Result<String>;
    /// Statements that fail unless the variable holds the value.
    fn checks(&mut self, variable: &str, ty: &Type, values: &[&Value]) -> String;
}

pub fn statements(
    function: &Function,
    examples: &[Example],
    crate_name: &str,
    spelling: &mut impl Spelling,
) -> Result<String> {
    let (literals, variables) = (Literals { crate_name }, variables(function));
    let (mut code, mut passed) = (String::new(), Vec::new());
    for (position, (param, name)) in function.params.iter().zip(&variables).enumerate() {
        let (binding, borrow) = match param.ty {
            Type::Pointer(PointerKind::Mutable, _) => ("let mut", "&mut "),
            Type::Pointer(PointerKind::Shared, _) => ("let", "&"),
            _ => ("let", ""),
        };
        let values = Vec::from_iter(examples.iter().map(|one| &one.args[position]));
        let ty = owned(&param.ty);
        let (value, ty) = (spelling.argument(&ty, &values)?, literals.ty(&ty));
        code += &format!("{binding} {name}: {ty} = {value};\n");
        passed.push(format!("{borrow}{name}"));
    }
    let callee = literals.path(TypeName::Course(&function.path));
    let call = format!("{callee}({})", passed.join(", "));
    if let [only] = examples
        && let Some(part) = only.expected_panic()
    {
        return Ok(code + &must_panic(&call, part.text()));
    }
    if function.returns.is_unit() {
        code += &format!("{call};\n");
    } else {
        code += &format!("let result = {call};\n");
        let returns = examples.iter().map(Example::expected_result);
        if let Some(values) = returns.collect::<Option<Vec<_>>>() {
            code += &spelling.checks("result", &function.returns, &Vec::from_iter(&values));
        }
    }
    let after = Vec::from_iter(examples.iter().map(Example::expected_arguments));
    for &position in after[0].keys() {
        let values = Vec::from_iter(after.iter().map(|values| &values[&position]));
        let ty = owned(&function.params[position].ty);
        code += &spelling.checks(&variables[position], &ty, &values);
    }
    Ok(code)
}

/// The parameters' own names, unless the test has another use for one.
fn variables(function: &Function) -> Vec<String> {
    let is_free = |name: &str| {
        !["result", "expected", "example"].contains(&name)
            && !name.starts_with("inner_")
            && syn::parse_str::<syn::Ident>(name).is_ok()
    };
    let name = |(position, name): (usize, &String)| match is_free(name) {
        true => name.clone(),
        false => format!("argument_{position}"),
    };
    let names = function.params.iter().map(|param| &param.name);
    names.enumerate().map(name).collect()
}

/// `#[should_panic]` would take a `todo!()` for the panic.
fn must_panic(call: &str, part: &str) -> String {
    let mut code = format!(
        "let call = std::panic::AssertUnwindSafe(|| _ = {call});\n\
         let panic = std::panic::catch_unwind(call).expect_err(\"the call should panic\");\n\
         let message = panic.downcast_ref::<String>().map(String::as_str);\n\
         let message = message.or(panic.downcast_ref::<&str>().copied()).unwrap_or(\"\");\n\
         assert!(!message.starts_with(\"not yet implemented\"), \"a todo!() does not count\");\n"
    );
    if !part.is_empty() {
        code += &format!("assert!(message.contains({part:?}));\n");
    }
    code
}
