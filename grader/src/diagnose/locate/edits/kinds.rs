//! A guess at the types of variables and expressions. It only spares the compiler edits that
//! could not fit.

use super::{Finder, Variable, macro_arguments, names};
use crate::course::rust::modules::range;
use std::collections::BTreeMap;
use syn::visit::{self, Visit};
use syn::{Expr, Pat};

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Int,
    Float,
    Bool,
    Char,
    Text,
    /// An iterator too.
    List(Box<Kind>),
    Tuple(Vec<Kind>),
    Named(String),
    Unknown,
}

/// What a crate declares, by bare name.
#[derive(Default)]
pub struct Declarations {
    /// Of functions' results, fields and constants.
    kinds: BTreeMap<String, Kind>,
    /// The variants of an enum, the fields of a struct, or functions with the same types.
    families: BTreeMap<String, Vec<String>>,
}

impl Kind {
    fn list(item: Self) -> Self {
        Self::List(Box::new(item))
    }

    pub fn item(&self) -> Self {
        match self {
            Self::List(item) => (**item).clone(),
            _ => Self::Unknown,
        }
    }

    /// From 0 to 1: how sure it is that a value of the one can stand for the other.
    pub fn fit(&self, other: &Self) -> f32 {
        match (self, other) {
            (Self::Unknown, _) | (_, Self::Unknown) => 0.6,
            (Self::List(a), Self::List(b)) => a.fit(b).sqrt(),
            (Self::Tuple(a), Self::Tuple(b)) => f32::from(a.len() == b.len()),
            _ => f32::from(self == other),
        }
    }

    fn or(self, other: Self) -> Self {
        if self == Self::Unknown { other } else { self }
    }

    pub fn of_literal(literal: &syn::Lit) -> Self {
        match literal {
            syn::Lit::Int(_) | syn::Lit::Byte(_) => Self::Int,
            syn::Lit::Float(_) => Self::Float,
            syn::Lit::Bool(_) => Self::Bool,
            syn::Lit::Char(_) => Self::Char,
            syn::Lit::Str(_) => Self::Text,
            _ => Self::Unknown,
        }
    }

    fn of_name(name: &str, item: Self) -> Self {
        match name {
            "f32" | "f64" => Self::Float,
            "bool" => Self::Bool,
            "char" => Self::Char,
            "str" | "String" => Self::Text,
            "Vec" | "VecDeque" | "HashSet" | "BTreeSet" => Self::list(item),
            "Grid" => Self::list(Self::list(Self::Int)),
            _ if name.starts_with(['i', 'u']) => Self::Int,
            _ if name.len() == 1 || name == "Self" => Self::Unknown,
            _ => Self::Named(name.into()),
        }
    }

    fn of_type(ty: &syn::Type) -> Self {
        match ty {
            syn::Type::Reference(it) => Self::of_type(&it.elem),
            syn::Type::Slice(it) => Self::list(Self::of_type(&it.elem)),
            syn::Type::Array(it) => Self::list(Self::of_type(&it.elem)),
            syn::Type::Tuple(it) => Self::Tuple(it.elems.iter().map(Self::of_type).collect()),
            syn::Type::Path(it) if let Some(last) = it.path.segments.last() => {
                let item = match &last.arguments {
                    syn::PathArguments::AngleBracketed(list)
                        if let Some(syn::GenericArgument::Type(item)) = list.args.first() =>
                    {
                        Self::of_type(item)
                    }
                    _ => Self::Unknown,
                };
                Self::of_name(&last.ident.to_string(), item)
            }
            _ => Self::Unknown,
        }
    }

