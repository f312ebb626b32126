//! Finds where a function breaks a constraint. Tokens say where to look, and the compiler says
//! what is reached and whose a name is, so only what is certain fails.

use super::reach::{self, Reach};
use super::verdict::{Failure, Fault, Finding};
use crate::course::constraints::{Constraint, Forbidden};
use crate::course::rust::bodies::{Bodies, Body, BodyKind, Spot};
use crate::course::rust::tokens::Token::{Open, Punct};
use std::collections::BTreeSet;

/// A token that breaks a constraint if it is reached, and if a name is not the student's own.
pub(crate) struct Sighting<'c> {
    pub spot: Spot,
    pub word: Word<'c>,
}

#[derive(Clone, Copy)]
pub(crate) enum Word<'c> {
    Keyword(&'c str),
    /// As it is before any `use … as`.
    Name(&'c str),
}

pub(crate) fn sightings<'c>(constraint: &Constraint, code: &'c Bodies) -> Vec<Sighting<'c>> {
    let forbidden = || constraint.forbidden.iter();
    let sighting = |(spot, word): (Spot, &'c str)| {
        let word = match forbidden().any(|one| one.covers_keyword(word)) {
            true => is_keyword(code, spot, word).then_some(Word::Keyword(word))?,
            false => {
                let mut names = code.former_names(word).into_iter();
                Word::Name(names.find(|name| forbidden().any(|one| one.covers_name(name)))?)
            }
        };
        Some(Sighting { spot, word })
    };
    code.words().filter_map(sighting).collect()
}

/// `r#if` is a name, and `for` also stands in `impl Add for Point` and `for<'a>`.
fn is_keyword(code: &Bodies, spot: Spot, word: &str) -> bool {
    let tokens = code.tokens(spot);
    tokens.bytes(spot.token).len() == word.len()
        && !code.context(spot).is_impl_head
        && !(word == "for" && tokens.list.get(spot.token + 1) == Some(&Punct('<')))
}

/// A function under a constraint, with all of the student's that it uses.
pub(crate) struct Reached<'a> {
    reach: Reach<'a>,
    stub: &'a Bodies,
    instances: Vec<usize>,
    /// The function's own comes first, and then the nearest.
    bodies: Vec<&'a Body>,
    /// Where their instructions come from.
    compiled: BTreeSet<Spot>,
}

impl<'a> Reached<'a> {
    pub fn from(root: usize, reach: Reach<'a>, stub: &'a Bodies) -> Self {
        let instances = reach.from(root);
        let (mut bodies, mut compiled) = (Vec::<&Body>::new(), BTreeSet::new());
        for instance in instances.iter().map(|&number| reach.instance(number)) {
            for &spot in instance.start.iter().chain(&instance.spots) {
                let is_new = |body: &&Body| bodies.iter().all(|known| known.start != body.start);
                bodies.extend(reach.body_at(spot).filter(is_new));
                compiled.insert(spot);
            }
        }
        Self {
            reach,
            stub,
            instances,
            bodies,
            compiled,
        }
    }

    /// Those that it reaches, the nearest first.
    pub fn among<'s>(&self, sightings: &'s [Sighting<'a>]) -> Vec<&'s Sighting<'a>> {
        let mut reached = Vec::from_iter(sightings.iter().filter(|seen| self.holds(seen)));
        reached.sort_by_key(|seen| (self.distance(seen.spot).is_none(), self.distance(seen.spot)));
        reached
    }

    fn distance(&self, spot: Spot) -> Option<usize> {
        let body = self.reach.body_at(spot)?;
        let position = self
            .bodies
            .iter()
            .position(|known| known.start == body.start);
        position.filter(|_| body.block.contains(&spot.token))
    }

