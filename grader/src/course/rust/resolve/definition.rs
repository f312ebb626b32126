//! What a crate's source says of a struct, an enum or an array.

use super::Crate;
use crate::course::rust::modules::is_public;
use crate::course::values::types::{DataOrigin, ItemPath};

/// A struct or an enum as it is written. A struct is its own only variant.
pub struct Definition<'s> {
    pub ident: &'s syn::Ident,
    pub origin: fn(ItemPath) -> DataOrigin,
    /// Whether code outside its crate can make one and take it apart, with no types to choose.
    pub is_open: bool,
    /// Whether other crates must allow for more fields or variants.
    pub may_grow: bool,
    pub variants: Vec<(&'s syn::Ident, &'s syn::Fields)>,
}

impl<'s> Definition<'s> {
    pub fn of_struct(item: &'s syn::ItemStruct) -> Self {
        let has_public_fields = item.fields.iter().all(|field| is_public(&field.vis));
        Self {
            ident: &item.ident,
            may_grow: may_grow(&item.attrs),
            origin: DataOrigin::Struct,
            is_open: is_public(&item.vis) && item.generics.params.is_empty() && has_public_fields,
            variants: vec![(&item.ident, &item.fields)],
        }
    }

    pub fn of_enum(item: &'s syn::ItemEnum) -> Self {
        let variants = item.variants.iter();
        Self {
            ident: &item.ident,
            may_grow: may_grow(&item.attrs),
            origin: DataOrigin::Enum,
            is_open: is_public(&item.vis) && item.generics.params.is_empty(),
            variants: variants.map(|it| (&it.ident, &it.fields)).collect(),
        }
    }
}

fn may_grow(attributes: &[syn::Attribute]) -> bool {
    (attributes.iter()).any(|it| it.path().is_ident("non_exhaustive"))
}

/// An array's length, if it is written as a number or as a constant that is one.
pub fn length(home: &Crate, written: &syn::Expr) -> Option<usize> {
    let literal = |expression: &syn::Expr| match expression {
        syn::Expr::Lit(syn::ExprLit {
            lit: syn::Lit::Int(number),
            ..
        }) => number.base10_parse().ok(),
        _ => None,
    };
    let syn::Expr::Path(named) = written else {
        return literal(written);
    };
    home.modules
        .iter()
        .flat_map(|module| &module.items)
        .find_map(|item| match item {
            syn::Item::Const(constant) if named.path.is_ident(&constant.ident) => {
                literal(&constant.expr)
            }
            _ => None,
        })
}
