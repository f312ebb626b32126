//! Probes for functions and closures, and `Debug` for the types that lack it.

use super::flow::{FlowEvent, NodeId, VariableUse};
use super::planner::{BodyState, ProbePlanner};
use super::shapes::{self, PatternBinding, words};
use super::splicing::{FRAME, Inserted, Probe};
use super::statements::{Tail, first_statement_of};
use crate::course::rust::modules::{is_for_tests, range};
use crate::diagnose::recording::map::{
    BindingKind, Manner, ProbedFunction, Receiver, SiteId, SiteKind, VariableId,
};
use crate::diagnose::syntax::end_of;
use quote::ToTokens;
use std::collections::BTreeMap;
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
            parameters.flat_map(shapes::parameter_bindings).collect(),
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
            return self.note_all_names(&closure.body, Manner::MaybeChanged);
        }
        let first_site = self.map.sites.len();
        let first_node = self.flow.nodes.len();
        let first_variable = self.map.variables.len();
        let inner = BodyState {
            function: self.body.function,
            scope: self.body.scope.clone(),
            ..BodyState::default()
        };
        let outer = std::mem::replace(&mut self.body, inner);
        let parameters = closure.inputs.iter().flat_map(shapes::bindings).collect();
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
        self.body = outer;

        let captures = self.captures_since(first_node, first_variable);
        self.read_only_captured(first_site, first_variable, &captures);
        for mut used in captures.into_values() {
            used.receivers = [&self.body.receivers[..], &[Receiver::Closure]].concat();
            self.note(range(closure).start, FlowEvent::Use(used));
        }
    }

    /// The most that the nodes from `first_node` on do with each variable that is older than they.
    fn captures_since(
        &self,
        first_node: NodeId,
        first_variable: VariableId,
    ) -> BTreeMap<VariableId, VariableUse> {
        let mut captures = BTreeMap::new();
        for node in &self.flow.nodes[first_node..] {
            let (variable, manner, is_whole) = match &node.event {
                FlowEvent::Use(used) => (used.variable, used.manner, used.is_whole),
                FlowEvent::Set(variable) => (*variable, Manner::Assigned, true),
                _ => continue,
            };
            if variable < first_variable {
                let capture = captures.entry(variable).or_insert(VariableUse {
                    variable,
                    manner,
                    is_whole,
                    receivers: Vec::new(),
                });
                capture.manner = capture.manner.max(manner);
                capture.is_whole |= is_whole;
            }
        }
        captures
    }

    /// A probe of any other outer variable would make the closure capture more.
    fn read_only_captured(
        &mut self,
        first_site: SiteId,
        first_variable: VariableId,
        captures: &BTreeMap<VariableId, VariableUse>,
    ) {
        let is_captured = |id| captures.get(&id).is_some_and(|used| used.is_whole);
        for site in &mut self.map.sites[first_site..] {
            (site.scope).retain(|own| own.id >= first_variable || is_captured(own.id));
        }
    }

    /// Opens the frame of a function or a closure at `byte`, and binds its parameters.
    fn enter(
        &mut self,
        byte: usize,
        name: String,
        parameters: Vec<PatternBinding>,
        output: &ReturnType,
    ) {
        let function = self.map.functions.len();
        let is_closure = self.body.function.replace(function).is_some();
        let parameters = self.bind(&parameters, BindingKind::Parameter, FlowEvent::Set);
        self.map.functions.push(ProbedFunction {
            name,
            is_closure,
            parameters,
        });
        self.push(byte, Inserted::Stop, None);
        self.insert(
            byte,
            format!(
                " use ::grader_recorder::Read as _; \
                 let {FRAME} = ::grader_recorder::enter({function}); "
            ),
        );
        if let ReturnType::Type(_, result) = output
            && !words(result).contains("impl")
        {
            // Written from its tokens, the type has no comments and no line ends.
            self.body.result_type = Some(result.to_token_stream().to_string());
        }
    }
}
