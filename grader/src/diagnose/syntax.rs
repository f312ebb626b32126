//! Questions about a function's syntax that the search's edits and the recording's probes ask.

use crate::course::rust::modules::range;
use std::ops::Range;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Block, Expr, Stmt, Token};

pub fn compares(operator: &str) -> bool {
    ["<", "<=", ">", ">=", "==", "!="].contains(&operator)
}

pub fn assigns(operator: &str) -> bool {
    operator.ends_with('=') && !compares(operator)
}

/// The arguments of a macro that takes expressions, as `format!(a, b)` and `vec![a; b]` do.
pub fn macro_arguments(call: &syn::Macro) -> Vec<Expr> {
    if let Ok(listed) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated) {
        return listed.into_iter().collect();
    }
    let repeated = call.parse_body_with(Punctuated::<Expr, Token![;]>::parse_terminated);
    repeated.into_iter().flatten().collect()
}

/// Every expression in a block, outside macros.
pub fn expressions_in_block(block: &Block) -> Vec<&Expr> {
    let mut collector = ExpressionCollector::default();
    collector.visit_block(block);
    collector.found
}

/// An expression and all of its parts, outside macros.
pub fn expressions_within(expression: &Expr) -> Vec<&Expr> {
    let mut collector = ExpressionCollector::default();
    collector.visit_expr(expression);
    collector.found
}

#[derive(Default)]
struct ExpressionCollector<'s> {
    found: Vec<&'s Expr>,
}

impl<'s> Visit<'s> for ExpressionCollector<'s> {
    fn visit_expr(&mut self, expression: &'s Expr) {
        self.found.push(expression);
        visit::visit_expr(self, expression);
    }
}

/// Every name that a pattern may bind.
pub fn names_in_pattern(pattern: &syn::Pat) -> Vec<&syn::Ident> {
    let bindings = bindings_in_pattern(pattern).into_iter();
    bindings.map(|binding| &binding.ident).collect()
}

/// Every name that a pattern may bind, with its `ref` and its `mut`.
pub fn bindings_in_pattern(pattern: &syn::Pat) -> Vec<&syn::PatIdent> {
    let mut collector = BindingCollector::default();
    collector.visit_pat(pattern);
    collector.found
}

#[derive(Default)]
struct BindingCollector<'s> {
    found: Vec<&'s syn::PatIdent>,
}

impl<'s> Visit<'s> for BindingCollector<'s> {
    fn visit_pat_ident(&mut self, pattern: &'s syn::PatIdent) {
        self.found.push(pattern);
        visit::visit_pat_ident(self, pattern);
    }

    /// A guard's own patterns bind nothing for the arm.
    fn visit_expr(&mut self, _guard: &Expr) {}
}

/// The body of a loop, or the branches of an `if`. Other statements have none.
pub fn blocks_of(statement: &Stmt) -> Vec<&Block> {
    match statement {
        Stmt::Expr(expression, _) => blocks_of_expression(expression),
        _ => Vec::new(),
    }
}

fn blocks_of_expression(expression: &Expr) -> Vec<&Block> {
    match expression {
        Expr::ForLoop(syn::ExprForLoop { body, .. })
        | Expr::While(syn::ExprWhile { body, .. })
        | Expr::Loop(syn::ExprLoop { body, .. }) => vec![body],
        Expr::Block(inner) => vec![&inner.block],
        Expr::If(choice) => {
            let mut blocks = vec![&choice.then_branch];
            if let Some((_, otherwise)) = &choice.else_branch {
                blocks.extend(blocks_of_expression(otherwise));
            }
            blocks
        }
        _ => Vec::new(),
    }
}

pub fn has_blocks(statement: &Stmt) -> bool {
    !blocks_of(statement).is_empty()
}

pub fn is_exit(statement: &Stmt) -> bool {
    matches!(
        statement,
        Stmt::Expr(Expr::Return(_) | Expr::Break(_) | Expr::Continue(_), _)
    )
}

/// Whether the statement is the value of its block.
pub fn is_result(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Expr(_, None)) && !has_blocks(statement) && !is_exit(statement)
}

/// The block's last statement, if another could follow it.
pub fn last_if_it_goes_on(block: &Block) -> Option<&Stmt> {
    let last = block.stmts.last()?;
    (!is_exit(last) && !is_result(last)).then_some(last)
}

/// The byte behind the block's `{`.
pub fn start_of(block: &Block) -> usize {
    block.brace_token.span.open().byte_range().end
}

/// The byte of the block's `}`.
pub fn end_of(block: &Block) -> usize {
    block.brace_token.span.close().byte_range().start
}

/// The bytes from the start of one piece of syntax to the end of another.
pub fn spanning(
    first: &impl syn::spanned::Spanned,
    last: &impl syn::spanned::Spanned,
) -> Range<usize> {
    range(first).start..range(last).end
}
