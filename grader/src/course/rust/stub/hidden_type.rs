//! A type to stand for an `impl Trait` result, which `todo!()` alone does not give.

use crate::course::rust::edits::{Edit, apply};
use crate::course::rust::modules::{Module, range};
use crate::support::words::join;

/// The result's type with another in place of each `impl`, if it has any.
pub fn stand_in(all: &[Module], module: &Module, output: &syn::ReturnType) -> Option<String> {
    let syn::ReturnType::Type(_, ty) = output else {
        return None;
    };
    let chooser = Chooser { all, module };
    (!chooser.edits(ty).is_empty()).then(|| chooser.plain(ty))
}

struct Chooser<'a> {
    all: &'a [Module],
    module: &'a Module,
}

impl Chooser<'_> {
    fn plain(&self, ty: &syn::Type) -> String {
        let start = range(ty).start;
        let within = |(at, text): Edit| (at.start - start..at.end - start, text);
        apply(
            self.module.text(ty),
            self.edits(ty).into_iter().map(within).collect(),
        )
    }

    fn edits(&self, ty: &syn::Type) -> Vec<Edit> {
        let inner: Vec<&syn::Type> = match ty {
            syn::Type::ImplTrait(it) => return vec![(range(ty), self.implementing(it))],
            syn::Type::Path(it) => it.path.segments.iter().flat_map(arguments).collect(),
            syn::Type::Tuple(it) => it.elems.iter().collect(),
            syn::Type::Reference(it) => vec![&it.elem],
            syn::Type::Paren(it) => vec![&it.elem],
            syn::Type::Array(it) => vec![&it.elem],
            syn::Type::Slice(it) => vec![&it.elem],
            _ => Vec::new(),
        };
        inner.into_iter().flat_map(|it| self.edits(it)).collect()
    }

    fn implementing(&self, wanted: &syn::TypeImplTrait) -> String {
        let traits = wanted.bounds.iter().filter_map(|bound| match bound {
            syn::TypeParamBound::Trait(it) => Some(it),
            _ => None,
        });
        let own = traits
            .clone()
            .find_map(|it| self.own_type(it.path.segments.last()?));
        let standard = || traits.clone().find_map(|it| self.standard_type(it));
        // It can be shown, compared, hashed, cloned and sent.
        let is_copy = traits.clone().any(|it| it.path.is_ident("Copy"));
        own.or_else(standard)
            .unwrap_or(if is_copy { "u8" } else { "String" }.into())
    }

    fn standard_type(&self, bound: &syn::TraitBound) -> Option<String> {
        let last = bound.path.segments.last()?;
        let inner = arguments(last)
            .first()
            .map_or("()".into(), |it| self.plain(it));
        Some(match (&*last.ident.to_string(), &last.arguments) {
            (_, syn::PathArguments::Parenthesized(call)) => {
                let lifetimes = bound
                    .lifetimes
                    .iter()
                    .map(|it| format!("{} ", self.module.text(it)));
                let inputs = join(call.inputs.iter().map(|it| self.module.text(it)), ", ");
                let output = match &call.output {
                    syn::ReturnType::Type(_, ty) => format!(" -> {}", self.plain(ty)),
                    syn::ReturnType::Default => String::new(),
                };
                format!("{}fn({inputs}){output}", join(lifetimes, ""))
            }
            // The item may be named by a later bound.
            (name, syn::PathArguments::None)
                if name.ends_with("edIterator") || name == "ExactSizeIterator" =>
            {
                return None;
            }
            (name, _) if name.ends_with("Iterator") => format!("std::iter::Empty<{inner}>"),
            ("Future" | "IntoFuture", _) => format!("std::future::Pending<{inner}>"),
            ("AsRef" | "AsMut" | "Borrow" | "Deref" | "DerefMut", _) => format!("Box<{inner}>"),
            ("Into", _) => inner,
            ("Error", _) => "std::fmt::Error".into(),
            ("Write", _)
                if self
                    .module
                    .imported_path(&bound.path)
                    .contains(&"fmt".into()) =>
            {
                return None;
            }
            ("Read" | "BufRead" | "Seek" | "Write", _) => "std::io::Empty".into(),
            _ => return None,
        })
    }

    /// For a trait of the crate's own, the first type without parameters that implements it.
    fn own_type(&self, wanted: &syn::PathSegment) -> Option<String> {
        let items = || {
            self.all
                .iter()
                .flat_map(|module| module.items.iter().map(move |it| (module, it)))
        };
        items().find(|(_, it)| matches!(it, syn::Item::Trait(it) if it.ident == wanted.ident))?;
        items().find_map(|(module, item)| match item {
            syn::Item::Impl(block)
                if block.generics.params.is_empty()
                    && block.trait_.as_ref()?.0.segments.last()?.ident == wanted.ident =>
            {
                let name = module.text(&block.self_ty);
                Some(match module.prefix == self.module.prefix {
                    true => name.into(),
                    false => format!("crate::{}{name}", module.prefix),
                })
            }
            _ => None,
        })
    }
}

/// The `T` of `Into<T>`, or of `Iterator<Item = T>`.
fn arguments(segment: &syn::PathSegment) -> Vec<&syn::Type> {
    let syn::PathArguments::AngleBracketed(list) = &segment.arguments else {
        return Vec::new();
    };
    let types = list.args.iter().filter_map(|argument| match argument {
        syn::GenericArgument::Type(ty) => Some(ty),
        syn::GenericArgument::AssocType(it) => Some(&it.ty),
        _ => None,
    });
    types.collect()
}
