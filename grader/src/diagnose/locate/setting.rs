//! Finds what a piece of code is for, so that a suspect can be told in the code's own names.

use super::code::EditableFunction;
use crate::course::rust::modules::range;
use crate::diagnose::syntax::{assigns, is_result, macro_arguments};
use crate::judge::suspect::{Role, Setting};
use std::ops::Range;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, Pat, Stmt};

/// Gives the innermost part around `place` that has a role within its statement.
pub fn of(function: &EditableFunction, place: &Range<usize>) -> Setting {
    let mut finder = SettingFinder {
        function,
        place,
        found: None,
    };
    finder.visit_block(function.body);
    let name = function.written(&function.signature.ident);
    let result = function.body.stmts.last().filter(|last| is_result(last));
    if let (None, Some(result)) = (&finder.found, result) {
        finder.note(Role::Result, result, name);
    }
    finder.found.unwrap_or_else(|| Setting {
        role: Role::Statement,
        name: name.into(),
        is_whole: false,
    })
}

struct SettingFinder<'a> {
    function: &'a EditableFunction<'a>,
    place: &'a Range<usize>,
    found: Option<Setting>,
}

impl SettingFinder<'_> {
    fn holds_place(&self, part: &impl Spanned) -> bool {
        let bytes = range(part);
        bytes.start <= self.place.start && self.place.end <= bytes.end
    }

    /// The walk goes inwards, so a later note is of a smaller part.
    fn note(&mut self, role: Role, part: &impl Spanned, name: &str) {
        if self.holds_place(part) {
            self.found = Some(Setting {
                role,
                name: name.into(),
                is_whole: range(part) == *self.place,
            });
        }
    }

    fn note_assignment(&mut self, whole: &Expr, target: &Expr, value: &Expr) {
        let name = self.function.written(target);
        self.note(Role::StoredValue, whole, name);
        self.note(Role::Target, target, "=");
        self.note(Role::StoredValue, value, name);
    }
}

impl Visit<'_> for SettingFinder<'_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        if !self.holds_place(statement) {
            return;
        }
        if !is_result(statement) {
            self.found = None;
        }
        if let Stmt::Local(local) = statement
            && let Some(init) = &local.init
        {
            let name = self.function.written(&local.pat);
            let name = match &local.pat {
                Pat::Type(typed) => self.function.written(&typed.pat),
                _ => name,
            };
            self.note(
                Role::FirstValue,
                &init.expr,
                name.trim_start_matches("mut "),
            );
        }
        visit::visit_stmt(self, statement);
    }

    fn visit_expr(&mut self, expression: &Expr) {
        let function = self.function;
        match expression {
            Expr::Assign(assign) => self.note_assignment(expression, &assign.left, &assign.right),
            Expr::Binary(binary) if assigns(function.written(&binary.op)) => {
                self.note_assignment(expression, &binary.left, &binary.right);
            }
            Expr::If(choice) => self.note(Role::Condition, &choice.cond, "if"),
            Expr::While(repeated) => self.note(Role::Condition, &repeated.cond, "while"),
            Expr::ForLoop(each) => {
                self.note(Role::LoopItems, &each.expr, function.written(&each.pat));
            }
            Expr::Index(indexed) => {
                self.note(
                    Role::Position,
                    &indexed.index,
                    function.written(&indexed.expr),
                );
            }
            Expr::Call(call) if !is_wrapper(function.written(&call.func)) => {
                for argument in &call.args {
                    self.note(Role::Argument, argument, function.written(&call.func));
                }
            }
            Expr::MethodCall(call) => {
                let method = function.written(&call.method);
                if self.found.is_none() {
                    self.note(Role::Receiver, &call.receiver, &format!(".{method}"));
                }
                for argument in &call.args {
                    self.note(Role::Argument, argument, method);
                }
            }
            Expr::Struct(value) => {
                for field in &value.fields {
                    self.note(Role::Field, &field.expr, function.written(&field.member));
                }
            }
            Expr::Return(syn::ExprReturn {
                expr: Some(value), ..
            }) => self.note(
                Role::Result,
                value,
                function.written(&function.signature.ident),
            ),
            _ => {}
        }
        visit::visit_expr(self, expression);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let name = format!("{}!", self.function.written(&call.path));
        for argument in macro_arguments(call) {
            self.note(Role::Argument, &argument, &name);
        }
    }
}

fn is_wrapper(callee: &str) -> bool {
    ["Some", "Ok", "Err"].contains(&callee)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::locate::code::{SearchedCode, one_module};
    use crate::judge::suspect::{Slip, Suspect};

    #[test]
    fn a_vague_slip_is_told_by_what_its_code_is_for() {
        let text = "fn sum() -> u8 { let mut n: u8 = 11; while n < LIMIT { list[22] = 33 + n; \
                    if n > 0 { g(44); stray; } } Some(55) }";
        let modules = one_module(text);
        let code = SearchedCode::of(&modules);
        let words = |marked: &str| {
            let start = text.find(marked).unwrap();
            let place = start..start + marked.len();
            let suspect = Suspect {
                setting: Some(of(&code.functions[0], &place)),
                ..Suspect::at(&modules[0].file, place, Slip::Value)
            };
            suspect.words()
        };
        assert_eq!(words("11"), "`11` is wrong as the starting value of `n`");
        assert_eq!(words("LIMIT"), "the condition of this `while` is wrong");
        assert_eq!(words("22"), "`22` is wrong as the position in `list`");
        assert_eq!(words("33"), "the new value of `list[22]` is wrong");
        assert_eq!(words("44"), "`44` is wrong as an argument of `g`");
        assert_eq!(words("55"), "the result of `sum` is wrong");
        assert_eq!(words("stray"), "this statement of `sum` is wrong");
    }
}
