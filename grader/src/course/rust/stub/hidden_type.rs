//! Chooses a type to stand for an `impl Trait` result, which `todo!()` alone does not give.

use crate::course::rust::edits::{Edit, apply_within};
use crate::course::rust::modules::{Module, all_items, range};
use crate::support::words::join;

/// Writes the result's type with another in place of each `impl`, if it has any.
pub fn stand_in(all: &[Module], module: &Module, output: &syn::ReturnType) -> Option<String> {
    let syn::ReturnType::Type(_, result) = output else {
        return None;
    };
    let chooser = TypeChooser { all, module };
    let has_impl = !chooser.edits(result).is_empty();
    has_impl.then(|| chooser.without_impl(result))
}

struct TypeChooser<'a> {
    all: &'a [Module],
    /// The module in which the type is written.
    module: &'a Module,
}

impl TypeChooser<'_> {
    fn without_impl(&self, ty: &syn::Type) -> String {
        apply_within(&self.module.file.text, range(ty), self.edits(ty))
    }

    fn edits(&self, ty: &syn::Type) -> Vec<Edit> {
        let parts: Vec<&syn::Type> = match ty {
            syn::Type::ImplTrait(wanted) => return vec![(range(ty), self.implementing(wanted))],
            syn::Type::Path(named) => named.path.segments.iter().flat_map(arguments).collect(),
            syn::Type::Tuple(tuple) => tuple.elems.iter().collect(),
            syn::Type::Reference(syn::TypeReference { elem, .. })
            | syn::Type::Paren(syn::TypeParen { elem, .. })
            | syn::Type::Array(syn::TypeArray { elem, .. })
            | syn::Type::Slice(syn::TypeSlice { elem, .. }) => vec![elem],
            _ => Vec::new(),
        };
        parts
            .into_iter()
            .flat_map(|part| self.edits(part))
            .collect()
    }

    fn implementing(&self, wanted: &syn::TypeImplTrait) -> String {
        let traits = || {
            wanted.bounds.iter().filter_map(|bound| match bound {
                syn::TypeParamBound::Trait(bound) => Some(bound),
                _ => None,
            })
        };
        // Both of these can be shown, compared, hashed, cloned and sent.
        let is_copy = traits().any(|bound| bound.path.is_ident("Copy"));
        let usual = if is_copy { "u8" } else { "String" };
        traits()
            .find_map(|bound| self.own_type(&bound.path.segments.last()?.ident))
            .or_else(|| traits().find_map(|bound| self.standard_type(bound)))
            .unwrap_or(usual.into())
    }

    /// Finds a type for a trait of the standard library that `String` lacks.
    fn standard_type(&self, bound: &syn::TraitBound) -> Option<String> {
        let last = bound.path.segments.last()?;
        let inner = match arguments(last).first() {
            Some(argument) => self.without_impl(argument),
            None => "()".into(),
        };
        let is_from_fmt = || {
            self.module
                .imported_path(&bound.path)
                .contains(&"fmt".into())
        };
        Some(match (last.ident.to_string().as_str(), &last.arguments) {
            (_, syn::PathArguments::Parenthesized(call)) => self.function_pointer(bound, call),
            // A later bound may name the item.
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
            ("Write", _) if is_from_fmt() => return None,
            ("Read" | "BufRead" | "Seek" | "Write", _) => "std::io::Empty".into(),
            _ => return None,
        })
    }

    fn function_pointer(
        &self,
        bound: &syn::TraitBound,
        call: &syn::ParenthesizedGenericArguments,
    ) -> String {
        let lifetimes = match &bound.lifetimes {
            Some(lifetimes) => format!("{} ", self.module.text(lifetimes)),
            None => String::new(),
        };
        let inputs = join(
            call.inputs.iter().map(|input| self.module.text(input)),
            ", ",
        );
        let output = match &call.output {
            syn::ReturnType::Type(_, result) => format!(" -> {}", self.without_impl(result)),
            syn::ReturnType::Default => String::new(),
        };
        format!("{lifetimes}fn({inputs}){output}")
    }

    /// Finds the first type without parameters that implements a trait of the crate's own.
    fn own_type(&self, trait_name: &syn::Ident) -> Option<String> {
        let mut items = all_items(self.all);
        let is_the_trait =
            |item: &syn::Item| matches!(item, syn::Item::Trait(own) if own.ident == *trait_name);
        if !items.clone().any(|(_, item)| is_the_trait(item)) {
            return None;
        }
        items.find_map(|(module, item)| {
            let syn::Item::Impl(block) = item else {
                return None;
            };
            let (implemented, _) = block.trait_.as_ref()?;
            if implemented.segments.last()?.ident != *trait_name
                || !block.generics.params.is_empty()
            {
                return None;
            }
            let name = module.text(&block.self_ty);
            if module.prefix == self.module.prefix {
                Some(name.into())
            } else {
                Some(format!("crate::{}{name}", module.prefix))
            }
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
        syn::GenericArgument::AssocType(associated) => Some(&associated.ty),
        _ => None,
    });
    types.collect()
}