    fn holds(&self, &Sighting { spot, word }: &Sighting) -> bool {
        let code = self.reach.code;
        let is_in_a_body = self.distance(spot).is_some();
        let has_conditions = |body| code.block(body).iter().any(|token| token.is("cfg"));
        let is_plain = is_in_a_body
            && !code.context(spot).is_up_to_a_macro
            && !self.reach.body_at(spot).is_some_and(has_conditions);
        let is_reached = match word {
            Word::Name(name) if self.calls_own(spot, name) => false,
            Word::Name(_) => is_in_a_body || self.compiled.contains(&spot),
            Word::Keyword(_) if is_plain => true,
            // It may be a macro's own syntax, so an instruction must come from the very word.
            Word::Keyword(word) if code.matched_words.contains(word) => {
                self.compiled.contains(&spot)
            }
            Word::Keyword(_) => self
                .compiled
                .range(spot..end_of_construct(code, spot))
                .next()
                .is_some(),
        };
        is_reached && !self.is_given(spot)
    }

    /// The student's own `next` has its name from the library's trait.
    fn calls_own(&self, spot: Spot, name: &str) -> bool {
        let mut links = self
            .instances
            .iter()
            .flat_map(|&number| &self.reach.instance(number).links);
        links.any(|link| {
            self.reach.instance(link.to).bare_name() == name
                && self.reach.body_of(link.to).is_some()
                && link
                    .at
                    .is_some_and(|call| self.reach.names_of_call(call).any(|named| named == spot))
        })
    }

    /// A helper that is as the stub gave it is not the student's, and may do anything.
    fn is_given(&self, spot: Spot) -> bool {
        self.helper_at(spot).is_some_and(|helper| {
            self.stub.all.iter().any(|given| {
                given.address.name == helper.address.name
                    && self.stub.block(given) == self.reach.code.block(helper)
            })
        })
    }

    fn helper_at(&self, spot: Spot) -> Option<&'a Body> {
        let own = self.bodies.first()?;
        self.reach
            .body_at(spot)
            .filter(|body| body.start != own.start)
    }

    /// `foreign` has the names that are not the student's own.
    pub fn failure(
        &self,
        constraint: &Constraint,
        sightings: &[Sighting<'a>],
        foreign: &BTreeSet<Spot>,
        folder: &str,
    ) -> Option<Failure> {
        let written = self.among(sightings).into_iter().find_map(|seen| {
            let what = match seen.word {
                Word::Keyword(word @ ("for" | "while")) => format!("a `{word}` loop"),
                Word::Name(_) if !foreign.contains(&seen.spot) => return None,
                Word::Keyword(word) | Word::Name(word) => format!("`{word}`"),
            };
            Some((seen.spot, what))
        });
        let (spot, what) =
            written.or_else(|| Some((self.recursion(constraint)?, "recursion".into())))?;
        let function = &constraint.function;
        let sentence = match self.helper_at(spot) {
            None => format!("`{function}` uses {what}."),
            Some(Body { address, kind, .. }) => {
                let mark = if *kind == BodyKind::MacroArm { "!" } else { "" };
                format!("`{function}` uses {what}, in `{address}{mark}`.")
            }
        };
        let location = Some(reach::location(self.reach.code, folder, spot));
        let finding = Finding::saying(sentence).at(location.clone());
        Some(Failure {
            location,
            findings: vec![finding, Finding::saying(constraint.to_string())],
            ..Failure::new(Fault::BrokenConstraint)
        })
    }

    fn recursion(&self, constraint: &Constraint) -> Option<Spot> {
        let is_forbidden = constraint.forbidden.contains(&Forbidden::Recursion);
        let functions = self.instances.iter().filter(|_| is_forbidden);
        let mut calls = functions.flat_map(|&function| self.reach.calls_back_to(function));
        calls.find(|&call| !self.is_given(call))
    }
}

/// After the first block that follows a keyword, or where its statement or match arm goes on.
fn end_of_construct(code: &Bodies, keyword: Spot) -> Spot {
    let (tokens, mut end) = (code.tokens(keyword), keyword.token);
    for (at, token) in tokens.siblings(keyword.token) {
        if matches!(
            tokens.list[at..],
            [Punct(';'), ..] | [Punct('='), Punct('>'), ..]
        ) {
            break;
        }
        end = tokens.after(at);
        if *token == Open('{') {
            break;
        }
    }
    keyword.with(end)
}
