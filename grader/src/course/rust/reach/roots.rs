//! The function that a constraint is about.

use super::items::{Item, Items, Kind};
use crate::course::rust::api::last_name;
use std::collections::BTreeSet;

impl Items {
    /// The functions that a fixture means by `total`, `shapes::area` or `Stack::pop`. The stub
    /// tells whether a plain name is a method's.
    pub fn meant_by(&self, path: &str, stub: &Self) -> Vec<usize> {
        let name = last_name(path);
        let before = path[..path.len() - name.len()].trim_end_matches(':');
        let last = Some(last_name(before).to_owned());
        let members = |item: &Item| item.scope.owner == last || item.scope.of_trait == last;
        let functions = self.named(name).filter(|(_, it)| it.kind == Kind::Function);
        let in_stub = stub.named(name).map(|(_, item)| item);
        let is_method = |item: &Item| match before {
            "" => {
                in_stub.clone().all(Item::is_member)
                    && in_stub
                        .clone()
                        .any(|it| item.is_member() && it.scope.owner == item.scope.owner)
            }
            _ => members(item),
        };
        let methods = Vec::from_iter(functions.filter(|(_, it)| is_method(it)).map(|(at, _)| at));
        let is_of_module = before.is_empty() || self.modules.contains(last_name(before));
        match methods.is_empty() {
            true if is_of_module => self.free(&path[..path.len() - name.len()], name, None),
            // Its type may have it from a trait, or from a macro.
            true => Vec::from_iter(self.named(name).filter_map(|(number, it)| {
                (it.scope.owner.is_none()
                    && it.is_member()
                    && self.types.contains(last_name(before)))
                .then_some(number)
            })),
            false => methods,
        }
    }

    pub fn is_ambiguous(&self, path: &str) -> bool {
        let meant = self.meant_by(path, self).into_iter();
        let scopes = meant.map(|at| &self.all[at].scope);
        BTreeSet::from_iter(scopes.map(|it| (&it.module, &it.owner))).len() > 1
            && !path.contains("::")
    }

    pub fn function_names(&self) -> impl Iterator<Item = String> {
        let functions = self.all.iter().filter(|it| it.kind == Kind::Function);
        functions.map(Item::title)
    }

    /// Whether a test or a driver that holds these names seems to call this function.
    pub fn is_among(&self, number: usize, names: &[String]) -> bool {
        let Item { name, scope, .. } = &self.all[number];
        let has = |name: &Option<String>| name.as_ref().is_some_and(|it| names.contains(it));
        let has_own_type = has(&scope.owner);
        let mut namesakes = self.named(name).filter(|(other, _)| *other != number);
        // The methods of `Add` or `Iterator` are called without their names.
        let is_implicit = scope
            .of_trait
            .as_ref()
            .is_some_and(|it| !self.traits.contains(it));
        match names.contains(name) {
            true => {
                has_own_type
                    || scope.owner.is_none()
                    || !namesakes.any(|(_, it)| has(&it.scope.owner))
            }
            false => has_own_type && is_implicit,
        }
    }
}
