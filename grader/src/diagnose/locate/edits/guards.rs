//! Edits that turn an input or an item away before the work is done.

use super::finder::EditFinder;
use super::types::RoughType;
use crate::course::rust::modules::range;
use crate::diagnose::syntax::{expressions_within, start_of};
use crate::judge::suspect::Slip;
use syn::{Block, Expr, Stmt};

impl EditFinder<'_> {
    /// Tries an early return for each edge case of the parameters.
    pub(super) fn guard_function(&mut self, body: &Block) {
        let Some(first) = body.stmts.first() else {
            return;
        };
        self.statement_start = range(first).start;
        for edge_case in self.edge_cases() {
            for value in self.plain_results() {
                let code = format!("if {edge_case} {{ return {value}; }}");
                self.insert(Slip::MissingCase, 0.1, range(first), start_of(body), &code);
            }
        }
    }

    /// Conditions for an empty list, a small number, and a cell that is filled or empty.
    fn edge_cases(&self) -> Vec<String> {
        let mut conditions = Vec::new();
        for length in self.lengths() {
            conditions.push(format!("{length} == 0"));
        }
        let numbers = self.names_of_type(&RoughType::Int);
        for number in numbers.iter().take(2) {
            conditions.extend(["< 0", "<= 0", "< 2"].map(|test| format!("{number} {test}")));
        }
        let grids = self.names_where(|grid| grid.value_type.item().item() == RoughType::Int);
        // The nearest comes first, so these are the function's first two numbers.
        if let [.., col, row] = &numbers[..]
            && let Some(grid) = grids.first()
        {
            conditions.extend(["!=", "=="].map(|test| format!("{grid}[{row}][{col}] {test} 0")));
        }
        conditions
    }

    /// Tries to skip a statement where a list that it picks from is empty, or a cell that it uses.
    pub(super) fn guard_statement(&mut self, statement: &Stmt) {
        let Some(evaluated) = evaluated_first(statement) else {
            return;
        };
        let shown = range(statement);
        for part in expressions_within(evaluated) {
            let Expr::Index(indexed) = part else { continue };
            let is_picked = matches!(*indexed.index, Expr::Lit(_) | Expr::MethodCall(_));
            if is_picked && self.variable(&indexed.expr).is_some() {
                let list = self.written(&indexed.expr);
                for value in self.early_results() {
                    let code = format!("if {list}.is_empty() {{ return {value}; }}");
                    self.insert(Slip::MissingCase, 0.35, shown.clone(), shown.start, &code);
                }
            }
            if self.loop_depth > 0 && matches!(*indexed.expr, Expr::Index(_)) {
                let cell = self.written(part);
                for test in ["==", "!="] {
                    let code = format!("if {cell} {test} 0 {{ continue; }}");
                    self.insert(Slip::MissingCase, 0.3, shown.clone(), shown.start, &code);
                }
            }
        }
    }
}

/// The expression that runs whenever a statement does, if the statement may need a guard.
fn evaluated_first(statement: &Stmt) -> Option<&Expr> {
    match statement {
        Stmt::Local(local) => local.init.as_ref().map(|init| &*init.expr),
        Stmt::Expr(whole @ (Expr::Assign(_) | Expr::MethodCall(_) | Expr::Call(_)), _) => {
            Some(whole)
        }
        Stmt::Expr(Expr::If(choice), _) => Some(&choice.cond),
        _ => None,
    }
}
