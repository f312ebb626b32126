//! Edits that add a statement which may be missing, made of the function's own variables.

use super::finder::{EditFinder, Proposal};
use super::scope::ScopedVariable;
use super::types::RoughType;
use crate::course::rust::modules::range;
use crate::diagnose::syntax::{
    self, blocks_of, end_of, expressions_in_block, expressions_within, has_blocks, is_result,
    last_if_it_goes_on, start_of,
};
use crate::judge::suspect::Slip;
use std::ops::Range;
use syn::{Block, Expr, Stmt};

/// How many statements after a place are searched for a use of a variable.
const MAX_AHEAD: usize = 64;

/// An assignment that gives a variable its first value again.
#[derive(PartialEq)]
struct Reset {
    /// The bytes of the variable's `let`.
    declaration: Range<usize>,
    code: String,
}

impl Reset {
    fn of(variable: &ScopedVariable) -> Option<Self> {
        let start = variable.start.as_ref()?;
        Some(Self {
            declaration: start.declaration.clone(),
            code: format!("{} = {}", variable.name, start.value),
        })
    }
}

/// Statements that a loop may lack.
impl EditFinder<'_> {
    /// The loop's variables must be in scope, and `loop_depth` must count the loop. Only a `while`
    /// has a `condition`.
    pub(super) fn insert_in_loop(&mut self, body: &Block, condition: Option<&Expr>) {
        for Reset { declaration, code } in self.resets_for(body) {
            self.insert(Slip::NeverReset, 0.6, declaration, start_of(body), &code);
        }
        let Some(last) = last_if_it_goes_on(body) else {
            return;
        };
        let mut proposals = self.updates_for(body);
        proposals.push(Proposal::new(0.15, "break"));
        if let Some(condition) = condition {
            proposals.extend(self.advances_of(condition));
        }
        proposals.extend(self.notes_for_next_turn());
        self.append_to(body, last, Slip::MissingInLoop, proposals);
    }

    /// A reset for each variable from outside the loop that its body uses.
    fn resets_for(&self, body: &Block) -> Vec<Reset> {
        let mut resets: Vec<_> = expressions_in_block(body)
            .into_iter()
            .filter_map(|expression| self.variable(expression))
            .filter(|variable| self.outlives_turn(variable))
            .filter_map(Reset::of)
            .collect();
        resets.sort_by_key(|reset| reset.declaration.start);
        resets.dedup();
        resets
    }

    /// Changes of the numbers in a loop's condition, which may bring the loop to its end.
    fn advances_of(&self, condition: &Expr) -> Vec<Proposal> {
        let mut advances = Vec::new();
        for part in expressions_within(condition) {
            if let Some(variable) = self.variable(part)
                && variable.value_type.may_fit(&RoughType::Int)
            {
                for change in ["+= 1", "-= 1", "/= 10", "/= 2"] {
                    advances.push(Proposal::new(0.55, format!("{} {change}", variable.name)));
                }
            }
            // The loop may have to take away, each turn, what it compares with.
            if let Expr::Binary(compared) = part
                && [">", ">="].contains(&self.written(&compared.op))
            {
                let [rest, amount] =
                    [&compared.left, &compared.right].map(|side| self.written(side));
                advances.push(Proposal::new(0.5, format!("{rest} -= {amount}")));
            }
        }
        advances
    }

    /// Assignments that keep this turn's item for the next turn to compare with.
    fn notes_for_next_turn(&self) -> Vec<Proposal> {
        let mut notes = Vec::new();
        for keeper in self.scope.in_view() {
            if !self.outlives_turn(keeper) || keeper.is_loop_variable {
                continue;
            }
            let mut variables = self.scope.in_view();
            let item = variables
                .find(|item| item.is_loop_variable && item.value_type.may_fit(&keeper.value_type));
            if let Some(item) = item {
                notes.push(Proposal::new(
                    0.2,
                    format!("{} = {}", keeper.name, item.name),
                ));
            }
        }
        notes
    }

    /// Whether a variable is declared outside the innermost loop.
    fn outlives_turn(&self, variable: &ScopedVariable) -> bool {
        variable.loop_depth < self.loop_depth
    }
}

