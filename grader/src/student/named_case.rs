//! The visible case that a student means by a part of its name.

use crate::course::{Case, Exercise};
use crate::support::words::join;
use anyhow::{Result, bail};

const MAX_LISTED: usize = 20;

/// A whole name wins over a part of one. Nothing that is said depends on a hidden case.
pub(crate) fn find<'e>(
    exercise: &'e Exercise,
    function: Option<&str>,
    text: &str,
) -> Result<&'e Case> {
    let is_open =
        |case: &&Case| case.is_visible() && function.is_none_or(|it| case.function.name == it);
    let visible: Vec<&Case> = exercise.cases.iter().filter(is_open).collect();
    let lower = text.to_lowercase();
    let tests: [&dyn Fn(&str) -> bool; 3] = [
        &|name| name == text,
        &|name| name.to_lowercase() == lower,
        &|name| name.to_lowercase().contains(&lower),
    ];
    let matching = |test: &&dyn Fn(&str) -> bool| {
        Vec::from_iter(visible.iter().copied().filter(|case| test(&case.name)))
    };
    let found = tests.iter().map(matching).find(|found| !found.is_empty());
    let owner = function.map_or(exercise.id().to_string(), |name| format!("`{name}`"));
    match found.as_deref() {
        Some(&[case]) => Ok(case),
        Some(several) => bail!(
            "{} cases of {owner} have `{text}` in their names; \
             give more of the name, or the function too:{}",
            several.len(),
            listed(several)
        ),
        None if visible.is_empty() => bail!("{owner} has no visible case; leave --case out"),
        None => bail!(
            "no visible case of {owner} has `{text}` in its name; choose from:{}",
            listed(&visible)
        ),
    }
}

fn listed(cases: &[&Case]) -> String {
    let line = |case: &&Case| format!("\n  {} --case {:?}", case.function.name, case.name);
    let more = match cases.len().saturating_sub(MAX_LISTED) {
        0 => String::new(),
        more => format!("\n  and {more} more"),
    };
    join(cases.iter().take(MAX_LISTED).map(line), "") + &more
}
