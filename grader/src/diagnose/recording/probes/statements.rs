//! Probes for blocks, branches and loops.

use super::syntax;
use super::{FRAME, Walk};
use crate::course::rust::modules::range;
use crate::diagnose::recording::map::{Loop, SiteKind};
use std::collections::BTreeSet;
use syn::visit::Visit;
use syn::{Block, Expr, Pat, Stmt};

/// What becomes of a block's last expression.
#[derive(Clone, Copy, PartialEq)]
pub enum Tail {
    /// It is `()`, so probes can follow it.
    Unit,
    Value,
    Result(SiteKind),
}

/// A `let` that borrows variables mutably, up to the statement that last uses what it binds.
struct Loan {
    lenders: Vec<usize>,
    until: usize,
}

/// Behind its `{` and any attributes there.
pub fn start_of(block: &Block) -> usize {
    match block.stmts.first() {
        Some(first) => range(first).start,
        None => end_of(block),
    }
}

pub fn end_of(block: &Block) -> usize {
    block.brace_token.span.close().byte_range().start
}

impl Walk {
    pub(super) fn block(&mut self, block: &Block, tail: Tail) {
        self.scoped(|walk| walk.statements(block, tail));
    }

    /// What they bind stays in scope.
    pub(super) fn statements(&mut self, block: &Block, tail: Tail) {
        let mut loans = Vec::<Loan>::new();
        for (number, statement) in block.stmts.iter().enumerate() {
            let (bytes, is_last) = (range(statement), number + 1 == block.stmts.len());
            if let Stmt::Item(item) = statement {
                self.visit_item(item);
                continue;
            }
            let is_open = match statement {
                Stmt::Expr(_, semicolon) => semicolon.is_none(),
                Stmt::Macro(it) => it.semi_token.is_none(),
                _ => false,
            };
            let tail = if is_last && is_open { tail } else { Tail::Unit };
            match (statement, tail) {
                (Stmt::Expr(Expr::Return(_), _), _) => {
                    self.step(bytes.start, bytes.start, SiteKind::Return);
                }
                // Their first turn starts at once, on the same line.
                (Stmt::Expr(Expr::Loop(_), _), _) => {}
                (Stmt::Expr(Expr::While(it), _), _) if !syntax::has_let(&it.cond) => {}
                (_, Tail::Result(kind)) => self.step(bytes.start, bytes.start, kind),
                _ => self.step(bytes.start, bytes.start, SiteKind::Statement),
            }
            match (statement, tail) {
                (Stmt::Local(local), _) => {
                    let (names, lenders) = self.local(local);
                    let uses = |later: &Stmt| !syntax::words(later).is_disjoint(&names);
                    let last_use = (!lenders.is_empty())
                        .then(|| block.stmts[number..].iter().rposition(uses))
                        .flatten();
                    self.body.lent.extend(&lenders);
                    let until = number + last_use.unwrap_or(0);
                    loans.push(Loan { lenders, until });
                }
                (Stmt::Expr(expr, _), Tail::Result(_)) => self.result(expr),
                (Stmt::Expr(expr, _), Tail::Unit) if is_open => self.unit(expr),
                _ => self.visit_stmt(statement),
            }
            if tail != Tail::Unit {
                return;
            }
            for loan in loans.iter().filter(|loan| loan.until == number) {
                for lender in &loan.lenders {
                    let at = self.body.lent.iter().rposition(|it| it == lender);
                    self.body
                        .unread
                        .extend(at.map(|at| self.body.lent.remove(at)));
                }
            }
            if is_open {
                self.insert(bytes.end, ";");
            }
            self.read_changed(bytes.end);
        }
    }

    /// Gives the names that it binds, and the variables that those borrow mutably.
    fn local(&mut self, local: &syn::Local) -> (BTreeSet<String>, Vec<usize>) {
        let mut lenders = Vec::new();
        if let Some(init) = &local.init {
            let before = self.body.changes.len();
            self.visit_expr(&init.expr);
            lenders = match &*init.expr {
                Expr::Closure(_) => self.body.changes[before..].to_vec(),
                source => self.lenders(source),
            };
            lenders.retain(|it| self.body.scope.contains(it));
            if let Some((_, otherwise)) = &init.diverge {
                let unread = self.body.unread.clone();
                self.visit_expr(otherwise);
                self.body.unread = unread;
            }
        }
        let bound = self.bind_from(&local.pat, &lenders);
        if local.init.is_none() {
            for variable in &bound {
                self.body.unread.remove(variable);
                self.insert_alone(range(local).end, format!(" {FRAME}.unset({variable}); "));
            }
        }
        let names = bound.iter().map(|&it| self.map.variables[it].clone());
        (names.collect(), lenders)
    }

    fn lenders(&self, source: &Expr) -> Vec<usize> {
        let is_mutable_reference = |name: &str| {
            (self.variable(name)).is_some_and(|it| self.bindings[it].is_mutable_reference)
        };
        let names = syntax::lenders(source, &is_mutable_reference);
        names.iter().filter_map(|it| self.variable(it)).collect()
    }

