//! The walk through a function, which keeps track of its variables and asks for edits at each
//! place. Edits of equal weight are tried in the order in which the walk finds them.

use super::declarations::Declarations;
use super::edit::{CodeEdit, repeated_at_like_places};
use super::finder::EditFinder;
use super::types::RoughType;
use crate::course::rust::modules::range;
use crate::diagnose::syntax::{self, macro_arguments};
use syn::visit::{self, Visit};
use syn::{Expr, Pat, Stmt};

/// The arguments of these macros decide no answer.
const PRINTING_MACROS: [&str; 5] = ["print", "println", "eprint", "eprintln", "dbg"];

/// All the edits of a function, and of the functions inside it. `text` is the whole file.
pub fn edits_of_function(
    text: &str,
    signature: &syn::Signature,
    body: &syn::Block,
    declarations: &Declarations,
) -> Vec<CodeEdit> {
    let mut finder = EditFinder::new(text, signature, body, declarations);
    finder.guard_function(body);
    finder.visit_block(body);
    let mut edits = finder.found;
    edits.extend(repeated_at_like_places(text, &edits));
    edits
}

impl Visit<'_> for EditFinder<'_> {
    fn visit_block(&mut self, block: &syn::Block) {
        self.in_scope(|finder| {
            // Finding a statement's text takes a walk through it, so that is done only once.
            let texts: Vec<_> = block
                .stmts
                .iter()
                .map(|statement| finder.written(statement))
                .collect();
            for (index, statement) in block.stmts.iter().enumerate() {
                finder.statement_start = range(statement).start;
                finder.edit_statement(block, index);
                finder.guard_statement(statement);
                finder.visit_stmt(statement);
                finder.insert_after_statement(block, index, &texts[index + 1..]);
            }
        });
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Local(local) => {
                visit::visit_local(self, local);
                self.bind_local(local);
            }
            Stmt::Item(syn::Item::Fn(inner)) => {
                let edits =
                    edits_of_function(self.text, &inner.sig, &inner.block, self.declarations);
                self.found.extend(edits);
            }
            Stmt::Item(_) => {}
            _ => visit::visit_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &Expr) {
        self.edit_expression(expression);
        match expression {
            Expr::ForLoop(for_loop) => self.walk_for(for_loop),
            Expr::While(while_loop) => self.in_scope(|finder| {
                finder.visit_expr(&while_loop.cond);
                finder.walk_loop_body(&while_loop.body, Some(&while_loop.cond));
            }),
            Expr::Loop(endless) => self.walk_loop_body(&endless.body, None),
            Expr::If(choice) => self.walk_if(choice),
            Expr::Let(binding) => {
                visit::visit_expr_let(self, binding);
                self.bind(&binding.pat, &RoughType::Unknown);
            }
            Expr::MethodCall(call) => self.walk_method_call(call),
            Expr::Closure(closure) => self.walk_closure(closure, &RoughType::Unknown),
            Expr::Assign(assignment) => {
                self.walk_assigned(&assignment.left);
                self.visit_expr(&assignment.right);
            }
            Expr::Binary(binary) if syntax::assigns(self.written(&binary.op)) => {
                self.walk_assigned(&binary.left);
                self.visit_expr(&binary.right);
            }
            Expr::Range(bounds) => {
                let first_edit = self.found.len();
                visit::visit_expr_range(self, bounds);
                self.blame_range(bounds, first_edit);
            }
            Expr::Call(call) => {
                for argument in &call.args {
                    self.visit_expr(argument);
                }
            }
            _ => visit::visit_expr(self, expression),
        }
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        self.in_scope(|finder| {
            finder.bind(&arm.pat, &RoughType::Unknown);
            finder.edit_result(&arm.body);
            visit::visit_arm(finder, arm);
        });
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        match pattern {
            Pat::Lit(literal) => self.edit_literal(&literal.lit),
            Pat::Guard(guarded) => self.edit_condition(&guarded.guard),
            Pat::Tuple(tuple) => {
                for (part, next) in tuple.elems.iter().zip(tuple.elems.iter().skip(1)) {
                    self.exchange(0.6, part, next);
                }
            }
            Pat::Range(bounds) => self.toggle_range_end(bounds),
            _ => {}
        }
        visit::visit_pat(self, pattern);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        if PRINTING_MACROS.iter().any(|name| call.path.is_ident(name)) {
            return;
        }
        let arguments = macro_arguments(call);
        self.edit_arguments(&arguments);
        for argument in &arguments {
            self.visit_expr(argument);
        }
    }

