//! The statements of a test: the arguments, the call, and what must hold afterwards.

use super::assertions::Assertions;
use super::literal::{Literals, owned};
use crate::course::values::types::{PointerKind, TypeName};
use crate::course::{Case, Example, Expectation, Function, Type, Value};

pub fn statements(case: &Case, example: &Example, crate_name: &str) -> String {
    let function = &case.function;
    let literals = Literals { crate_name };
    let variables = variables(function);
    let mut code = String::new();
    let mut passed = Vec::new();
    for ((param, name), value) in function.params.iter().zip(&variables).zip(&example.args) {
        let (binding, borrow) = match param.ty {
            Type::Pointer(PointerKind::Mutable, _) => ("let mut", "&mut "),
            Type::Pointer(PointerKind::Shared, _) => ("let", "&"),
            _ => ("let", ""),
        };
        let ty = owned(&param.ty);
        let value = literals.value(&ty, value);
        code += &format!("{binding} {name}: {} = {value};\n", literals.ty(&ty));
        passed.push(format!("{borrow}{name}"));
    }
    let callee = literals.path(TypeName::Course(&function.path));
    let call = format!("{callee}({})", passed.join(", "));
    if let Some(part) = example.expected_panic() {
        return code + &must_panic(&call, part.text());
    }

    if function.returns.is_unit() {
        code += &format!("{call};\n");
    } else {
        code += &format!("let result = {call};\n");
    }
    let mut assertions = Assertions::new(literals, example.tolerance());
    for expectation in case.expectations_of(example) {
        code += &match expectation {
            Expectation::Returns(expected) => {
                assertions.check("result", &function.returns, &expected.value)
            }
            Expectation::ReturnsAnyError => {
                assertions.check("result", &function.returns, &Value::any_err())
            }
            Expectation::LeavesArgument { position, expected } => {
                let ty = owned(&function.params[*position].ty);
                assertions.check(&variables[*position], &ty, &expected.value)
            }
            Expectation::LeavesFile { name, text } => {
                format!("assert_eq!(std::fs::read_to_string({name:?}).unwrap(), {text:?});\n")
            }
            // Only the grader runs rules, and a comment in the test says so.
            Expectation::ObeysRule(_) => continue,
            // The call itself is written in another way for these, or not at all.
            Expectation::Panics(_)
            | Expectation::HasStdout(_)
            | Expectation::StdoutMatches(_)
            | Expectation::ExitsWith(_)
            | Expectation::PassesTest { .. }
            | Expectation::PassesReview(_) => continue,
        };
    }
    code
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

/// Statements that fail unless the call panics with `part` in its message. `#[should_panic]` would
/// take a `todo!()` for the panic.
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