    /// The new variables are to be read, and their lenders to be marked as stale.
    fn bind_from(&mut self, pattern: &Pat, lenders: &[usize]) -> Vec<usize> {
        let mut bindings = syntax::bindings(pattern);
        for binding in &mut bindings {
            binding.is_mutable_reference |= !lenders.is_empty();
        }
        let bound = self.bind(bindings);
        self.body.unread.extend(bound.iter().chain(lenders));
        bound
    }

    /// For a pattern whose variables last to the end of the scope.
    pub(super) fn bind_to(&mut self, pattern: &Pat, source: &Expr) -> Vec<usize> {
        let mut lenders = self.lenders(source);
        let bindings = syntax::bindings(pattern);
        if bindings.iter().any(|it| it.is_mutable_reference) {
            lenders.extend(syntax::root(source).and_then(|it| self.variable(&it)));
        } else if bindings.is_empty() {
            lenders.clear();
        }
        self.body.lent.extend(&lenders);
        self.bind_from(pattern, &lenders)
    }

    /// An expression that is known to give `()`.
    fn unit(&mut self, expr: &Expr) {
        match expr {
            Expr::If(it) => self.branches(it, Tail::Unit),
            Expr::Match(it) => self.arms(it, Tail::Unit),
            Expr::Block(it) if it.label.is_none() => self.block(&it.block, Tail::Unit),
            _ => self.visit_expr(expr),
        }
    }

    /// Walks one of several ways on, each of which must read what has changed before it.
    fn branch(&mut self, walk: impl FnOnce(&mut Self)) -> BTreeSet<usize> {
        let before = self.body.unread.clone();
        self.scoped(walk);
        std::mem::replace(&mut self.body.unread, before)
    }

    pub(super) fn branches(&mut self, expr: &syn::ExprIf, tail: Tail) {
        let mut left = BTreeSet::new();
        self.scoped(|walk| {
            walk.visit_expr(&expr.cond);
            left = walk.branch(|walk| {
                walk.read_changed(start_of(&expr.then_branch));
                walk.statements(&expr.then_branch, tail);
            });
        });
        if let Some((_, otherwise)) = &expr.else_branch {
            left.append(&mut self.branch(|walk| match &**otherwise {
                Expr::Block(it) => {
                    walk.read_changed(start_of(&it.block));
                    walk.statements(&it.block, tail);
                }
                Expr::If(next) => walk.in_braces(range(next), |walk| {
                    let start = range(next).start;
                    walk.read_changed(start);
                    walk.step(start, start, SiteKind::Statement);
                    walk.branches(next, tail);
                }),
                other => walk.visit_expr(other),
            }));
            self.body.unread.clear();
        }
        self.body.unread.append(&mut left);
    }

    pub(super) fn arms(&mut self, expr: &syn::ExprMatch, tail: Tail) {
        self.visit_expr(&expr.expr);
        let mut left = BTreeSet::new();
        for arm in &expr.arms {
            left.append(&mut self.branch(|walk| {
                walk.bind_to(&arm.pat, &expr.expr);
                if let Pat::Guard(guarded) = &arm.pat {
                    walk.visit_expr(&guarded.guard);
                }
                match &*arm.body {
                    Expr::Block(it) if it.label.is_none() => {
                        walk.read_changed(start_of(&it.block));
                        walk.statements(&it.block, tail);
                    }
                    body => walk.in_braces(range(body), |walk| {
                        let start = range(body).start;
                        walk.read_changed(start);
                        let kind = match body {
                            Expr::Return(_) => SiteKind::Return,
                            _ => SiteKind::Statement,
                        };
                        walk.step(start, start, kind);
                        walk.visit_expr(body);
                    }),
                }
            }));
        }
        self.body.unread = left;
    }

    /// `head` is walked inside the loop, and gives the variables of a turn.
    pub(super) fn turns(
        &mut self,
        (whole, body): (&Expr, &Block),
        head: impl FnOnce(&mut Self) -> Vec<usize>,
    ) {
        let (start, number) = (range(whole).start, self.map.loops.len());
        let mut deciding = syntax::deciding_names(body);
        let mut condition = None;
        if let Expr::While(it) = whole {
            deciding.extend(syntax::words(&it.cond));
            condition = Some(range(&it.cond)).filter(|_| !syntax::has_let(&it.cond));
        }
        self.map.loops.push(Loop {
            file: self.file,
            line: self.line_at(start),
            is_for: matches!(whole, Expr::ForLoop(_)),
            variables: Vec::new(),
            deciding,
        });
        self.body.loops.push(number);
        self.scoped(|walk| {
            match condition.clone() {
                // A condition can panic, so the turn starts before it.
                Some(bytes) => walk.in_braces(bytes.clone(), |walk| {
                    walk.step(bytes.start, start, SiteKind::Turn);
                    head(walk);
                }),
                None => walk.map.loops[number].variables = head(walk),
            }
            let mut left = walk.branch(|walk| {
                walk.read_changed(start_of(body));
                if condition.is_none() {
                    walk.step(start_of(body), start, SiteKind::Turn);
                }
                walk.statements(body, Tail::Unit);
            });
            walk.body.unread.append(&mut left);
        });
        self.body.loops.pop();
    }
}
