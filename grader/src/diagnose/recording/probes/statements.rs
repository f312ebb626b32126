//! Probes for blocks, results, branches and loops.

use super::guesses::{self, has_let, words};
use super::planner::{FRAME, ProbePlanner, shown_value, stale_mark};
use crate::course::rust::modules::range;
use crate::diagnose::recording::map::{ProbedLoop, SiteKind, VariableId};
use crate::diagnose::syntax::end_of;
use std::collections::BTreeSet;
use syn::visit::Visit;
use syn::{Block, Expr, Pat, Stmt};

/// The variable that holds a function's result while it is recorded.
const RESULT: &str = "grader_result";

/// What becomes of a block's last expression.
#[derive(Clone, Copy, PartialEq)]
pub enum Tail {
    /// It is `()`, so probes can follow it.
    Unit,
    /// Other code uses its value, so nothing may follow it.
    Value,
    /// It is the function's result, and its step is of this kind.
    Result(SiteKind),
}

/// What a `let` borrows mutably.
struct Loan {
    lenders: Vec<VariableId>,
    /// The position of the block's last statement that uses what the `let` binds.
    until: usize,
}

/// The first byte at which a block can take a statement, behind any inner attributes.
pub fn first_statement_of(block: &Block) -> usize {
    match block.stmts.first() {
        Some(first) => range(first).start,
        None => end_of(block),
    }
}

impl ProbePlanner {
    pub fn walk_block(&mut self, block: &Block, tail: Tail) {
        self.in_scope(|planner| planner.walk_statements(block, tail));
    }

    /// Unlike [`Self::walk_block`], this leaves the block's variables in scope.
    pub fn walk_statements(&mut self, block: &Block, block_tail: Tail) {
        let mut loans = Vec::new();
        for (position, statement) in block.stmts.iter().enumerate() {
            if let Stmt::Item(item) = statement {
                self.visit_item(item);
                continue;
            }
            let bytes = range(statement);
            let is_open = lacks_semicolon(statement);
            let is_tail = is_open && position + 1 == block.stmts.len();
            let tail = if is_tail { block_tail } else { Tail::Unit };
            if let Some(kind) = step_before(statement, tail) {
                self.insert_step(bytes.start, kind);
            }
            match (statement, tail) {
                (Stmt::Local(local), _) => loans.push(self.walk_local(local, block, position)),
                (Stmt::Expr(value, _), Tail::Result(_)) => self.walk_result(value),
                (Stmt::Expr(unit, _), Tail::Unit) if is_open => self.walk_unit(unit),
                _ => self.visit_stmt(statement),
            }
            if tail != Tail::Unit {
                return;
            }
            for loan in loans.iter().filter(|loan| loan.until == position) {
                self.end_loan(loan);
            }
            if is_open {
                self.insert(bytes.end, ";");
            }
            self.read_changed(bytes.end);
        }
    }

    /// Records a function's result as `{ let result: T = value; probes; result }`, which drops all
    /// values in the same order as `value` alone.
    pub fn walk_result(&mut self, value: &Expr) {
        if guesses::diverges(value) {
            return self.visit_expr(value);
        }
        let bytes = range(value);
        let probe = self.new_probe();
        let opening = match &self.body.result_type {
            Some(result_type) => format!("{{ let {RESULT}: {result_type} = "),
            None => format!("{{ let {RESULT} = "),
        };
        self.insert_part_of(probe, bytes.start, opening);
        self.visit_expr(value);
        self.insert_part_of(probe, bytes.end, "; ");

        let first_inner = self.insertions.len();
        if self.body.result_borrows {
            for variable in std::mem::take(&mut self.body.unread) {
                self.insert_probe(bytes.end, stale_mark(variable));
            }
        }
        self.read_changed(bytes.end);
        let result = shown_value(RESULT);
        self.insert_probe(bytes.end, format!(" {FRAME}.result({result}); "));
        for inner in &mut self.insertions[first_inner..] {
            inner.within = Some(probe);
        }
        self.insert_part_of(probe, bytes.end, format!("{RESULT} }}"));
    }

