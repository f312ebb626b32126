//! An exercise's cases as plain `#[test]`s, which the grader is held against.
//!
//! `grader case` prints each example as a test for a person to read. Here those are made cheap to
//! build and to run: their values are packed, and a generated case becomes a loop over a table.

use crate::course::{CourseCopy, Exercise};
use crate::packing::{self, PackedValue};
use crate::process;
use crate::reports::CaseReport;
use anyhow::{Context, Result};
use quote::ToTokens;
use std::collections::BTreeMap;

pub struct PlainTests {
    /// The module to put after the exercise's code.
    pub module: String,
    pub count: usize,
}

/// A case, as the statements of a test for each of its examples.
pub struct PrintedCase {
    name: String,
    function: String,
    examples: Vec<Vec<syn::Stmt>>,
}

/// A statement of a test, with the value that varies between examples set apart.
enum Statement {
    Fixed(String),
    /// `head` is all of a `let` up to its `=`.
    Binding {
        head: String,
        value: PackedValue,
    },
}

/// Asks the grader for every example of the cases that call the student's own functions and need
/// no files. No case of `course` may be hidden.
pub fn print_cases(course: &CourseCopy, exercise: &Exercise) -> Result<Vec<PrintedCase>> {
    let cases = course.report(exercise)?.cases;
    let printed = process::on_all_cores(&cases, |case| print_examples(course, exercise, case));
    let mut plain = Vec::new();
    for (case, modules) in cases.into_iter().zip(printed) {
        let modules = modules?;
        let examples = Vec::from_iter(modules.iter().filter_map(|module| statements_of(module)));
        if !examples.is_empty() {
            plain.push(PrintedCase {
                name: case.name,
                function: case.call,
                examples,
            });
        }
    }
    Ok(plain)
}

/// Gives no module for a case that cannot be pasted, such as one that runs a program.
fn print_examples(
    course: &CourseCopy,
    exercise: &Exercise,
    case: &CaseReport,
) -> Result<Vec<String>> {
    let mut modules = Vec::new();
    loop {
        let input = (modules.len() + 1).to_string();
        let mut command = course.grader();
        command.args(["case", &exercise.id, &case.call]);
        let run = process::run(
            command
                .arg(format!("--case={}", case.name))
                .args(["--input", &input]),
        )?;
        if run.code != Some(0) {
            let is_past_the_end = run.stderr.contains("has only");
            let cannot_be_pasted = run.stderr.contains("pasted");
            run.require(is_past_the_end || cannot_be_pasted, "print a test")?;
            return Ok(modules);
        }
        modules.push(run.stdout);
    }
}

/// The body of the printed test, unless it needs files or code of the course's.
fn statements_of(module: &str) -> Option<Vec<syn::Stmt>> {
    let (_, items) = syn::parse_str::<syn::ItemMod>(module).ok()?.content?;
    let Ok([syn::Item::Fn(test)]) = <[syn::Item; 1]>::try_from(items) else {
        return None;
    };
    let is_plain = test.sig.ident == "run" && !module.contains("set_current_dir");
    is_plain.then_some(test.block.stmts)
}

impl PlainTests {
    /// Leaves out the cases that only rules judge. All others must fit a table.
    pub fn of_expected_values(cases: &[PrintedCase]) -> Result<Self> {
        let mut tests = Vec::new();
        for case in cases.iter().filter(|case| case.has_assertions()) {
            let test = case.as_test(tests.len());
            tests.push(test.with_context(|| format!("cannot pack the case `{}`", case.name))?);
        }
        Ok(Self::of(&tests))
    }

    /// Cases that rules judge only make their calls. Those that fit no table are left out.
    pub fn of_all_calls(cases: &[PrintedCase]) -> Self {
        let tests = (0..)
            .zip(cases)
            .filter_map(|(number, case)| case.as_test(number));
        Self::of(&Vec::from_iter(tests))
    }

    fn of(tests: &[String]) -> Self {
        let code = tests.concat();
        let helpers = packing::helpers_called_by(&code);
        Self {
            module: format!("\n#[cfg(test)]\nmod plain_tests {{\n{helpers}{code}}}\n"),
            count: tests.len(),
        }
    }
}