/// Statements that the first branch of an `if` may lack.
impl EditFinder<'_> {
    /// The variables that the condition binds must be in scope.
    pub(super) fn insert_in_branch(&mut self, choice: &syn::ExprIf) {
        let body = &choice.then_branch;
        if let Some(Stmt::Expr(Expr::Continue(exit), _)) = body.stmts.last() {
            self.count_before(exit);
        }
        let Some(last) = last_if_it_goes_on(body) else {
            return;
        };
        let mut proposals = self.updates_for(body);
        if self.loop_depth > 0 {
            proposals.push(Proposal::new(0.5, "break"));
            proposals.push(Proposal::new(0.3, "continue"));
            let resets: Vec<_> = self.scope.in_view().filter_map(Reset::of).collect();
            for reset in resets {
                if choice.else_branch.is_none() {
                    self.add_else(choice, &reset.code);
                }
                proposals.push(Proposal::new(0.35, reset.code));
            }
        }
        proposals.extend(self.notes_of_best(&choice.cond));
        for value in self.early_results() {
            proposals.push(Proposal::new(0.2, format!("return {value}")));
        }
        self.append_to(body, last, Slip::MissingHere, proposals);
    }

    /// A `continue` skips the counting at the end of its loop.
    fn count_before(&mut self, exit: &syn::ExprContinue) {
        let counters = self
            .names_where(|counter| counter.value_type == RoughType::Int && counter.start.is_some());
        for counter in counters {
            let code = format!("{counter} += 1");
            self.insert(
                Slip::MissingInLoop,
                0.5,
                range(exit),
                range(exit).start,
                &code,
            );
        }
    }

    fn add_else(&mut self, choice: &syn::ExprIf, code: &str) {
        let end = range(choice).end;
        let closing_brace = end_of(&choice.then_branch)..end;
        let branch = format!(" else {{ {code}; }}");
        self.replace_part(Slip::MissingHere, 0.3, closing_brace, end..end, branch);
    }

    /// Assignments that keep the best value so far, where a condition compares with it.
    fn notes_of_best(&self, condition: &Expr) -> Vec<Proposal> {
        let mut notes = Vec::new();
        for part in expressions_within(condition) {
            let Expr::Binary(binary) = part else { continue };
            if !syntax::compares(self.written(&binary.op)) {
                continue;
            }
            for (best, new) in [(&binary.left, &binary.right), (&binary.right, &binary.left)] {
                if let Some(best) = self.variable(best)
                    && self.outlives_turn(best)
                {
                    notes.push(Proposal::new(
                        0.55,
                        format!("{} = {}", best.name, self.written(new)),
                    ));
                }
            }
        }
        notes
    }
}

