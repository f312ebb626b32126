//! A rule as a fixture names it, with each of its parameters tied to a part of the call.

use super::Course;
use super::api::{Function, Param};
use super::problem::{Place, Problem, Problems, TextFile};
use super::support_crate::SupportCrate;
use super::types::{Origin, Type};
use crate::support::words::{count, join};
use std::sync::Arc;
use toml::Spanned;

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

impl Course {
    /// The rules that `file` names for calls of `function`.
    pub(super) fn read_rules(
        &self,
        written: &[Spanned<String>],
        file: &Arc<TextFile>,
        function: &Function,
        problems: &mut Problems,
    ) -> Vec<RuleUse> {
        let read = |rule: &Spanned<String>| {
            let place = Place::new(file, rule.span());
            problems.keep(RuleUse::read(rule.get_ref(), place, function, &self.rules))
        };
        written.iter().filter_map(read).collect()
    }
}

impl RuleUse {
    /// Reads `name` or `name(source, source)` as a rule about calls of `function`.
    fn read(
        written: &str,
        place: Place,
        function: &Function,
        rules: &SupportCrate,
    ) -> Result<Self, Problem> {
        let unclosed = written.trim().strip_suffix(')');
        let (name, listed) = unclosed.and_then(|call| call.split_once('(')).unzip();
        let rule = rules.find(name.unwrap_or(written).trim(), &place)?;
        if !gives_a_finding(&rule.returns) {
            let message = "a rule must return `Option<Finding>`";
            let help = "a `Finding` has `sentence: String` and `cells: Vec<(usize, usize)>`";
            return Err(rule.place.problem(message, help));
        }
        let names: Vec<&str> = match listed {
            Some(listed) => listed.split(',').map(str::trim).collect(),
            None => rule.params.iter().map(|param| &*param.name).collect(),
        };
        let bindings =
            bind(&rule, &names, function).map_err(|problem| problem.at(place.clone()))?;
        Ok(Self {
            rule,
            bindings,
            place,
        })
    }

    /// The grid that a finding's cells belong to.
    pub fn marked_grid(&self) -> Option<Source> {
        let mut bound = self.rule.params.iter().zip(&self.bindings);
        let (_, binding) = bound.find(|(param, _)| param.ty.is_grid())?;
        Some(binding.source)
    }
}

/// Ties each of a rule's parameters to the part of the call that `names` has at its position.
fn bind(rule: &Function, names: &[&str], function: &Function) -> Result<Vec<Binding>, Problem> {
    let rule_name = &rule.name;
    if names.len() != rule.params.len() {
        let arguments = count(rule.params.len(), "argument");
        let message = format!("`{rule_name}` takes {arguments}");
        return Err(Problem::new(message, &rule.signature));
    }
    let offers = offers(function);
    let mut bindings = Vec::new();
    for (name, Param { ty: wanted, .. }) in names.iter().zip(&rule.params) {
        let Some(offer) = offers.iter().find(|offer| offer.name == *name) else {
            let known = join(offers.iter().map(|offer| &offer.name), ", ");
            return Err(Problem::new(
                format!(
                    "`{rule_name}` needs `{name}`, and `{}` has none",
                    function.name
                ),
                format!("write `{rule_name}(…)` with some of: {known}"),
            ));
        };
        let (source, given) = (offer.source, &offer.ty);
        let unwrapped = !wanted.accepts(given);
        if unwrapped && !given.success().is_some_and(|inner| wanted.accepts(inner)) {
            let message = format!("`{rule_name}` takes `{wanted}`, but `{name}` is `{given}`");
            return Err(Problem::new(message, &rule.signature));
        }
        bindings.push(Binding { source, unwrapped });
    }
    Ok(bindings)
}

/// A part of a call that a rule can ask for by name.
struct Offer {
    name: String,
    source: Source,
    ty: Type,
}

fn offers(function: &Function) -> Vec<Offer> {
    let offer = |name: &str, source, ty: &Type| Offer {
        name: name.into(),
        source,
        ty: ty.clone(),
    };
    let mut offers = vec![offer("result", Source::Result, &function.returns)];
    for (position, param) in function.inputs() {
        offers.push(offer(&param.name, Source::Before(position), &param.ty));
        if param.is_changeable() {
            let name = format!("{}_after", param.name);
            offers.push(offer(&name, Source::After(position), &param.ty));
        }
    }
    if function.params.iter().any(Param::is_rng) {
        offers.push(offer("seed", Source::Seed, &Type::int("u32")));
    }
    offers
}

fn gives_a_finding(returns: &Type) -> bool {
    let (Type::Data(outer), Some(Type::Data(finding))) = (returns, returns.success()) else {
        return false;
    };
    let [only] = finding.variants() else {
        return false;
    };
    outer.origin == Origin::Option && join(&only.fields, ", ") == "String, Vec<(usize, usize)>"
}
