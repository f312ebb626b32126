//! Edits that drop a statement, move it, or keep its result.

use super::{Finder, Slip};
use crate::course::rust::modules::range;
use std::ops::Range;
use syn::{Block, Expr, Stmt};

/// The blocks directly in a loop or an `if`.
pub fn blocks_of(statement: &Stmt) -> Vec<&Block> {
    let Stmt::Expr(expression, _) = statement else {
        return Vec::new();
    };
    let (mut blocks, mut next) = (Vec::new(), Some(expression));
    while let Some(part) = next.take() {
        match part {
            Expr::ForLoop(it) => blocks.push(&it.body),
            Expr::While(it) => blocks.push(&it.body),
            Expr::Loop(it) => blocks.push(&it.body),
            Expr::Block(it) => blocks.push(&it.block),
            Expr::If(it) => {
                blocks.push(&it.then_branch);
                next = it.else_branch.as_ref().map(|(_, otherwise)| &**otherwise);
            }
            _ => {}
        }
    }
    blocks
}

pub fn at(position: usize) -> Range<usize> {
    position..position
}

pub fn start_of(block: &Block) -> Range<usize> {
    at(block.brace_token.span.open().byte_range().end)
}

pub fn end_of(block: &Block) -> Range<usize> {
    at(block.brace_token.span.close().byte_range().start)
}

fn is_exit(statement: &Stmt) -> bool {
    matches!(
        statement,
        Stmt::Expr(Expr::Return(_) | Expr::Break(_) | Expr::Continue(_), _)
    )
}

/// Whether it is its block's value.
pub fn is_result(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Expr(_, None))
        && blocks_of(statement).is_empty()
        && !is_exit(statement)
}

/// Its last statement, if another could follow that.
pub fn last_if_it_goes_on(block: &Block) -> Option<&Stmt> {
    block
        .stmts
        .last()
        .filter(|last| !is_exit(last) && !is_result(last))
}

