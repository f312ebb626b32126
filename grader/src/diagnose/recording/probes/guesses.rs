//! Guesses from syntax alone about what code does to variables. A wrong guess costs a probe that
//! the compiler refuses, or one too many.

use crate::diagnose::syntax::{assigns, bindings_in_pattern};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::BTreeSet;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Pat};

/// After these methods, the receiver is as it was, or gone.
const NOT_CHANGING: &[&str] = &[
    "len",
    "is_empty",
    "iter",
    "contains",
    "contains_key",
    "get",
    "clone",
    "to_vec",
    "to_string",
    "chars",
    "is_some",
    "is_none",
    "is_ok",
    "is_err",
    "unwrap",
    "unwrap_or",
    "expect",
    "map",
    "filter",
    "filter_map",
    "collect",
    "sum",
    "product",
    "count",
    "fold",
    "for_each",
    "rev",
    "zip",
    "chain",
    "enumerate",
    "peekable",
    "skip",
    "min",
    "max",
    "last",
    "first",
    "join",
    "ok_or",
];
/// These methods change what is behind a shared reference.
const CHANGING_WITHIN: &[&str] = &[
    "set",
    "borrow_mut",
    "lock",
    "write",
    "store",
    "fetch_add",
    "fetch_sub",
    "replace",
];
/// The result of these methods borrows the receiver to change it, as does that of any `_mut`.
const LENDING: &[&str] = &["entry", "drain", "by_ref", "lock", "get_or_insert_with"];
/// These methods use up a result that borrows.
const ENDING_A_LOAN: &[&str] = &["collect", "count", "sum", "len", "pop", "clone", "take"];

/// A variable as a pattern declares it.
pub struct PatternBinding {
    pub name: String,
    pub is_mutable: bool,
    pub is_mutable_reference: bool,
}

pub fn may_change_receiver(method: &str) -> bool {
    !NOT_CHANGING.contains(&method) && !method.starts_with("into")
}

pub fn changes_within(method: &str) -> bool {
    CHANGING_WITHIN.contains(&method)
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

/// The variable that the expression is a part of, as `grid[0].cells` is of `grid`.
pub fn root_variable(expression: &Expr) -> Option<String> {
    match expression {
        Expr::Field(field) => root_variable(&field.base),
        Expr::Index(indexed) => root_variable(&indexed.expr),
        Expr::Paren(bracketed) => root_variable(&bracketed.expr),
        Expr::Unary(unary) => root_variable(&unary.expr),
        _ => bare_name(expression),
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

/// The names of the variables that the expression's value can change while it lives.
pub fn lenders(expression: &Expr, is_mutable_reference: &impl Fn(&str) -> bool) -> Vec<String> {
    let lenders_of = |part| lenders(part, is_mutable_reference);
    match expression {
        Expr::Reference(reference) if reference.mutability.is_some() => {
            match root_variable(&reference.expr) {
                Some(name) => vec![name],
                None => lenders_of(&reference.expr),
            }
        }
        Expr::MethodCall(call) => {
            let method = call.method.to_string();
            if ENDING_A_LOAN.contains(&&*method) {
                return Vec::new();
            }
            let lends = method.ends_with("_mut") || LENDING.contains(&&*method);
            let mut names = match root_variable(&call.receiver) {
                Some(name) if lends => return vec![name],
                Some(_) => Vec::new(),
                None => lenders_of(&call.receiver),
            };
            if method == "zip" {
                names.extend(call.args.iter().flat_map(lenders_of));
            }
            names
        }
        Expr::Paren(bracketed) => lenders_of(&bracketed.expr),
        Expr::Try(tried) => lenders_of(&tried.expr),
        Expr::Tuple(tuple) => tuple.elems.iter().flat_map(lenders_of).collect(),
        _ => Vec::from_iter(bare_name(expression).filter(|name| is_mutable_reference(name))),
    }
}

/// The variables of a pattern, each once.
pub fn bindings(pattern: &Pat) -> Vec<PatternBinding> {
    if let Pat::Type(typed) = pattern {
        return typed_bindings(typed);
    }
    let mut bindings: Vec<PatternBinding> = Vec::new();
    for declared in bindings_in_pattern(pattern) {
        let name = declared.ident.to_string();
        // A capital starts a constant or a variant, such as `None`.
        let is_variable = !name.starts_with(char::is_uppercase);
        if is_variable && bindings.iter().all(|known| known.name != name) {
            bindings.push(PatternBinding {
                name,
                is_mutable: declared.mutability.is_some(),
                is_mutable_reference: declared.by_ref.is_some() && declared.mutability.is_some(),
            });
        }
    }
    bindings
}

pub fn parameter_bindings(parameter: &syn::FnArg) -> Vec<PatternBinding> {
    match parameter {
        syn::FnArg::Typed(typed) => typed_bindings(typed),
        syn::FnArg::Receiver(receiver) => {
            let is_mutable = receiver.mutability.is_some();
            vec![PatternBinding {
                name: "self".into(),
                is_mutable,
                is_mutable_reference: !is_mutable && words(receiver).contains("mut"),
            }]
        }
    }
}

fn typed_bindings(typed: &syn::PatType) -> Vec<PatternBinding> {
    let type_has_mut = words(&typed.ty).contains("mut");
    let mut bindings = bindings(&typed.pat);
    for binding in &mut bindings {
        binding.is_mutable_reference |= type_has_mut;
    }
    bindings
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

/// Whether the expression never gives a value.
pub fn diverges(expression: &Expr) -> bool {
    match expression {
        Expr::Macro(call) => ["todo", "panic", "unreachable", "unimplemented"]
            .iter()
            .any(|name| call.mac.path.is_ident(name)),
        _ => matches!(expression, Expr::Return(_)),
    }
}
