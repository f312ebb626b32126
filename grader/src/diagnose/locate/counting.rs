//! Makes a function count its steps, so that the machine's speed decides nothing in the search.
//!
//! A step is a turn of a loop, or a call of a function or a closure.

use crate::course::rust::edits::Edit as Change;
use crate::course::rust::modules::range;
use crate::diagnose::syntax::start_of;
use std::collections::BTreeSet;
use std::ops::Range;
use syn::visit::{self, Visit};
use syn::{Expr, Stmt};

/// The kit's module that rewritten code calls.
pub const STEPS: &str = "::grader_kit::harness::steps";
/// A call into an earlier exercise counts for this many steps, as its own are not counted.
const EARLIER_CALL_STEPS: usize = 40;

/// Walks one function, and gathers the changes that make it count.
pub struct StepCounter<'a> {
    earlier_functions: &'a BTreeSet<String>,
    /// The calls into earlier exercises since the last place that counts.
    earlier_calls: usize,
    pub changes: Vec<Change>,
    /// The bytes of each statement, in the order in which they start.
    pub statements: Vec<Range<usize>>,
    /// The changes that would make each plain variable `mut`.
    pub making_mutable: Vec<Change>,
}

impl<'a> StepCounter<'a> {
    /// `earlier_functions` has the names of the earlier exercises' functions.
    pub fn new(earlier_functions: &'a BTreeSet<String>) -> Self {
        Self {
            earlier_functions,
            earlier_calls: 0,
            changes: Vec::new(),
            statements: Vec::new(),
            making_mutable: Vec::new(),
        }
    }

    /// Counts each call of a function, and all that its body does.
    pub fn count_function(&mut self, signature: &syn::Signature, body: &syn::Block) {
        let cost = self.cost_of(|counter| counter.visit_block(body));
        let code = match signature.asyncness {
            // It may go on on another thread, and each thread counts its own depth.
            Some(_) => format!("{STEPS}::step({cost});"),
            None => format!("let _grader_frame = {STEPS}::enter({cost});"),
        };
        self.insert(start_of(body), code);
    }

    /// Counts all that a copy's body does. Its original has counted the call.
    pub fn count_copy(&mut self, copy: &syn::ImplItemFn) {
        self.visit_impl_item_fn(copy);
    }

    /// The steps that one run through a piece of code counts for, without its own loops.
    fn cost_of(&mut self, walk: impl FnOnce(&mut Self)) -> usize {
        let outer_calls = std::mem::take(&mut self.earlier_calls);
        walk(self);
        1 + std::mem::replace(&mut self.earlier_calls, outer_calls) * EARLIER_CALL_STEPS
    }

    fn insert(&mut self, byte: usize, code: String) {
        self.changes.push((byte..byte, code));
    }

    fn note_variable(&mut self, pattern: &syn::Pat) {
        match pattern {
            syn::Pat::Type(typed) => self.note_variable(&typed.pat),
            syn::Pat::Ident(plain) if plain.mutability.is_none() && plain.by_ref.is_none() => {
                let mutable = format!("mut {}", plain.ident);
                self.making_mutable.push((range(plain), mutable));
            }
            _ => {}
        }
    }
}

impl Visit<'_> for StepCounter<'_> {
    fn visit_expr(&mut self, expression: &Expr) {
        let walk = |counter: &mut Self| visit::visit_expr(counter, expression);
        match expression {
            Expr::ForLoop(syn::ExprForLoop { body, .. })
            | Expr::While(syn::ExprWhile { body, .. })
            | Expr::Loop(syn::ExprLoop { body, .. }) => {
                let cost = self.cost_of(walk);
                self.insert(start_of(body), format!("{STEPS}::step({cost});"));
            }
            Expr::Closure(closure) => {
                let cost = self.cost_of(walk);
                let body = range(&closure.body);
                self.insert(body.start, format!("{{ {STEPS}::step({cost}); "));
                self.insert(body.end, " }".into());
            }
            Expr::Const(_) => {}
            _ => walk(self),
        }
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Item(syn::Item::Fn(inner)) if inner.sig.constness.is_none() => {
                return self.count_function(&inner.sig, &inner.block);
            }
            Stmt::Item(_) | Stmt::Expr(Expr::Verbatim(_), _) => return,
            Stmt::Local(local)
                if local
                    .init
                    .as_ref()
                    .is_none_or(|init| init.diverge.is_none()) =>
            {
                self.note_variable(&local.pat);
            }
            _ => {}
        }
        self.statements.push(range(statement));
        visit::visit_stmt(self, statement);
    }

    fn visit_fn_arg(&mut self, parameter: &syn::FnArg) {
        if let syn::FnArg::Typed(typed) = parameter {
            self.note_variable(&typed.pat);
        }
    }

    fn visit_ident(&mut self, name: &syn::Ident) {
        self.earlier_calls += usize::from(self.earlier_functions.contains(&name.to_string()));
    }

    /// The compiler works out the expressions in a type, such as an array's length.
    fn visit_type(&mut self, _: &syn::Type) {}
}
