//! A case's arguments and expected values, read by the types of its function.

use crate::course::api::Function;
use crate::course::case::Example;
use crate::course::document::{Node, Table};
use crate::course::literal::Literals;
use crate::course::problem::{Problem, Problems};
use crate::course::value::Value;
use toml::Spanned;
use toml::de::DeString;

/// One for each of a function's parameters; `None` for those that have no value yet.
pub type Slots = Vec<Option<Value>>;

/// The keys of a case that mean nothing until its function is known.
pub struct TypedKeys<'t> {
    pub args: Table<'t>,
    pub returns: Option<Node<'t>>,
    pub after: Table<'t>,
    /// `generate.with`.
    pub with: Table<'t>,
}

impl<'t> TypedKeys<'t> {
    pub fn take(case: &mut Table<'t>, problems: &mut Problems) -> Self {
        // It stays in the case, so that `with` of another form is reported with `generate`'s keys.
        let generate = case.entries.get("generate");
        let with = generate.and_then(|node| node.get_ref().get("with")?.get_ref().as_table());
        let with = Table {
            file: case.file,
            span: case.span.clone(),
            entries: with.cloned().unwrap_or_default(),
        };
        Self {
            args: case.take_table("args", problems),
            returns: case.take("returns"),
            after: case.take_table("after", problems),
            with,
        }
    }

    /// All arguments, or the names of those that `args` lacks.
    pub fn complete(&self, function: &Function, slots: Slots) -> Result<Vec<Value>, Problem> {
        let place = self.args.place(self.args.span.clone());
        match function.what_a_call_lacks(&slots) {
            Some(message) => Err(place.problem(message, &function.signature)),
            None => Ok(slots.into_iter().flatten().collect()),
        }
    }

    /// An example without its arguments.
    pub fn expectations(
        &self,
        function: &Function,
        literals: Literals,
        problems: &mut Problems,
    ) -> Option<Example> {
        let returns = problems.keep(self.result(function, literals));
        for name in self.after.entries.keys() {
            let position = function.param(name.get_ref());
            let param = position.map(|position| &function.params[position]);
            if param.is_some_and(|param| !param.is_changeable() && !param.is_rng()) {
                let message = format!("`{name}` is not `&mut`, so the call cannot change it");
                let place = literals.place(name);
                problems.add(place.problem(message, "remove it from `after`"));
            }
        }
        let after = arguments(function, &self.after, literals, problems)?;
        let after = after.into_iter().enumerate();
        Some(Example {
            args: Vec::new(),
            returns: returns?,
            after: after
                .filter_map(|(position, value)| Some((position, value?)))
                .collect(),
        })
    }

    fn result(&self, function: &Function, literals: Literals) -> Result<Option<Value>, Problems> {
        let Some(node) = &self.returns else {
            return Ok(None);
        };
        if function.returns.is_unit() {
            let message = format!("`{}` returns nothing", function.name);
            let help = "expect what it changes: `after = { name = … }`";
            return Err(literals.place(node).problem(message, help).into());
        }
        literals.read(node, &function.returns).map(Some)
    }
}

/// A value for each parameter that `table` names.
pub fn arguments(
    function: &Function,
    table: &Table,
    literals: Literals,
    problems: &mut Problems,
) -> Option<Slots> {
    let mut slots = vec![None; function.params.len()];
    let mut fill = |name: &Spanned<DeString>, node| -> Result<(), Problems> {
        let seed_help = "leave it out; `seed = 7` beside `args` chooses its seed";
        let position = function.input(name.get_ref(), seed_help);
        let position = position.map_err(|problem| problem.at(literals.place(name)))?;
        slots[position] = Some(literals.read(node, &function.params[position].ty)?);
        Ok(())
    };
    let mut all_read = true;
    for (name, node) in &table.entries {
        all_read &= problems.keep(fill(name, node)).is_some();
    }
    all_read.then_some(slots)
}