/// Statements that may have to follow another.
impl EditFinder<'_> {
    /// What the statement at `index` binds must be in scope. `later_texts` are the texts of the
    /// statements that follow it.
    pub(super) fn insert_after_statement(
        &mut self,
        block: &Block,
        index: usize,
        later_texts: &[&str],
    ) {
        let statement = &block.stmts[index];
        let Some(next) = block.stmts.get(index + 1) else {
            return;
        };
        if is_result(statement) {
            return;
        }
        if let Some(last) = last_if_it_goes_on(block) {
            let slip = if self.loop_depth > 0 {
                Slip::MissingInLoop
            } else {
                Slip::MissingHere
            };
            let undoings = self.undoings_of(statement).into_iter();
            let proposals = undoings.map(|code| Proposal::new(0.6, code)).collect();
            self.append_to(block, last, slip, proposals);
        }
        let mut proposals = self.last_pushes_after(statement);
        for list in self.lists_finished_by(statement, later_texts) {
            for (method, weight) in [("sort", 0.45), ("reverse", 0.35), ("dedup", 0.3)] {
                proposals.push(Proposal::new(weight, format!("{list}.{method}()")));
            }
        }
        if let Stmt::Expr(Expr::MethodCall(call), _) = statement
            && call.method.to_string().starts_with("sort")
        {
            let list = self.written(&call.receiver);
            for method in ["dedup", "reverse"] {
                proposals.push(Proposal::new(0.4, format!("{list}.{method}()")));
            }
        }
        for Proposal { code, weight } in proposals {
            self.insert(
                Slip::MissingHere,
                weight,
                range(next),
                range(statement).end,
                &code,
            );
        }
    }

    /// The statements that take this one back, as a search that backtracks must.
    fn undoings_of(&self, statement: &Stmt) -> Vec<String> {
        match statement {
            Stmt::Expr(Expr::Assign(assignment), _)
                if !matches!(*assignment.left, Expr::Path(_)) =>
            {
                let place = self.written(&assignment.left);
                let mut old_values = self.possible_keepers(&self.type_of(&assignment.left));
                old_values.truncate(2);
                old_values.extend(["0", "false", "true"].map(String::from));
                old_values
                    .iter()
                    .map(|old| format!("{place} = {old}"))
                    .collect()
            }
            Stmt::Expr(Expr::MethodCall(call), _) => {
                let list = self.written(&call.receiver);
                match (call.method.to_string().as_str(), call.args.first()) {
                    ("push", _) => vec![format!("{list}.pop()")],
                    ("insert", Some(item)) => {
                        vec![format!("{list}.remove(&{})", self.written(item))]
                    }
                    ("swap", _) => vec![self.written(call).into()],
                    _ => Vec::new(),
                }
            }
            _ => Vec::new(),
        }
    }

    /// A loop that pushes each finished part may still owe that to the last part.
    fn last_pushes_after(&self, statement: &Stmt) -> Vec<Proposal> {
        let Stmt::Expr(Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_), _) = statement else {
            return Vec::new();
        };
        let is_push = |part: &&Expr| matches!(part, Expr::MethodCall(call) if call.method.to_string().starts_with("push"));
        blocks_of(statement)
            .into_iter()
            .flat_map(expressions_in_block)
            .filter(is_push)
            .map(|push| Proposal::new(0.3, self.written(push)))
            .collect()
    }

    /// The lists that may have all their items after this statement, and are used later.
    fn lists_finished_by(&self, statement: &Stmt, later_texts: &[&str]) -> Vec<String> {
        let may_be_finished = |list: &ScopedVariable| match statement {
            Stmt::Local(local) => {
                self.written(&local.pat).contains(&list.name) && list.start.is_none()
            }
            _ => has_blocks(statement) || later_texts.len() == 1,
        };
        let is_used_later = |list: &ScopedVariable| {
            later_texts
                .iter()
                .take(MAX_AHEAD)
                .any(|text| text.contains(&list.name))
        };
        self.names_where(|list| {
            list.value_type.is_list() && may_be_finished(list) && is_used_later(list)
        })
    }
}

/// What any block may lack at its end.
impl EditFinder<'_> {
    /// Changes of the flags, the counters and the lists of seen items that a block may owe.
    fn updates_for(&self, block: &Block) -> Vec<Proposal> {
        let mut updates = Vec::new();
        for variable in self
            .scope
            .in_view()
            .filter(|variable| variable.start.is_some())
        {
            let (changes, weight) = match variable.value_type {
                RoughType::Bool => (["= true", "= false"], 0.45),
                RoughType::Int => (["+= 1", "-= 1"], 0.25),
                _ => continue,
            };
            for change in changes {
                updates.push(Proposal::new(weight, format!("{} {change}", variable.name)));
            }
        }
        // An item that is looked for may have to be noted for the next time.
        for part in expressions_in_block(block) {
            if let Expr::MethodCall(call) = part
                && call.method == "contains"
                && let Some(item) = call.args.first()
            {
                let seen = self.written(&call.receiver);
                let item = self.written(item).trim_start_matches('&');
                for method in ["push", "insert"] {
                    updates.push(Proposal::new(
                        0.5,
                        format!("{seen}.{method}({item}.clone())"),
                    ));
                }
            }
        }
        updates
    }

    /// Tries each proposal at the end of a block, and underlines the last line of its `last`
    /// statement.
    fn append_to(&mut self, block: &Block, last: &Stmt, slip: Slip, proposals: Vec<Proposal>) {
        if proposals.is_empty() {
            // Finding the line takes a walk through the last statement, which may be long.
            return;
        }
        let end = range(last).end;
        let last_line = self.written(last).lines().last().unwrap_or_default();
        let shown = end - last_line.trim_start().len()..end;
        for Proposal { code, weight } in proposals {
            self.insert(slip, weight, shown.clone(), end_of(block), &code);
        }
    }
}