impl Finder<'_> {
    pub(super) fn edit_statement(&mut self, block: &Block, number: usize) {
        let statement = &block.stmts[number];
        match statement {
            Stmt::Local(local) => self.local(local),
            Stmt::Expr(value, None) if is_result(statement) => return self.result(value),
            Stmt::Expr(expression, _) => {
                let slip = if is_exit(statement) {
                    Slip::Exit
                } else {
                    Slip::TooMuch
                };
                let weight = if blocks_of(statement).is_empty() {
                    0.6
                } else {
                    0.45
                };
                self.replace(slip, weight, statement, "");
                self.unused_result(expression);
            }
            Stmt::Macro(_) | Stmt::Item(_) => return,
        }
        self.move_out(statement);
        if let Some(next) = block.stmts.get(number + 1).filter(|next| !is_result(next)) {
            self.move_past(statement, next);
        }
        if let [
            Stmt::Expr(Expr::Assign(first), _),
            Stmt::Expr(Expr::Assign(second), _),
            ..,
        ] = &block.stmts[number..]
        {
            self.assign_together(first, second);
        }
        let before = number.checked_sub(1).map(|before| &block.stmts[before]);
        if let Some(inner) = before.and_then(|before| blocks_of(before).first().copied()) {
            self.move_to(0.3, statement, end_of(inner));
        }
    }

    /// The second may want what the first has just written over, as in a swap.
    fn assign_together(&mut self, first: &syn::ExprAssign, second: &syn::ExprAssign) {
        let [a, b, x, y] =
            [&first.left, &second.left, &first.right, &second.right].map(|it| self.written(it));
        if y.contains(a) {
            let change = (
                range(first).start..range(second).end,
                format!("({a}, {b}) = ({x}, {y})"),
            );
            self.add(Slip::Overwritten, 0.9, range(first), vec![change]);
        }
    }

    fn local(&mut self, local: &syn::Local) {
        let Some(value) = &local.init else {
            return;
        };
        self.start(&value.expr);
        self.result(&value.expr);
        let pattern = match &local.pat {
            syn::Pat::Type(typed) => &typed.pat,
            other => other,
        };
        if let (syn::Pat::Wild(_), Expr::Call(call)) = (pattern, &*value.expr) {
            let written = self.written(call);
            self.replace(Slip::NothingStored, 0.7, local, format!("{written}?;"));
            self.replace(
                Slip::NothingStored,
                0.6,
                local,
                format!("return {written};"),
            );
            if let Some(lent) = self.first_lent(call) {
                self.add(
                    Slip::NothingStored,
                    0.7,
                    range(local),
                    vec![(range(pattern), lent)],
                );
            }
        }
        // It hides a variable that it was meant to change.
        if let syn::Pat::Ident(it) = pattern
            && self.scope.named(&it.ident).is_some()
        {
            let assignment = format!("{} = {};", it.ident, self.written(&value.expr));
            self.replace(Slip::NothingStored, 0.9, local, assignment);
            self.replace(Slip::TooMuch, 0.5, local, "");
        }
    }

    fn unused_result(&mut self, expression: &Expr) {
        let (slip, written) = (Slip::NothingStored, self.written(expression));
        match expression {
            Expr::Binary(it) if self.written(&it.op) == "==" => {
                self.add(slip, 1.0, range(it), vec![(range(&it.op), "=".into())])
            }
            Expr::Binary(it) if !super::names::assigns(self.written(&it.op)) => self.replace(
                slip,
                1.0,
                it,
                format!("{} = {written}", self.written(&it.left)),
            ),
            Expr::MethodCall(it) if !super::names::changes_in_place(&it.method.to_string()) => {
                let mut receiver = &*it.receiver;
                while let Expr::MethodCall(inner) = receiver {
                    receiver = &inner.receiver;
                }
                let receiver = self.written(receiver);
                self.replace(slip, 0.7, it, format!("{receiver} = {written}"));
                self.replace(slip, 0.4, it, format!("return {written}"));
            }
            Expr::Call(it) => {
                self.replace(slip, 0.6, it, format!("return {written}"));
                self.replace(slip, 0.4, it, format!("{written}?"));
                if let Some(lent) = self.first_lent(it) {
                    self.add(
                        slip,
                        0.7,
                        range(it),
                        vec![(at(range(it).start), format!("let {lent} = "))],
                    );
                }
                for (sign, value) in [("", "true"), ("!", "false")] {
                    self.replace(
                        slip,
                        0.5,
                        it,
                        format!("if {sign}{written} {{ return {value}; }}"),
                    );
                }
                for variable in self.names_of(|_| true).iter().take(6) {
                    self.replace(slip, 0.3, it, format!("{variable} = {written}"));
                    self.replace(slip, 0.25, it, format!("{variable} += {written}"));
                }
            }
            _ => {}
        }
    }

    /// The variable of which a call may return a changed copy.
    fn first_lent(&self, call: &syn::ExprCall) -> Option<String> {
        let Expr::Reference(lent) = call.args.first()? else {
            return None;
        };
        Some(self.variable(&lent.expr)?.name.clone())
    }

    /// Two loops that are nested the wrong way round.
    pub(super) fn exchange_loops(&mut self, outer: &syn::ExprForLoop) {
        if let [Stmt::Expr(Expr::ForLoop(inner), _)] = &outer.body.stmts[..] {
            let [a, b] = [outer, inner].map(|it| range(&it.pat).start..range(&it.expr).end);
            let changes = vec![
                (a.clone(), self.text[b.clone()].into()),
                (b, self.text[a.clone()].into()),
            ];
            self.add(Slip::Nesting, 0.7, a, changes);
        }
    }

    fn move_to(&mut self, weight: f32, statement: &Stmt, place: Range<usize>) {
        let moved = format!("; {};", self.written(statement));
        let changes = vec![(range(statement), String::new()), (place, moved)];
        self.add(Slip::Misplaced, weight, range(statement), changes);
    }

    /// What stands first or last in a loop or a branch may belong before or after it.
    fn move_out(&mut self, outer: &Stmt) {
        for inner in blocks_of(outer) {
            for (number, statement) in inner.stmts.iter().enumerate() {
                if matches!(statement, Stmt::Local(_)) || (number == 0 && inner.stmts.len() > 1) {
                    self.move_to(0.45, statement, at(range(outer).start));
                }
            }
            if let Some(last) = inner
                .stmts
                .last()
                .filter(|it| !matches!(it, Stmt::Local(_)))
            {
                self.move_to(0.5, last, at(range(outer).end));
            }
        }
    }

    fn move_past(&mut self, statement: &Stmt, next: &Stmt) {
        if let Some(inner) = blocks_of(next).first() {
            self.move_to(0.35, statement, start_of(inner));
        }
        let are_both_new = [statement, next]
            .iter()
            .all(|it| matches!(it, Stmt::Local(_)));
        if !are_both_new && !is_exit(next) {
            // Where the two meet is what is wrong, so a long one is not the one to show.
            let shown = if blocks_of(statement).is_empty() {
                statement
            } else {
                next
            };
            let changes = vec![
                (range(statement), format!("{};", self.written(next))),
                (range(next), format!("{};", self.written(statement))),
            ];
            self.add(Slip::Misplaced, 0.5, range(shown), changes);
        }
    }
}