    /// Walks the `let` at this position of a block.
    fn walk_local(&mut self, local: &syn::Local, block: &Block, position: usize) -> Loan {
        let lenders = match &local.init {
            Some(init) => self.walk_initial_value(init),
            None => Vec::new(),
        };
        let bound = self.bind_borrowing(&local.pat, &lenders);
        if local.init.is_none() {
            for variable in &bound {
                self.body.unread.remove(variable);
                self.insert_probe(range(local).end, format!(" {FRAME}.unset({variable}); "));
            }
        }

        let mut until = position;
        if !lenders.is_empty() {
            let uses_bound = |statement: &Stmt| {
                let used = words(statement);
                let mut names = bound.iter().map(|&id| &self.map.variable_names[id]);
                names.any(|name| used.contains(name))
            };
            let mut rest = block.stmts[position..].iter();
            until += rest.rposition(uses_bound).unwrap_or(0);
        }
        self.body.lent.extend(&lenders);
        Loan { lenders, until }
    }

    /// Gives the variables that the value borrows mutably.
    fn walk_initial_value(&mut self, init: &syn::LocalInit) -> Vec<VariableId> {
        let earlier_changes = self.body.changes.len();
        self.visit_expr(&init.expr);
        let mut lenders = match &*init.expr {
            Expr::Closure(_) => self.body.changes[earlier_changes..].to_vec(),
            source => self.lenders(source),
        };
        lenders.retain(|lender| self.body.scope.contains(lender));
        if let Some((_, otherwise)) = &init.diverge {
            // The `else` of a `let` never comes back, so its changes do not reach what follows.
            let unread = self.body.unread.clone();
            self.visit_expr(otherwise);
            self.body.unread = unread;
        }
        lenders
    }

    fn end_loan(&mut self, loan: &Loan) {
        for lender in &loan.lenders {
            if let Some(position) = self.body.lent.iter().rposition(|lent| lent == lender) {
                self.body.lent.remove(position);
                self.body.unread.insert(*lender);
            }
        }
    }

    fn lenders(&self, source: &Expr) -> Vec<VariableId> {
        let is_mutable_reference = |name: &str| {
            let variable = self.variable(name);
            variable.is_some_and(|variable| self.bindings[variable].is_mutable_reference)
        };
        let names = guesses::lenders(source, &is_mutable_reference);
        let variables = names.iter().filter_map(|name| self.variable(name));
        variables.collect()
    }

    /// Binds a pattern. Its variables are then to be read, and their lenders to be marked as stale.
    fn bind_borrowing(&mut self, pattern: &Pat, lenders: &[VariableId]) -> Vec<VariableId> {
        let mut bindings = guesses::bindings(pattern);
        for binding in &mut bindings {
            binding.is_mutable_reference |= !lenders.is_empty();
        }
        let bound = self.bind(bindings);
        self.body.unread.extend(bound.iter().chain(lenders));
        bound
    }

    /// Binds the pattern of an arm, a `for` or an `if let`, whose loans last as long as the scope.
    pub fn bind_for_scope(&mut self, pattern: &Pat, source: &Expr) -> Vec<VariableId> {
        let mut lenders = self.lenders(source);
        let bindings = guesses::bindings(pattern);
        if bindings.iter().any(|binding| binding.is_mutable_reference) {
            lenders.extend(guesses::root_variable(source).and_then(|name| self.variable(&name)));
        } else if bindings.is_empty() {
            lenders.clear();
        }
        self.body.lent.extend(&lenders);
        self.bind_borrowing(pattern, &lenders)
    }

    /// Walks an expression that is known to give `()`.
    fn walk_unit(&mut self, expression: &Expr) {
        match expression {
            Expr::If(choice) => self.walk_if(choice, Tail::Unit),
            Expr::Match(choice) => self.walk_match(choice, Tail::Unit),
            Expr::Block(inner) if inner.label.is_none() => {
                self.walk_block(&inner.block, Tail::Unit);
            }
            _ => self.visit_expr(expression),
        }
    }

    /// Walks one of several ways on, each of which must read what has changed before it. Gives the
    /// variables that this way leaves unread.
    fn in_branch(&mut self, walk: impl FnOnce(&mut Self)) -> BTreeSet<VariableId> {
        let before = self.body.unread.clone();
        self.in_scope(walk);
        std::mem::replace(&mut self.body.unread, before)
    }

    fn walk_branch_block(&mut self, block: &Block, tail: Tail) {
        self.read_changed(first_statement_of(block));
        self.walk_statements(block, tail);
    }

    /// Gives a branch without braces a pair, so that it can begin with probes and a step.
    fn walk_bare_branch(&mut self, branch: &Expr, walk: impl FnOnce(&mut Self)) {
        let kind = match branch {
            Expr::Return(_) => SiteKind::Return,
            _ => SiteKind::Statement,
        };
        let bytes = range(branch);
        self.in_braces(bytes.clone(), |planner| {
            planner.read_changed(bytes.start);
            planner.insert_step(bytes.start, kind);
            walk(planner);
        });
    }

