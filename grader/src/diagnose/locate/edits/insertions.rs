//! Statements that may be missing, made of the function's own variables.

use super::kinds::Kind;
use super::statements::{at, blocks_of, end_of, is_result, last_if_it_goes_on, start_of};
use super::{Expressions, Finder, Slip, Variable, names};
use crate::course::rust::modules::range;
use std::ops::Range;
use syn::{Block, Expr, Stmt};

/// The statements after a place that are searched for a use of a variable.
const MAX_AHEAD: usize = 64;

impl Finder<'_> {
    pub(super) fn insert(
        &mut self,
        slip: Slip,
        weight: f32,
        shown: Range<usize>,
        place: Range<usize>,
        code: &str,
    ) {
        self.add(slip, weight, shown, vec![(place, format!("; {code};"))]);
    }

    /// The loop's variables are in scope, and `loops` counts it.
    pub(super) fn around_loop(&mut self, whole: &Expr, body: &Block) {
        for (declared, code) in self.resets(body) {
            self.insert(Slip::NeverReset, 0.6, declared, start_of(body), &code);
        }
        let Some(last) = last_if_it_goes_on(body) else {
            return;
        };
        let mut codes = self.updates(body);
        codes.push(("break".into(), 0.15));
        if let Expr::While(it) = whole {
            let asked = Expressions::within(&it.cond)
                .into_iter()
                .filter_map(|it| self.variable(it));
            for Variable { name, .. } in asked.filter(|it| it.kind.fit(&Kind::Int) > 0.0) {
                let steps = ["+= 1", "-= 1", "/= 10", "/= 2"];
                codes.extend(steps.map(|step| (format!("{name} {step}"), 0.55)));
            }
        }
        // What the next turn compares with.
        for earlier in self
            .scope
            .in_view()
            .filter(|it| it.loops < self.loops && !it.is_of_a_loop)
        {
            let now = self.names_of(|it| it.is_of_a_loop && it.kind.fit(&earlier.kind) > 0.0);
            codes.extend(
                now.first()
                    .map(|now| (format!("{} = {now}", earlier.name), 0.2)),
            );
        }
        for (code, weight) in codes {
            self.insert(
                Slip::MissingInLoop,
                weight,
                self.last_line(last),
                end_of(body),
                &code,
            );
        }
    }

    /// The variables that the condition binds are in scope.
    pub(super) fn in_branch(&mut self, choice: &syn::ExprIf) {
        let body = &choice.then_branch;
        if let Some(Stmt::Expr(Expr::Continue(exit), _)) = body.stmts.last() {
            for counter in self.names_of(|it| it.kind == Kind::Int && it.start.is_some()) {
                let (code, place) = (format!("{counter} += 1"), at(range(exit).start));
                self.insert(Slip::MissingInLoop, 0.5, range(exit), place, &code);
            }
        }
        let Some(last) = last_if_it_goes_on(body) else {
            return;
        };
        let mut codes = self.updates(body);
        if self.loops > 0 {
            codes.extend([("break".into(), 0.5), ("continue".into(), 0.3)]);
            let resets = self.scope.in_view().filter_map(reset);
            let resets = Vec::from_iter(resets.map(|(_, code)| code));
            for code in resets.iter().filter(|_| choice.else_branch.is_none()) {
                let end = at(range(choice).end);
                self.add(
                    Slip::MissingHere,
                    0.3,
                    end_of(body).start..end.end,
                    vec![(end, format!(" else {{ {code}; }}"))],
                );
            }
            codes.extend(resets.into_iter().map(|code| (code, 0.35)));
        }
        // The best so far.
        for part in Expressions::within(&choice.cond) {
            if let Expr::Binary(it) = part
                && names::compares(self.written(&it.op))
            {
                for (best, new) in [(&it.left, &it.right), (&it.right, &it.left)] {
                    let best = self.variable(best).filter(|it| it.loops < self.loops);
                    codes.extend(
                        best.map(|it| (format!("{} = {}", it.name, self.written(new)), 0.55)),
                    );
                }
            }
        }
        codes.extend(
            self.early_results()
                .iter()
                .map(|value| (format!("return {value}"), 0.2)),
        );
        for (code, weight) in codes {
            self.insert(
                Slip::MissingHere,
                weight,
                self.last_line(last),
                end_of(body),
                &code,
            );
        }
    }

    /// What this statement binds is in scope. `texts` are those of the later statements.
    pub(super) fn insert_after(&mut self, block: &Block, number: usize, texts: &[&str]) {
        let (statement, later) = (&block.stmts[number], &block.stmts[number + 1..]);
        if is_result(statement) {
            return;
        }
        let after = at(range(statement).end);
        if let Some(last) = last_if_it_goes_on(block).filter(|_| !later.is_empty()) {
            let slip = if self.loops > 0 {
                Slip::MissingInLoop
            } else {
                Slip::MissingHere
            };
            for code in self.undoings(statement) {
                self.insert(slip, 0.6, self.last_line(last), end_of(block), &code);
            }
        }
        let Some(next) = later.first() else {
            return;
        };
        if let Stmt::Expr(Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_), _) = statement {
            // What the loop does for each finished part, it may owe to the last one.
            for part in Expressions::in_block(blocks_of(statement)[0]) {
                if matches!(part, Expr::MethodCall(it) if it.method.to_string().starts_with("push"))
                {
                    self.insert(
                        Slip::MissingHere,
                        0.3,
                        range(next),
                        after.clone(),
                        self.written(part),
                    );
                }
            }
        }
        let is_first_use = |list: &Variable| match statement {
            Stmt::Local(it) => self.written(&it.pat).contains(&list.name) && list.start.is_none(),
            _ => !blocks_of(statement).is_empty() || later.len() == 1,
        };
        let is_used = |list: &Variable| {
            texts
                .iter()
                .take(MAX_AHEAD)
                .any(|text| text.contains(&list.name))
        };
        for list in
            self.names_of(|it| matches!(it.kind, Kind::List(_)) && is_first_use(it) && is_used(it))
        {
            for (call, weight) in [("sort", 0.45), ("reverse", 0.35), ("dedup", 0.3)] {
                self.insert(
                    Slip::MissingHere,
                    weight,
                    range(next),
                    after.clone(),
                    &format!("{list}.{call}()"),
                );
            }
        }
    }

    /// For each variable from outside the loop that is used in it: its `let`, and a fresh start.
    fn resets(&self, body: &Block) -> Vec<(Range<usize>, String)> {
        let used = Expressions::in_block(body)
            .into_iter()
            .filter_map(|it| self.variable(it));
        let mut resets = Vec::from_iter(used.filter(|it| it.loops < self.loops).filter_map(reset));
        resets.sort_by_key(|(declared, _)| declared.start);
        resets.dedup();
        resets
    }

    /// Flags and counters that this block may have to set.
    fn updates(&self, block: &Block) -> Vec<(String, f32)> {
        let mut codes = Vec::new();
        for variable in self.scope.in_view().filter(|it| it.start.is_some()) {
            let name = &variable.name;
            match variable.kind {
                Kind::Bool => {
                    codes.extend(["true", "false"].map(|it| (format!("{name} = {it}"), 0.45)))
                }
                Kind::Int => codes.extend(["+=", "-="].map(|it| (format!("{name} {it} 1"), 0.25))),
                _ => {}
            }
        }
        // What was asked for is not noted for the next time.
        for part in Expressions::in_block(block) {
            if let Expr::MethodCall(it) = part
                && let ("contains", Some(item)) = (&*it.method.to_string(), it.args.first())
            {
                let (seen, item) = (
                    self.written(&it.receiver),
                    self.written(item).trim_start_matches('&'),
                );
                codes.extend(
                    ["push", "insert"].map(|add| (format!("{seen}.{add}({item}.clone())"), 0.5)),
                );
            }
        }
        codes
    }

    /// What takes this statement back, as a search that backtracks must.
    fn undoings(&self, statement: &Stmt) -> Vec<String> {
        match statement {
            Stmt::Expr(Expr::Assign(it), _) if !matches!(*it.left, Expr::Path(_)) => {
                let mut old = self.names_of(|other| {
                    !other.is_of_a_loop && other.kind.fit(&self.kind_of(&it.left)) > 0.0
                });
                old.truncate(2);
                old.extend(["0", "false", "true"].map(String::from));
                old.iter()
                    .map(|old| format!("{} = {old}", self.written(&it.left)))
                    .collect()
            }
            Stmt::Expr(Expr::MethodCall(it), _) => {
                let (list, first) = (self.written(&it.receiver), it.args.first());
                match (&*it.method.to_string(), first) {
                    ("push", _) => vec![format!("{list}.pop()")],
                    ("insert", Some(item)) => {
                        vec![format!("{list}.remove(&{})", self.written(item))]
                    }
                    ("swap", _) => vec![self.written(it).into()],
                    _ => Vec::new(),
                }
            }
            _ => Vec::new(),
        }
    }

    /// Of a statement that is followed by a gap.
    fn last_line(&self, statement: &Stmt) -> Range<usize> {
        let last = self.written(statement).lines().last().unwrap_or_default();
        range(statement).end - last.trim_start().len()..range(statement).end
    }
}

fn reset(variable: &Variable) -> Option<(Range<usize>, String)> {
    let (declared, value) = variable.start.clone()?;
    Some((declared, format!("{} = {value}", variable.name)))
}
