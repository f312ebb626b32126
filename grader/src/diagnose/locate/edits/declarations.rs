//! The functions, fields, variants and constants that a crate declares, by their bare names.

use super::confusions;
use super::types::RoughType;
use std::collections::BTreeMap;
use syn::visit::Visit;

#[derive(Default)]
pub struct Declarations {
    /// The type of each name. For a function, it is the type of the result.
    types: BTreeMap<String, RoughType>,
    /// Names that could stand for each other, under a description of what they have in common:
    /// the variants of an enum, the fields of a struct, or functions with the same types.
    families: BTreeMap<String, Vec<String>>,
}

impl Declarations {
    pub fn add(&mut self, item: &syn::Item) {
        self.visit_item(item);
    }

    /// The names that could be meant in place of this one, those of the standard library first.
    pub(super) fn relatives(&self, name: &str) -> Vec<String> {
        let mut relatives: Vec<String> = confusions::relatives(name).map(String::from).collect();
        for family in self.families.values() {
            if family.iter().any(|member| member == name) {
                relatives.extend(family.iter().filter(|member| *member != name).cloned());
            }
        }
        relatives
    }

    pub(super) fn type_of(&self, name: &syn::Ident) -> RoughType {
        let declared = self.types.get(&name.to_string());
        declared.cloned().unwrap_or(RoughType::Unknown)
    }

    /// The type of a constant or a variant, or of a function's result. `Vec::new` and the like are
    /// taken to give the type that they are named with.
    pub(super) fn type_of_path(&self, path: &syn::Path) -> RoughType {
        let names: Vec<_> = path.segments.iter().map(|segment| &segment.ident).collect();
        match names[..] {
            [.., owner, last] => {
                RoughType::of_name(&owner.to_string(), RoughType::Unknown).or(self.type_of(last))
            }
            [only] => self.type_of(only),
            [] => RoughType::Unknown,
        }
    }

    /// Names are of one family if they have the same `likeness` and the same type.
    fn declare(&mut self, likeness: &str, name: &syn::Ident, value_type: RoughType) {
        let family = self.families.entry(format!("{likeness} {value_type:?}"));
        family.or_default().push(name.to_string());
        self.types.insert(name.to_string(), value_type);
    }
}

impl Visit<'_> for Declarations {
    fn visit_signature(&mut self, signature: &syn::Signature) {
        let parameter_type = |input: &syn::FnArg| match input {
            syn::FnArg::Typed(parameter) => Some(RoughType::of_written(&parameter.ty)),
            syn::FnArg::Receiver(_) => None,
        };
        let parameters: Vec<_> = signature.inputs.iter().map(parameter_type).collect();
        let result = RoughType::returned_by(signature);
        self.declare(&format!("fn {parameters:?}"), &signature.ident, result);
    }

    fn visit_item_struct(&mut self, item: &syn::ItemStruct) {
        for field in &item.fields {
            if let Some(name) = &field.ident {
                self.declare(
                    &item.ident.to_string(),
                    name,
                    RoughType::of_written(&field.ty),
                );
            }
        }
    }

    fn visit_item_enum(&mut self, item: &syn::ItemEnum) {
        for variant in &item.variants {
            let enum_type = RoughType::Named(item.ident.to_string());
            self.declare(&variant.fields.len().to_string(), &variant.ident, enum_type);
        }
    }

    fn visit_item_const(&mut self, item: &syn::ItemConst) {
        self.declare("const", &item.ident, RoughType::of_written(&item.ty));
    }
}
