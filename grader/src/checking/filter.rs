//! Chooses the cases to check, and explains a choice that finds none.

use crate::course::{Case, Exercise};
use crate::support::words;
use anyhow::{Result, anyhow, bail};
use std::collections::BTreeSet;

/// Narrows a check down. The default lets every case through.
#[derive(Clone, Debug, Default, Hash)]
pub struct Filter {
    pub function: Option<String>,
    /// A part of the case's name, in any letter case.
    pub case: Option<String>,
    pub visible_only: bool,
    pub among: Option<BTreeSet<CaseId>>,
}

/// What tells the cases of an exercise apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CaseId {
    pub function: String,
    pub name: String,
}

impl CaseId {
    pub fn of(case: &Case) -> Self {
        Self {
            function: case.function.name.clone(),
            name: case.name.clone(),
        }
    }
}

impl Filter {
    pub fn admits(&self, case: &Case) -> bool {
        let is_called = |function: &String| *function == case.function.name;
        let is_in_name = |part: &String| case.name.to_lowercase().contains(&part.to_lowercase());
        let has_case = |ids: &BTreeSet<CaseId>| ids.contains(&CaseId::of(case));
        // Hidden names must not be found by guessing at them.
        let admits_hidden = !self.visible_only && self.case.is_none();
        self.function.as_ref().is_none_or(is_called)
            && self.case.as_ref().is_none_or(is_in_name)
            && self.among.as_ref().is_none_or(has_case)
            && (admits_hidden || case.is_visible())
    }

    /// Keeps the exercises that have a case to check, and refuses if none has.
    pub fn narrow(&self, mut exercises: Vec<Exercise>) -> Result<Vec<Exercise>> {
        if !self.names_cases()
            && let Some(empty) = exercises.iter().find(|exercise| !self.finds_any(exercise))
        {
            let id = empty.id();
            bail!(
                "{id} has no cases; add a .toml file with one to {}",
                id.fixture_folder()
            );
        }
        if !exercises.iter().any(|exercise| self.finds_any(exercise)) {
            return Err(self.why_nothing_is_found(&exercises));
        }
        exercises.retain(|exercise| self.finds_any(exercise));
        Ok(exercises)
    }

    /// Whether someone has asked for a function or a case by its name.
    pub(crate) fn names_cases(&self) -> bool {
        self.function.is_some() || self.case.is_some()
    }

    fn finds_any(&self, exercise: &Exercise) -> bool {
        exercise.cases.iter().any(|case| self.admits(case))
    }

    /// Suggests only names of visible cases.
    fn why_nothing_is_found(&self, exercises: &[Exercise]) -> anyhow::Error {
        let cases = exercises.iter().flat_map(|exercise| &exercise.cases);
        let visible = cases.filter(|case| case.is_visible());
        let mut functions = Vec::from_iter(visible.clone().map(|case| &case.function.name));
        functions.dedup();
        if let Some(name) = &self.function
            && !functions.contains(&name)
        {
            return anyhow!(
                "no case calls `{name}`; {}",
                words::suggest(name, functions)
            );
        }
        let part = self.case.as_deref().unwrap_or_default();
        let suggestion = words::suggest(part, visible.map(|case| &case.name));
        anyhow!("no case has `{part}` in its name; {suggestion}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::sample::SampleExercise;

    fn exercise() -> Exercise {
        let cases = "call = 'mirror', panics = true
                     call = 'mirror', panics = true, hidden = true
                     call = 'crop', panics = true";
        let mut exercise =
            SampleExercise::new("pub fn mirror() {}\npub fn crop() {}", cases).exercise;
        for (case, name) in exercise
            .cases
            .iter_mut()
            .zip(["Two rows", "secret rows", "a corner"])
        {
            case.name = name.into();
        }
        exercise
    }

    fn by_function(name: &str) -> Filter {
        Filter {
            function: Some(name.into()),
            ..Filter::default()
        }
    }

    fn by_case(part: &str) -> Filter {
        Filter {
            case: Some(part.into()),
            ..Filter::default()
        }
    }

    #[test]
    fn a_search_by_name_finds_no_hidden_case() {
        let cases = exercise().cases;
        let admitted =
            |filter: Filter| Vec::from_iter(cases.iter().map(|case| filter.admits(case)));
        assert_eq!(admitted(Filter::default()), [true; 3]);
        assert_eq!(admitted(by_function("mirror")), [true, true, false]);
        assert_eq!(admitted(by_case("ROWS")), [true, false, false]);
        assert_eq!(
            admitted(Filter {
                visible_only: true,
                ..Filter::default()
            }),
            [true, false, true]
        );
        let among = Some([CaseId::of(&cases[1])].into());
        assert_eq!(
            admitted(Filter {
                among,
                ..Filter::default()
            }),
            [false, true, false]
        );
    }

    #[test]
    fn choosing_nothing_is_an_error_that_suggests_only_visible_names() {
        let refusal = |filter: Filter| filter.narrow(vec![exercise()]).unwrap_err().to_string();
        assert_eq!(
            refusal(by_function("miror")),
            "no case calls `miror`; did you mean `mirror`?"
        );
        let guess = refusal(by_case("secret row"));
        assert!(
            guess.starts_with("no case has `secret row` in its name"),
            "{guess}"
        );
        assert!(!guess.contains("secret rows"), "{guess}");
    }
}
