//! Which function a fixture means, and which of a student's stands where the stub's does.

use super::{Bodies, Body, BodyKind};
use crate::course::rust::modules::split_path;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Where a function stands in its crate.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Address {
    /// The modules around the function, such as `board::`.
    pub module: String,
    /// The type of the `impl` around it.
    pub owner: Option<String>,
    pub of_trait: Option<String>,
    /// There is none if a macro is handed the name.
    pub name: Option<String>,
}

impl Address {
    /// Whether the function stands in an `impl` or a trait.
    pub fn is_member(&self) -> bool {
        self.owner.is_some() || self.of_trait.is_some()
    }

    fn is_member_of(&self, name: &str) -> bool {
        self.owner.as_deref() == Some(name) || self.of_trait.as_deref() == Some(name)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(owner) = &self.owner {
            write!(f, "{owner}::")?;
        }
        f.write_str(self.name.as_deref().unwrap_or("_"))
    }
}

impl Bodies {
    /// The bodies that code elsewhere can call: no macro's arms, and no inner functions.
    pub fn functions(&self) -> impl Iterator<Item = &Body> + Clone {
        self.all
            .iter()
            .filter(|body| body.kind == BodyKind::Function)
    }

    /// What a fixture means by `total`, `shapes::area` or `Stack::pop` in this stub.
    pub fn meant_by(&self, path: &str) -> Vec<Address> {
        let (module, name) = split_path(path);
        let qualifier = path.rsplit("::").nth(1);
        let is_in_the_code = |wanted: &str| self.words().any(|(_, word)| word == wanted);
        let meant = best_matches(
            &self.namesakes(name),
            &[
                &|address| !address.is_member() && address.module == module,
                &|address| !address.is_member() && address.module.ends_with(module),
                &|address| qualifier.is_none_or(|qualifier| address.is_member_of(qualifier)),
                // A type may have it from a trait, and a module from another.
                &|address| address.owner.is_none() && qualifier.is_some_and(is_in_the_code),
            ],
        );
        if meant.is_empty() && self.hands_to_a_macro(name) {
            return vec![Address {
                name: Some(name.into()),
                ..Address::default()
            }];
        }
        meant.into_iter().map(|body| body.address.clone()).collect()
    }

    /// The functions that stand for the one at `wanted` in the stub, though they may have moved.
    /// There is none if a macro makes it.
    pub fn counterparts(&self, wanted: &Address, stub: &Self) -> Vec<&Body> {
        let Some(name) = &wanted.name else {
            return Vec::new();
        };
        let mut namesakes = self.namesakes(name);
        namesakes.retain(|body| {
            body.address == *wanted || stub.functions().all(|other| other.address != body.address)
        });
        best_matches(
            &namesakes,
            &[
                &|address| address == wanted,
                &|address| address.owner == wanted.owner && address.of_trait == wanted.of_trait,
                &|address| address.owner == wanted.owner,
                &|address| address.is_member() == wanted.is_member(),
            ],
        )
    }

    fn namesakes(&self, name: &str) -> Vec<&Body> {
        let names = self.former_names(name);
        let is_named = |body: &&Body| {
            let own = body.address.name.as_deref();
            own.is_some_and(|own| names.contains(&own))
        };
        self.functions().filter(is_named).collect()
    }

    /// Whether a macro that is invoked outside all functions gets this word.
    fn hands_to_a_macro(&self, name: &str) -> bool {
        self.words().any(|(spot, word)| {
            let context = self.context(spot);
            word == name && context.is_up_to_a_macro && context.body.is_none()
        })
    }
}

/// The bodies that pass the first of `tests` that any of them passes.
fn best_matches<'b>(bodies: &[&'b Body], tests: &[&dyn Fn(&Address) -> bool]) -> Vec<&'b Body> {
    for test in tests {
        let mut passing = bodies.to_vec();
        passing.retain(|body| test(&body.address));
        if !passing.is_empty() {
            return passing;
        }
    }
    Vec::new()
}
