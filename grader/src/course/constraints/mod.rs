//! Reads what `forbid` in `exercise.toml` keeps out of a function.

mod forbidden;

pub(crate) use forbidden::Forbidden;

use super::problem::{Problem, Problems, Span, TextFile};
use super::rust::api::Api;
use super::rust::bodies::Bodies;
use super::settings::ExerciseSettings;
use crate::support::words;
use std::fmt;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Constraint {
    /// The function's name as it is written: `total`, `shapes::area` or `Stack::pop`.
    pub function: String,
    pub place: Span,
    pub forbidden: Vec<Forbidden>,
}

impl Constraint {
    /// Reads the `forbid` of each function in an exercise's settings.
    pub(super) fn read_all(
        settings: &ExerciseSettings,
        file: &Arc<TextFile>,
        problems: &mut Problems,
    ) -> Vec<Self> {
        let mut constraints = Vec::new();
        for (name, function) in &settings.functions {
            let mut forbidden = Vec::new();
            for word in function.forbid.iter().flatten() {
                let at_word = |problem: Problem| problem.at(Span::new(file, word.span()));
                forbidden.extend(problems.keep(Forbidden::read(word.get_ref()).map_err(at_word)));
            }
            if !forbidden.is_empty() {
                constraints.push(Self {
                    function: name.get_ref().clone(),
                    place: Span::new(file, name.span()),
                    forbidden,
                });
            }
        }
        constraints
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
