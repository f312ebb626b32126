//! The walk: notes which variables an expression may change, and which cells it names.

use super::statements::Tail;
use super::{FRAME, Walk, syntax};
use crate::course::rust::modules::range;
use crate::diagnose::recording::map::Access;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, Token};

/// Macros whose arguments are expressions, and are not quoted in what they print.
const PLAIN_MACROS: [&str; 8] = [
    "print", "println", "eprint", "eprintln", "format", "write", "writeln", "vec",
];

impl<'a> Visit<'a> for Walk {
    fn visit_item(&mut self, item: &'a syn::Item) {
        self.item(item);
    }

    fn visit_impl_item_fn(&mut self, it: &'a syn::ImplItemFn) {
        self.function(&it.sig, &it.block);
    }

    fn visit_trait_item_fn(&mut self, it: &'a syn::TraitItemFn) {
        if let Some(body) = &it.default {
            self.function(&it.sig, body);
        }
    }

    fn visit_block(&mut self, block: &'a syn::Block) {
        self.block(block, Tail::Value);
    }

    // What stands in these is worked out by the compiler.
    fn visit_type(&mut self, _: &'a syn::Type) {}
    fn visit_generic_argument(&mut self, _: &'a syn::GenericArgument) {}
    fn visit_attribute(&mut self, _: &'a syn::Attribute) {}

    fn visit_macro(&mut self, call: &'a syn::Macro) {
        let is_plain = PLAIN_MACROS.iter().any(|name| call.path.is_ident(name));
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        match arguments {
            Ok(arguments) if is_plain => {
                if call.path.is_ident("write") || call.path.is_ident("writeln") {
                    arguments.first().inspect(|target| self.change(target));
                }
                for argument in &arguments {
                    match argument {
                        Expr::Assign(named) => self.visit_expr(&named.right),
                        _ => self.visit_expr(argument),
                    }
                }
            }
            _ => {
                let names = syntax::words(&call.tokens);
                names.iter().for_each(|name| self.change_if_able(name));
            }
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            _ if self.body.function.is_none() => {}
            Expr::Const(_) | Expr::Async(_) => {}
            Expr::Repeat(it) => self.visit_expr(&it.expr),
            Expr::Closure(it) => self.closure(it),
            Expr::Return(it) => it.expr.iter().for_each(|value| self.result(value)),
            Expr::If(it) => self.branches(it, Tail::Value),
            Expr::Match(it) => self.arms(it, Tail::Value),
            Expr::Let(it) => {
                self.visit_expr(&it.expr);
                self.bind_to(&it.pat, &it.expr);
            }
            Expr::ForLoop(it) => {
                self.visit_expr(&it.expr);
                let moved = syntax::name(&it.expr).and_then(|name| self.variable(&name));
                self.turns((expr, &it.body), |walk| walk.bind_to(&it.pat, &it.expr));
                self.body.unread.retain(|it| Some(*it) != moved);
            }
            Expr::While(it) => self.turns((expr, &it.body), |walk| {
                let before = walk.body.scope.len();
                walk.visit_expr(&it.cond);
                walk.body.scope[before..].to_vec()
            }),
            Expr::Loop(it) => self.turns((expr, &it.body), |_| Vec::new()),
            Expr::Assign(it) => self.assignment(&it.left, &it.right),
            Expr::Binary(it) if syntax::is_compound_assignment(&it.op) => {
                self.assignment(&it.left, &it.right);
            }
            Expr::Index(it) => self.index(it, false),
            Expr::Reference(it) if it.mutability.is_some() => {
                self.visit_expr(&it.expr);
                self.change(&it.expr);
            }
            Expr::MethodCall(call) => {
                visit::visit_expr(self, expr);
                let method = call.method.to_string();
                if syntax::changes_within(&method) {
                    self.change(&call.receiver);
                } else if syntax::may_change_receiver(&method) {
                    syntax::root(&call.receiver).inspect(|name| self.change_if_able(name));
                }
                call.args.iter().for_each(|it| self.argument(it));
            }
            Expr::Call(call) => {
                visit::visit_expr(self, expr);
                call.args.iter().for_each(|it| self.argument(it));
            }
            _ => visit::visit_expr(self, expr),
        }
    }
}

impl Walk {
    fn change(&mut self, place: &Expr) {
        match place {
            Expr::Tuple(places) => places.elems.iter().for_each(|it| self.change(it)),
            _ => {
                let variable = syntax::root(place).and_then(|name| self.variable(&name));
                variable.inspect(|&it| self.note_change(it));
            }
        }
    }

    fn change_if_able(&mut self, name: &str) {
        if let Some(variable) = self.variable(name)
            && (self.bindings[variable].is_mutable || self.bindings[variable].is_mutable_reference)
        {
            self.note_change(variable);
        }
    }

    fn argument(&mut self, argument: &Expr) {
        let variable = syntax::name(argument).and_then(|name| self.variable(&name));
        let passed_on = variable.filter(|&it| self.bindings[it].is_mutable_reference);
        passed_on.inspect(|&it| self.note_change(it));
    }

    fn assignment(&mut self, place: &Expr, value: &Expr) {
        match place {
            Expr::Index(it) => self.index(it, true),
            _ => self.visit_expr(place),
        }
        self.visit_expr(value);
        self.change(place);
    }

    /// Both indices of `grid[row][col]` pass through the recorder.
    fn index(&mut self, cell: &syn::ExprIndex, is_write: bool) {
        let is_position = |index: &Expr| !matches!(index, Expr::Range(_) | Expr::Reference(_));
        let (row, grid) = match &*cell.expr {
            Expr::Index(row) if is_position(&row.index) && is_position(&cell.index) => {
                (row, syntax::field_path(&row.expr))
            }
            _ => (cell, None),
        };
        let Some(grid) = grid else {
            return visit::visit_expr_index(self, cell);
        };
        let (number, probe) = (self.map.accesses.len(), Some(self.new_probe()));
        self.map.accesses.push(Access { grid, is_write });
        for (method, index) in [("row", &row.index), ("column", &cell.index)] {
            let bytes = range(index);
            self.insert_probe(bytes.start, format!("{FRAME}.{method}({number}, "), probe);
            self.visit_expr(index);
            self.insert_probe(bytes.end, ")", probe);
        }
    }
}
