//! Guesses from syntax alone about what an expression does to variables. A wrong guess costs a
//! probe that the compiler refuses, or one too many.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::BTreeSet;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Pat};

/// Methods after which the receiver is as it was, or gone.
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
/// Methods that change what is behind a shared reference.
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
/// Methods whose result borrows the receiver to change it, beside those that end in `_mut`.
const LENDING: &[&str] = &["entry", "drain", "by_ref", "lock", "get_or_insert_with"];
/// Methods that use up such a result.
const ENDING_A_LOAN: &[&str] = &["collect", "count", "sum", "len", "pop", "clone", "take"];

pub fn may_change_receiver(method: &str) -> bool {
    !NOT_CHANGING.contains(&method) && !method.starts_with("into")
}

pub fn changes_within(method: &str) -> bool {
    CHANGING_WITHIN.contains(&method)
}

pub fn is_compound_assignment(op: &BinOp) -> bool {
    let text = op.to_token_stream().to_string();
    text.ends_with('=') && !["==", "!=", "<=", ">="].contains(&&*text)
}

/// The name, if it is nothing else.
pub fn name(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Path(path) => path.path.get_ident().map(ToString::to_string),
        _ => None,
    }
}

/// The variable of which it is a part, as `grid` of `grid[0].cells`.
pub fn root(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Field(it) => root(&it.base),
        Expr::Index(it) => root(&it.expr),
        Expr::Paren(it) => root(&it.expr),
        Expr::Unary(it) => root(&it.expr),
        _ => name(expr),
    }
}

/// Such as `grid` or `self.cells`.
pub fn field_path(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Field(it) => {
            let member = it.member.to_token_stream();
            Some(format!("{}.{member}", field_path(&it.base)?))
        }
        Expr::Paren(it) => field_path(&it.expr),
        Expr::Unary(it) => field_path(&it.expr),
        _ => name(expr),
    }
}

/// The variables that its value can change while it lives.
pub fn lenders(expr: &Expr, is_mutable_reference: &impl Fn(&str) -> bool) -> Vec<String> {
    let of = |expr| lenders(expr, is_mutable_reference);
    match expr {
        Expr::Reference(it) if it.mutability.is_some() => match root(&it.expr) {
            Some(name) => vec![name],
            None => of(&it.expr),
        },
        Expr::MethodCall(call) => {
            let method = call.method.to_string();
            let lends = method.ends_with("_mut") || LENDING.contains(&&*method);
            match root(&call.receiver) {
                _ if ENDING_A_LOAN.contains(&&*method) => Vec::new(),
                Some(name) if lends => vec![name],
                receiver => {
                    let before = receiver.is_none().then_some(&*call.receiver);
                    let zipped = call.args.iter().filter(|_| method == "zip");
                    before.into_iter().chain(zipped).flat_map(of).collect()
                }
            }
        }
        Expr::Paren(it) => of(&it.expr),
        Expr::Try(it) => of(&it.expr),
        Expr::Tuple(it) => it.elems.iter().flat_map(of).collect(),
        _ => Vec::from_iter(name(expr).filter(|name| is_mutable_reference(name))),
    }
}

pub struct Binding {
    pub name: String,
    pub is_mutable: bool,
    pub is_mutable_reference: bool,
}

pub fn bindings(pattern: &Pat) -> Vec<Binding> {
    struct Found(Vec<Binding>);
    impl<'a> Visit<'a> for Found {
        fn visit_pat_ident(&mut self, it: &'a syn::PatIdent) {
            let name = it.ident.to_string();
            // A capital starts a constant or a variant, such as `None`.
            if !name.starts_with(char::is_uppercase) && self.0.iter().all(|it| it.name != name) {
                self.0.push(Binding {
                    name,
                    is_mutable: it.mutability.is_some(),
                    is_mutable_reference: it.by_ref.is_some() && it.mutability.is_some(),
                });
            }
            visit::visit_pat_ident(self, it);
        }

        fn visit_expr(&mut self, _guard: &'a Expr) {}
    }
    if let Pat::Type(typed) = pattern {
        return typed_bindings(typed);
    }
    let mut found = Found(Vec::new());
    found.visit_pat(pattern);
    found.0
}

pub fn typed_bindings(typed: &syn::PatType) -> Vec<Binding> {
    let (mut found, has_mut) = (bindings(&typed.pat), words(&typed.ty).contains("mut"));
    (found.iter_mut()).for_each(|it| it.is_mutable_reference |= has_mut);
    found
}

/// Its names and keywords, and `&` and `'` if it has those.
pub fn words(syntax: &impl ToTokens) -> BTreeSet<String> {
    fn add(tokens: TokenStream, found: &mut BTreeSet<String>) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => add(group.stream(), found),
                TokenTree::Literal(_) => {}
                word => _ = found.insert(word.to_string()),
            }
        }
    }
    let mut found = BTreeSet::new();
    add(syntax.to_token_stream(), &mut found);
    found
}

/// The names in the conditions of the branches that hold a `break` or a `return`.
pub fn deciding_names(body: &syn::Block) -> BTreeSet<String> {
    struct Found(BTreeSet<String>);
    impl<'a> Visit<'a> for Found {
        fn visit_expr(&mut self, expr: &'a Expr) {
            let condition = match expr {
                Expr::If(it) => &it.cond,
                Expr::Match(it) => &it.expr,
                _ => return visit::visit_expr(self, expr),
            };
            let all = words(expr);
            if all.contains("break") || all.contains("return") {
                self.0.extend(words(condition));
                visit::visit_expr(self, expr);
            }
        }
    }
    let mut found = Found(BTreeSet::new());
    found.visit_block(body);
    found.0
}

pub fn has_let(condition: &Expr) -> bool {
    match condition {
        Expr::Let(_) => true,
        Expr::Binary(it) => has_let(&it.left) || has_let(&it.right),
        _ => false,
    }
}