impl PrintedCase {
    fn has_assertions(&self) -> bool {
        let mut statements = self.examples.iter().flatten();
        statements.any(|statement| matches!(statement, syn::Stmt::Macro(_)))
    }

    /// Examples that differ only in their values share a loop. There is no test if an argument
    /// cannot be packed.
    fn as_test(&self, number: usize) -> Option<String> {
        let mut alike: BTreeMap<String, Vec<Vec<Statement>>> = BTreeMap::new();
        for example in &self.examples {
            let statements = packed(example)?;
            alike
                .entry(loop_body(&statements))
                .or_default()
                .push(statements);
        }
        let mut code = String::new();
        for (body, examples) in &alike {
            code += &match &examples[..] {
                [only] => written_out(only),
                _ => format!(
                    "{{\n{}for example in TABLE {{\n{body}}}\n}}\n",
                    table(examples)
                ),
            };
        }
        let function = self.function.replace("::", "_");
        Some(format!("#[test]\nfn {function}_{number}() {{\n{code}}}\n"))
    }
}

/// Packs each `let` that has a type. Those are the arguments and the expected values.
fn packed(example: &[syn::Stmt]) -> Option<Vec<Statement>> {
    let mut statements = Vec::new();
    let mut expected_is_printed = false;
    for statement in example {
        let mut code = statement.to_token_stream().to_string();
        if let syn::Stmt::Local(local) = statement
            && let syn::Pat::Type(variable) = &local.pat
        {
            let expression = &local.init.as_ref()?.expr;
            let name = variable.pat.to_token_stream().to_string();
            let value = if name == "expected" {
                PackedValue::of_answer(&variable.ty, expression)
            } else {
                Some(PackedValue::of_argument(&variable.ty, expression)?)
            };
            if let Some(value) = value {
                expected_is_printed = value.is_printed();
                let head = if expected_is_printed {
                    format!("let {name}")
                } else {
                    format!("let {}", variable.to_token_stream())
                };
                statements.push(Statement::Binding { head, value });
                continue;
            }
        } else if let syn::Stmt::Macro(assertion) = statement
            && std::mem::take(&mut expected_is_printed)
        {
            let arguments = assertion.mac.tokens.to_string();
            let (actual, _) = arguments.rsplit_once(',')?;
            code = format!("assert_eq!(format!(\"{{:?}}\", {actual}), expected);");
        }
        statements.push(Statement::Fixed(code));
    }
    Some(statements)
}

fn written_out(statements: &[Statement]) -> String {
    code_of(statements, |_, value| value.constant.clone())
}

fn loop_body(statements: &[Statement]) -> String {
    code_of(statements, |column, _| format!("example.{column}"))
}

/// `constant` says where each value comes from, given its column in a table.
fn code_of(statements: &[Statement], constant: impl Fn(usize, &PackedValue) -> String) -> String {
    let mut code = String::new();
    let mut column = 0;
    for statement in statements {
        match statement {
            Statement::Fixed(fixed) => code += &format!("{fixed}\n"),
            Statement::Binding { head, value } => {
                code += &format!("{head} = {};\n", value.unpacking(&constant(column, value)));
                column += 1;
            }
        }
    }
    code
}

/// A constant with a row for each example, and a column for each of its values.
fn table(examples: &[Vec<Statement>]) -> String {
    let row = |example: &[Statement], cell: fn(&PackedValue) -> String| {
        let cells = example.iter().filter_map(|statement| match statement {
            Statement::Binding { value, .. } => Some(cell(value) + ", "),
            Statement::Fixed(_) => None,
        });
        format!("({})", String::from_iter(cells))
    };
    let types = row(&examples[0], PackedValue::constant_type);
    let constants = |example: &Vec<Statement>| row(example, |value| value.constant.clone()) + ",\n";
    let rows = String::from_iter(examples.iter().map(constants));
    format!("const TABLE: &[{types}] = &[\n{rows}];\n")
}
