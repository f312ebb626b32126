//! Finds a type of the student's own that stands in for a result type on which the stub and the
//! solution agree. Such a type fails a test, since its `==` could say yes to anything.

use super::reach;
use super::verdict::{Failure, Fault, Finding, Signatures};
use crate::course::agreements::Agreement;
use crate::course::rust::bodies::{Address, Body, Declaration};
use crate::course::rust::result_types::{ExerciseVersion, is_opaque_iterator};

/// Whether the student's function at `address` is seen to have the model's result type. In doubt
/// the answer is no, which costs only time.
pub(crate) fn is_unchanged(
    address: &Address,
    student: &ExerciseVersion,
    model: &ExerciseVersion,
) -> bool {
    let names = model.names_in_result(address);
    let may_change_the_type = |declared: &Declaration| {
        let Some(name) = &declared.name else {
            return true;
        };
        let matters = names.types.contains(name)
            || names.aliases.contains(name)
            || address.name.as_ref() == Some(name);
        matters && !model.declarations().any(|known| known == declared)
    };
    let found = student
        .functions_at(address)
        .map(|body| student.own.result(body));
    let wanted = model
        .functions_at(address)
        .map(|body| model.own.result(body));
    found.eq(wanted) && !student.declarations().any(may_change_the_type)
}

/// The result type of one of the stub's functions, which the solution has too.
pub(crate) struct AgreedResult<'v> {
    pub function: &'v Body,
    stub: &'v ExerciseVersion,
    /// The course's own types in the result.
    own_types: Vec<String>,
    /// Whether each may stand only as often as it is written. An alias can repeat one.
    is_counted: bool,
}

impl<'v> AgreedResult<'v> {
    /// There is none if the stub lacks the function.
    pub fn new(
        agreement: &'v Agreement,
        stub: &'v ExerciseVersion,
        student: &ExerciseVersion,
    ) -> Option<Self> {
        let mut is_counted = stub.names_in_result(&agreement.function).aliases.is_empty();
        let mut own_types = Vec::new();
        for name in &agreement.own_types {
            // Students write those types, and so may make them aliases of others.
            let names = student.names_behind(name);
            is_counted &= names.aliases.is_empty();
            own_types.extend(names.types);
        }
        Some(Self {
            function: stub.functions_at(&agreement.function).next()?,
            stub,
            own_types,
            is_counted,
        })
    }

    pub fn is_opaque_iterator(&self) -> bool {
        is_opaque_iterator(self.stub.own.result(self.function))
    }

    /// Finds the first type of the student's `crates` that has no place in the result. `result`
    /// and `arguments`, which the caller chose, are types as the compiler names them.
    pub fn stand_in<'t>(
        &self,
        result: &'t str,
        arguments: &str,
        crates: &[&str],
    ) -> Option<&'t str> {
        let chosen = types_of(crates, arguments);
        let mut allowed = self.own_types.clone();
        for name in types_of(crates, result) {
            if chosen.contains(&name) {
                continue;
            }
            let Some(position) = allowed.iter().position(|known| known == name) else {
                return Some(name);
            };
            if self.is_counted {
                allowed.swap_remove(position);
            }
        }
        None
    }

    /// The failure of a driver or a test that calls the student's function `found`.
    pub fn failure(
        &self,
        stand_in: &str,
        found: &Body,
        student: &ExerciseVersion,
        folder: &str,
    ) -> Failure {
        let function = self.function;
        let wanted = if function.result.is_empty() {
            "()".into()
        } else {
            self.stub
                .own
                .tokens(function.start)
                .written(function.result.clone())
        };
        let sentence = format!(
            "`{}` must return `{wanted}`, and your own type `{stand_in}` cannot stand in for any of it",
            function.address
        );
        Failure {
            location: Some(reach::location(&student.own, folder, found.start)),
            findings: vec![Finding::saying(sentence)],
            ..Failure::new(Fault::StandInType(Signatures {
                wanted: self.stub.own.signature(function),
                found: Some(student.own.signature(found)),
            }))
        }
    }
}

/// The last name of each path into one of these crates. A closure has no name, and no `==`.
fn types_of<'t>(crates: &[&str], written: &'t str) -> Vec<&'t str> {
    let is_own = |path: &&str| {
        path.split_once("::")
            .is_some_and(|(root, _)| crates.contains(&root))
    };
    written
        .split(|c: char| "<>()[],;&*+= ".contains(c))
        .filter(is_own)
        .filter_map(|path| path.rsplit("::").next())
        .filter(|name| !name.contains(['{', '$']))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::Sources;
    use crate::course::rust::bodies::Bodies;
    use crate::course::rust::built_files::Roots;
    use crate::course::rust::sources::LIB;

    const STUB: &str = "pub fn f() -> Result<u32, Bad> {} pub struct Bad;";

    fn version(code: &str) -> ExerciseVersion {
        ExerciseVersion {
            own: Bodies::of(&Sources::from_texts([(LIB, code)]), Roots::Library),
            earlier: Vec::new(),
        }
    }

    #[test]
    fn whatever_could_give_a_name_another_meaning_changes_the_type() {
        let model = version(STUB);
        let is_unchanged =
            |code: String| is_unchanged(&model.own.all[0].address, &version(&code), &model);
        assert!(is_unchanged(format!("{STUB} struct Other;")));
        assert!(!is_unchanged(STUB.replace("u32", "Any")));
        for added in [
            "struct u32;",
            "use Any as u32;",
            "use g as f;",
            "struct $name;",
        ] {
            assert!(!is_unchanged(format!("{STUB} {added}")), "{added}");
        }
    }

    #[test]
    fn an_own_type_may_stand_as_often_as_it_is_written() {
        let stub = version(STUB);
        let agreement = Agreement {
            function: stub.own.all[0].address.clone(),
            own_types: vec!["Bad".into()],
        };
        let agreed = AgreedResult::new(&agreement, &stub, &stub).unwrap();
        for (result, stand_in) in [
            ("Result<u64, own::Bad>", None),
            ("Result<own::Bad, own::Bad>", Some("Bad")),
            ("Result<own::inner::Any, own::Bad>", Some("Any")),
            ("Result<own::Chosen, other::Any>", None),
            ("Map<own::f::{closure_env#0}>", None),
        ] {
            assert_eq!(
                agreed.stand_in(result, "f<own::Chosen>", &["own"]),
                stand_in,
                "{result}"
            );
        }
    }
}
