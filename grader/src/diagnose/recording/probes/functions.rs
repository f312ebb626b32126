//! Probes for functions, closures and their results, and `Debug` for types that lack it.

use super::splicing::BOUNDS;
use super::statements::{Tail, end_of, start_of};
use super::syntax::{self, Binding};
use super::{Body, FRAME, Walk, shown, stale};
use crate::course::rust::modules::{is_for_tests, range};
use crate::diagnose::recording::map::{Function, SiteKind};
use std::collections::BTreeSet;
use syn::visit::{self, Visit};
use syn::{Expr, FnArg, ImplItem, Item, ReturnType, Type, WherePredicate};

const RESULT: &str = "grader_result";
const BOUNDS_OF_OTHERS: [&str; 8] = [
    "Debug",
    "Fn",
    "FnMut",
    "FnOnce",
    "Iterator",
    "IntoIterator",
    "Read",
    "Write",
];

pub fn types_with_own_debug(files: &[syn::File]) -> BTreeSet<String> {
    struct Found(BTreeSet<String>);
    impl<'a> Visit<'a> for Found {
        fn visit_item_impl(&mut self, it: &'a syn::ItemImpl) {
            let is_debug = |path| syntax::words(path).contains("Debug");
            if it.trait_.as_ref().is_some_and(|it| is_debug(&it.0)) {
                self.0.extend(syntax::words(&it.self_ty));
            }
        }
    }
    let mut found = Found(BTreeSet::new());
    files.iter().for_each(|file| found.visit_file(file));
    found.0
}

impl Walk {
    pub(super) fn item(&mut self, item: &Item) {
        let outer = std::mem::take(&mut self.body);
        match item {
            Item::Fn(it) => {
                self.require_debug(&it.sig.generics);
                self.function(&it.sig, &it.block);
            }
            Item::Impl(block) => {
                self.require_debug(&block.generics);
                for item in &block.items {
                    // A trait's methods may ask for no more than the trait does.
                    if let (ImplItem::Fn(it), None) = (item, &block.trait_) {
                        self.require_debug(&it.sig.generics);
                    }
                    self.visit_impl_item(item);
                }
            }
            Item::Mod(it) if is_for_tests(&it.attrs) => {}
            Item::Mod(_) | Item::Trait(_) => visit::visit_item(self, item),
            Item::Struct(it) => self.derive_debug(item, &it.ident, &it.attrs),
            Item::Enum(it) => self.derive_debug(item, &it.ident, &it.attrs),
            _ => {}
        }
        self.body = outer;
    }

    fn derive_debug(&mut self, item: &Item, name: &syn::Ident, attributes: &[syn::Attribute]) {
        let is_derived = |it: &syn::Attribute| syntax::words(it).contains("Debug");
        if !attributes.iter().any(is_derived) && !self.with_own_debug.contains(&name.to_string()) {
            let (bytes, probe) = (range(item), Some(self.new_probe()));
            self.insert_probe(bytes.start, "#[derive(Debug)] ", probe);
            // An error points at a field.
            self.insert_probe(bytes.end, " ", probe);
        }
    }

    /// For the type parameters that look like those of data, and not of closures or readers.
    fn require_debug(&mut self, generics: &syn::Generics) {
        for param in generics.type_params() {
            let (name, mut words) = (param.ident.to_string(), syntax::words(&param.bounds));
            for predicate in generics.where_clause.iter().flat_map(|it| &it.predicates) {
                if let WherePredicate::Type(it) = predicate
                    && syntax::words(&it.bounded_ty).contains(&name)
                {
                    words.extend(syntax::words(&it.bounds));
                }
            }
            if BOUNDS_OF_OTHERS.iter().all(|it| !words.contains(*it)) {
                let (byte, text) = match &param.colon_token {
                    None => (range(&param.ident).end, ": ::core::fmt::Debug"),
                    Some(colon) => (range(colon).end, " ::core::fmt::Debug + "),
                };
                self.insert_probe(byte, text, Some(BOUNDS));
            }
        }
    }

