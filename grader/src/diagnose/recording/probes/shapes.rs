//! What the planner asks about a piece of syntax.

use crate::course::rust::modules::range;
use crate::diagnose::recording::map::Receiver;
use crate::diagnose::syntax::{assigns, bindings_in_pattern};
use crate::support::words::split_into_names;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::BTreeSet;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Pat};

/// A variable as a pattern declares it.
pub struct PatternBinding {
    pub name: String,
    pub byte: usize,
    pub is_mutable: bool,
}

pub fn is_compound_assignment(operator: &BinOp) -> bool {
    assigns(&operator.to_token_stream().to_string())
}

/// The name, if the expression is nothing but a name.
pub fn bare_name(expression: &Expr) -> Option<String> {
    match expression {
        Expr::Path(path) => path.path.get_ident().map(ToString::to_string),
        _ => None,
    }
}

/// The expression as a variable and its fields, such as `grid` or `self.cells`.
pub fn field_path(expression: &Expr) -> Option<String> {
    match expression {
        Expr::Field(field) => {
            let member = field.member.to_token_stream();
            Some(format!("{}.{member}", field_path(&field.base)?))
        }
        Expr::Paren(bracketed) => field_path(&bracketed.expr),
        Expr::Unary(unary) => field_path(&unary.expr),
        _ => bare_name(expression),
    }
}

/// What a call's arguments go to. A variant or a tuple struct only wraps them.
pub fn called(call: &Expr) -> Option<Receiver> {
    let name = match call {
        Expr::MethodCall(call) => call.method.to_string(),
        Expr::Call(call) if let Expr::Path(callee) = &*call.func => {
            callee.path.segments.last()?.ident.to_string()
        }
        _ => return None,
    };
    (!name.starts_with(char::is_uppercase)).then_some(Receiver::Call(name))
}

/// The variables of a pattern, each once.
pub fn bindings(pattern: &Pat) -> Vec<PatternBinding> {
    let mut bindings: Vec<PatternBinding> = Vec::new();
    for declared in bindings_in_pattern(pattern) {
        let name = declared.ident.to_string();
        // A capital starts a constant or a variant, such as `None`.
        let is_variable = !name.starts_with(char::is_uppercase);
        if is_variable && bindings.iter().all(|known| known.name != name) {
            bindings.push(PatternBinding {
                name,
                byte: range(declared).start,
                is_mutable: declared.mutability.is_some() && declared.by_ref.is_none(),
            });
        }
    }
    bindings
}

pub fn parameter_bindings(parameter: &syn::FnArg) -> Vec<PatternBinding> {
    match parameter {
        syn::FnArg::Typed(typed) => bindings(&typed.pat),
        syn::FnArg::Receiver(receiver) => vec![PatternBinding {
            name: "self".into(),
            byte: range(receiver).start,
            is_mutable: receiver.mutability.is_some(),
        }],
    }
}

/// The byte at which a `mut` would make a lone variable mutable, and change nothing else.
pub fn place_for_mut(pattern: &Pat) -> Option<usize> {
    match pattern {
        Pat::Type(typed) => place_for_mut(&typed.pat),
        Pat::Ident(lone) if lone.mutability.is_none() && lone.by_ref.is_none() => {
            let is_variable = !lone.ident.to_string().starts_with(char::is_uppercase);
            is_variable.then(|| range(lone).start)
        }
        _ => None,
    }
}

/// Each name that may be a variable's, with its byte. A format string names `x` as `{x}`.
pub fn names(tokens: TokenStream) -> Vec<(usize, String)> {
    let mut found = Vec::new();
    for token in tokens {
        let byte = token.span().byte_range().start;
        match token {
            TokenTree::Group(group) => found.extend(names(group.stream())),
            TokenTree::Ident(name) => found.push((byte, name.to_string())),
            TokenTree::Literal(literal) => {
                let text = literal.to_string().replace("{{", "");
                let placeholders = text.split('{').skip(1);
                let inside = placeholders.filter_map(|rest| Some(rest.split_once('}')?.0));
                found.extend(
                    inside
                        .flat_map(split_into_names)
                        .map(|name| (byte, name.into())),
                );
            }
            TokenTree::Punct(_) => {}
        }
    }
    found
}

/// The names, keywords and single marks in a piece of syntax.
pub fn words(syntax: &impl ToTokens) -> BTreeSet<String> {
    fn add(tokens: TokenStream, words: &mut BTreeSet<String>) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => add(group.stream(), words),
                TokenTree::Literal(_) => {}
                TokenTree::Ident(_) | TokenTree::Punct(_) => {
                    words.insert(token.to_string());
                }
            }
        }
    }
    let mut words = BTreeSet::new();
    add(syntax.to_token_stream(), &mut words);
    words
}

/// The names in the conditions of the branches that hold a `break` or a `return`.
pub fn deciding_names(body: &syn::Block) -> BTreeSet<String> {
    struct DecidingNames(BTreeSet<String>);
    impl Visit<'_> for DecidingNames {
        fn visit_expr(&mut self, expression: &Expr) {
            let condition = match expression {
                Expr::If(choice) => &choice.cond,
                Expr::Match(choice) => &choice.expr,
                _ => return visit::visit_expr(self, expression),
            };
            let inside = words(expression);
            if inside.contains("break") || inside.contains("return") {
                self.0.extend(words(condition));
                visit::visit_expr(self, expression);
            }
        }
    }
    let mut names = DecidingNames(BTreeSet::new());
    names.visit_block(body);
    names.0
}

/// The names in the types that have an `impl Debug`.
pub fn types_with_own_debug(files: &[syn::File]) -> BTreeSet<String> {
    struct DebugTypes(BTreeSet<String>);
    impl Visit<'_> for DebugTypes {
        fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
            if let Some((implemented, ..)) = &block.trait_
                && words(implemented).contains("Debug")
            {
                self.0.extend(words(&block.self_ty));
            }
        }
    }
    let mut types = DebugTypes(BTreeSet::new());
    for file in files {
        types.visit_file(file);
    }
    types.0
}

pub fn has_let(condition: &Expr) -> bool {
    match condition {
        Expr::Let(_) => true,
        Expr::Binary(chain) => has_let(&chain.left) || has_let(&chain.right),
        _ => false,
    }
}

/// Whether the expression plainly never gives a value.
pub fn diverges(expression: &Expr) -> bool {
    match expression {
        Expr::Macro(call) => macro_diverges(&call.mac),
        Expr::Call(call) if let Expr::Path(callee) = &*call.func => {
            let path = words(&callee.path);
            path.contains("process") && (path.contains("exit") || path.contains("abort"))
        }
        _ => matches!(expression, Expr::Return(_)),
    }
}

pub fn macro_diverges(call: &syn::Macro) -> bool {
    let mut names = ["todo", "panic", "unreachable", "unimplemented"].iter();
    names.any(|name| call.path.is_ident(name))
}
