//! Compares a new case with the others of its function, to give it a name that none has, and to warn
//! if it stands out.

use crate::course::fixtures::arguments::GivenArgument;
use crate::course::{Case, Function, Param, Value};
use crate::support::words::{join, shorten};
use std::collections::BTreeSet;

/// The most characters of an argument in a name that is made up.
const MAX_VALUE_CHARS: usize = 24;

pub fn free_name(function: &Function, arguments: &[GivenArgument], others: &[Case]) -> String {
    let labels = function
        .params
        .iter()
        .zip(arguments)
        .enumerate()
        .filter(|(position, _)| !function.is_exit_code(*position))
        .map(|(_, (param, argument))| label(param, argument));
    let stem = match arguments {
        [] => "no arguments".into(),
        _ => join(labels, ", "),
    };
    let mut name = stem.clone();
    let mut number = 1;
    while others.iter().any(|case| case.name == name) {
        number += 1;
        name = format!("{stem} ({number})");
    }
    name
}

fn label(param: &Param, argument: &GivenArgument) -> String {
    let name = if param.is_rng() { "seed" } else { &param.name };
    let value = match (&argument.reference, shape(&argument.value)) {
        (Some(reference), _) => reference[1..].into(),
        (None, Some(shape)) => shape,
        (None, None) => shorten(&argument.value.to_string(), MAX_VALUE_CHARS),
    };
    format!("{name} {value}")
}

pub fn warnings(case: &Case, others: &[Case]) -> Vec<String> {
    let args = &case.examples[0].args;
    let mut warnings = Vec::new();
    for (position, param) in case
        .function
        .inputs()
        .filter(|(_, param)| param.ty.is_surely_grid())
    {
        let examples = others.iter().flat_map(|other| &other.examples);
        let shapes = examples.filter_map(|example| shape(&example.args[position]));
        let usual: BTreeSet<String> = shapes.collect();
        if let Some(own) = shape(&args[position])
            && !usual.is_empty()
            && !usual.contains(&own)
        {
            let name = &param.name;
            let usual = join(&usual, ", ");
            warnings.push(format!(
                "`{name}` is {own}, unlike in any other case ({usual}); was it read as you meant?"
            ));
        }
    }
    let same_call = |other: &&Case| {
        other.files.is_empty() && other.examples.iter().any(|example| example.args == *args)
    };
    if let Some(twin) = others.iter().find(same_call) {
        warnings.push(format!("the case at {} makes the same call", twin.place));
    }
    warnings
}

/// Spells the size of a grid whose rows have one length, as in "9×9".
fn shape(value: &Value) -> Option<String> {
    let rows = value.as_rows()?;
    let width = rows.first()?.len();
    (rows.iter().all(|row| row.len() == width)).then(|| format!("{}×{width}", rows.len()))
}
