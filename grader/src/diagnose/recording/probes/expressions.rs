//! The walk through expressions, which notes the variables that they may change and the cells that
//! they name.

use super::guesses;
use super::planner::{FRAME, ProbePlanner};
use super::statements::Tail;
use crate::course::rust::modules::range;
use crate::diagnose::recording::map::{AccessKind, GridAccess, VariableId};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, Token};

/// The arguments of these macros are expressions, and are not quoted in what the macros print.
const PLAIN_MACROS: [&str; 8] = [
    "print", "println", "eprint", "eprintln", "format", "write", "writeln", "vec",
];

impl Visit<'_> for ProbePlanner {
    fn visit_item(&mut self, item: &syn::Item) {
        self.walk_item(item);
    }

    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        self.walk_function(&method.sig, &method.block);
    }

    fn visit_trait_item_fn(&mut self, method: &syn::TraitItemFn) {
        if let Some(body) = &method.default {
            self.walk_function(&method.sig, body);
        }
    }

    fn visit_block(&mut self, block: &syn::Block) {
        self.walk_block(block, Tail::Value);
    }

    // The compiler works out the expressions in these three, so no probe can stand there.
    fn visit_type(&mut self, _: &syn::Type) {}
    fn visit_generic_argument(&mut self, _: &syn::GenericArgument) {}
    fn visit_attribute(&mut self, _: &syn::Attribute) {}

    fn visit_macro(&mut self, call: &syn::Macro) {
        let is_plain = PLAIN_MACROS.iter().any(|name| call.path.is_ident(name));
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        let Some(arguments) = arguments.ok().filter(|_| is_plain) else {
            // Any other macro may change every variable that it names.
            for name in guesses::words(&call.tokens) {
                self.note_change_if_mutable(&name);
            }
            return;
        };
        if let Some(target) = arguments.first()
            && (call.path.is_ident("write") || call.path.is_ident("writeln"))
        {
            self.note_change_at(target);
        }
        for argument in &arguments {
            match argument {
                Expr::Assign(named) => self.visit_expr(&named.right),
                _ => self.visit_expr(argument),
            }
        }
    }

    fn visit_expr(&mut self, expression: &Expr) {
        if self.body.function.is_none() {
            return;
        }
        match expression {
            Expr::Const(_) | Expr::Async(_) => {}
            Expr::Repeat(array) => self.visit_expr(&array.expr),
            Expr::Closure(closure) => self.walk_closure(closure),
            Expr::Return(exit) => {
                if let Some(value) = &exit.expr {
                    self.walk_result(value);
                }
            }
            Expr::If(choice) => self.walk_if(choice, Tail::Value),
            Expr::Match(choice) => self.walk_match(choice, Tail::Value),
            Expr::Let(binding) => {
                self.visit_expr(&binding.expr);
                self.bind_for_scope(&binding.pat, &binding.expr);
            }
            Expr::ForLoop(for_loop) => self.walk_for(expression, for_loop),
            Expr::While(while_loop) => self.walk_loop(expression, &while_loop.body, |planner| {
                let outer_variables = planner.body.scope.len();
                planner.visit_expr(&while_loop.cond);
                planner.body.scope[outer_variables..].to_vec()
            }),
            Expr::Loop(endless) => self.walk_loop(expression, &endless.body, |_| Vec::new()),
            Expr::Assign(assignment) => self.walk_assignment(&assignment.left, &assignment.right),
            Expr::Binary(binary) if guesses::is_compound_assignment(&binary.op) => {
                self.walk_assignment(&binary.left, &binary.right);
            }
            Expr::Index(indexed) => self.walk_index(indexed, AccessKind::Read),
            Expr::Reference(reference) if reference.mutability.is_some() => {
                self.visit_expr(&reference.expr);
                self.note_change_at(&reference.expr);
            }
            Expr::MethodCall(call) => self.walk_method_call(call),
            Expr::Call(call) => {
                visit::visit_expr_call(self, call);
                self.note_passed_references(&call.args);
            }
            _ => visit::visit_expr(self, expression),
        }
    }
}

impl ProbePlanner {
    fn walk_for(&mut self, whole: &Expr, for_loop: &syn::ExprForLoop) {
        self.visit_expr(&for_loop.expr);
        let moved = self.bare_variable(&for_loop.expr);
        self.walk_loop(whole, &for_loop.body, |planner| {
            planner.bind_for_scope(&for_loop.pat, &for_loop.expr)
        });
        if let Some(moved) = moved {
            self.body.unread.remove(&moved);
        }
    }

    fn walk_method_call(&mut self, call: &syn::ExprMethodCall) {
        visit::visit_expr_method_call(self, call);
        let method = call.method.to_string();
        if guesses::changes_within(&method) {
            self.note_change_at(&call.receiver);
        } else if guesses::may_change_receiver(&method)
            && let Some(name) = guesses::root_variable(&call.receiver)
        {
            self.note_change_if_mutable(&name);
        }
        self.note_passed_references(&call.args);
    }

    fn walk_assignment(&mut self, place: &Expr, value: &Expr) {
        match place {
            Expr::Index(indexed) => self.walk_index(indexed, AccessKind::Write),
            _ => self.visit_expr(place),
        }
        self.visit_expr(value);
        self.note_change_at(place);
    }

    /// Passes both indices of `grid[row][col]` through the recorder.
    fn walk_index(&mut self, cell: &syn::ExprIndex, kind: AccessKind) {
        let is_position = |index: &Expr| !matches!(index, Expr::Range(_) | Expr::Reference(_));
        if let Expr::Index(row) = &*cell.expr
            && is_position(&row.index)
            && is_position(&cell.index)
            && let Some(grid) = guesses::field_path(&row.expr)
        {
            let access = self.map.accesses.len();
            self.map.accesses.push(GridAccess { grid, kind });
            let probe = self.new_probe();
            for (method, index) in [("row", &row.index), ("column", &cell.index)] {
                let bytes = range(index);
                self.insert_part_of(probe, bytes.start, format!("{FRAME}.{method}({access}, "));
                self.visit_expr(index);
                self.insert_part_of(probe, bytes.end, ")");
            }
        } else {
            visit::visit_expr_index(self, cell);
        }
    }

    fn bare_variable(&self, expression: &Expr) -> Option<VariableId> {
        self.variable(&guesses::bare_name(expression)?)
    }

    fn note_change_at(&mut self, place: &Expr) {
        if let Expr::Tuple(places) = place {
            for place in &places.elems {
                self.note_change_at(place);
            }
        } else if let Some(name) = guesses::root_variable(place)
            && let Some(variable) = self.variable(&name)
        {
            self.note_change(variable);
        }
    }

    fn note_change_if_mutable(&mut self, name: &str) {
        if let Some(variable) = self.variable(name)
            && let binding = &self.bindings[variable]
            && (binding.is_mutable || binding.is_mutable_reference)
        {
            self.note_change(variable);
        }
    }

    /// A call may change whatever a mutable reference among its arguments points at.
    fn note_passed_references(&mut self, arguments: &Punctuated<Expr, Token![,]>) {
        for argument in arguments {
            if let Some(variable) = self.bare_variable(argument)
                && self.bindings[variable].is_mutable_reference
            {
                self.note_change(variable);
            }
        }
    }
}
