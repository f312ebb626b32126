//! Asks the compiler which uses of a name mean something that is not the student's own.
//!
//! The name is changed everywhere in a copy. What the student has defined still fits its uses, and
//! any other use is refused.

use crate::build::Recipe;
use crate::course::rust::bodies::{Bodies, Spot};
use crate::course::rust::tokens::Token::{self, Punct};
use crate::judge::constraints::{Sighting, Word};
use crate::run::Runner;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

/// One error can hide others, so each refused use is changed back, and the rest are tried again.
const MAX_ROUNDS: usize = 12;
/// The compiler's codes for a use of something that is not there.
const NOT_FOUND: [&str; 9] = [
    "E0405", "E0412", "E0422", "E0425", "E0433", "E0531", "E0532", "E0576", "E0599",
];
/// The same for an import, and for an item that a trait lacks. These only pass a name on.
const NOT_PASSED_ON: [&str; 4] = [UNRESOLVED_IMPORT, "E0407", "E0437", "E0438"];
const UNRESOLVED_IMPORT: &str = "E0432";

pub(super) fn among<'s>(
    sightings: impl Iterator<Item = &'s Sighting<'s>>,
    code: &Bodies,
    runner: &Runner,
    recipe: &Recipe,
) -> Result<BTreeSet<Spot>> {
    let mut changed = BTreeMap::from_iter(sightings.filter_map(|seen| match seen.word {
        Word::Name(name) => Some((seen.spot, name)),
        Word::Keyword(_) => None,
    }));
    let mut foreign = BTreeSet::new();
    for _ in 0..MAX_ROUNDS {
        let copy = code.spread(|spot, name| {
            changed
                .contains_key(&spot)
                .then(|| format!("{name}_grader"))
        });
        let before = changed.clone();
        for error in runner.builder.errors_in(recipe, copy)? {
            let at = error.locations.first();
            let Some(mut spot) =
                at.and_then(|at| code.spot_at(&recipe.package.folder, &at.file, at.line))
            else {
                continue;
            };
            let tokens = &code.tokens(spot).list;
            if error.has_code(UNRESOLVED_IMPORT) {
                let mut path = path_from(spot.token, tokens).map(|token| spot.with(token));
                spot = path.rfind(|spot| before.contains_key(spot)).unwrap_or(spot);
            }
            let Some(name) = before.get(&spot) else {
                continue;
            };
            let next = tokens.get(spot.token + 1);
            // Errors about macros have no code.
            let is_use = error.has_code_among(&NOT_FOUND)
                || (error.code.is_none() && next == Some(&Punct('!')));
            if is_use || error.code.is_none() || error.has_code_among(&NOT_PASSED_ON) {
                changed.remove(&spot);
            }
            if error.has_code(UNRESOLVED_IMPORT) && next.is_some_and(|token| token.is("as")) {
                changed.remove(&spot.with(spot.token + 2));
            }
            // No `use` renames a method.
            let is_method = matches!(tokens[..spot.token], [.., ref receiver, Punct('.')] if *receiver != Punct('.'));
            if is_use && (!is_method || tokens[spot.token].is(name)) {
                foreign.insert(spot);
            }
        }
        if changed.is_empty() || changed.len() == before.len() {
            break;
        }
    }
    Ok(foreign)
}

/// The tokens of a path, to its end.
fn path_from(start: usize, tokens: &[Token]) -> std::ops::Range<usize> {
    let is_in_it =
        |token: &&Token| **token == Punct(':') || (token.word().is_some() && !token.is("as"));
    start..start + tokens[start..].iter().take_while(is_in_it).count()
}
