//! Probes for branches and loops, and the ways through them.

use super::flow::{FlowEvent, NodeId};
use super::planner::{BreakTarget, ProbePlanner};
use super::shapes::{self, has_let, words};
use super::statements::{Tail, first_statement_of};
use crate::course::rust::modules::range;
use crate::diagnose::recording::map::{BindingKind, ProbedLoop, Receiver, SiteKind, VariableId};
use std::collections::BTreeSet;
use std::mem::{replace, take};
use syn::visit::Visit;
use syn::{Block, Expr, Label, Lifetime, Pat};

impl ProbePlanner {
    pub fn walk_if(&mut self, choice: &syn::ExprIf, tail: Tail) {
        let mut other_ways = BTreeSet::new();
        self.in_scope(|planner| {
            other_ways = planner.walk_condition(&choice.cond);
            planner.walk_block(&choice.then_branch, tail);
        });
        let ways_of_then = replace(&mut self.body.ways, other_ways);
        if let Some((_, otherwise)) = &choice.else_branch {
            match &**otherwise {
                Expr::Block(last) => self.walk_block(&last.block, tail),
                Expr::If(next) => self.walk_bare_branch(otherwise, |own| own.walk_if(next, tail)),
                _ => self.visit_expr(otherwise),
            }
        }
        self.body.ways.extend(ways_of_then);
    }

    /// Gives the ways on which the condition does not hold.
    fn walk_condition(&mut self, condition: &Expr) -> BTreeSet<NodeId> {
        let outer_mismatches = take(&mut self.body.mismatches);
        let receivers = take(&mut self.body.receivers);
        self.visit_expr(condition);
        self.body.receivers = receivers;
        let mut ways = replace(&mut self.body.mismatches, outer_mismatches);
        if !matches!(condition, Expr::Let(_)) {
            ways.extend(&self.body.ways);
        }
        ways
    }

    /// Walks a `let` within a condition.
    pub fn walk_let(&mut self, binding: &syn::ExprLet) {
        self.visit_expr(&binding.expr);
        self.body.mismatches.extend(&self.body.ways);
        self.bind_pattern(&binding.pat);
    }

    fn bind_pattern(&mut self, pattern: &Pat) -> Vec<VariableId> {
        self.bind(
            &shapes::bindings(pattern),
            BindingKind::Pattern,
            FlowEvent::Set,
        )
    }

    /// Gives a branch without braces a pair, so that it can begin with a step.
    fn walk_bare_branch(&mut self, branch: &Expr, walk: impl FnOnce(&mut Self)) {
        let kind = match branch {
            Expr::Return(_) => SiteKind::Return,
            _ => SiteKind::Statement,
        };
        let bytes = range(branch);
        self.in_braces(bytes.clone(), |planner| {
            planner.insert_step(bytes.start, kind);
            walk(planner);
        });
    }

    pub fn walk_match(&mut self, choice: &syn::ExprMatch, tail: Tail) {
        let receivers = take(&mut self.body.receivers);
        self.visit_expr(&choice.expr);
        self.body.receivers = receivers;
        let ways_in = take(&mut self.body.ways);
        let mut ways_out = BTreeSet::new();
        for arm in &choice.arms {
            self.body.ways = ways_in.clone();
            self.in_scope(|planner| planner.walk_arm(arm, tail));
            ways_out.append(&mut self.body.ways);
        }
        self.body.ways = ways_out;
    }

    fn walk_arm(&mut self, arm: &syn::Arm, tail: Tail) {
        self.bind_pattern(&arm.pat);
        if let Pat::Guard(guarded) = &arm.pat {
            self.walk_condition(&guarded.guard);
        }
        match &*arm.body {
            Expr::Block(body) if body.label.is_none() => self.walk_block(&body.block, tail),
            body => self.walk_bare_branch(body, |planner| planner.visit_expr(body)),
        }
    }

    pub fn walk_for(&mut self, whole: &Expr, each: &syn::ExprForLoop) {
        self.giving_to(Some(Receiver::Loop), |own| own.visit_expr(&each.expr));
        self.walk_loop(whole, &each.label, &each.body, |planner, line| {
            let ways_out = planner.body.ways.clone();
            planner.bind_pattern(&each.pat);
            planner.start_turn_in(&each.body, line);
            ways_out
        });
    }

