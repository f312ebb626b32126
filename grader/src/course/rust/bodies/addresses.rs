//! Which function a fixture means, and which of a student's stands where the stub's does.

use super::{Bodies, Body, Kind};
use crate::course::rust::api::last_name;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Address {
    /// Such as `board::`.
    pub module: String,
    /// The type of the `impl`.
    pub owner: Option<String>,
    pub of_trait: Option<String>,
    /// A macro may be handed it.
    pub name: Option<String>,
}

impl Address {
    pub fn is_member(&self) -> bool {
        self.owner.is_some() || self.of_trait.is_some()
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
    pub fn functions(&self) -> impl Iterator<Item = &Body> + Clone {
        self.all.iter().filter(|body| body.kind == Kind::Function)
    }

    fn namesakes(&self, name: &str) -> Vec<&Body> {
        let names = self.former_names(name);
        let is_named =
            |body: &&Body| (body.address.name.as_deref()).is_some_and(|own| names.contains(&own));
        self.functions().filter(is_named).collect()
    }

    /// What a fixture means by `total`, `shapes::area` or `Stack::pop` in this stub.
    pub fn meant_by(&self, path: &str) -> Vec<Address> {
        let name = last_name(path);
        let module = &path[..path.len() - name.len()];
        let last = path.rsplit("::").nth(1);
        let has = |wanted: &str| self.words().any(|(_, word)| word == wanted);
        let meant = first_that_finds(
            self.namesakes(name),
            &[
                &|at| !at.is_member() && at.module == module,
                &|at| !at.is_member() && at.module.ends_with(module),
                &|at| {
                    last.is_none() || [at.owner.as_deref(), at.of_trait.as_deref()].contains(&last)
                },
                // A type may have it from a trait, and a module from another.
                &|at| at.owner.is_none() && last.is_some_and(has),
            ],
        );
        let is_handed_to_a_macro = |(spot, word)| {
            let context = self.context(spot);
            word == name && context.is_up_to_a_macro && context.body.is_none()
        };
        if meant.is_empty() && self.words().any(is_handed_to_a_macro) {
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
        let mut namesakes = self.namesakes(wanted.name.as_deref().unwrap_or_default());
        namesakes.retain(|body| {
            body.address == *wanted || stub.functions().all(|other| other.address != body.address)
        });
        first_that_finds(
            namesakes,
            &[
                &|at| at == wanted,
                &|at| (&at.owner, &at.of_trait) == (&wanted.owner, &wanted.of_trait),
                &|at| at.owner == wanted.owner,
                &|at| at.is_member() == wanted.is_member(),
            ],
        )
    }
}

fn first_that_finds<'b>(
    bodies: Vec<&'b Body>,
    tests: &[&dyn Fn(&Address) -> bool],
) -> Vec<&'b Body> {
    let mut found = tests
        .iter()
        .map(|test| Vec::from_iter(bodies.iter().copied().filter(|body| test(&body.address))));
    found.find(|bodies| !bodies.is_empty()).unwrap_or_default()
}