    pub(super) fn function(&mut self, signature: &syn::Signature, body: &syn::Block) {
        // These cannot hold a frame.
        if signature.constness.is_some() || signature.asyncness.is_some() {
            return;
        }
        let params = signature.inputs.iter().flat_map(|param| match param {
            FnArg::Receiver(it) => vec![Binding {
                name: "self".into(),
                is_mutable: it.mutability.is_some(),
                is_mutable_reference: it.mutability.is_none() && syntax::words(it).contains("mut"),
            }],
            FnArg::Typed(it) => syntax::typed_bindings(it),
        });
        let (name, params) = (signature.ident.to_string(), params.collect());
        self.enter(start_of(body), name, params, &signature.output);
        let kind = match syntax::words(body).contains("return") {
            true => SiteKind::Statement,
            false => SiteKind::OnlyResult,
        };
        match &signature.output {
            ReturnType::Default => {
                self.statements(body, Tail::Unit);
                self.step(end_of(body), end_of(body), SiteKind::End);
            }
            ReturnType::Type(_, it) if matches!(**it, Type::Never(_)) => {
                self.statements(body, Tail::Value);
            }
            ReturnType::Type(..) => self.statements(body, Tail::Result(kind)),
        }
        self.body = Body::default();
    }

    pub(super) fn closure(&mut self, closure: &syn::ExprClosure) {
        if closure.asyncness.is_some() {
            return;
        }
        let inner = Body {
            function: self.body.function,
            scope: self.body.scope.clone(),
            lent: self.body.lent.clone(),
            ..Body::default()
        };
        let outer = std::mem::replace(&mut self.body, inner);
        let params = closure.inputs.iter().flat_map(syntax::bindings).collect();
        self.in_braces(range(&closure.body), |walk| {
            let start = range(&closure.body).start;
            walk.enter(start, "closure".into(), params, &closure.output);
            match &*closure.body {
                Expr::Block(it) if it.label.is_none() => {
                    walk.block(&it.block, Tail::Result(SiteKind::Statement));
                }
                body => {
                    walk.step(start, start, SiteKind::Statement);
                    walk.result(body);
                }
            }
        });
        let changes = std::mem::replace(&mut self.body, outer).changes;
        changes.into_iter().for_each(|it| self.note_change(it));
    }

    fn enter(&mut self, byte: usize, name: String, params: Vec<Binding>, output: &ReturnType) {
        let number = self.map.functions.len();
        let (within, params) = (self.body.function.replace(number), self.bind(params));
        self.insert(
            byte,
            format!(
                " use ::grader_recorder::{{WithDebug as _, WithoutDebug as _}}; \
                 let {FRAME} = ::grader_recorder::enter({number}); "
            ),
        );
        self.body.unread.extend(&params);
        self.read_changed(byte);
        self.map.functions.push(Function { name, within });
        if let ReturnType::Type(_, result) = output {
            let words = syntax::words(result);
            self.body.result_borrows = ["mut", "impl", "'", "&"]
                .iter()
                .any(|it| words.contains(*it));
            if !words.contains("impl") {
                // As tokens, it has no comments and no line ends.
                let tokens = quote::ToTokens::to_token_stream(result);
                self.body.result_type = format!(": {tokens}");
            }
        }
    }

    /// `{ let result: T = value; record; result }` drops all in the order of `value` alone.
    pub(super) fn result(&mut self, value: &Expr) {
        let diverges = match value {
            Expr::Macro(it) => (["todo", "panic", "unreachable", "unimplemented"].iter())
                .any(|name| it.mac.path.is_ident(name)),
            _ => matches!(value, Expr::Return(_)),
        };
        if diverges {
            return self.visit_expr(value);
        }
        let (bytes, probe) = (range(value), Some(self.new_probe()));
        let opening = format!("{{ let {RESULT}{} = ", self.body.result_type);
        self.insert_probe(bytes.start, opening, probe);
        self.visit_expr(value);
        self.insert_probe(bytes.end, "; ", probe);

        let first = self.insertions.len();
        if self.body.result_borrows {
            for variable in std::mem::take(&mut self.body.unread) {
                self.insert_alone(bytes.end, stale(variable));
            }
        }
        self.read_changed(bytes.end);
        self.insert_alone(bytes.end, format!(" {FRAME}.result({}); ", shown(RESULT)));
        (self.insertions[first..].iter_mut()).for_each(|it| it.within = probe);
        self.insert_probe(bytes.end, format!("{RESULT} }}"), probe);
    }
}
