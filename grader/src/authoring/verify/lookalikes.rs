//! Warns of known mistakes that the cases catch, but cannot tell apart. Their hints are never given.

use crate::course::Problem;
use crate::course::fixtures::mistake::Mistake;
use crate::diagnose::answers::is_bare_constant;
use crate::diagnose::reference::Fingerprint;
use crate::judge::Attempt;

/// A known mistake that fails a visible case, with how it answers.
pub struct CaughtMistake<'a> {
    pub mistake: &'a Mistake,
    pub fingerprint: Fingerprint,
    is_constant: bool,
}

impl<'a> CaughtMistake<'a> {
    /// The attempt must have failed a case of the mistake's function.
    pub fn of(mistake: &'a Mistake, attempt: &Attempt) -> Self {
        let function = &attempt.trials[0].case.function;
        Self {
            mistake,
            fingerprint: Fingerprint::of_attempt(function, attempt),
            is_constant: is_bare_constant(attempt, function),
        }
    }

    fn warning(&self, earlier: &[Self]) -> Option<Problem> {
        let Mistake {
            name,
            function,
            place,
            ..
        } = self.mistake;
        if self.is_constant {
            return Some(place.problem(
                format!(
                    "`{name}` gives one answer to every visible case of `{function}`, as many \
                     mistakes do, so its hint is never given"
                ),
                "add a case on which it answers otherwise, or remove it",
            ));
        }
        let twin = earlier.iter().find(|other| self.is_confused_with(other))?;
        Some(place.problem(
            format!(
                "the visible cases of `{function}` cannot tell `{name}` from `{}`, so neither \
                 hint is given",
                twin.mistake.name
            ),
            "add a case on which they differ, or give both a hint that is true of each",
        ))
    }

    fn is_confused_with(&self, other: &Self) -> bool {
        self.mistake.place.file.path == other.mistake.place.file.path
            && self.mistake.function == other.mistake.function
            && self.mistake.hint != other.mistake.hint
            && self.fingerprint == other.fingerprint
    }
}

pub fn find(all: &[CaughtMistake]) -> Vec<Problem> {
    let numbered = all.iter().enumerate();
    numbered
        .filter_map(|(number, caught)| caught.warning(&all[..number]))
        .collect()
}
