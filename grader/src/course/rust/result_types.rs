//! What a function's result type is made of, as it is written.

use super::bodies::{Address, Bodies, Body, Declaration, Meaning};
use super::tokens::Token::{self, Punct, Word};

/// An exercise in one version, such as its stub, with those that it builds on.
pub struct Version {
    pub own: Bodies,
    pub earlier: Vec<Bodies>,
}

/// The names in a type, without their paths.
#[derive(Default)]
pub struct Names {
    /// With each alias, and `Self`, replaced by what it stands for.
    pub types: Vec<String>,
    pub replaced: Vec<String>,
}

impl Version {
    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        (self.earlier.iter().chain([&self.own])).flat_map(|code| &code.declarations)
    }

    pub fn declares_type(&self, name: &str) -> bool {
        (self.declarations()).any(|declared| {
            declared.meaning == Meaning::NewType && declared.name.as_deref() == Some(name)
        })
    }

    /// One type may have a function for each of several impls of a trait.
    pub fn at<'v>(&'v self, address: &'v Address) -> impl Iterator<Item = &'v Body> {
        self.own
            .functions()
            .filter(move |body| body.address == *address)
    }

    pub fn names_in_result<'b>(&self, functions: impl IntoIterator<Item = &'b Body>) -> Names {
        let mut names = Names::default();
        for body in functions {
            let self_type = &self.own.tokens(body.start).list[body.self_type.clone()];
            self.add_names(self.own.result(body), self_type, &mut names);
        }
        names
    }

    pub fn names_behind(&self, name: &str) -> Names {
        let mut names = Names::default();
        self.add_names(&[Word(name.into())], &[], &mut names);
        names
    }

    fn add_names(&self, written: &[Token], self_type: &[Token], names: &mut Names) {
        for at in 0..written.len() {
            let name = match (&written[..at], &written[at..]) {
                ([.., Punct('\'')], _) | (_, [_, Punct(':' | '='), ..]) => continue,
                (_, [Word(name), ..]) => name,
                _ => continue,
            };
            let declared = self
                .declarations()
                .filter(|declared| declared.name.as_ref() == Some(name));
            let mut meanings =
                Vec::from_iter(declared.filter_map(|declared| match &declared.meaning {
                    Meaning::NewType => None,
                    Meaning::Alias(tokens) => Some(tokens.clone()),
                    Meaning::Renamed(former) => Some(vec![Word(former.clone())]),
                }));
            meanings.extend((name == "Self").then(|| self_type.to_vec()));
            // An alias may have the name of what it stands for, as `Result` often does.
            if meanings.is_empty() || names.replaced.contains(name) || self.declares_type(name) {
                names.types.push(name.clone());
            }
            if !meanings.is_empty() && !names.replaced.contains(name) {
                names.replaced.push(name.clone());
                for meaning in meanings {
                    self.add_names(&meaning, self_type, names);
                }
            }
        }
    }
}

/// Whether it is such as `impl Iterator<Item = u8> + '_`, which shows nothing but its items.
pub fn is_opaque_iterator(written: &[Token]) -> bool {
    const TRAITS: [&str; 4] = [
        "Iterator",
        "IntoIterator",
        "DoubleEndedIterator",
        "ExactSizeIterator",
    ];
    const HARMLESS: [&str; 6] = ["use", "Clone", "Debug", "Send", "Sync", "Sized"];
    let mut bounds = written.split(|token| *token == Punct('+'));
    let first = bounds.next().unwrap_or_default();
    let head = first.split(|token| *token == Punct('<')).next();
    matches!(head, Some([keyword, .., name]) if keyword.is("impl") && name.is_one_of(&TRAITS))
        && bounds.all(|bound| matches!(bound, [first, ..] if *first == Punct('\'') || first.is_one_of(&HARMLESS)))
}
