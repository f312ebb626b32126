//! Known mistakes that the cases catch, and cannot tell apart. Their hints are never given.

use crate::course::Problem;
use crate::course::fixtures::mistake::Mistake;
use crate::diagnose::answers::is_bare_constant;
use crate::diagnose::reference::Fingerprint;
use crate::judge::Attempt;

pub struct Answers<'a> {
    mistake: &'a Mistake,
    fingerprint: Fingerprint,
    is_constant: bool,
}

impl<'a> Answers<'a> {
    /// The attempt has failed a case of the mistake's function.
    pub fn of(mistake: &'a Mistake, attempt: &Attempt) -> Self {
        let function = &attempt.trials[0].case.function;
        Self {
            mistake,
            fingerprint: Fingerprint::of_attempt(function, attempt),
            is_constant: is_bare_constant(attempt, function),
        }
    }
}

pub fn find(all: &[Answers]) -> Vec<Problem> {
    let problem = |(number, own): (usize, &Answers)| {
        let Mistake {
            name,
            function,
            hint,
            place,
            ..
        } = own.mistake;
        let is_twin = |other: &&Answers| {
            other.mistake.place.file.path == place.file.path
                && other.mistake.function == *function
                && other.mistake.hint != *hint
                && other.fingerprint == own.fingerprint
        };
        let (message, help) = match all[..number].iter().find(is_twin) {
            _ if own.is_constant => (
                format!(
                    "`{name}` gives one answer to every visible case of `{function}`, as many mistakes do, so its hint is never given"
                ),
                "add a case on which it answers otherwise, or remove it",
            ),
            Some(twin) => (
                format!(
                    "the visible cases of `{function}` cannot tell `{name}` from `{}`, so neither hint is given",
                    twin.mistake.name
                ),
                "add a case on which they differ, or give both a hint that is true of each",
            ),
            None => return None,
        };
        Some(place.problem(message, help))
    };
    all.iter().enumerate().filter_map(problem).collect()
}
