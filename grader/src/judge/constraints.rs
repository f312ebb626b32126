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
    word: ForbiddenWord<'c>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum ForbiddenWord<'c> {
    Keyword(&'c str),
    /// The name as it is before any `use … as`.
    Name(&'c str),
}

impl<'c> Sighting<'c> {
    /// Finds each word in the whole crate that the constraint forbids.
    pub fn all_in(code: &'c Bodies, constraint: &Constraint) -> Vec<Self> {
        let forbidden = || constraint.forbidden.iter();
        let sighting = |(spot, word): (Spot, &'c str)| {
            let word = if forbidden().any(|forbidden| forbidden.covers_keyword(word)) {
                is_keyword(code, spot, word).then_some(ForbiddenWord::Keyword(word))?
            } else {
                let is_forbidden =
                    |name: &&str| forbidden().any(|forbidden| forbidden.covers_name(name));
                ForbiddenWord::Name(code.former_names(word).into_iter().find(is_forbidden)?)
            };
            Some(Self { spot, word })
        };
        code.words().filter_map(sighting).collect()
    }

    /// The forbidden name, unless the word is a keyword.
    pub fn name(&self) -> Option<&'c str> {
        match self.word {
            ForbiddenWord::Name(name) => Some(name),
            ForbiddenWord::Keyword(_) => None,
        }
    }
}

/// `r#if` is a name, and `for` also stands in `impl Add for Point` and `for<'a>`.
fn is_keyword(code: &Bodies, spot: Spot, word: &str) -> bool {
    let tokens = code.tokens(spot);
    let is_raw = tokens.bytes(spot.token).len() != word.len();
    let binds_lifetime = word == "for" && tokens.list.get(spot.token + 1) == Some(&Punct('<'));
    !(is_raw || binds_lifetime || code.context(spot).is_impl_head)
}

struct Breach {
    spot: Spot,
    /// What is used, as in "a `for` loop".
    used: String,
}

/// A function under a constraint, with all of the student's code that it uses.
pub(crate) struct ReachedCode<'a> {
    reach: Reach<'a>,
    stub: &'a Bodies,
    instances: Vec<usize>,
    /// The function's own body comes first, and then the nearest.
    bodies: Vec<&'a Body>,
    /// The tokens that the instructions of the instances come from.
    compiled: BTreeSet<Spot>,
}

