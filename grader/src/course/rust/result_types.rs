//! Says what a function's result type is made of, as it is written.

use super::bodies::{Address, Bodies, Body, Declaration, Meaning};
use super::tokens::Token::{self, Punct, Word};

/// One version of an exercise, such as its stub, with that version of those that it builds on.
pub struct ExerciseVersion {
    pub own: Bodies,
    pub earlier: Vec<Bodies>,
}

/// The names in a type, without their paths.
#[derive(Default)]
pub struct TypeNames {
    /// The names that are left once each alias, and `Self`, is replaced by what it stands for.
    pub types: Vec<String>,
    /// The names that were replaced.
    pub aliases: Vec<String>,
}

impl ExerciseVersion {
    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        let crates = self.earlier.iter().chain([&self.own]);
        crates.flat_map(|code| &code.declarations)
    }

    pub fn declares_type(&self, name: &str) -> bool {
        self.meanings_of(name)
            .any(|meaning| *meaning == Meaning::NewType)
    }

    /// There may be several, as one type may have several impls of a trait.
    pub fn functions_at<'v>(&'v self, address: &'v Address) -> impl Iterator<Item = &'v Body> {
        self.own
            .functions()
            .filter(move |body| body.address == *address)
    }

    /// The names in the result types of the functions at `address`.
    pub fn names_in_result(&self, address: &Address) -> TypeNames {
        let mut names = TypeNames::default();
        for body in self.functions_at(address) {
            let self_type = &self.own.tokens(body.start).list[body.self_type.clone()];
            self.add_names(self.own.result(body), self_type, &mut names);
        }
        names
    }

    /// The names in the type that `name` stands for.
    pub fn names_behind(&self, name: &str) -> TypeNames {
        let mut names = TypeNames::default();
        self.add_names(&[Word(name.into())], &[], &mut names);
        names
    }

    fn meanings_of(&self, name: &str) -> impl Iterator<Item = &Meaning> {
        self.declarations()
            .filter(move |declared| declared.name.as_deref() == Some(name))
            .map(|declared| &declared.meaning)
    }

    fn add_names(&self, written: &[Token], self_type: &[Token], names: &mut TypeNames) {
        for name in (0..written.len()).filter_map(|at| type_name_at(written, at)) {
            let replacement = |meaning: &Meaning| match meaning {
                Meaning::NewType => None,
                Meaning::Alias(tokens) => Some(tokens.clone()),
                Meaning::Renamed(former) => Some(vec![Word(former.clone())]),
            };
            let mut replacements: Vec<_> = self.meanings_of(name).filter_map(replacement).collect();
            if name == "Self" {
                replacements.push(self_type.to_vec());
            }
            // An alias may have the name of what it stands for, as `Result` often does.
            let is_replaced = !replacements.is_empty() && !names.aliases.contains(name);
            if !is_replaced || self.declares_type(name) {
                names.types.push(name.clone());
            }
            if is_replaced {
                names.aliases.push(name.clone());
                for replacement in replacements {
                    self.add_names(&replacement, self_type, names);
                }
            }
        }
    }
}

/// A lifetime, a module of a path, and the `Item` of `Item = u8` name no type.
fn type_name_at(written: &[Token], at: usize) -> Option<&String> {
    match written.split_at(at) {
        ([.., Punct('\'')], _) | (_, [_, Punct(':' | '='), ..]) => None,
        (_, [Word(name), ..]) => Some(name),
        _ => None,
    }
}

/// Whether a type is such as `impl Iterator<Item = u8> + '_`, which shows nothing but its items.
pub fn is_opaque_iterator(written: &[Token]) -> bool {
    const ITERATORS: [&str; 4] = [
        "Iterator",
        "IntoIterator",
        "DoubleEndedIterator",
        "ExactSizeIterator",
    ];
    const HARMLESS_BOUNDS: [&str; 6] = ["use", "Clone", "Debug", "Send", "Sync", "Sized"];
    let mut bounds = written.split(|token| *token == Punct('+'));
    let first_bound = bounds.next().unwrap_or_default();
    let is_iterator = match first_bound.split(|token| *token == Punct('<')).next() {
        Some([keyword, .., name]) => keyword.is("impl") && name.is_one_of(&ITERATORS),
        _ => false,
    };
    let is_harmless = |bound: &[Token]| match bound {
        [Punct('\''), ..] => true,
        [name, ..] => name.is_one_of(&HARMLESS_BOUNDS),
        [] => false,
    };
    is_iterator && bounds.all(is_harmless)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::rust::built_files::Roots;
    use crate::course::rust::sources::{LIB, Sources};
    use crate::course::rust::tokens::Tokens;

    #[test]
    fn aliases_and_self_are_replaced_by_what_they_stand_for() {
        let code = "type Result<T> = std::result::Result<T, Bad>; use a::Cell as Square;
            impl Board { fn f<'a>() -> Result<(&'a Self, Square)> {} }";
        let version = ExerciseVersion {
            own: Bodies::of(&Sources::from_texts([(LIB, code)]), Roots::Library),
            earlier: Vec::new(),
        };
        let names = version.names_in_result(&version.own.all[0].address);
        assert_eq!(names.types, ["Result", "T", "Bad", "Board", "Cell"]);
        assert_eq!(names.aliases, ["Result", "Self", "Square"]);
    }

    #[test]
    fn an_iterator_that_can_be_compared_is_not_opaque() {
        let is_opaque = |written| is_opaque_iterator(&Tokens::of(written).list);
        assert!(is_opaque(
            "impl std::iter::Iterator<Item = u8> + Clone + '_"
        ));
        assert!(!is_opaque("impl Iterator<Item = u8> + PartialEq<u8>"));
        assert!(!is_opaque("Iterator<u8>"));
    }
}
