//! What `forbid` in `exercise.toml` keeps out of a function.

use super::document::{self, Table};
use super::id::ExerciseId;
use super::paths::SETTINGS_FILE;
use super::problem::{Problem, Problems, Span};
use super::root::Course;
use super::rust::api::Api;
use super::rust::reach::{Forbidden, Items};
use super::rust::sources::Sources;
use crate::support::words;
use serde::Deserialize;
use std::fmt;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

const KEY: &str = "forbid";

pub(crate) struct Constraint {
    /// As it is written: `total`, `shapes::area` or `Stack::pop`.
    pub function: String,
    pub place: Span,
    pub forbidden: Vec<Forbidden>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct ConstraintEntry {
    /// What the function and its helpers may not use: "loop", "recursion", "unsafe", "sort",
    /// "clone", or the name of any function, method, macro or type.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    forbid: Vec<Spanned<String>>,
}

impl Constraint {
    /// Takes each `forbid` out of an exercise's settings, with any table that holds nothing else.
    pub(super) fn take_all(settings: &mut Table, problems: &mut Problems) -> Vec<Self> {
        let (file, mut found) = (settings.file, Vec::new());
        let functions = settings.entries.get_mut("functions");
        let Some(DeValue::Table(functions)) = functions.map(Spanned::get_mut) else {
            return found;
        };
        for (name, mut node) in std::mem::take(functions) {
            if let DeValue::Table(keys) = node.get_mut()
                && let Some(entry) = keys.remove_entry(KEY)
            {
                let (span, entries) = (name.span(), DeTable::from_iter([entry]));
                let entry = Table {
                    file,
                    span,
                    entries,
                }
                .read::<ConstraintEntry>(problems);
                let read = |word: Spanned<String>| {
                    let at_word = |problem: Problem| problem.at(Span::new(file, word.span()));
                    problems.keep(Forbidden::read(word.get_ref()).map_err(at_word))
                };
                found.push(Self {
                    function: name.get_ref().to_string(),
                    place: Span::new(file, name.span()),
                    forbidden: entry
                        .into_iter()
                        .flat_map(|it| it.forbid)
                        .filter_map(read)
                        .collect(),
                });
                if keys.is_empty() {
                    continue;
                }
            }
            functions.insert(name, node);
        }
        found.retain(|it| !it.forbidden.is_empty());
        found
    }

    /// It must name a function or a method that students write.
    pub(super) fn check_name(&self, api: &Api, stub: &Items) -> Result<(), Problem> {
        let name = &self.function;
        if !stub.meant_by(name, stub).is_empty() {
            let is_ambiguous = api.named(name).is_none() && stub.is_ambiguous(name);
            let message = format!("the stub has several functions named `{name}`");
            let help = "add its type or module, as in [functions.\"Stack::pop\"]";
            return (!is_ambiguous)
                .then_some(())
                .ok_or_else(|| self.place.problem(message, help));
        }
        let message = format!("the stub has no function or method `{name}`");
        let help = match api.named(name) {
            Some(_) => "name the student's function or method that it calls".into(),
            None => words::suggest(name, stub.function_names()),
        };
        Err(self.place.problem(message, help))
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (function, all) = (
            &self.function,
            words::join(&self.forbidden, " and without "),
        );
        write!(
            f,
            "Write `{function}`, and any helper that it calls, without {all}."
        )
    }
}

impl Course {
    /// Of someone's code for this exercise.
    pub(crate) fn items(&self, id: &ExerciseId, code: &Sources) -> Items {
        Items::of(code, &id.name, self.roots(id))
    }

    pub(crate) fn constraints(&self, id: &ExerciseId) -> Result<Vec<Constraint>, Problems> {
        let path = self.root.join(id.fixture_folder()).join(SETTINGS_FILE);
        if !path.exists() {
            return Ok(Vec::new());
        }
        let (file, mut problems) = (document::open(&self.root, &path)?, Problems::default());
        let found = Constraint::take_all(&mut Table::parse(&file)?, &mut problems);
        problems.or(found)
    }
}