impl<'a> ReachedCode<'a> {
    /// `root` is an instance of the function.
    pub fn of(root: usize, reach: Reach<'a>, stub: &'a Bodies) -> Self {
        let instances = reach.used_by(root);
        let mut bodies: Vec<&Body> = Vec::new();
        let mut compiled = BTreeSet::new();
        for instance in instances.iter().map(|&instance| reach.instance(instance)) {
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

    /// The sightings that the function reaches, the nearest first.
    pub fn among<'s>(&self, sightings: &'s [Sighting<'a>]) -> Vec<&'s Sighting<'a>> {
        let mut reached: Vec<_> = sightings
            .iter()
            .filter(|sighting| self.reaches(sighting))
            .collect();
        reached.sort_by_key(|sighting| {
            let distance = self.distance(sighting.spot);
            (distance.is_none(), distance)
        });
        reached
    }

    /// `reached` comes from [`Self::among`], and `foreign` has the names that are not the student's
    /// own.
    pub fn failure(
        &self,
        constraint: &Constraint,
        reached: &[&Sighting],
        foreign: &BTreeSet<Spot>,
        folder: &str,
    ) -> Option<Failure> {
        let breach = |&&Sighting { spot, word }: &&Sighting| {
            let used = match word {
                ForbiddenWord::Keyword(word @ ("for" | "while")) => format!("a `{word}` loop"),
                ForbiddenWord::Name(_) if !foreign.contains(&spot) => return None,
                ForbiddenWord::Keyword(word) | ForbiddenWord::Name(word) => format!("`{word}`"),
            };
            Some(Breach { spot, used })
        };
        let Breach { spot, used } = reached
            .iter()
            .find_map(breach)
            .or_else(|| self.recursion(constraint))?;
        let function = &constraint.function;
        let sentence = match self.helper_at(spot) {
            None => format!("`{function}` uses {used}."),
            Some(Body { address, kind, .. }) => {
                let mark = if *kind == BodyKind::MacroArm { "!" } else { "" };
                format!("`{function}` uses {used}, in `{address}{mark}`.")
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

    fn recursion(&self, constraint: &Constraint) -> Option<Breach> {
        if !constraint.forbidden.contains(&Forbidden::Recursion) {
            return None;
        }
        let spot = self
            .instances
            .iter()
            .flat_map(|&instance| self.reach.calls_back_to(instance))
            .find(|&call| !self.is_given(call))?;
        let used = "recursion".into();
        Some(Breach { spot, used })
    }

    /// The position among the bodies of the one whose block holds this token.
    fn distance(&self, spot: Spot) -> Option<usize> {
        let body = self
            .reach
            .body_at(spot)
            .filter(|body| body.block.contains(&spot.token))?;
        self.bodies
            .iter()
            .position(|known| known.start == body.start)
    }

    fn reaches(&self, &Sighting { spot, word }: &Sighting) -> bool {
        let code = self.reach.code;
        let is_reached = match word {
            ForbiddenWord::Name(name) if self.calls_own(spot, name) => false,
            ForbiddenWord::Name(_) => {
                self.distance(spot).is_some() || self.compiled.contains(&spot)
            }
            ForbiddenWord::Keyword(_) if self.is_surely_compiled(spot) => true,
            // It may be a macro's own syntax, so an instruction must come from the very word.
            ForbiddenWord::Keyword(word) if code.matched_words.contains(word) => {
                self.compiled.contains(&spot)
            }
            ForbiddenWord::Keyword(_) => {
                let construct = spot..end_of_construct(code, spot);
                self.compiled.range(construct).next().is_some()
            }
        };
        is_reached && !self.is_given(spot)
    }

    /// Whether a token stands in one of the bodies, where no macro or `cfg` can leave it out.
    fn is_surely_compiled(&self, spot: Spot) -> bool {
        let code = self.reach.code;
        let has_conditions = |body| code.block(body).iter().any(|token| token.is("cfg"));
        self.distance(spot).is_some()
            && !code.context(spot).is_up_to_a_macro
            && !self.reach.body_at(spot).is_some_and(has_conditions)
    }

    /// Whether the name calls a function that the student has written. Changing the name cannot
    /// tell that for one such as `next`, which has its name from a library's trait.
    fn calls_own(&self, spot: Spot, name: &str) -> bool {
        let is_at_the_spot = |call| self.reach.names_of_call(call).any(|named| named == spot);
        self.instances
            .iter()
            .flat_map(|&instance| &self.reach.instance(instance).links)
            .any(|link| {
                self.reach.instance(link.to).bare_name() == name
                    && self.reach.is_students(link.to)
                    && link.at.is_some_and(is_at_the_spot)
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

    /// The body around a token, unless that is the function's own.
    fn helper_at(&self, spot: Spot) -> Option<&'a Body> {
        let own = self.bodies.first()?;
        self.reach
            .body_at(spot)
            .filter(|body| body.start != own.start)
    }
}

/// The token after the first block that follows a keyword, or else the end of the keyword's
/// statement or of its match arm's pattern.
fn end_of_construct(code: &Bodies, keyword: Spot) -> Spot {
    let tokens = code.tokens(keyword);
    let mut end = keyword.token;
    for (at, _) in tokens.siblings(keyword.token) {
        match tokens.list[at..] {
            [Punct(';'), ..] | [Punct('='), Punct('>'), ..] => break,
            [Open('{'), ..] => return keyword.with(tokens.after(at)),
            _ => end = tokens.after(at),
        }
    }
    keyword.with(end)
}
