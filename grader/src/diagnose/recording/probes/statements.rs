//! Probes for blocks, `let`s and results.

use super::flow::FlowEvent;
use super::planner::ProbePlanner;
use super::shapes::{self, has_let};
use super::splicing::{FRAME, Inserted};
use crate::course::rust::modules::range;
use crate::diagnose::recording::map::{BindingKind, Receiver, SiteKind};
use crate::diagnose::syntax::end_of;
use std::mem::{replace, take};
use syn::visit::Visit;
use syn::{Block, Expr, Stmt};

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
        for (position, statement) in block.stmts.iter().enumerate() {
            if let Stmt::Item(item) = statement {
                self.visit_item(item);
                continue;
            }
            let is_open = lacks_semicolon(statement);
            let is_tail = is_open && position + 1 == block.stmts.len();
            let tail = if is_tail { block_tail } else { Tail::Unit };
            if let Some(kind) = step_before(statement, tail) {
                self.insert_step(range(statement).start, kind);
            }
            match (statement, tail) {
                (Stmt::Expr(value, _), Tail::Result(_)) => self.walk_result(value),
                (_, Tail::Result(_) | Tail::Value) => self.visit_stmt(statement),
                (_, Tail::Unit) => self.walk_for_its_effect(statement, is_open),
            }
        }
    }

    /// Nobody gets the value of such a statement.
    fn walk_for_its_effect(&mut self, statement: &Stmt, is_open: bool) {
        let receivers = take(&mut self.body.receivers);
        match statement {
            Stmt::Local(local) => self.walk_local(local),
            Stmt::Expr(Expr::If(choice), None) => self.walk_if(choice, Tail::Unit),
            Stmt::Expr(Expr::Match(choice), None) => self.walk_match(choice, Tail::Unit),
            _ => self.visit_stmt(statement),
        }
        if is_open {
            self.insert(range(statement).end, ";");
        }
        self.body.receivers = receivers;
    }

    /// Records a function's result as `{ let result: T = value; probes; result }`, which drops all
    /// values in the same order as `value` alone.
    pub fn walk_result(&mut self, value: &Expr) {
        if shapes::diverges(value) {
            return self.visit_expr(value);
        }
        let bytes = range(value);
        let probe = self.new_probe();
        let opening = match &self.body.result_type {
            Some(result_type) => format!("{{ let {RESULT}: {result_type} = "),
            None => format!("{{ let {RESULT} = "),
        };
        self.insert_part_of(probe, bytes.start, opening);
        let receivers = replace(&mut self.body.receivers, vec![Receiver::Caller]);
        self.visit_expr(value);
        self.body.receivers = receivers;
        self.insert_part_of(probe, bytes.end, "; ");

        let site = self.add_site(bytes.end, self.line_at(bytes.end), SiteKind::AfterResult);
        self.push(bytes.end, Inserted::Readings(site), Some(probe));
        let result =
            format!("(&&::grader_recorder::Of(&{RESULT})).grader_return(&{FRAME}, {site})");
        self.insert_part_of(probe, bytes.end, format!(" {result}; {RESULT} }}"));
    }

    fn walk_local(&mut self, local: &syn::Local) {
        let bindings = shapes::bindings(&local.pat);
        let Some(init) = &local.init else {
            self.bind(&bindings, BindingKind::Let, FlowEvent::Declare);
            return;
        };
        let receiver = match &bindings[..] {
            [only] => Some(Receiver::Variable(only.name.clone())),
            _ => None,
        };
        self.giving_to(receiver, |planner| planner.visit_expr(&init.expr));
        if let Some((_, otherwise)) = &init.diverge {
            let ways = self.body.ways.clone();
            self.visit_expr(otherwise);
            self.body.ways = ways;
        }
        if let Some(byte) = shapes::place_for_mut(&local.pat) {
            self.push(byte, Inserted::Mut, None);
        }
        self.bind(&bindings, BindingKind::Let, FlowEvent::Set);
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