    fn of_method(name: &str, receiver: Self) -> Option<Self> {
        Some(match name {
            "len" | "count" | "below" => Self::Int,
            "chars" => Self::list(Self::Char),
            "bytes" | "as_bytes" => Self::list(Self::Int),
            "lines" | "split" | "split_whitespace" => Self::list(Self::Text),
            "enumerate" => Self::list(Self::Tuple(vec![Self::Int, receiver.item()])),
            "flatten" | "concat" | "sum" | "product" => receiver.item(),
            "map" | "zip" | "flat_map" | "filter_map" => Self::list(Self::Unknown),
            "to_string" | "trim" | "join" | "replace" | "to_lowercase" | "to_uppercase" => {
                Self::Text
            }
            "contains" | "contains_key" | "starts_with" | "ends_with" | "any" | "all" => Self::Bool,
            "iter" | "iter_mut" | "into_iter" | "clone" | "cloned" | "copied" | "to_vec"
            | "rev" | "filter" | "skip" | "take" | "step_by" | "abs" | "pow" | "powi" | "sqrt"
            | "isqrt" | "floor" | "ceil" | "round" | "to_owned" | "abs_diff" => receiver,
            "min" | "max" if !matches!(receiver, Self::List(_)) => receiver,
            _ if name.starts_with("is_") => Self::Bool,
            _ => return None,
        })
    }
}

impl Declarations {
    pub fn add(&mut self, item: &syn::Item) {
        self.visit_item(item);
    }

    pub(super) fn returned_by(&self, signature: &syn::Signature) -> Kind {
        match &signature.output {
            syn::ReturnType::Type(_, ty) => Kind::of_type(ty),
            syn::ReturnType::Default => Kind::Tuple(Vec::new()),
        }
    }

    /// The names that could stand in place of this one.
    pub(super) fn relatives(&self, name: &str) -> Vec<String> {
        let families = self
            .families
            .values()
            .filter(|it| it.iter().any(|it| it == name));
        let own = families.flatten().filter(|it| *it != name).cloned();
        names::relatives(name)
            .map(String::from)
            .chain(own)
            .collect()
    }

    fn declare(&mut self, family: String, name: &syn::Ident, kind: Kind) {
        let family = self
            .families
            .entry(format!("{family} {kind:?}"))
            .or_default();
        family.push(name.to_string());
        self.kinds.insert(name.to_string(), kind);
    }

    fn kind_of(&self, name: &syn::Ident) -> Kind {
        self.kinds
            .get(&name.to_string())
            .cloned()
            .unwrap_or(Kind::Unknown)
    }
}

impl Visit<'_> for Declarations {
    fn visit_signature(&mut self, signature: &syn::Signature) {
        let parameters = signature.inputs.iter().map(|input| match input {
            syn::FnArg::Typed(it) => Some(Kind::of_type(&it.ty)),
            syn::FnArg::Receiver(_) => None,
        });
        let family = format!("fn {:?}", Vec::from_iter(parameters));
        self.declare(family, &signature.ident, self.returned_by(signature));
    }

    fn visit_item_struct(&mut self, it: &syn::ItemStruct) {
        for field in &it.fields {
            if let Some(name) = &field.ident {
                self.declare(it.ident.to_string(), name, Kind::of_type(&field.ty));
            }
        }
    }

    fn visit_item_enum(&mut self, it: &syn::ItemEnum) {
        for variant in &it.variants {
            let kind = Kind::Named(it.ident.to_string());
            self.declare(variant.fields.len().to_string(), &variant.ident, kind);
        }
    }

    fn visit_item_const(&mut self, it: &syn::ItemConst) {
        self.declare("const".into(), &it.ident, Kind::of_type(&it.ty));
    }
}

