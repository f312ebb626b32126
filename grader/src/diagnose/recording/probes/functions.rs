//! Probes for functions and closures, and `Debug` for the types that lack it.

use super::guesses::{self, PatternBinding, words};
use super::planner::{BodyState, FRAME, ProbePlanner};
use super::splicing::Probe;
use super::statements::{Tail, first_statement_of};
use crate::course::rust::modules::{is_for_tests, range};
use crate::diagnose::recording::map::{ProbedFunction, SiteKind};
use crate::diagnose::syntax::end_of;
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Expr, ImplItem, Item, ReturnType, Type, WherePredicate};

/// A type parameter with one of these bounds has `Debug` already, or stands for a closure, an
/// iterator or a stream, which seldom has it.
const BOUNDS_LEFT_ALONE: [&str; 8] = [
    "Debug",
    "Fn",
    "FnMut",
    "FnOnce",
    "Iterator",
    "IntoIterator",
    "Read",
    "Write",
];
/// A result type with one of these words may keep a parameter borrowed.
const SIGNS_OF_BORROWING: [&str; 4] = ["mut", "impl", "'", "&"];

impl ProbePlanner {
    pub fn walk_item(&mut self, item: &Item) {
        // An item inside a function sees none of its variables.
        let outer = std::mem::take(&mut self.body);
        match item {
            Item::Fn(function) => {
                self.require_debug(&function.sig.generics);
                self.walk_function(&function.sig, &function.block);
            }
            Item::Impl(block) => self.walk_impl(block),
            Item::Mod(module) if is_for_tests(&module.attrs) => {}
            Item::Mod(_) | Item::Trait(_) => visit::visit_item(self, item),
            Item::Struct(syn::ItemStruct { ident, attrs, .. })
            | Item::Enum(syn::ItemEnum { ident, attrs, .. }) => {
                self.derive_debug(item, ident, attrs);
            }
            _ => {}
        }
        self.body = outer;
    }

    fn walk_impl(&mut self, block: &syn::ItemImpl) {
        self.require_debug(&block.generics);
        for item in &block.items {
            // A trait's methods may ask for no more than the trait does.
            if let ImplItem::Fn(method) = item
                && block.trait_.is_none()
            {
                self.require_debug(&method.sig.generics);
            }
            self.visit_impl_item(item);
        }
    }

    fn derive_debug(&mut self, item: &Item, name: &syn::Ident, attributes: &[syn::Attribute]) {
        let is_derived = attributes
            .iter()
            .any(|attribute| words(attribute).contains("Debug"));
        if is_derived || self.types_with_own_debug.contains(&name.to_string()) {
            return;
        }
        let bytes = range(item);
        let probe = self.new_probe();
        self.insert_part_of(probe, bytes.start, "#[derive(Debug)] ");
        // The compiler's error would point at a field, so the probe must span the whole item.
        self.insert_part_of(probe, bytes.end, " ");
    }

    /// Adds a `Debug` bound to each type parameter that seems to stand for data.
    fn require_debug(&mut self, generics: &syn::Generics) {
        for parameter in generics.type_params() {
            let name = parameter.ident.to_string();
            let mut bounds = words(&parameter.bounds);
            let clause = generics.where_clause.iter();
            for predicate in clause.flat_map(|clause| &clause.predicates) {
                if let WherePredicate::Type(predicate) = predicate
                    && words(&predicate.bounded_ty).contains(&name)
                {
                    bounds.extend(words(&predicate.bounds));
                }
            }
            if BOUNDS_LEFT_ALONE.iter().any(|&name| bounds.contains(name)) {
                continue;
            }
            let (byte, text) = match &parameter.colon_token {
                None => (range(&parameter.ident).end, ": ::core::fmt::Debug"),
                Some(colon) => (range(colon).end, " ::core::fmt::Debug + "),
            };
            self.insert_part_of(Probe::DebugBounds, byte, text);
        }
    }

    pub fn walk_function(&mut self, signature: &syn::Signature, body: &syn::Block) {
        // These functions cannot hold a frame.
        if signature.constness.is_some() || signature.asyncness.is_some() {
            return;
        }
        let parameters = signature.inputs.iter();
        self.enter(
            first_statement_of(body),
            signature.ident.to_string(),
            parameters.flat_map(guesses::parameter_bindings).collect(),
            &signature.output,
        );
        match &signature.output {
            ReturnType::Default => {
                self.walk_statements(body, Tail::Unit);
                self.insert_step(end_of(body), SiteKind::End);
            }
            ReturnType::Type(_, result) if matches!(**result, Type::Never(_)) => {
                self.walk_statements(body, Tail::Value);
            }
            ReturnType::Type(..) if words(body).contains("return") => {
                self.walk_statements(body, Tail::Result(SiteKind::Statement));
            }
            ReturnType::Type(..) => self.walk_statements(body, Tail::Result(SiteKind::OnlyResult)),
        }
        self.body = BodyState::default();
    }

    pub fn walk_closure(&mut self, closure: &syn::ExprClosure) {
        if closure.asyncness.is_some() {
            return;
        }
        let inner = BodyState {
            function: self.body.function,
            scope: self.body.scope.clone(),
            lent: self.body.lent.clone(),
            ..BodyState::default()
        };
        let outer = std::mem::replace(&mut self.body, inner);
        let parameters = closure.inputs.iter().flat_map(guesses::bindings).collect();
        let start = range(&closure.body).start;
        self.in_braces(range(&closure.body), |planner| {
            planner.enter(start, "closure".into(), parameters, &closure.output);
            match &*closure.body {
                Expr::Block(body) if body.label.is_none() => {
                    planner.walk_block(&body.block, Tail::Result(SiteKind::Statement));
                }
                body => {
                    planner.insert_step(start, SiteKind::Statement);
                    planner.walk_result(body);
                }
            }
        });
        let inner = std::mem::replace(&mut self.body, outer);
        for variable in inner.changes {
            self.note_change(variable);
        }
    }

    /// Opens the frame of a function or a closure at `byte`, and reads its parameters.
    fn enter(
        &mut self,
        byte: usize,
        name: String,
        parameters: Vec<PatternBinding>,
        output: &ReturnType,
    ) {
        let function = self.map.functions.len();
        let within = self.body.function.replace(function);
        self.map.functions.push(ProbedFunction { name, within });
        self.insert(
            byte,
            format!(
                " use ::grader_recorder::{{WithDebug as _, WithoutDebug as _}}; \
                 let {FRAME} = ::grader_recorder::enter({function}); "
            ),
        );
        let parameters = self.bind(parameters);
        self.body.unread.extend(parameters);
        self.read_changed(byte);

        if let ReturnType::Type(_, result) = output {
            let words = words(result);
            self.body.result_borrows = SIGNS_OF_BORROWING.iter().any(|&sign| words.contains(sign));
            if !words.contains("impl") {
                // Written from its tokens, the type has no comments and no line ends.
                self.body.result_type = Some(result.to_token_stream().to_string());
            }
        }
    }
}
