//! The examples of generated cases, written out as literal data: for the cache, and for handouts.

use super::case::{Case, Example};
use super::case_file::{arguments, complete, expectations};
use super::document::Table;
use super::literal::{Literals, NamedGrids};
use super::problem::{Problems, TextFile};
use super::spelling::{quoted, spell, table};
use super::value::Value;
use serde::Deserialize;
use std::sync::Arc;

pub const FILE_NAME: &str = "generated.toml";

#[derive(Deserialize)]
struct Entry {
    call: String,
    case: String,
    seed: Option<u32>,
}

pub fn write<'a>(cases: impl IntoIterator<Item = &'a Case>) -> String {
    let mut text = String::from(
        "# The inputs and answers of generated cases. Made by the grader; do not edit.\n",
    );
    for case in cases.into_iter().filter(|case| case.generate.is_some()) {
        let function = &case.function;
        let named = |position: usize, value: &Value| {
            let param = &function.params[position];
            (quoted(&param.name), spell(value, &param.ty, false))
        };
        for Example {
            args,
            returns,
            after,
        } in &case.examples
        {
            text += &format!(
                "\n[[example]]\ncall = {}\ncase = {}\n",
                quoted(&function.name),
                quoted(&case.name)
            );
            text.extend(function.seed(args).map(|seed| format!("seed = {seed}\n")));
            text += &format!(
                "args = {}\n",
                table(function.inputs().map(|(at, _)| named(at, &args[at])))
            );
            text.extend(
                returns
                    .iter()
                    .map(|value| format!("returns = {}\n", spell(value, &function.returns, false))),
            );
            if !after.is_empty() {
                text += &format!(
                    "after = {}\n",
                    table(after.iter().map(|(&at, value)| named(at, value)))
                );
            }
        }
    }
    text
}

/// Gives each generated case its examples from `file`.
pub fn read(file: &Arc<TextFile>, cases: &mut [Case]) -> Result<(), Problems> {
    let (mut problems, no_grids) = (Problems::default(), NamedGrids::new());
    let literals = Literals::new(file, &no_grids);
    for mut table in Table::parse(file)?.take_tables("example", &mut problems) {
        let (args, after) = (
            table.take_table("args", &mut problems),
            table.take_table("after", &mut problems),
        );
        let returns = table.take("returns");
        let Some(entry) = table.read::<Entry>(&mut problems) else {
            continue;
        };
        let is_meant = |case: &&mut Case| {
            case.generate.is_some() && case.name == entry.case && case.function.name == entry.call
        };
        let Some(case) = cases.iter_mut().find(is_meant) else {
            continue;
        };
        let function = &case.function;
        let expected = expectations(function, returns.as_ref(), &after, literals, &mut problems);
        let values = arguments(function, &args, literals, &mut problems).map(|mut values| {
            for (value, _) in values
                .iter_mut()
                .zip(&function.params)
                .filter(|(_, param)| param.is_rng())
            {
                *value = entry.seed.map(|seed| Value::Int(seed.into()));
            }
            values
        });
        let args = values.and_then(|values| problems.keep(complete(function, values, &args)));
        case.examples.extend(
            args.zip(expected)
                .map(|(args, expected)| Example { args, ..expected }),
        );
    }
    for case in cases.iter().filter(|case| case.examples.is_empty()) {
        let help = "only a course with solutions can generate inputs; get a newer handout";
        problems.add(
            case.place
                .problem(format!("{} has no inputs for this case", file.path), help),
        );
    }
    problems.or(())
}