impl Finder<'_> {
    pub(super) fn kind_of(&self, expression: &Expr) -> Kind {
        let named = |path: &syn::Path| match Vec::from_iter(&path.segments)[..] {
            [.., owner, last] => Kind::of_name(&owner.ident.to_string(), Kind::Unknown)
                .or(self.declarations.kind_of(&last.ident)),
            [only] => self.declarations.kind_of(&only.ident),
            [] => Kind::Unknown,
        };
        match expression {
            _ if let Some(variable) = self.variable(expression) => variable.kind.clone(),
            Expr::Path(it) => named(&it.path),
            Expr::Call(it) if let Expr::Path(callee) = &*it.func => named(&callee.path),
            Expr::Lit(it) => Kind::of_literal(&it.lit),
            Expr::Paren(it) => self.kind_of(&it.expr),
            Expr::Reference(it) => self.kind_of(&it.expr),
            Expr::Unary(it) => self.kind_of(&it.expr),
            Expr::Cast(it) => Kind::of_type(&it.ty),
            Expr::Range(_) => Kind::list(Kind::Int),
            Expr::Tuple(it) => Kind::Tuple(it.elems.iter().map(|it| self.kind_of(it)).collect()),
            Expr::Array(it) => Kind::list(
                it.elems
                    .first()
                    .map_or(Kind::Unknown, |it| self.kind_of(it)),
            ),
            Expr::Repeat(it) => Kind::list(self.kind_of(&it.expr)),
            Expr::Index(it) if matches!(*it.index, Expr::Range(_)) => self.kind_of(&it.expr),
            Expr::Index(it) => self.kind_of(&it.expr).item(),
            Expr::Field(it) => match (&it.member, self.kind_of(&it.base)) {
                (syn::Member::Named(name), _) => self.declarations.kind_of(name),
                (syn::Member::Unnamed(at), Kind::Tuple(parts)) => parts
                    .get(at.index as usize)
                    .cloned()
                    .unwrap_or(Kind::Unknown),
                _ => Kind::Unknown,
            },
            Expr::Binary(it) => match self.written(&it.op) {
                "&&" | "||" => Kind::Bool,
                operator if names::compares(operator) => Kind::Bool,
                operator if names::assigns(operator) => Kind::Tuple(Vec::new()),
                _ => self.kind_of(&it.left).or(self.kind_of(&it.right)),
            },
            Expr::MethodCall(it) => {
                Kind::of_method(&it.method.to_string(), self.kind_of(&it.receiver))
                    .unwrap_or_else(|| self.declarations.kind_of(&it.method))
            }
            Expr::Macro(it) if it.mac.path.is_ident("format") => Kind::Text,
            Expr::Macro(it) if it.mac.path.is_ident("vec") => {
                let first = macro_arguments(&it.mac).into_iter().next();
                Kind::list(first.map_or(Kind::Unknown, |it| self.kind_of(&it)))
            }
            _ => Kind::Unknown,
        }
    }

    pub(super) fn bind_parameters(&mut self, signature: &syn::Signature) {
        for input in &signature.inputs {
            if let syn::FnArg::Typed(it) = input {
                self.bind(&it.pat, &Kind::of_type(&it.ty));
            }
        }
    }

    pub(super) fn bind_local(&mut self, local: &syn::Local) {
        let value = local.init.as_ref().map(|it| &*it.expr);
        let outer = self.scope.len();
        self.bind(
            &local.pat,
            &value.map_or(Kind::Unknown, |it| self.kind_of(it)),
        );
        let is_constant = |value: &&Expr| match value {
            Expr::Call(call) => call.args.is_empty(),
            Expr::MethodCall(call) => call.method == "clone",
            _ => matches!(
                value,
                Expr::Lit(_) | Expr::Macro(_) | Expr::Repeat(_) | Expr::Path(_)
            ),
        };
        let start = value
            .filter(is_constant)
            .map(|it| self.written(it).to_owned());
        if let [only] = self.scope.since(outer) {
            only.start = start.map(|value| (range(local), value));
        }
    }

    pub(super) fn bind(&mut self, pattern: &Pat, kind: &Kind) {
        match (pattern, kind) {
            (Pat::Type(it), _) => self.bind(&it.pat, &Kind::of_type(&it.ty).or(kind.clone())),
            (Pat::Reference(it), _) => self.bind(&it.pat, kind),
            (Pat::Tuple(it), Kind::Tuple(parts)) if it.elems.len() == parts.len() => {
                (it.elems.iter().zip(parts)).for_each(|(part, kind)| self.bind(part, kind))
            }
            (Pat::Ident(it), _) => self.declare(&it.ident, kind.clone()),
            _ => {
                let mut names = Bindings(Vec::new());
                names.visit_pat(pattern);
                names
                    .0
                    .iter()
                    .for_each(|name| self.declare(name, Kind::Unknown));
            }
        }
    }

    fn declare(&mut self, name: &syn::Ident, kind: Kind) {
        let name = name.to_string();
        // A pattern such as `None` binds nothing.
        if !name.starts_with(char::is_uppercase) {
            self.scope.push(Variable {
                name,
                kind,
                start: None,
                loops: self.loops,
                is_of_a_loop: false,
            });
        }
    }
}

struct Bindings(Vec<syn::Ident>);

impl Visit<'_> for Bindings {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.0.push(pattern.ident.clone());
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_expr(&mut self, _: &Expr) {}
}
