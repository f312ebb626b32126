//! A rule as a fixture names it, with each of its parameters tied to a part of the call.

use super::api::Function;
use super::problem::{Place, Problem};
use super::support_crate::SupportCrate;
use super::types::{IntType, Type};
use crate::support::words::{self, count};
use std::sync::Arc;

/// Where a rule's argument comes from.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Source {
    /// The argument at this position, before the call.
    Before(usize),
    After(usize),
    Result,
    Seed,
}

#[derive(Clone, Debug)]
pub struct Binding {
    pub source: Source,
    /// Whether the rule takes the content of an `Option` or `Result`.
    pub unwrapped: bool,
}

#[derive(Clone, Debug)]
pub struct RuleUse {
    pub rule: Arc<Function>,
    pub bindings: Vec<Binding>,
    pub place: Place,
}

impl RuleUse {
    /// Reads `name` or `name(source, source)` as a rule about calls of `function`.
    pub fn read(
        written: &str,
        place: Place,
        function: &Function,
        rules: &SupportCrate,
    ) -> Result<Self, Problem> {
        let (name, listed) = match written
            .trim()
            .strip_suffix(')')
            .and_then(|w| w.split_once('('))
        {
            Some((name, listed)) => (name, Some(listed)),
            None => (written, None),
        };
        let rule = rules.find(name.trim(), &place)?;
        if !gives_a_finding(&rule.returns) {
            let help = "a `Finding` has `sentence: String` and `cells: Vec<(usize, usize)>`";
            return Err(rule
                .place
                .problem("a rule must return `Option<Finding>`", help));
        }
        let names: Vec<&str> = match listed {
            Some(listed) => listed.split(',').map(str::trim).collect(),
            None => rule.params.iter().map(|param| &*param.name).collect(),
        };
        if names.len() != rule.params.len() {
            let message = format!(
                "`{}` takes {}",
                rule.name,
                count(rule.params.len(), "argument")
            );
            return Err(place.problem(message, &rule.signature));
        }
        let sources = sources(function);
        let mut bindings = Vec::new();
        for (name, param) in names.into_iter().zip(&rule.params) {
            let Some((_, source, given)) = sources.iter().find(|(known, ..)| known == name) else {
                let message = format!(
                    "`{}` needs `{name}`, and `{}` has none",
                    rule.name, function.name
                );
                let known = words::join(sources.iter().map(|(name, ..)| name), ", ");
                return Err(place.problem(
                    message,
                    format!("write `{}(…)` with some of: {known}", rule.name),
                ));
            };
            let unwrapped = !param.ty.accepts(given);
            if unwrapped
                && !given
                    .success()
                    .is_some_and(|content| param.ty.accepts(content))
            {
                let message = format!(
                    "`{}` takes `{}`, but `{name}` is `{given}`",
                    rule.name, param.ty
                );
                return Err(place.problem(message, &rule.signature));
            }
            bindings.push(Binding {
                source: *source,
                unwrapped,
            });
        }
        Ok(Self {
            rule,
            bindings,
            place,
        })
    }

    /// The grid that a finding's cells belong to.
    pub fn marked_grid(&self) -> Option<Source> {
        let position = self
            .rule
            .params
            .iter()
            .position(|param| param.ty.is_grid())?;
        Some(self.bindings[position].source)
    }
}

fn sources(function: &Function) -> Vec<(String, Source, Type)> {
    let mut sources = vec![("result".into(), Source::Result, function.returns.clone())];
    for (position, param) in function.inputs() {
        sources.push((
            param.name.clone(),
            Source::Before(position),
            param.ty.clone(),
        ));
        if param.is_changeable() {
            sources.push((
                format!("{}_after", param.name),
                Source::After(position),
                param.ty.clone(),
            ));
        }
    }
    if function.params.iter().any(|param| param.is_rng()) {
        sources
            .extend(IntType::named("u32").map(|int| ("seed".into(), Source::Seed, Type::Int(int))));
    }
    sources
}

fn gives_a_finding(returns: &Type) -> bool {
    let Some(Type::Data(finding)) = returns.success() else {
        return false;
    };
    let fields = finding
        .variants()
        .iter()
        .flat_map(|variant| &variant.fields);
    returns.to_string().starts_with("Option<")
        && words::join(fields, ", ") == "String, Vec<(usize, usize)>"
}
