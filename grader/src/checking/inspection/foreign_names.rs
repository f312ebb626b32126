//! Asks the compiler which uses of a name mean something that is not the student's own.
//!
//! The name is changed everywhere in a copy. What the student has defined still fits its uses, and
//! any other use is refused.

use crate::build::Recipe;
use crate::build::rustc::diagnostic::Diagnostic;
use crate::course::rust::bodies::{Bodies, Spot};
use crate::course::rust::tokens::Token::{self, Punct};
use crate::judge::constraints::Sighting;
use crate::run::Runner;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

/// One error can hide others, so each refused use is changed back, and the rest are tried again.
const MAX_ROUNDS: usize = 12;
/// The compiler's codes for a use of something that is not there.
const NOT_FOUND: [&str; 9] = [
    "E0405", "E0412", "E0422", "E0425", "E0433", "E0531", "E0532", "E0576", "E0599",
];
/// The compiler's codes for an import that is not there, and for an item that a trait lacks. Those
/// places only pass a name on.
const NOT_PASSED_ON: [&str; 4] = [UNRESOLVED_IMPORT, "E0407", "E0437", "E0438"];
const UNRESOLVED_IMPORT: &str = "E0432";

pub(super) struct ForeignNames<'c> {
    code: &'c Bodies,
    /// The tokens that the next copy changes, each with the forbidden name that it stands for.
    changed: BTreeMap<Spot, &'c str>,
    foreign: BTreeSet<Spot>,
}

impl<'c> ForeignNames<'c> {
    pub fn among<'s: 'c>(
        sightings: impl Iterator<Item = &'c Sighting<'s>>,
        code: &'c Bodies,
    ) -> Self {
        let names = sightings.filter_map(|sighting| Some((sighting.spot, sighting.name()?)));
        Self {
            code,
            changed: names.collect(),
            foreign: BTreeSet::new(),
        }
    }

    /// Gives the sighted names that are not the student's own. Only the first call compiles.
    pub fn ask(&mut self, runner: &Runner, recipe: &Recipe) -> Result<&BTreeSet<Spot>> {
        for _ in 0..MAX_ROUNDS {
            if self.changed.is_empty() {
                break;
            }
            let in_the_copy = self.changed.clone();
            let copy = self.code.spread(|spot, name| {
                in_the_copy
                    .contains_key(&spot)
                    .then(|| format!("{name}_grader"))
            });
            for error in runner.builder.errors_in(recipe, copy)? {
                if let Some(spot) = self.refused_token(&error, &recipe.package.folder, &in_the_copy)
                {
                    self.learn_from(&error, spot, in_the_copy[&spot]);
                }
            }
            if self.changed.len() == in_the_copy.len() {
                break;
            }
        }
        self.changed.clear();
        Ok(&self.foreign)
    }

    /// The changed token that an error is about.
    fn refused_token(
        &self,
        error: &Diagnostic,
        folder: &str,
        changed: &BTreeMap<Spot, &str>,
    ) -> Option<Spot> {
        let location = error.locations.first()?;
        let start = self.code.spot_at(folder, &location.file, location.line)?;
        // An error about an import points at the start of its path.
        let length = if error.has_code(UNRESOLVED_IMPORT) {
            path_length(&self.code.tokens(start).list[start.token..])
        } else {
            1
        };
        (start.token..start.token + length)
            .map(|token| start.with(token))
            .rfind(|spot| changed.contains_key(spot))
    }

    /// `name` is the forbidden name that the token at `spot` stands for.
    fn learn_from(&mut self, error: &Diagnostic, spot: Spot, name: &str) {
        let (before, rest) = self.code.tokens(spot).list.split_at(spot.token);
        // Errors about macros have no code.
        let has_no_code = error.code.is_none();
        let is_use = error.has_code_among(&NOT_FOUND)
            || (has_no_code && matches!(rest, [_, Punct('!'), ..]));
        if is_use || has_no_code || error.has_code_among(&NOT_PASSED_ON) {
            self.changed.remove(&spot);
        }
        if error.has_code(UNRESOLVED_IMPORT) && matches!(rest, [_, next, ..] if next.is("as")) {
            self.changed.remove(&spot.with(spot.token + 2));
        }
        // No `use` renames a method, so a method is forbidden only under the very name.
        let is_method = matches!(before, [.., receiver, Punct('.')] if *receiver != Punct('.'));
        if is_use && (!is_method || rest[0].is(name)) {
            self.foreign.insert(spot);
        }
    }
}

/// How many tokens the path has with which these tokens start.
fn path_length(tokens: &[Token]) -> usize {
    let is_in_path =
        |token: &&Token| **token == Punct(':') || (token.word().is_some() && !token.is("as"));
    tokens.iter().take_while(is_in_path).count()
}