    pub fn walk_if(&mut self, choice: &syn::ExprIf, tail: Tail) {
        let mut unread = BTreeSet::new();
        self.in_scope(|planner| {
            planner.visit_expr(&choice.cond);
            unread = planner.in_branch(|then| then.walk_branch_block(&choice.then_branch, tail));
        });
        if let Some((_, otherwise)) = &choice.else_branch {
            unread.extend(self.in_branch(|planner| planner.walk_else(otherwise, tail)));
            // Each way has read what was unread before the `if`.
            self.body.unread.clear();
        }
        self.body.unread.extend(unread);
    }

    fn walk_else(&mut self, otherwise: &Expr, tail: Tail) {
        match otherwise {
            Expr::Block(last) => self.walk_branch_block(&last.block, tail),
            Expr::If(next) => self.walk_bare_branch(otherwise, |inner| inner.walk_if(next, tail)),
            _ => self.visit_expr(otherwise),
        }
    }

    pub fn walk_match(&mut self, choice: &syn::ExprMatch, tail: Tail) {
        self.visit_expr(&choice.expr);
        let mut unread = BTreeSet::new();
        for arm in &choice.arms {
            unread.extend(self.in_branch(|planner| planner.walk_arm(arm, &choice.expr, tail)));
        }
        self.body.unread = unread;
    }

    fn walk_arm(&mut self, arm: &syn::Arm, matched: &Expr, tail: Tail) {
        self.bind_for_scope(&arm.pat, matched);
        if let Pat::Guard(guarded) = &arm.pat {
            self.visit_expr(&guarded.guard);
        }
        match &*arm.body {
            Expr::Block(body) if body.label.is_none() => self.walk_branch_block(&body.block, tail),
            body => self.walk_bare_branch(body, |planner| planner.visit_expr(body)),
        }
    }

    /// Walks any loop. `walk_head` runs inside the loop, and gives the variables of a turn.
    pub fn walk_loop(
        &mut self,
        whole: &Expr,
        body: &Block,
        walk_head: impl FnOnce(&mut Self) -> Vec<VariableId>,
    ) {
        let id = self.map.loops.len();
        let line = self.line_at(range(whole).start);
        let mut deciding_names = guesses::deciding_names(body);
        let mut plain_condition = None;
        if let Expr::While(while_loop) = whole {
            deciding_names.extend(words(&while_loop.cond));
            plain_condition = (!has_let(&while_loop.cond)).then(|| range(&while_loop.cond));
        }
        self.map.loops.push(ProbedLoop {
            file: self.file,
            line,
            is_for: matches!(whole, Expr::ForLoop(_)),
            variables: Vec::new(),
            deciding_names,
        });

        self.body.loops.push(id);
        self.in_scope(|planner| {
            match &plain_condition {
                // A condition can panic, so the turn starts before it.
                Some(condition) => planner.in_braces(condition.clone(), |planner| {
                    planner.insert_step_of_line(condition.start, line, SiteKind::Turn);
                    walk_head(planner);
                }),
                None => planner.map.loops[id].variables = walk_head(planner),
            }
            let unread = planner.in_branch(|planner| {
                let start = first_statement_of(body);
                planner.read_changed(start);
                if plain_condition.is_none() {
                    planner.insert_step_of_line(start, line, SiteKind::Turn);
                }
                planner.walk_statements(body, Tail::Unit);
            });
            planner.body.unread.extend(unread);
        });
        self.body.loops.pop();
    }
}

fn lacks_semicolon(statement: &Stmt) -> bool {
    match statement {
        Stmt::Expr(_, semicolon) => semicolon.is_none(),
        Stmt::Macro(call) => call.semi_token.is_none(),
        Stmt::Local(_) | Stmt::Item(_) => false,
    }
}

/// The kind of the step before a statement, if it gets one.
fn step_before(statement: &Stmt, tail: Tail) -> Option<SiteKind> {
    match (statement, tail) {
        (Stmt::Expr(Expr::Return(_), _), _) => Some(SiteKind::Return),
        // The first turn of these loops starts at once, on the same line.
        (Stmt::Expr(Expr::Loop(_), _), _) => None,
        (Stmt::Expr(Expr::While(while_loop), _), _) if !has_let(&while_loop.cond) => None,
        (_, Tail::Result(kind)) => Some(kind),
        (_, Tail::Unit | Tail::Value) => Some(SiteKind::Statement),
    }
}
