//! Edits that drop a statement, move it, or keep its result.

use super::confusions;
use super::finder::EditFinder;
use crate::course::rust::modules::range;
use crate::diagnose::syntax::{
    self, blocks_of, end_of, has_blocks, is_exit, is_result, spanning, start_of,
};
use crate::judge::suspect::Slip;
use crate::support::words::split_into_names;
use syn::{Block, Expr, Pat, Stmt};

/// How many variables are tried as the place for a call's result.
const MAX_KEEPERS: usize = 6;

impl EditFinder<'_> {
    pub(super) fn edit_statement(&mut self, block: &Block, index: usize) {
        let statement = &block.stmts[index];
        match statement {
            Stmt::Local(local) => self.edit_let(local),
            Stmt::Expr(value, None) if is_result(statement) => return self.edit_result(value),
            Stmt::Expr(expression, _) => {
                self.drop_statement(statement);
                self.keep_result(expression);
            }
            Stmt::Macro(_) | Stmt::Item(_) => return,
        }
        self.move_out_of(statement);
        if let Some(next) = block.stmts.get(index + 1)
            && !is_result(next)
        {
            self.move_past(statement, next, &block.stmts[index + 2..]);
        }
        if let Stmt::Expr(Expr::Assign(first), _) = statement
            && let Some(Stmt::Expr(Expr::Assign(second), _)) = block.stmts.get(index + 1)
        {
            self.assign_together(first, second);
        }
        // The statement may belong at the end of the loop or the branch before it.
        if let Some(previous) = block.stmts[..index].last()
            && let Some(inner) = blocks_of(previous).first()
        {
            self.move_to(0.3, statement, end_of(inner));
        }
    }

    fn drop_statement(&mut self, statement: &Stmt) {
        let slip = if is_exit(statement) {
            Slip::Exit
        } else {
            Slip::TooMuch
        };
        let weight = if has_blocks(statement) { 0.45 } else { 0.6 };
        self.replace(slip, weight, statement, "");
    }

    /// The second assignment may want what the first has just written over, as in a swap.
    fn assign_together(&mut self, first: &syn::ExprAssign, second: &syn::ExprAssign) {
        let first_place = self.written(&first.left);
        let first_value = self.written(&first.right);
        let second_place = self.written(&second.left);
        let second_value = self.written(&second.right);
        if second_value.contains(first_place) {
            let both = format!("({first_place}, {second_place}) = ({first_value}, {second_value})");
            self.replace_part(
                Slip::Overwritten,
                0.9,
                range(first),
                spanning(first, second),
                both,
            );
        }
    }

    fn edit_let(&mut self, local: &syn::Local) {
        let Some(init) = &local.init else {
            return;
        };
        self.edit_start_value(&init.expr);
        self.edit_result(&init.expr);
        let value = self.written(&init.expr);
        let pattern = match &local.pat {
            Pat::Type(typed) => &typed.pat,
            untyped => untyped,
        };
        match (pattern, &*init.expr) {
            // `let _ =` throws a result away.
            (Pat::Wild(_), Expr::Call(call)) => {
                self.replace(Slip::NothingStored, 0.7, local, format!("{value}?;"));
                self.replace(Slip::NothingStored, 0.6, local, format!("return {value};"));
                if let Some(lent) = self.first_lent(call) {
                    self.replace_part(Slip::NothingStored, 0.7, range(local), range(pattern), lent);
                }
            }
            // The `let` shadows a variable that it may be meant to change.
            (Pat::Ident(named), _) if self.scope.named(&named.ident).is_some() => {
                let assignment = format!("{} = {value};", named.ident);
                self.replace(Slip::NothingStored, 0.9, local, assignment);
                self.replace(Slip::TooMuch, 0.5, local, "");
            }
            _ => {}
        }
    }

    /// Tries uses for the value of an expression that stands as a statement.
    fn keep_result(&mut self, expression: &Expr) {
        let slip = Slip::NothingStored;
        let written = self.written(expression);
        match expression {
            Expr::Binary(binary) if self.written(&binary.op) == "==" => {
                self.replace_part(slip, 1.0, range(binary), range(&binary.op), "=");
            }
            Expr::Binary(binary) if !syntax::assigns(self.written(&binary.op)) => {
                let left = self.written(&binary.left);
                self.replace(slip, 1.0, binary, format!("{left} = {written}"));
            }
            Expr::MethodCall(call) if !confusions::changes_in_place(&call.method.to_string()) => {
                let receiver = self.written(start_of_chain(call));
                self.replace(slip, 0.7, call, format!("{receiver} = {written}"));
                self.replace(slip, 0.4, call, format!("return {written}"));
            }
            Expr::Call(call) => self.keep_result_of_call(call),
            _ => {}
        }
    }

    fn keep_result_of_call(&mut self, call: &syn::ExprCall) {
        let slip = Slip::NothingStored;
        let written = self.written(call);
        self.replace(slip, 0.6, call, format!("return {written}"));
        self.replace(slip, 0.4, call, format!("{written}?"));
        if let Some(lent) = self.first_lent(call) {
            let start = range(call).start;
            self.replace_part(
                slip,
                0.7,
                range(call),
                start..start,
                format!("let {lent} = "),
            );
        }
        self.replace(slip, 0.5, call, format!("if {written} {{ return true; }}"));
        self.replace(
            slip,
            0.5,
            call,
            format!("if !{written} {{ return false; }}"),
        );
        for variable in self.names_where(|_| true).iter().take(MAX_KEEPERS) {
            self.replace(slip, 0.3, call, format!("{variable} = {written}"));
            self.replace(slip, 0.25, call, format!("{variable} += {written}"));
        }
    }

    /// The variable that a call borrows first. The call may return a changed copy of it.
    fn first_lent(&self, call: &syn::ExprCall) -> Option<String> {
        let Expr::Reference(lent) = call.args.first()? else {
            return None;
        };
        Some(self.variable(&lent.expr)?.name.clone())
    }

    /// Moves a statement to `byte`.
    fn move_to(&mut self, weight: f32, statement: &Stmt, byte: usize) {
        let moved = format!("; {};", self.written(statement));
        let changes = vec![(range(statement), String::new()), (byte..byte, moved)];
        self.add(Slip::Misplaced, weight, range(statement), changes);
    }

    /// A `let` or the first statement in a loop or a branch may belong before it, and the last
    /// statement after it.
    fn move_out_of(&mut self, outer: &Stmt) {
        for inner in blocks_of(outer) {
            for (index, statement) in inner.stmts.iter().enumerate() {
                let is_early = is_let(statement) || (index == 0 && inner.stmts.len() > 1);
                if is_early && self.can_leave(outer, statement) {
                    self.move_to(0.45, statement, range(outer).start);
                }
            }
            if let Some(last) = inner.stmts.last()
                && !is_let(last)
                && self.can_leave(outer, last)
            {
                self.move_to(0.5, last, range(outer).end);
            }
        }
    }

    /// A statement cannot leave the loop whose variable it names. The compiler would say so too, but
    /// it is slow to report an unknown name.
    fn can_leave(&self, outer: &Stmt, statement: &Stmt) -> bool {
        match outer {
            Stmt::Expr(Expr::ForLoop(each), _) => !self.needs(statement, &each.pat),
            _ => true,
        }
    }

    /// Whether a statement names a variable that only this pattern declares.
    fn needs(&self, statement: &Stmt, pattern: &Pat) -> bool {
        let mut declared = syntax::names_in_pattern(pattern);
        declared.retain(|name| self.scope.named(name).is_none());
        let mut words = split_into_names(self.written(statement));
        words.any(|word| declared.iter().any(|name| *name == word))
    }

    /// Moves a statement into the next one, or behind it.
    fn move_past(&mut self, statement: &Stmt, next: &Stmt, later: &[Stmt]) {
        let is_needed_by = |user: &Stmt| match statement {
            Stmt::Local(local) => self.needs(user, &local.pat),
            _ => false,
        };
        let [by_next, by_later] = [is_needed_by(next), later.first().is_some_and(is_needed_by)];
        if let Some(inner) = blocks_of(next).first().filter(|_| !by_later) {
            self.move_to(0.35, statement, start_of(inner));
        }
        if by_next || (is_let(statement) && is_let(next)) || is_exit(next) {
            return;
        }
        // The fault is where the two meet, and a long statement starts far from there.
        let shown = if has_blocks(statement) {
            next
        } else {
            statement
        };
        let changes = vec![
            (range(statement), format!("{};", self.written(next))),
            (range(next), format!("{};", self.written(statement))),
        ];
        self.add(Slip::Misplaced, 0.5, range(shown), changes);
    }
}

fn is_let(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Local(_))
}

/// The `text` of `text.trim().to_lowercase()`.
fn start_of_chain(call: &syn::ExprMethodCall) -> &Expr {
    match &*call.receiver {
        Expr::MethodCall(inner) => start_of_chain(inner),
        receiver => receiver,
    }
}
