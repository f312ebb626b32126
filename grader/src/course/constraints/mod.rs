//! Reads what `forbid` in `exercise.toml` keeps out of a function.

mod forbidden;

pub(crate) use forbidden::Forbidden;

use super::document::{self, TomlTable};
use super::id::ExerciseId;
use super::paths::SETTINGS_FILE;
use super::problem::{Problem, Problems, Span};
use super::root::Course;
use super::rust::api::Api;
use super::rust::bodies::Bodies;
use crate::support::words;
use serde::Deserialize;
use std::fmt;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

const KEY: &str = "forbid";

pub(crate) struct Constraint {
    /// The function's name as it is written: `total`, `shapes::area` or `Stack::pop`.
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
    pub(super) fn take_all(settings: &mut TomlTable, problems: &mut Problems) -> Vec<Self> {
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
                let entry = TomlTable {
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
                        .flat_map(|entry| entry.forbid)
                        .filter_map(read)
                        .collect(),
                });
                if keys.is_empty() {
                    continue;
                }
            }
            functions.insert(name, node);
        }
        found.retain(|constraint| !constraint.forbidden.is_empty());
        found
    }

    /// A constraint must name one function or method that students write.
    pub(super) fn check_name(&self, api: &Api, stub: &Bodies) -> Result<(), Problem> {
        let name = &self.function;
        let meant = stub.meant_by(name);
        let Some(first) = meant.first() else {
            let message = format!("the stub has no function or method `{name}`");
            let help = match api.named(name) {
                Some(_) => "name the student's function or method that it calls".into(),
                None => words::suggest(name, stub.functions().map(|body| body.address.to_string())),
            };
            return Err(self.place.problem(message, help));
        };
        let are_in_one_place = meant
            .iter()
            .all(|other| other.module == first.module && other.owner == first.owner);
        if are_in_one_place || name.contains("::") || api.named(name).is_some() {
            return Ok(());
        }
        Err(self.place.problem(
            format!("the stub has several functions named `{name}`"),
            "add its type or module, as in [functions.\"Stack::pop\"]",
        ))
    }
}

/// A constraint is shown as the sentence that tells a student of it.
impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let function = &self.function;
        let forbidden = words::join(&self.forbidden, " and without ");
        write!(
            f,
            "Write `{function}`, and any helper that it calls, without {forbidden}."
        )
    }
}

impl Course {
    pub(crate) fn constraints(&self, id: &ExerciseId) -> Result<Vec<Constraint>, Problems> {
        let path = self.root.join(id.fixture_folder()).join(SETTINGS_FILE);
        if !path.exists() {
            return Ok(Vec::new());
        }
        let (file, mut problems) = (document::open(&self.root, &path)?, Problems::default());
        let found = Constraint::take_all(&mut TomlTable::parse(&file)?, &mut problems);
        problems.or(found)
    }
}
