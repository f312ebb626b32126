//! Spells a new case as a `[[case]]` table.

use super::request::NewCase;
use crate::authoring::case_edit::AnsweredPart;
use crate::course::Function;
use crate::course::fixtures::arguments::GivenArgument;
use crate::course::values::to_toml::{self, quoted};
use crate::support::words::join;

/// All that a new case says, except what it expects.
pub struct CaseText<'a> {
    pub new: &'a NewCase,
    pub name: String,
    pub function: &'a Function,
    pub arguments: &'a [GivenArgument],
    /// Whether the case needs a `hidden` key of its own.
    pub hides_itself: bool,
}

impl CaseText<'_> {
    pub fn spell(&self, expected: &[AnsweredPart], blocks: bool) -> String {
        let Self { new, function, .. } = self;
        let mut text = String::from("[[case]]\n");
        let mut line = |key: &str, value: String| text += &format!("{key} = {value}\n");
        line("name", quoted(&self.name));
        let inputs = if function.is_program() { "run" } else { "args" };
        if !function.is_program() {
            line("call", quoted(&function.name));
        }
        let args = function.inputs().map(|(position, param)| {
            let GivenArgument { value, reference } = &self.arguments[position];
            let spelled = match reference {
                Some(reference) => quoted(reference),
                None => to_toml::to_toml(value, &param.ty, blocks),
            };
            (to_toml::key(&param.name), spelled)
        });
        let args: Vec<(String, String)> = args.collect();
        if args.iter().any(|(_, value)| value.contains('\n')) {
            for (key, value) in args {
                line(&format!("{inputs}.{key}"), value);
            }
        } else if !args.is_empty() {
            line(inputs, to_toml::table(args));
        }
        if let Some(seed) = new.seed {
            line("seed", seed.to_string());
        }
        for AnsweredPart { part, value } in expected {
            let spelled = part.spell(function, value, blocks);
            line(&part.key_for(function, value), spelled);
        }
        if let Some(tolerance) = new.abs_tolerance {
            line("abs_tolerance", toml::Value::Float(tolerance).to_string());
        }
        if !new.rules.is_empty() {
            let rules = new.rules.iter().map(|rule| quoted(rule));
            line("rules", format!("[{}]", join(rules, ", ")));
        }
        if let Some(group) = &new.group {
            line("group", quoted(group));
        }
        if self.hides_itself {
            line("hidden", "true".into());
        }
        if let Some(hint) = &new.hint {
            line("hint", quoted(hint));
        }
        text
    }
}
