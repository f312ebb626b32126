//! Inputs and items that may need to be turned away before the work is done.

use super::kinds::Kind;
use super::statements::{at, start_of};
use super::{Expressions, Finder, Slip};
use crate::course::rust::modules::range;
use syn::{Block, Expr, Stmt};

const MAX_RETURNED: usize = 2;

pub fn returned_in(text: &str, body: &Block) -> Vec<String> {
    let mut found = Vec::new();
    for expression in Expressions::in_block(body) {
        if let Expr::Return(exit) = expression
            && let Some(value) = &exit.expr
            && found.len() < MAX_RETURNED
            && !found.contains(&&text[range(value)])
        {
            found.push(&text[range(value)]);
        }
    }
    found.into_iter().map(String::from).collect()
}

impl Finder<'_> {
    /// What a function of this kind may return without working anything out.
    fn plain_results(&self) -> &'static [&'static str] {
        match &self.returns {
            Kind::Bool => &["true", "false"],
            Kind::Int => &["0", "1"],
            Kind::Named(name) if name == "Option" => &["None"],
            Kind::Tuple(parts) if parts.is_empty() => &[""],
            Kind::List(_) | Kind::Text => &["Default::default()"],
            _ => &[],
        }
    }

    pub(super) fn edge_cases(&mut self, body: &Block) {
        let Some(first) = body.stmts.first() else {
            return;
        };
        self.statement = range(first).start;
        let mut questions = Vec::from_iter(self.lengths().iter().map(|it| format!("{it} == 0")));
        for number in self.names_of(|it| it.kind == Kind::Int).iter().take(2) {
            questions.extend(["< 0", "<= 0", "< 2"].map(|test| format!("{number} {test}")));
        }
        let numbers = self.names_of(|it| it.kind == Kind::Int);
        let grids = self.names_of(|it| it.kind.item().item() == Kind::Int);
        if let ([.., col, row], [grid, ..]) = (&numbers[..], &grids[..]) {
            questions.extend(["!=", "=="].map(|test| format!("{grid}[{row}][{col}] {test} 0")));
        }
        for question in questions {
            for value in self.plain_results() {
                let code = format!("if {question} {{ return {value}; }}");
                self.insert(Slip::MissingCase, 0.1, range(first), start_of(body), &code);
            }
        }
    }

    /// Those, and what it returns early elsewhere.
    pub(super) fn early_results(&self) -> Vec<String> {
        let plain = self.plain_results().iter().map(|it| it.to_string());
        plain.chain(self.returned.iter().cloned()).collect()
    }

    /// Before this statement: an empty list that it picks from, or an empty cell that it uses.
    pub(super) fn guard(&mut self, block: &Block, number: usize) {
        let statement = &block.stmts[number];
        let (shown, place) = (range(statement), at(range(statement).start));
        let own = match statement {
            Stmt::Local(it) if let Some(value) = &it.init => &*value.expr,
            Stmt::Expr(it @ (Expr::Assign(_) | Expr::MethodCall(_) | Expr::Call(_)), _) => it,
            Stmt::Expr(Expr::If(it), _) => &*it.cond,
            _ => return,
        };
        for part in Expressions::within(own) {
            let Expr::Index(it) = part else { continue };
            if self.variable(&it.expr).is_some()
                && matches!(*it.index, Expr::Lit(_) | Expr::MethodCall(_))
            {
                for value in self.early_results() {
                    let code = format!(
                        "if {}.is_empty() {{ return {value}; }}",
                        self.written(&it.expr)
                    );
                    self.insert(Slip::MissingCase, 0.35, shown.clone(), place.clone(), &code);
                }
            }
            if self.loops > 0 && matches!(*it.expr, Expr::Index(_)) {
                for test in ["==", "!="] {
                    let code = format!("if {} {test} 0 {{ continue; }}", self.written(part));
                    self.insert(Slip::MissingCase, 0.3, shown.clone(), place.clone(), &code);
                }
            }
        }
    }
}