    pub fn walk_while(&mut self, whole: &Expr, repeated: &syn::ExprWhile) {
        let condition = &repeated.cond;
        self.walk_loop(whole, &repeated.label, &repeated.body, |planner, line| {
            if has_let(condition) {
                let ways_out = planner.walk_condition(condition);
                planner.start_turn_in(&repeated.body, line);
                return ways_out;
            }
            // A condition can panic, so the turn starts before it.
            let bytes = range(condition);
            let mut ways_out = BTreeSet::new();
            planner.in_braces(bytes.clone(), |planner| {
                planner.insert_step_of_line(bytes.start, line, SiteKind::Turn);
                ways_out = planner.walk_condition(condition);
            });
            ways_out
        });
    }

    pub fn walk_plain_loop(&mut self, whole: &Expr, endless: &syn::ExprLoop) {
        self.walk_loop(whole, &endless.label, &endless.body, |planner, line| {
            planner.start_turn_in(&endless.body, line);
            BTreeSet::new()
        });
    }

    fn start_turn_in(&mut self, body: &Block, line: u32) {
        self.insert_step_of_line(first_statement_of(body), line, SiteKind::Turn);
    }

    /// `walk_head` gets the loop's line, starts a turn, and gives the ways on which the loop ends.
    fn walk_loop(
        &mut self,
        whole: &Expr,
        label: &Option<Label>,
        body: &Block,
        walk_head: impl FnOnce(&mut Self, u32) -> BTreeSet<NodeId>,
    ) {
        let id = self.map.loops.len();
        let start = range(whole).start;
        let line = self.line_at(start);
        let mut deciding_names = shapes::deciding_names(body);
        if let Expr::While(while_loop) = whole {
            deciding_names.extend(words(&while_loop.cond));
        }
        self.map.loops.push(ProbedLoop {
            file: self.file,
            line,
            is_for: matches!(whole, Expr::ForLoop(_)),
            variables: Vec::new(),
            deciding_names,
        });

        self.body.loops.push(id);
        let head = self.note(start, FlowEvent::LoopHead);
        self.in_break_target(label, Some(head), |planner| {
            let outer_variables = planner.body.scope.len();
            let ways_out = walk_head(planner, line);
            planner.map.loops[id].variables = planner.body.scope[outer_variables..].to_vec();
            planner.walk_statements(body, Tail::Unit);
            planner.flow.link(&planner.body.ways, head);
            planner.body.ways = ways_out;
        });
        self.body.loops.pop();
    }

    pub fn in_break_target(
        &mut self,
        label: &Option<Label>,
        head: Option<NodeId>,
        walk: impl FnOnce(&mut Self),
    ) {
        self.body.exits.push(BreakTarget {
            label: label.as_ref().map(|label| label.name.ident.to_string()),
            head,
            ways_out: BTreeSet::new(),
        });
        self.in_scope(walk);
        let left = self.body.exits.pop().into_iter();
        self.body
            .ways
            .extend(left.flat_map(|target| target.ways_out));
    }

    pub fn walk_break(&mut self, exit: &syn::ExprBreak) {
        if let Some(value) = &exit.expr {
            self.visit_expr(value);
        }
        let ways = take(&mut self.body.ways);
        if let Some(target) = self.break_target(&exit.label) {
            target.ways_out.extend(ways);
        }
    }

    pub fn walk_continue(&mut self, exit: &syn::ExprContinue) {
        let ways = take(&mut self.body.ways);
        if let Some(head) = self
            .break_target(&exit.label)
            .and_then(|target| target.head)
        {
            self.flow.link(&ways, head);
        }
    }

    fn break_target(&mut self, label: &Option<Lifetime>) -> Option<&mut BreakTarget> {
        self.body.exits.iter_mut().rfind(|target| match label {
            Some(label) => target.label == Some(label.ident.to_string()),
            None => target.head.is_some(),
        })
    }
}
