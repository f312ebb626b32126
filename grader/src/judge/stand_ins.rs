//! A type of the student's own cannot stand in for a result type that the stub and the solution
//! agree on. Its `==` could say yes to anything.

use super::reach;
use super::verdict::{Failure, Fault, Finding, Signatures};
use crate::course::agreements::Agreement;
use crate::course::rust::bodies::{Address, Body};
use crate::course::rust::result_types::{Version, is_opaque_iterator};

/// Whether the function at `address` is seen to have the result type of the `model`'s. In doubt
/// the answer is no, and costs only time.
pub(crate) fn is_unchanged(address: &Address, student: &Version, model: &Version) -> bool {
    let names = model.names_in_result(model.at(address));
    let written = |version: &'_ Version, body: &Body| version.own.result(body).to_vec();
    let wanted = Vec::from_iter(model.at(address).map(|body| written(model, body)));
    let found = Vec::from_iter(student.at(address).map(|body| written(student, body)));
    let mut declarations = student.declarations();
    found == wanted
        && declarations.all(|declared| {
            declared.name.as_ref().is_some_and(|name| {
                let matters = names.types.contains(name)
                    || names.replaced.contains(name)
                    || address.name.as_ref() == Some(name);
                !matters || model.declarations().any(|known| known == declared)
            })
        })
}

/// The result type of one of the stub's functions, which the solution has too.
pub(crate) struct Agreed<'v> {
    pub function: &'v Body,
    stub: &'v Version,
    /// The course's own types in it.
    own_types: Vec<String>,
    /// Whether each may stand only as often as it is written. An alias can repeat one.
    is_counted: bool,
}

impl<'v> Agreed<'v> {
    pub fn new(agreement: &'v Agreement, stub: &'v Version, student: &Version) -> Option<Self> {
        let functions = || stub.at(&agreement.function);
        let mut is_counted = stub.names_in_result(functions()).replaced.is_empty();
        let mut own_types = Vec::new();
        // Students write those types, and so may make them aliases of others.
        for names in agreement
            .own_types
            .iter()
            .map(|name| student.names_behind(name))
        {
            is_counted &= names.replaced.is_empty();
            own_types.extend(names.types);
        }
        Some(Self {
            function: functions().next()?,
            stub,
            own_types,
            is_counted,
        })
    }

    pub fn is_opaque_iterator(&self) -> bool {
        is_opaque_iterator(self.stub.own.result(self.function))
    }

    /// The first type of the student's `crates` that has no place in the result. `result` and
    /// `arguments`, which the caller chose, are types as the compiler names them.
    pub fn stand_in<'t>(
        &self,
        result: &'t str,
        arguments: &str,
        crates: &[&str],
    ) -> Option<&'t str> {
        let (chosen, mut left) = (types_of(crates, arguments), self.own_types.clone());
        types_of(crates, result).into_iter().find(|name| {
            match left.iter().position(|known| known == name) {
                _ if chosen.contains(name) => {}
                Some(position) if self.is_counted => _ = left.swap_remove(position),
                Some(_) => {}
                None => return true,
            }
            false
        })
    }

    /// Of a driver or a test that calls `found`.
    pub fn failure(
        &self,
        stand_in: &str,
        found: &Body,
        student: &Version,
        folder: &str,
    ) -> Failure {
        let (stub, function) = (&self.stub.own, self.function);
        let wanted = match stub.tokens(function.start).written(function.result.clone()) {
            nothing if nothing.is_empty() => "()".into(),
            written => written,
        };
        let sentence = format!(
            "`{}` must return `{wanted}`, and your own type `{stand_in}` cannot stand in for any of it",
            function.address
        );
        Failure {
            location: Some(reach::location(&student.own, folder, found.start)),
            findings: vec![Finding::saying(sentence)],
            ..Failure::new(Fault::StandInType(Signatures {
                wanted: stub.signature(function),
                found: Some(student.own.signature(found)),
            }))
        }
    }
}

/// The last name of each path into one of these crates. A closure has no name, and no `==`.
fn types_of<'t>(crates: &[&str], written: &'t str) -> Vec<&'t str> {
    let paths = written.split(|c: char| "<>()[],;&*+= ".contains(c));
    let own = paths.filter(|path| {
        path.split_once("::")
            .is_some_and(|(root, _)| crates.contains(&root))
    });
    let names = own.filter_map(|path| path.rsplit("::").next());
    names.filter(|name| !name.contains(['{', '$'])).collect()
}