    /// The expressions in a type, such as an array's length, are left alone.
    fn visit_type(&mut self, _: &syn::Type) {}
}

impl EditFinder<'_> {
    /// The variables that `walk` binds end with it.
    fn in_scope(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer_variables = self.scope.len();
        let outer_statement = self.statement_start;
        walk(self);
        self.scope.truncate(outer_variables);
        self.statement_start = outer_statement;
    }

    fn walk_for(&mut self, for_loop: &syn::ExprForLoop) {
        self.in_scope(|finder| {
            finder.visit_expr(&for_loop.expr);
            finder.visit_pat(&for_loop.pat);
            let outer_variables = finder.scope.len();
            let item = finder.type_of(&for_loop.expr).item();
            finder.bind(&for_loop.pat, &item);
            for variable in finder.scope.since(outer_variables) {
                variable.is_loop_variable = true;
            }
            finder.walk_loop_body(&for_loop.body, None);
        });
    }

    /// Only a `while` has a `condition`.
    fn walk_loop_body(&mut self, body: &syn::Block, condition: Option<&Expr>) {
        self.loop_depth += 1;
        self.insert_in_loop(body, condition);
        self.visit_block(body);
        self.loop_depth -= 1;
    }

    fn walk_if(&mut self, choice: &syn::ExprIf) {
        self.in_scope(|finder| {
            finder.visit_expr(&choice.cond);
            finder.insert_in_branch(choice);
            finder.visit_block(&choice.then_branch);
        });
        if let Some((_, otherwise)) = &choice.else_branch {
            self.visit_expr(otherwise);
        }
    }

    /// A closure among the arguments is taken to get the receiver's items.
    fn walk_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.visit_expr(&call.receiver);
        let item = self.type_of(&call.receiver).item();
        for argument in &call.args {
            match argument {
                Expr::Closure(closure) => self.walk_closure(closure, &item),
                _ => self.visit_expr(argument),
            }
        }
    }

    fn walk_closure(&mut self, closure: &syn::ExprClosure, parameter_type: &RoughType) {
        self.in_scope(|finder| {
            for parameter in &closure.inputs {
                finder.bind(parameter, parameter_type);
            }
            // No `break` can leave a closure.
            let outer_depth = std::mem::take(&mut finder.loop_depth);
            finder.edit_result(&closure.body);
            finder.visit_expr(&closure.body);
            finder.loop_depth = outer_depth;
        });
    }

    /// What is assigned to is not a value, so only its parts are edited as values.
    fn walk_assigned(&mut self, assigned: &Expr) {
        match assigned {
            Expr::Path(_) => self.use_other_variables(assigned),
            Expr::Unary(dereference) => self.walk_assigned(&dereference.expr),
            Expr::Index(indexed) => {
                self.edit_index(indexed);
                self.walk_assigned(&indexed.expr);
                self.visit_expr(&indexed.index);
            }
            _ => self.visit_expr(assigned),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::rust::edits::apply;

    fn edits_of(text: &str) -> Vec<CodeEdit> {
        let function: syn::ItemFn = syn::parse_str(text).unwrap();
        edits_of_function(
            text,
            &function.sig,
            &function.block,
            &Declarations::default(),
        )
    }

    #[test]
    fn a_long_function_has_no_more_edits_for_each_line() {
        let count_edits = |lines: usize| {
            let line = |number| format!("let mut v{number} = 0; if n > 1 {{ v{number} = 2; }}");
            let body: String = (0..lines).map(line).collect();
            edits_of(&format!("fn f(n: u8) {{ {body} }}")).len()
        };
        let [short, medium, long] = [80, 90, 100].map(count_edits);
        assert!(long - medium <= medium - short, "{short} {medium} {long}");
    }

    #[test]
    fn another_number_for_a_bound_blames_the_whole_range() {
        let text = "fn f() { for i in 1..9 { g(i); } }";
        let edits = edits_of(text);
        let starts_at_zero =
            |edit: &&CodeEdit| apply(text, edit.changes.clone()).contains(" 0..9 ");
        let edit = edits.iter().find(starts_at_zero).unwrap();
        assert_eq!(&text[edit.places[0].clone()], "1..9");
    }
}
